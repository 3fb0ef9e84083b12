//! Runs of like bytes in a text.

use std::ops::Range;

/// The first index from `at` whose byte fails the test.
pub(crate) fn run_end(bytes: &[u8], at: usize, test: fn(u8) -> bool) -> usize {
    at + bytes.get(at..).unwrap_or_default().iter().take_while(|byte| test(**byte)).count()
}

/// The start of the run of at most 64 passing bytes that ends at `end`.
pub(crate) fn run_start(bytes: &[u8], end: usize, test: fn(u8) -> bool) -> usize {
    end - bytes[..end].iter().rev().take(64).take_while(|byte| test(**byte)).count()
}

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
