//! Runs of like bytes in a text.

use std::ops::Range;

/// The first index from `at` whose byte fails the test.
#[inline(always)]
pub(crate) fn run_end(bytes: &[u8], mut at: usize, test: impl Fn(u8) -> bool) -> usize {
    while at < bytes.len() && test(bytes[at]) {
        at += 1;
    }
    at
}

/// Quicker than `str::contains` on the short texts of the capture path.
#[inline(always)]
pub(crate) fn has_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    run_end(text.as_bytes(), 0, |byte| !test(byte)) < text.len()
}

/// The start of the run of at most 64 passing bytes that ends at `end`.
#[inline(always)]
pub(crate) fn run_start(bytes: &[u8], end: usize, test: impl Fn(u8) -> bool) -> usize {
    let mut start = end;
    while start > 0 && end - start < 64 && test(bytes[start - 1]) {
        start -= 1;
    }
    start
}

#[inline(always)]
pub(crate) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

pub(crate) fn is_dotted_word(byte: u8) -> bool {
    is_word(byte) || byte == b'.'
}

/// Leaves out the full stop that ends a sentence.
pub(crate) fn without_full_stop(bytes: &[u8], mut range: Range<usize>) -> Range<usize> {
    while range.end > range.start && bytes[range.end - 1] == b'.' {
        range.end -= 1;
    }
    range
}

/// Up to `reach` bytes before and after a place, within its line.
pub(crate) fn around(text: &str, at: usize, reach: usize) -> (&str, &str) {
    let start = (at.saturating_sub(reach)..at).find(|start| text.is_char_boundary(*start)).unwrap_or(at);
    let after = machvive_model::json::prefix(&text[at..], reach);
    (text[start..at].rsplit('\n').next().unwrap_or_default(), after.split('\n').next().unwrap_or_default())
}
