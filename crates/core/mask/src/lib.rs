//! Replaces secrets with placeholders: by field name, by schema, by shape, and wherever a known secret is echoed.
//!
//! ```
//! use machvive_mask::{Masker, Scope};
//!
//! let (mut masker, mut call) = (Masker::new([7; 16]), Scope::default());
//! let hidden = masker.placeholder("hunter2!");
//! let params = masker.mask_json(r#"{"password":"hunter2!"}"#, &mut call);
//! assert_eq!(params, format!(r#"{{"password":"{hidden}"}}"#));
//! assert_eq!(masker.mask_text("hunter2! is wrong", &mut call), format!("{hidden} is wrong"));
//! ```

mod clues;
mod containers;
mod descriptor;
mod gate;
mod known;
mod names;
mod personal;
mod placeholder;
mod randomness;
mod records;
mod scope;
mod sealed;
mod shapes;
mod strings;
mod text;
mod typed;
mod walk;

use std::borrow::Cow;

use serde_json::Value;
use siphasher::sip::SipHasher24;

pub use gate::{Cleared, Gate, GateOptions, Review, ReviewItem};
use known::{Known, MIN_LENGTH};
pub use machvive_model::cut::is_cut;
use machvive_model::json;
pub use machvive_model::query::Personal;
use names::Names;
pub use names::{is_secret_name, words};
pub use personal::{has_email, is_personal_name, is_stand_in, stand_ins};
use placeholder::placeholder;
pub use placeholder::{is_placeholder, placeholders};
pub use scope::Scope;
pub use text::has_secret_shape;
use walk::{Guard, Walk};

const MAX_FINGERPRINTS: usize = 32;
const MAX_SHORT_SECRETS: usize = 64;

/// A secret's length and digest: enough to know it again in a later visit, with the same key.
pub type Fingerprint = (usize, u64);

/// What one pass looks for.
#[derive(Clone, Copy)]
struct Pass {
    /// Names, the schema and shapes.
    rules: bool,
    /// Secrets that are known already.
    echoes: bool,
}

/// Where a secret is looked for, once seen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Call,
    Visit,
}

/// Masks values under one key. It remembers the secrets that it has seen, in memory only.
#[derive(Clone)]
pub struct Masker {
    hasher: SipHasher24,
    names: Names,
    known: Known,
    recalled: Vec<Fingerprint>,
    /// A bit for each recalled length, modulo 64.
    recalled_lengths: u64,
    /// How many secrets have been news.
    learnt: usize,
    scopes: u32,
    /// Set when params held a new secret, which earlier results may hold too.
    look_back: Option<Scope>,
    /// The latest URL that held no secret, and `learnt` at that time.
    clean_url: (String, usize),
    /// The secret behind each placeholder, where a gate has asked for them.
    originals: Option<rustc_hash::FxHashMap<String, String>>,
}

impl Masker {
    /// The key must be random and never leave with the masked text: without it, a placeholder tells nothing.
    pub fn new(key: [u8; 16]) -> Self {
        Self {
            hasher: SipHasher24::new_with_key(&key),
            names: Names::default(),
            known: Known::default(),
            recalled: Vec::new(),
            recalled_lengths: 0,
            learnt: 0,
            scopes: 0,
            look_back: None,
            clean_url: Default::default(),
            originals: None,
        }
    }

    /// Sets the user's own secret names, matched as whole words, and the whole names that are no secrets.
    pub fn configure(&mut self, names: &[String], exempt: &[String]) {
        self.names = Names::new(names, exempt);
        self.clean_url = Default::default();
    }

    /// What this secret is replaced with.
    pub fn placeholder(&self, secret: &str) -> String {
        placeholder(self.digest(secret))
    }

    /// Masks this text wherever it turns up from now on, if it has at least six bytes.
    pub fn learn(&mut self, secret: &str) {
        self.note(secret, Reach::Visit, &mut Scope::default());
    }

    /// Masks JSON text, and cuts what lies too deep.
    pub fn mask_json<'a>(&mut self, json: &'a str, scope: &mut Scope) -> Cow<'a, str> {
        self.known.forget_oldest();
        let learnt = self.learnt;
        let pass = Pass { rules: true, echoes: self.may_echo(json, scope) };
        let guard = if scope.marks_secret("") { Guard::Inside } else { Guard::Open };
        let mut masked = Walk::run(self, scope, pass, json, guard);
        if self.learnt != learnt {
            masked = self.mask_echoes(masked.as_deref().unwrap_or(json), scope).or(masked);
        }
        scope.end_params();
        masked.map_or(Cow::Borrowed(json), Cow::Owned)
    }

    /// As [`Self::mask_json`].
    pub fn mask_value(&mut self, value: &Value, scope: &mut Scope) -> Value {
        serde_json::from_str(&self.mask_json(&value.to_string(), scope)).unwrap_or_default()
    }

    /// Masks prose, a stack or a URL.
    pub fn mask_text(&mut self, text: &str, scope: &mut Scope) -> String {
        json::string(&self.mask_json(&json::quote(text), scope)).unwrap_or_default().into_owned()
    }

    /// Masks what a person typed into a control.
    fn mask_typed(&mut self, value: &str, control: &records::Control, scope: &mut Scope) -> String {
        let is_secret = control.input.is_some_and(machvive_model::InputTraits::is_secret)
            || control.names.iter().any(|name| self.names.suggests_secret(name));
        let name = if is_secret { "password" } else { "typed" };
        let masked = self.mask_value(&serde_json::json!({ name: value }), scope);
        masked[name].as_str().unwrap_or_default().to_owned()
    }

    /// A JSON string of the masked URL, if it differs. Many calls in a row have the same one.
    pub fn mask_url(&mut self, escaped: &str, scope: &mut Scope) -> Option<String> {
        if self.clean_url.0 == escaped && self.clean_url.1 == self.learnt {
            return None;
        }
        if let Cow::Owned(masked) = self.mask_json(&["\"", escaped, "\""].concat(), scope) {
            return Some(masked);
        }
        self.clean_url = (escaped.to_owned(), self.learnt);
        None
    }

    /// Masks only the known secrets in JSON text. `None` if it holds none.
    pub fn mask_echoes(&mut self, json: &str, scope: &mut Scope) -> Option<String> {
        let pass = Pass { rules: false, echoes: true };
        self.may_echo(json, scope).then(|| Walk::run(self, scope, pass, json, Guard::Open)).flatten()
    }

    /// If params have held a new secret since this was last asked: the scope in which to mask earlier calls' echoes.
    pub fn take_look_back(&mut self) -> Option<Scope> {
        self.look_back.take()
    }

    /// The same, left for the next to ask.
    pub fn look_back(&self) -> Option<&Scope> {
        self.look_back.as_ref()
    }

    /// Goes up with each secret that is news.
    pub fn learnt(&self) -> usize {
        self.learnt
    }

    /// The latest secrets, for [`Self::recall`] in the next visit.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        self.known.latest().chain(self.recalled.iter().copied()).take(MAX_FINGERPRINTS).collect()
    }

    /// Masks these secrets of an earlier visit where they are a whole value, or a value in a URL.
    /// With `look_back`, that visit ended before it had masked them in the stored calls.
    pub fn recall(&mut self, fingerprints: Vec<Fingerprint>, look_back: bool) {
        self.recalled_lengths = fingerprints.iter().fold(0, |bits, (length, _)| bits | 1 << (length % 64));
        self.recalled = fingerprints;
        if look_back {
            self.look_back.get_or_insert_default().thorough = true;
        }
    }

    fn digest(&self, secret: &str) -> u64 {
        self.hasher.hash(secret.as_bytes()) >> 16
    }

    /// A quick look at the raw text, which spares most values the search of each string.
    pub fn may_echo(&self, json: &str, scope: &Scope) -> bool {
        scope.thorough || !scope.short.is_empty() || self.known.find(json.as_bytes(), 0, scope.id).is_some()
    }

    #[inline(always)]
    fn may_recall(&self, length: usize) -> bool {
        self.recalled_lengths & 1 << (length % 64) != 0
    }

    /// Remembers a secret, and returns its digest.
    fn note(&mut self, secret: &str, reach: Reach, scope: &mut Scope) -> u64 {
        let digest = self.digest(secret);
        self.originals.iter_mut().for_each(|originals| drop(originals.insert(placeholder(digest), secret.into())));
        let earlier_calls_matter = reach == Reach::Visit && !scope.past_params;
        if secret.len() < MIN_LENGTH {
            let remember = |short: &mut Vec<(String, u64)>| {
                let news = short.len() < MAX_SHORT_SECRETS && short.iter().all(|(_, known)| *known != digest);
                short.extend(news.then(|| (secret.to_owned(), digest)));
                news
            };
            self.learnt += usize::from(remember(&mut scope.short));
            if earlier_calls_matter && secret.len() >= 4 {
                remember(&mut self.look_back.get_or_insert_default().short);
            }
            return digest;
        }
        if reach == Reach::Call && scope.id == 0 {
            self.scopes = self.scopes % u32::MAX + 1;
            scope.id = self.scopes;
        }
        let call = if reach == Reach::Call { scope.id } else { 0 };
        if self.known.insert(secret, digest, call) {
            self.learnt += 1;
            if earlier_calls_matter {
                self.look_back.get_or_insert_default();
            }
            for spelling in &known::spellings(secret)[1..] {
                self.known.insert(spelling, digest, call);
            }
        }
        digest
    }
}
