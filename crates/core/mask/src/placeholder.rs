//! What stands in a secret's place.

use std::ops::Range;

const OPEN: &str = "[masked:";
const DIGITS: usize = 12;
const LENGTH: usize = OPEN.len() + DIGITS + 1;

pub(super) fn placeholder(digest: u64) -> String {
    let mut out = String::with_capacity(LENGTH);
    out.push_str(OPEN);
    machvive_model::json::push_digits(&mut out, digest, 16, DIGITS);
    out.push(']');
    out
}

/// Whether the whole text is one placeholder, such as `[masked:0123456789ab]`.
pub fn is_placeholder(text: &str) -> bool {
    let digits = text.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix(']'));
    digits.is_some_and(|digits| digits.len() == DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Where the placeholders are in a text.
///
/// ```
/// let found: Vec<_> = machvive_mask::placeholders("Bearer [masked:0123456789ab]").collect();
/// assert_eq!(found, [7..28]);
/// ```
pub fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> {
    let candidates = memchr::memchr_iter(b'[', text.as_bytes()).map(|start| start..start + LENGTH);
    candidates.filter(|range| text.get(range.clone()).is_some_and(is_placeholder))
}
