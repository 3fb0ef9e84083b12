//! The secrets seen so far, and a search for all of them at once.

use std::ops::Range;

use machvive_model::json;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// What `URLSearchParams` and `encodeURIComponent` escape.
const FORM: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'*');
pub(super) const COMPONENT: &AsciiSet = &FORM.remove(b'!').remove(b'~').remove(b'\'').remove(b'(').remove(b')');

/// A value as it is, and as it is written in JSON and in URLs.
pub(super) fn spellings(value: &str) -> Vec<String> {
    let mut all = vec![value.to_owned()];
    if !value.bytes().all(crate::shapes::is_word) {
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

/// A shorter secret is recognised only as a whole value: it would be found inside too many other things.
pub(super) const MIN_LENGTH: usize = 6;

/// Beyond either, the older half is forgotten.
const MAX_SPELLINGS: usize = 16_384;
const MAX_BYTES: usize = 4 << 20;

const FILTER_BITS: u32 = 19;
const BUCKET_BITS: u32 = 14;

/// One way in which a secret may be written.
#[derive(Clone)]
struct Spelling {
    text: Box<str>,
    digest: u64,
    /// The one call in which it counts, or 0 for all.
    call: u32,
    /// The index, plus one, of the spelling that was in the same bucket before.
    next: u32,
}

#[derive(Clone, Default)]
pub(super) struct Known {
    spellings: Vec<Spelling>,
    bytes: usize,
    /// A bit for the four bytes at offsets 0, 1 and 2 of each spelling, so a search may read every third position.
    filter: Vec<u8>,
    /// For a hash of the first bytes: a bit for each length that occurs, the last standing for 63 or more.
    lengths: Vec<u64>,
    /// For a hash of up to 63 first bytes: the index, plus one, of the latest such spelling.
    buckets: Vec<u32>,
}

#[inline(always)]
fn filter_bit(gram: &[u8; 4]) -> usize {
    (u32::from_le_bytes(*gram).wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS)) as usize
}

fn bucket(bytes: &[u8]) -> usize {
    let hash = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, &bytes[..bytes.len().min(63)]);
    hash as usize % (1 << BUCKET_BITS)
}

impl Known {
    fn chain(&self, text: &[u8]) -> impl Iterator<Item = usize> {
        let index = |link: u32| (link as usize).checked_sub(1);
        let first = self.buckets.get(bucket(text)).and_then(|link| index(*link));
        std::iter::successors(first, move |at| index(self.spellings[*at].next))
    }

    /// Says whether that was news.
    pub fn insert(&mut self, text: &str, digest: u64, call: u32) -> bool {
        let bytes = text.as_bytes();
        let same = self.chain(bytes).find(|at| *self.spellings[*at].text == *text);
        if let Some(at) = same {
            let known = &mut self.spellings[at];
            let news = known.call != 0 && known.call != call;
            known.call = if news { call } else { known.call };
            return news;
        }
        self.filter.resize(1 << (FILTER_BITS - 3), 0);
        self.lengths.resize(1 << BUCKET_BITS, 0);
        self.buckets.resize(1 << BUCKET_BITS, 0);
        for bit in (0..3).filter_map(|offset| bytes[offset..].first_chunk()).map(filter_bit) {
            self.filter[bit / 8] |= 1 << (bit % 8);
        }
        self.lengths[bucket(&bytes[..MIN_LENGTH])] |= 1 << bytes.len().min(63);
        let next = std::mem::replace(&mut self.buckets[bucket(bytes)], self.spellings.len() as u32 + 1);
        self.spellings.push(Spelling { text: text.into(), digest, call, next });
        self.bytes += text.len();
        true
    }

    /// Keeps memory bounded.
    pub fn forget_oldest(&mut self) {
        if self.spellings.len() > MAX_SPELLINGS || self.bytes > MAX_BYTES {
            let all = std::mem::take(self).spellings;
            for spelling in &all[all.len().div_ceil(2)..] {
                self.insert(&spelling.text, spelling.digest, spelling.call);
            }
        }
    }

    /// The length and digest of the latest secrets that count in every call, newest first.
    pub fn latest(&self) -> impl Iterator<Item = (usize, u64)> {
        self.spellings.iter().rev().filter(|known| known.call == 0).map(|known| (known.text.len(), known.digest))
    }

    /// The digest of the secret that is this whole text.
    pub fn whole(&self, text: &str, call: u32) -> Option<u64> {
        let mut candidates = self.chain(text.as_bytes()).map(|at| &self.spellings[at]);
        candidates
            .find(|known| *known.text == *text && (known.call == 0 || known.call == call))
            .map(|known| known.digest)
    }

    /// The first secret from `from` on, with its digest.
    pub fn find(&self, text: &[u8], from: usize, call: u32) -> Option<(Range<usize>, u64)> {
        let filter: &[u8; 1 << (FILTER_BITS - 3)] = self.filter.first_chunk()?;
        let mut at = from;
        while at + 4 <= text.len() {
            let bit = filter_bit(&[text[at], text[at + 1], text[at + 2], text[at + 3]]);
            if filter[bit / 8] & 1 << (bit % 8) != 0 {
                let found = (at.saturating_sub(2).max(from)..=at).find_map(|start| self.longest_at(text, start, call));
                if found.is_some() {
                    return found;
                }
            }
            at += 3;
        }
        None
    }

    #[inline(never)]
    fn longest_at(&self, text: &[u8], start: usize, call: u32) -> Option<(Range<usize>, u64)> {
        let rest = &text[start..];
        let mut lengths = self.lengths[bucket(rest.get(..MIN_LENGTH)?)];
        let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
        while let Some(length) = lengths.checked_ilog2() {
            lengths ^= 1 << length;
            let Some(head) = rest.get(..length as usize) else { continue };
            let matches = |known: &&Spelling| {
                let in_longer_number = (is_digit(start.wrapping_sub(1)) || is_digit(start + known.text.len()))
                    && known.text.bytes().all(|byte| byte.is_ascii_digit());
                (known.call == 0 || known.call == call) && rest.starts_with(known.text.as_bytes()) && !in_longer_number
            };
            let longest = self.chain(head).map(|at| &self.spellings[at]).filter(matches).max_by_key(|k| k.text.len());
            if let Some(known) = longest {
                return Some((start..start + known.text.len(), known.digest));
            }
        }
        None
    }
}
