//! Objects whose format says which members are secret, where their names do not.

use machvive_model::json;
use machvive_model::text::range_in;

use super::{Guard, Walk};
use crate::names::Role;
use crate::secrecy::Secrecy;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    JsonWebKey,
    KubernetesSecret,
}

impl Format {
    /// The format that a member declares. Both are JSON text.
    #[inline(always)]
    pub fn declared_by(key: &[u8], value: &[u8]) -> Option<Self> {
        match (key, value) {
            (b"\"kty\"", _) => Some(Self::JsonWebKey),
            (b"\"kind\"", b"\"Secret\"") => Some(Self::KubernetesSecret),
            _ => None,
        }
    }

    pub fn secrecy_of(self, key: &str) -> Option<Secrecy> {
        match (self, key) {
            (Self::JsonWebKey, "d" | "p" | "q" | "dp" | "dq" | "qi" | "k" | "priv") => Some(Secrecy::Always),
            // Base64 hides which of its values are harmless.
            (Self::KubernetesSecret, "data") => Some(Secrecy::Marked),
            (Self::KubernetesSecret, "stringData") => Some(Secrecy::Always),
            _ => None,
        }
    }
}

impl Walk<'_> {
    /// Reads the secret members of `object`, a slice of the text, again.
    #[cold]
    pub(super) fn mask_by_format(&mut self, format: Format, object: &str, depth: usize) {
        if matches!(format, Format::KubernetesSecret) && json::member(object, "metadata").is_none() {
            return;
        }
        for (key, value) in json::children(object) {
            let is_flat = |_: &Secrecy| json::value_end(value.as_bytes(), 0).1 <= 1;
            if let Some(secrecy) = format.secrecy_of(key).filter(is_flat) {
                let start = range_in(self.text, value).start;
                self.value(start, Guard { secrecy, role: Role::Plain }, depth + 1);
            }
        }
    }
}
