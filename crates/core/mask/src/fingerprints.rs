//! Knows the secrets of earlier visits and other tabs again, from their lengths and digests alone.

use std::collections::VecDeque;
use std::ops::Range;

use machvive_model::json;
use rustc_hash::FxHashSet;

use crate::runs::{has_byte, run_end};

/// A secret's length and digest: enough to know it again under the same key.
pub type Fingerprint = (usize, u64);

/// Set above the digest's 48 bits for a secret with spaces, quotes or backslashes, which takes a slower search.
/// Version 0.1.0 never set it.
const HAS_SPACES: u64 = 1 << 48;

pub(crate) const MAX_FINGERPRINTS: usize = 128;
const MAX_MESSAGE_BYTES: usize = 1024;

pub(crate) fn fingerprint(value: &str, digest: u64) -> Fingerprint {
    (
        value.len(),
        if has_byte(value, |byte| matches!(byte, b' ' | b'"' | b'\\')) { digest | HAS_SPACES } else { digest },
    )
}

/// A message on its own is short enough for the slower search.
pub(crate) fn is_message(text: &str) -> bool {
    text.len() <= MAX_MESSAGE_BYTES && !text.starts_with(['{', '['])
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Fingerprints {
    newest_first: VecDeque<Fingerprint>,
    /// The list that was last shared with other pages.
    shared: FxHashSet<Fingerprint>,
    /// Those whose secrets this masker has not met.
    unmet: FxHashSet<Fingerprint>,
    /// Their lengths, shortest first.
    lengths: Vec<usize>,
    /// The lengths of those with spaces.
    spaced_lengths: Vec<usize>,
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
    pub fn add_met(&mut self, secret: &str, digest: u64) {
        let spellings = [(secret.len(), digest), (secret.len(), digest | HAS_SPACES)];
        self.newest_first.retain(|known| !spellings.contains(known));
        self.newest_first.push_front(fingerprint(secret, digest));
        self.newest_first.truncate(MAX_FINGERPRINTS);
        if spellings.map(|fingerprint| self.unmet.remove(&fingerprint)).contains(&true) {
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
        let is_spaced = |length: &usize| self.unmet.iter().any(|unmet| unmet.0 == *length && unmet.1 >= HAS_SPACES);
        self.spaced_lengths = self.lengths.iter().copied().filter(is_spaced).collect();
    }

    /// Whether this whole text is an unmet secret.
    pub fn is_unmet(&self, candidate: &str, digest: &dyn Fn(&str) -> u64) -> bool {
        self.lengths.binary_search(&candidate.len()).is_ok() && {
            let digest = digest(candidate);
            [digest, digest | HAS_SPACES].iter().any(|digest| self.unmet.contains(&(candidate.len(), *digest)))
        }
    }

    /// The unmet secrets with spaces, quotes or backslashes in a text.
    pub fn find_spaced<'a>(&self, text: &'a str, digest: &dyn Fn(&str) -> u64) -> Vec<&'a str> {
        let mut found = Vec::new();
        if !self.spaced_lengths.is_empty() {
            let mut check = |range| found.extend(text.get(range).filter(|part: &&str| self.is_unmet(part, digest)));
            for_each_part(text.as_bytes(), 0..text.len(), &self.spaced_lengths, &mut check);
        }
        found
    }

    /// The unmet secrets in a text or in JSON: each whole string, and each part of a word from one boundary to another.
    pub fn find<'a>(&self, text: &'a str, digest: &dyn Fn(&str) -> u64) -> Vec<&'a str> {
        let mut found = if is_message(text) { Vec::new() } else { self.find_spaced(text, digest) };
        let bytes = text.as_bytes();
        let mut check = |range: Range<usize>| found.extend(text.get(range).filter(|part| self.is_unmet(part, digest)));
        let short = self.lengths.iter().filter(|length| **length < LONG).fold(0, |bits, length| bits | bit(*length));
        if is_message(text) {
            for_each_part(bytes, 0..text.len(), &self.lengths, &mut check);
            return found;
        }
        let (mut scan, mut long_word_end) = (Scan { at: 0, in_word: bit(0), in_string: 0 }, 0);
        while let Some((at, mut lengths, long)) = scan.next(bytes, short) {
            while let Some(highest) = lengths.checked_ilog2() {
                lengths ^= 1 << highest;
                check(at + 1 - highest as usize..at);
            }
            if long.string {
                check(at - LONG..json::string_end(bytes, at - LONG) - 1);
            }
            if long.word && at > long_word_end {
                long_word_end = run_end(bytes, at, |byte| CLASSES[usize::from(byte)].continues != 0);
                for_each_part(bytes, at - LONG..long_word_end, &self.lengths, &mut check);
            }
        }
        found
    }
}

/// Checks each part that has one of these lengths, which are sorted, and lies between two boundaries of words.
fn for_each_part(bytes: &[u8], within: Range<usize>, lengths: &[usize], check: &mut impl FnMut(Range<usize>)) {
    let is_alphanumeric = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let may_start = |at: &usize| !is_alphanumeric(at.wrapping_sub(1)) || bytes.get(at.wrapping_sub(2)) == Some(&b'\\');
    for start in within.clone().filter(may_start) {
        // Only a word or a token is long, so a run of punctuation costs little.
        let is_worth = |length: usize| length < LONG || (start..start + 3).all(is_alphanumeric);
        for length in lengths.iter().take_while(|length| start + **length <= within.end && is_worth(**length)) {
            if !is_alphanumeric(start + length) {
                check(start..start + length);
            }
        }
    }
}

/// From this length on, a candidate does not fit a [`Scan`].
const LONG: usize = 62;

/// The bit for a candidate of this length. The lowest stands for one that starts after the next byte, as after `\n`.
const fn bit(length: usize) -> u64 {
    2 << length
}

/// What a byte does to the candidates before it. Each member is all ones or all zeros, but for `starts`.
#[derive(Clone, Copy)]
struct Class {
    ends: u64,
    continues: u64,
    starts: u64,
    is_quote: u64,
}

static CLASSES: [Class; 256] = {
    const fn all(is_so: bool) -> u64 {
        if is_so { u64::MAX } else { 0 }
    }
    let (mut classes, mut index) = ([Class { ends: 0, continues: 0, starts: 0, is_quote: 0 }; 256], 0);
    while index < 256 {
        let byte = index as u8;
        let ends = all(!byte.is_ascii_alphanumeric());
        let starts = if byte == b'\\' { 1 } else { ends & bit(0) };
        classes[index] = Class {
            ends,
            continues: all(byte > b' ' && byte != b'"' && byte != b'\\'),
            starts,
            is_quote: all(byte == b'"'),
        };
        index += 1;
    }
    classes
};

/// Follows all candidates at once, with a bit for the length of each, so that most bytes cost no branch.
struct Scan {
    at: usize,
    in_word: u64,
    in_string: u64,
}

/// Which kinds of candidate have just become [`LONG`].
struct Long {
    word: bool,
    string: bool,
}

impl Scan {
    /// The next index at which candidates of the `wanted` lengths end or one becomes long, and the bits of those lengths.
    fn next(&mut self, bytes: &[u8], wanted: u64) -> Option<(usize, u64, Long)> {
        let Self { mut at, mut in_word, mut in_string } = *self;
        while at <= bytes.len() {
            let class = &CLASSES[usize::from(if at < bytes.len() { bytes[at] } else { b' ' })];
            let (word, string) = (in_word, in_string);
            in_word = word << 1 & class.continues | class.starts;
            in_string = string << 1 & !class.is_quote | class.is_quote & bit(0);
            at += 1;
            let lengths = (word & class.ends | string & class.is_quote) & wanted;
            if lengths | (word | string) & bit(LONG) != 0 {
                *self = Self { at, in_word, in_string };
                return Some((at - 1, lengths, Long { word: word & bit(LONG) != 0, string: string & bit(LONG) != 0 }));
            }
        }
        None
    }
}
