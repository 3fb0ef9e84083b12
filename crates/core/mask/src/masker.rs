//! The masker: its key, its names, and the secrets that it has met.

use std::borrow::Cow;

use machvive_model::json;
use rustc_hash::FxHashMap;
use serde_json::Value;
use siphasher::sip::SipHasher24;

use crate::containers::is_json;
use crate::fingerprints::{Fingerprint, Fingerprints, is_message};
use crate::known::{IN_BASE64, Known, spellings};
use crate::names::{Names, Role};
use crate::placeholder::placeholder;
use crate::randomness::{is_common, is_random_token, is_uuid, looks_random};
use crate::secrecy::{Grade, Secrecy, scheme_length};
use crate::walk::{Guard, Walk};
use crate::{Scope, base64};

/// A longer secret is not looked for in base64.
const MAX_ENCODED_BYTES: usize = 256;

/// What one pass looks for.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// Names, the schema and shapes.
    pub rules: bool,
    /// Secrets that are known already.
    pub echoes: bool,
    /// How often the text has been percent-decoded.
    pub decodings: u8,
}

impl Pass {
    pub const RULES: Self = Self { rules: true, echoes: false, decodings: 0 };
    const ECHOES: Self = Self { rules: false, echoes: true, decodings: 0 };
}

/// Masks values under one key. It remembers the secrets that it has seen, in memory only.
#[derive(Clone)]
pub struct Masker {
    pub(crate) hasher: SipHasher24,
    pub(crate) names: Names,
    pub(crate) known: Known,
    fingerprints: Fingerprints,
    /// How many secrets have been news.
    learnt: usize,
    /// Whether params have held a new secret, which earlier results may hold too.
    wants_rescan: bool,
    /// The secret behind each placeholder, where a gate has asked for them.
    pub(crate) originals: Option<FxHashMap<String, String>>,
}

impl Masker {
    /// The key must be random and never leave with the masked text: without it, a placeholder tells nothing.
    pub fn new(key: [u8; 16]) -> Self {
        Self {
            hasher: SipHasher24::new_with_key(&key),
            names: Names::default(),
            known: Known::default(),
            fingerprints: Fingerprints::default(),
            learnt: 0,
            wants_rescan: false,
            originals: None,
        }
    }

    /// A masker with the same key and names, which knows no secret.
    pub(crate) fn blank(&self) -> Self {
        Self { names: self.names.without_cache(), ..Self::new(self.hasher.key()) }
    }

    /// Sets the user's own secret names, matched as whole words, and the whole names that are no secrets.
    pub fn configure(&mut self, names: &[String], exempt: &[String]) {
        self.names = Names::new(names, exempt);
    }

    /// What this secret is replaced with.
    pub fn placeholder(&self, secret: &str) -> String {
        placeholder(self.digest(secret))
    }

    /// Masks this text wherever it turns up from now on, unless it is so short or common that it would by chance.
    pub fn learn(&mut self, secret: &str) {
        self.note(secret, Grade::Sure, &mut Scope::default());
    }

    /// Masks JSON text, and cuts what lies too deep.
    pub fn mask_json<'a>(&mut self, json: &'a str, scope: &mut Scope) -> Cow<'a, str> {
        self.known.forget_oldest();
        self.recognise(json, scope);
        let known_before = (self.learnt, scope.own.len());
        let pass = Pass { echoes: self.may_hold_known(json, scope), ..Pass::RULES };
        let guard = match json.starts_with('"') {
            _ if scope.marks_secret("") => Guard { secrecy: Secrecy::Marked, role: Role::Plain },
            true => Guard { secrecy: scope.purpose().min(Secrecy::IfMixed), role: Role::Value },
            false => Guard::default(),
        };
        let mut masked = Walk::run(self, scope, pass, json, guard);
        let text = masked.as_deref().unwrap_or(json);
        if (self.learnt, scope.own.len()) != known_before && self.may_hold_known(text, scope) {
            masked = Walk::run(self, scope, Pass::ECHOES, text, Guard::default()).or(masked);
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

    /// Whether JSON text holds a secret that is more than probable.
    pub fn holds_sure_secret(&mut self, json: &str) -> bool {
        let mut scope = Scope::default();
        self.mask_json(json, &mut scope) != json
            && (scope.own.iter().any(|(secret, _)| is_common(secret)) || self.mask_echoes(json).is_some())
    }

    /// Masks only the known secrets in JSON text. `None` if it holds none.
    pub fn mask_echoes(&mut self, json: &str) -> Option<String> {
        self.mask_echoes_in(json, &mut Scope::default())
    }

    /// As [`Self::mask_echoes`], with a scope's own secrets too.
    pub(crate) fn mask_echoes_in(&mut self, json: &str, scope: &mut Scope) -> Option<String> {
        scope.end_params();
        self.recognise(json, scope);
        let may_echo = scope.carried.is_some() || self.may_hold_known(json, scope);
        may_echo.then(|| Walk::run(self, scope, Pass::ECHOES, json, Guard::default()))?
    }

    /// A quick look, which is `false` only if [`Self::mask_echoes`] would find nothing in this text.
    pub fn may_echo(&self, text: &str) -> bool {
        self.fingerprints.has_unmet() || self.known.find(text.as_bytes(), 0).is_some()
    }

    /// Whether params have held a new secret, so that earlier calls should be searched for its echoes.
    pub fn wants_rescan(&self) -> bool {
        self.wants_rescan
    }

    /// Sets what [`Self::wants_rescan`] says, and gives what it said before.
    pub fn set_wants_rescan(&mut self, wants_rescan: bool) -> bool {
        std::mem::replace(&mut self.wants_rescan, wants_rescan)
    }

    /// Goes up with each secret that is news.
    pub fn learnt(&self) -> usize {
        self.learnt
    }

    /// The latest secrets, newest first, for [`Self::recall`] in the next visit or another tab.
    pub fn fingerprints(&mut self) -> Vec<Fingerprint> {
        self.fingerprints.share()
    }

    /// Also masks these secrets, which another page has met under the same key.
    pub fn recall(&mut self, fingerprints: &[Fingerprint]) {
        self.fingerprints.add_unmet(fingerprints);
    }

    fn digest(&self, secret: &str) -> u64 {
        self.hasher.hash(secret.as_bytes()) >> 16
    }

    /// A quick look at the raw text, which spares most values the search of each string.
    pub(crate) fn may_hold_known(&self, text: &str, scope: &Scope) -> bool {
        !scope.own.is_empty() || self.known.find(text.as_bytes(), 0).is_some()
    }

    /// Comes to know the recalled secrets that this text holds.
    pub(crate) fn recognise(&mut self, text: &str, scope: &mut Scope) {
        if let Some(carried) = &scope.carried {
            for secret in carried.find(text, &|candidate| self.digest(candidate)) {
                scope.remember(secret, self.digest(secret));
            }
        }
        if self.fingerprints.has_unmet() {
            self.meet(text, scope);
            if is_message(text) {
                base64::decoded_runs(text).for_each(|decoded| self.meet(&decoded, scope));
            }
        }
    }

    fn meet(&mut self, text: &str, scope: &mut Scope) {
        for secret in self.fingerprints.find(text, &|candidate| self.digest(candidate)) {
            // Version 0.1.0 remembered common words too.
            if !is_common(secret) {
                self.note(secret, Grade::Sure, scope);
            }
        }
    }

    /// The same for a string with escapes, whose length the JSON text does not show.
    pub(crate) fn recognise_whole(&mut self, value: &str, scope: &mut Scope) {
        if self.fingerprints.is_unmet(value, &|candidate| self.digest(candidate)) {
            self.note(value, Grade::Sure, scope);
        }
        for secret in self.fingerprints.find_spaced(value, &|candidate| self.digest(candidate)) {
            self.note(secret, Grade::Sure, scope);
        }
    }

    /// The masked value, if it is secret under a name of this secrecy.
    pub(crate) fn mask_field(&mut self, value: &str, secrecy: Secrecy, scope: &mut Scope) -> Option<String> {
        let grade = secrecy.grade(value).filter(|_| secrecy >= Secrecy::Always || !is_json(value))?;
        let (scheme, secret) = value.split_at(scheme_length(value));
        Some([scheme, &placeholder(self.note_with_parts(secret, grade, scope))].concat())
    }

    /// Takes each long random word of a short text for a secret. The search for echoes then masks it.
    pub(crate) fn note_random_words(&mut self, text: &str, scope: &mut Scope) {
        let words = text.split(|ch: char| !ch.is_ascii_alphanumeric() && ch != '-' && ch != '_');
        for word in words.filter(|word| text.len() <= 512 && is_random_token(word) && !is_uuid(word)) {
            self.note(word, Grade::Sure, scope);
        }
    }

    /// A cookie header holds several secrets, each of which may turn up alone.
    pub(crate) fn note_with_parts(&mut self, secret: &str, grade: Grade, scope: &mut Scope) -> u64 {
        let parts = secret.split(';').filter_map(|part| Some(part.split_once('=')?.1));
        parts.filter(|part| looks_random(part)).for_each(|part| _ = self.note(part, grade, scope));
        self.note(secret, grade, scope)
    }

    /// Remembers a secret for as far as its echoes count, and returns its digest.
    pub(crate) fn note(&mut self, secret: &str, grade: Grade, scope: &mut Scope) -> u64 {
        let digest = self.digest(secret);
        if let Some(originals) = &mut self.originals {
            originals.insert(placeholder(digest), secret.to_owned());
        }
        if grade == Grade::Likely || is_common(secret) {
            scope.remember(secret, digest);
        } else if self.known.insert(secret, digest) {
            spellings(secret)[1..].iter().for_each(|spelling| _ = self.known.insert(spelling, digest));
            if secret.len() <= MAX_ENCODED_BYTES {
                base64::for_each_spelling(secret, |spelling| _ = self.known.insert_bytes(spelling, IN_BASE64));
            }
            self.fingerprints.add_met(secret, digest);
            self.learnt += 1;
            self.wants_rescan |= !scope.past_params;
        }
        digest
    }
}
