//! Knows the secrets of earlier visits and other tabs again, from their lengths and digests alone.

use std::collections::VecDeque;

use machvive_model::json;
use rustc_hash::FxHashSet;

/// A secret's length and digest: enough to know it again under the same key.
pub type Fingerprint = (usize, u64);

const MAX_FINGERPRINTS: usize = 128;

#[derive(Clone, Default)]
pub(crate) struct Fingerprints {
    newest_first: VecDeque<Fingerprint>,
    /// The list that was last shared with other pages.
    shared: FxHashSet<Fingerprint>,
    /// Those whose secrets this masker has not met.
    unmet: FxHashSet<Fingerprint>,
    /// Their lengths, shortest first.
    lengths: Vec<usize>,
}

impl Fingerprints {
    pub fn share(&mut self) -> Vec<Fingerprint> {
        self.shared = self.newest_first.iter().copied().collect();
        self.newest_first.iter().copied().collect()
    }

    pub fn has_unmet(&self) -> bool {
        !self.lengths.is_empty()
    }

    /// For a secret that the masker has in memory.
    pub fn add_met(&mut self, fingerprint: Fingerprint) {
        self.newest_first.retain(|known| *known != fingerprint);
        self.newest_first.push_front(fingerprint);
        self.newest_first.truncate(MAX_FINGERPRINTS);
        if self.unmet.remove(&fingerprint) {
            self.list_lengths();
        }
    }

    /// `fingerprints` is newest first. What was shared before is no news, even if newer ones have pushed it out.
    pub fn add_unmet(&mut self, fingerprints: &[Fingerprint]) {
        let fingerprints = &fingerprints[..fingerprints.len().min(MAX_FINGERPRINTS)];
        for fingerprint in fingerprints.iter().rev() {
            if !self.newest_first.contains(fingerprint) && !self.shared.contains(fingerprint) {
                self.newest_first.push_front(*fingerprint);
                self.unmet.insert(*fingerprint);
            }
        }
        self.shared = fingerprints.iter().copied().collect();
        self.newest_first.truncate(MAX_FINGERPRINTS);
        self.unmet.retain(|fingerprint| self.newest_first.contains(fingerprint));
        self.list_lengths();
    }

    fn list_lengths(&mut self) {
        self.lengths = self.unmet.iter().map(|(length, _)| *length).collect();
        self.lengths.sort_unstable();
        self.lengths.dedup();
    }

    /// The unmet secrets in a text or in JSON: each whole string, and each part of a word from one boundary to another.
    pub fn find(&self, text: &str, digest: &dyn Fn(&str) -> u64) -> Vec<String> {
        let Some(&shortest) = self.lengths.first() else { return Vec::new() };
        let mut found = Vec::new();
        let mut check = |candidate: &str| {
            if self.lengths.binary_search(&candidate.len()).is_ok()
                && self.unmet.contains(&(candidate.len(), digest(candidate)))
            {
                found.push(candidate.to_owned());
            }
        };
        let bytes = text.as_bytes();
        let (mut at, mut quote) = (0, 0);
        while at < bytes.len() {
            let start = at;
            let mut is_plain = true;
            while let Some(byte) = bytes.get(at).filter(|byte| **byte > b' ' && **byte != b'"' && **byte != b'\\') {
                is_plain &= byte.is_ascii_lowercase();
                at += 1;
            }
            // A short plain word is never remembered.
            if at - start >= shortest && (!is_plain || at - start >= 12) {
                self.for_each_part(&text[start..at], &mut check);
            }
            match bytes.get(at) {
                Some(b'\\') => at += usize::from(bytes.get(at + 1).is_some_and(u8::is_ascii)),
                Some(b'"') => {
                    if quote < start && at - quote >= shortest {
                        check(&json::unescape(&text[quote..at]));
                    }
                    quote = at + 1;
                }
                _ => {}
            }
            at += 1;
        }
        if quote == 0 {
            check(text);
        }
        found
    }

    fn for_each_part(&self, word: &str, check: &mut impl FnMut(&str)) {
        let bytes = word.as_bytes();
        let is_inside = |at: usize| {
            at > 0 && bytes[at - 1].is_ascii_alphanumeric() && bytes.get(at).is_some_and(u8::is_ascii_alphanumeric)
        };
        let may_start = |at: &usize| *at == 0 || !bytes[at - 1].is_ascii_alphanumeric();
        for start in (0..=word.len() - self.lengths[0]).filter(may_start) {
            let is_token = || bytes[start..start + 8].iter().all(|byte| crate::runs::is_word(*byte));
            for length in self
                .lengths
                .iter()
                .take_while(|length| start + **length <= word.len() && (**length <= 64 || is_token()))
            {
                word.get(start..start + length)
                    .filter(|_| !is_inside(start + length))
                    .into_iter()
                    .for_each(&mut *check);
            }
        }
    }
}
