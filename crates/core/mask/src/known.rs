//! The values seen so far, and a search for all of them at once.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use machvive_model::json;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// What `URLSearchParams` and `encodeURIComponent` escape.
const FORM: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'*');
const COMPONENT: &AsciiSet = &FORM.remove(b'!').remove(b'~').remove(b'\'').remove(b'(').remove(b')');

/// A value as it is, and as it is written in JSON and in URLs.
pub(super) fn spellings(value: &str) -> Vec<String> {
    let mut all = vec![value.to_owned()];
    if !value.bytes().all(crate::runs::is_word) {
        let encoded = |set| utf8_percent_encode(value, set).collect::<String>();
        let escaped = json::escape(value);
        for spelling in [json::escape(&escaped), escaped, encoded(COMPONENT), encoded(FORM).replace("%20", "+")] {
            if !all.contains(&spelling) {
                all.push(spelling);
            }
        }
    }
    all
}

/// Encodes a text for a URL, and leaves its placeholders readable.
pub(super) fn encode_around_placeholders(text: &str) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for range in crate::placeholders(text) {
        out.extend(utf8_percent_encode(&text[copied..range.start], COMPONENT).chain([&text[range.clone()]]));
        copied = range.end;
    }
    out.extend(utf8_percent_encode(&text[copied..], COMPONENT));
    out
}

/// A shorter value would be found inside too many other things.
pub(super) const MIN_LENGTH: usize = 6;

/// Beyond either, the older half is forgotten.
const MAX_SPELLINGS: usize = 16_384;
const MAX_BYTES: usize = 4 << 20;

/// The digest of a secret's spelling in base64, which has no placeholder of its own.
pub(super) const IN_BASE64: u64 = u64::MAX;
/// Those go first when room is short, except among so many of the latest spellings.
const LATEST_SPELLINGS: usize = 2048;

const FILTER_BITS: u32 = 19;
/// The filter holds pieces of this many bytes, from at most [`MAX_STRIDE`] places in each text.
const GRAM: usize = 4;
const MAX_STRIDE: usize = 9;

/// Texts of at least [`MIN_LENGTH`] bytes, each with a digest. No search slows down when many begin alike, as JWTs do.
#[derive(Clone, Default)]
pub(super) struct Known {
    digests: FxHashMap<Arc<[u8]>, u64>,
    oldest_first: Vec<Arc<[u8]>>,
    bytes: usize,
    /// A bit for the piece at each of a text's first `stride` offsets, so a search may advance by as many bytes.
    filter: Vec<u8>,
    /// As long as the shortest text allows.
    stride: usize,
    /// For each beginning, the lengths that occur, shortest first.
    lengths: FxHashMap<[u8; MIN_LENGTH], Vec<usize>>,
    /// A hash of each text's length and end, which turns a candidate away before all of it is read.
    ends: FxHashSet<u64>,
}

#[inline(always)]
fn filter_bit(gram: &[u8; GRAM]) -> usize {
    (u32::from_le_bytes(*gram).wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS)) as usize
}

fn end_hash(text: &[u8]) -> u64 {
    FxBuildHasher.hash_one((text.len(), &text[text.len().saturating_sub(16)..]))
}

impl Known {
    /// Says whether that was news.
    pub fn insert(&mut self, text: &str, digest: u64) -> bool {
        self.insert_bytes(text.as_bytes(), digest)
    }

    pub fn insert_bytes(&mut self, text: &[u8], digest: u64) -> bool {
        let Some(beginning) = text.first_chunk().filter(|_| !self.digests.contains_key(text)) else { return false };
        let lengths = self.lengths.entry(*beginning).or_default();
        if let Err(place) = lengths.binary_search(&text.len()) {
            lengths.insert(place, text.len());
        }
        if self.filter.is_empty() {
            (self.filter, self.stride) = (vec![0; 1 << (FILTER_BITS - 3)], MAX_STRIDE);
        }
        self.stride = self.stride.min(text.len() + 1 - GRAM);
        for bit in (0..self.stride).filter_map(|offset| text[offset..].first_chunk()).map(filter_bit) {
            self.filter[bit / 8] |= 1 << (bit % 8);
        }
        self.ends.insert(end_hash(text));
        self.bytes += text.len();
        let text = Arc::<[u8]>::from(text);
        self.oldest_first.push(text.clone());
        self.digests.insert(text, digest);
        true
    }

    /// Keeps memory bounded.
    pub fn forget_oldest(&mut self) {
        if self.oldest_first.len() > MAX_SPELLINGS || self.bytes > MAX_BYTES {
            let Self { mut oldest_first, digests, .. } = std::mem::take(self);
            let mut age = oldest_first.len();
            oldest_first.retain(|text| {
                age -= 1;
                age < LATEST_SPELLINGS || digests[text] != IN_BASE64
            });
            let bytes: usize = oldest_first.iter().map(|text| text.len()).sum();
            let is_full = oldest_first.len() > MAX_SPELLINGS / 4 * 3 || bytes > MAX_BYTES / 4 * 3;
            for text in &oldest_first[if is_full { oldest_first.len().div_ceil(2) } else { 0 }..] {
                self.insert_bytes(text, digests[text]);
            }
        }
    }

    /// The digest of the known text that is this whole one.
    pub fn whole(&self, text: &str) -> Option<u64> {
        self.digests.get(text.as_bytes()).copied().filter(|digest| *digest != IN_BASE64)
    }

    /// The first known text from `from` on, with its digest.
    pub fn find(&self, text: &[u8], from: usize) -> Option<(Range<usize>, u64)> {
        let filter: &[u8; 1 << (FILTER_BITS - 3)] = self.filter.first_chunk()?;
        let mut at = from;
        while at + GRAM <= text.len() {
            let bit = filter_bit(&[text[at], text[at + 1], text[at + 2], text[at + 3]]);
            if filter[bit / 8] & 1 << (bit % 8) != 0 {
                let first = (at + 1).saturating_sub(self.stride).max(from);
                let found = (first..at + 1).find_map(|start| self.longest_at(text, start));
                if found.is_some() {
                    return found;
                }
            }
            at += self.stride;
        }
        None
    }

    #[inline(never)]
    fn longest_at(&self, text: &[u8], start: usize) -> Option<(Range<usize>, u64)> {
        let lengths = self.lengths.get(text[start..].first_chunk()?)?;
        let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
        lengths.iter().rev().find_map(|length| {
            let candidate =
                text.get(start..start + length).filter(|candidate| self.ends.contains(&end_hash(candidate)))?;
            let digest = self.digests.get(candidate)?;
            let in_longer_number = (is_digit(start.wrapping_sub(1)) || is_digit(start + length))
                && candidate.iter().all(u8::is_ascii_digit);
            (!in_longer_number).then_some((start..start + length, *digest))
        })
    }
}
