//! Tells a value that a machine drew, or a person made hard to guess, from words and plain numbers.

use crate::secrecy::is_digits;
use crate::words::listed;

/// How often letters and digits follow one another directly, and how often a capital follows a small letter.
fn changes(text: &str) -> (usize, usize) {
    let (mut with_digits, mut of_case) = (0, 0);
    for pair in text.as_bytes().windows(2) {
        match pair {
            [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9'] | [b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z'] => with_digits += 1,
            [b'a'..=b'z', b'A'..=b'Z'] => of_case += 1,
            _ => {}
        }
    }
    (with_digits, of_case)
}

/// Whether some long run of letters and digits has too few vowels to be words.
fn is_unpronounceable(text: &str) -> bool {
    text.split(|ch: char| !ch.is_ascii_alphanumeric()).any(|run| {
        let vowels = run.bytes().filter(|byte| b"aeiouyAEIOUY".contains(byte)).count();
        run.len() >= 12 && vowels * 4 < run.len() && !is_digits(run)
    })
}

/// Whether it has no spaces, and mixes its characters as a key or a hash does. `created_at_v2` does not.
pub(crate) fn looks_random(text: &str) -> bool {
    if text.len() < 8 || text.contains([' ', '\n']) {
        return false;
    }
    let (with_digits, of_case) = changes(text);
    let often = |changes: usize, every: usize| changes >= 3 && changes * every >= text.len();
    often(with_digits, 12)
        || with_digits > 0 && often(with_digits + of_case, 7)
        || often(of_case, 4)
        || is_unpronounceable(text)
}

/// Whether it looks random and is long enough to be a key.
pub(crate) fn is_random_token(text: &str) -> bool {
    text.len() >= 16 && looks_random(text)
}

/// Whether it mixes letters with digits or symbols, as a password does. `summer-sale-2027` does not.
pub(crate) fn is_mixed(text: &str) -> bool {
    let inner = text.trim_end_matches(['!', '?']);
    let has_symbol = inner.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+', '~']);
    let has_digit = || {
        changes(text).0 > 0
            || text.contains(char::is_numeric) && (inner.len() < text.len() || !text.is_ascii() || is_title_case(text))
    };
    text.len() >= 6 && !text.contains([' ', '\n']) && text.contains(char::is_alphabetic) && (has_symbol || has_digit())
        || looks_random(text)
}

fn is_title_case(text: &str) -> bool {
    text.contains(char::is_uppercase) && text.contains(char::is_lowercase)
}

pub(crate) fn is_uuid(text: &str) -> bool {
    text.len() == 36 && text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// Common, although they are long or mixed.
const COMMON: &str =
    "abc123 test123 administrator basketball butterfly chocolate christmas developer development something strawberry";

/// Whether a secret is so short or so common that it turns up elsewhere by chance.
pub(crate) fn is_common(secret: &str) -> bool {
    let is_word = secret.chars().all(char::is_alphabetic) && secret.chars().count() < 9 && changes(secret).1 == 0;
    let is_plain_number = || {
        let mut steps = secret.as_bytes().windows(2).map(|pair| pair[0].abs_diff(pair[1]));
        steps.all(|step| step <= 1 || step == 9) || secret.ends_with("000") && secret.len() < 10
    };
    secret.len() < crate::known::MIN_LENGTH
        || is_word
        || is_digits(secret) && is_plain_number()
        || listed(COMMON, secret)
}
