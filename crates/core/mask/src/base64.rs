//! A secret inside base64, of which only a part may be the secret's, as in the `user:password` of a Basic header.

use std::ops::Range;

use crate::runs::{run_end, run_start};

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// The characters that the shortest known secret takes.
const MIN_RUN: usize = 8;

/// Reports the characters that depend on the secret alone, at each of its three alignments and in both alphabets.
pub(crate) fn for_each_spelling(secret: &str, mut report: impl FnMut(&[u8])) {
    let bytes = [secret.as_bytes(), &[0]].concat();
    for first in [0, 2, 4] {
        let mut spelling = vec![0; (8 * secret.len()).saturating_sub(first) / 6];
        let (mut bit, mut differs_in_urls) = (first, false);
        for character in &mut spelling {
            let digit = (usize::from(bytes[bit / 8]) << 8 | usize::from(bytes[bit / 8 + 1])) >> (10 - bit % 8) & 63;
            (*character, bit) = (ALPHABET[digit], bit + 6);
            differs_in_urls |= digit >= 62;
        }
        report(&spelling);
        if differs_in_urls {
            spelling.iter_mut().for_each(|byte| {
                *byte = match *byte {
                    b'+' => b'-',
                    b'/' => b'_',
                    other => other,
                }
            });
            report(&spelling);
        }
    }
}

/// A spelling with the characters around it, the nearest of which hold bits of the secret.
pub(crate) fn widen(text: &str, spelling: Range<usize>) -> Range<usize> {
    let (bytes, is_part) = (text.as_bytes(), |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+');
    let near = &bytes[..bytes.len().min(spelling.end + 64)];
    run_start(bytes, spelling.start, is_part)..run_end(near, run_end(near, spelling.end, is_part), |byte| byte == b'=')
}

/// Each run of a text that is the base64 of another text, decoded.
pub(crate) fn decoded_runs(text: &str) -> impl Iterator<Item = String> {
    let runs = text.split(|ch: char| !ch.is_ascii_alphanumeric() && !"+/-_".contains(ch));
    runs.filter(|run| run.len() >= MIN_RUN && run.bytes().skip(1).any(|byte| byte.is_ascii_uppercase()))
        .filter_map(decode)
}

fn decode(run: &str) -> Option<String> {
    let (mut bytes, mut bits) = (Vec::new(), 0_usize);
    for (at, byte) in run.bytes().enumerate() {
        bits = bits << 6 | memchr::memchr(byte, ALPHABET).unwrap_or(if byte == b'-' { 62 } else { 63 });
        bytes.extend((at % 4 > 0).then_some((bits >> (6 - 2 * (at % 4))) as u8));
    }
    String::from_utf8(bytes).ok()
}
