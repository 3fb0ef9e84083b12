//! What the name of a field says of its value.

mod judge;
mod vocabulary;

use machvive_model::json;

use crate::secrecy::Secrecy;
use crate::words::words;
pub use judge::is_secret_name;
pub(crate) use judge::{grants_access, is_about_signing_in, is_password_label, names_identifier, of_purpose};

const CACHE_SLOTS: usize = 2048;

/// What a field's name says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name {
    pub secrecy: Secrecy,
    pub role: Role,
}

/// What a field is to its object, and to the fields beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Plain,
    /// `expiresAt`: a detail, which is no secret even inside one.
    About,
    /// `orderNumber`: a detail, and no card number.
    Identifier,
    /// `new`, `number`: whatever its object or its tool is about.
    Part,
    /// `code`: a part, and a one-time code where the tool signs someone in.
    Code,
    /// `errors`, `labels`: its `password` is wording.
    Wording,
    /// `resetUrl`: its random part is a secret.
    Link,
    /// `columns`, `headers`: a list of names, of the cells in the rows that follow or each of the next item.
    Names,
    /// `city`: an Indian postcode may follow.
    Place,
    PinCode,
    // The roles from here on bear on one another, in whichever order they come.
    /// `value` in `{"name": "Cookie", "value": …}`.
    Value,
    /// `name` in the same.
    Label,
    /// `key`, which may be a label or a part.
    Key,
    /// `id`, which may be a label or an identifier.
    Id,
    /// `sensitive`, which makes the value beside it secret if it is `true`.
    Switch,
    /// It makes the `answer` beside it a password.
    SecurityQuestion,
    /// `user`, which makes the `pass` beside it a password.
    Login,
    Pass,
}

impl Role {
    /// Whether it may change what another member of its object means, or be changed by one.
    pub fn is_related(self) -> bool {
        self as u8 >= Self::Value as u8
    }

    pub fn is_label(self) -> bool {
        matches!(self, Self::Label | Self::Key | Self::Id)
    }
}

/// The built-in names with the user's own. Verdicts are cached, since a large result repeats a few keys many times.
#[derive(Clone, Default)]
pub(crate) struct Names {
    added: Vec<String>,
    exempt: Vec<String>,
    cache: Vec<(Box<str>, Name)>,
}

impl Names {
    pub fn new(added: &[String], exempt: &[String]) -> Self {
        let joined = |names: &[String]| names.iter().map(|name| words(name).concat()).collect();
        Self { added: joined(added), exempt: joined(exempt), cache: Vec::new() }
    }

    /// The joined words of each name that the user has exempted.
    pub fn exempt(&self) -> &[String] {
        &self.exempt
    }

    pub fn has_added(&self) -> bool {
        !self.added.is_empty()
    }

    pub fn without_cache(&self) -> Self {
        Self { added: self.added.clone(), exempt: self.exempt.clone(), cache: Vec::new() }
    }

    /// `name` may still be escaped.
    #[inline]
    pub fn get(&mut self, name: &str) -> Name {
        // Keys are short, so this is quicker than a hasher that takes eight bytes at a time.
        let slot =
            name.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) % CACHE_SLOTS;
        match self.cache.get(slot) {
            Some((cached, verdict)) if **cached == *name => *verdict,
            _ => self.judge(name, slot),
        }
    }

    #[cold]
    fn judge(&mut self, name: &str, slot: usize) -> Name {
        let name = json::prefix(name, 256);
        let plain = json::unescape(name);
        let words = words(&plain);
        let has_phrase = |added: &String| {
            (0..words.len())
                .any(|start| (start..words.len().min(start + 4)).any(|last| words[start..=last].concat() == *added))
        };
        let verdict = if self.exempt.contains(&words.concat()) {
            Name { secrecy: Secrecy::None, role: Role::About }
        } else if self.added.iter().any(has_phrase) {
            Name { secrecy: Secrecy::Marked, role: Role::Plain }
        } else {
            judge::judge(&plain, &words)
        };
        self.cache.resize(CACHE_SLOTS, Default::default());
        self.cache[slot] = (name.into(), verdict);
        verdict
    }
}
