//! Tells a value that a machine drew, or a person made hard to guess, from words and plain numbers.

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Lower,
    Upper,
    Digit,
    Other,
}

fn class(byte: u8) -> Class {
    match byte {
        b'a'..=b'z' => Class::Lower,
        b'A'..=b'Z' => Class::Upper,
        b'0'..=b'9' => Class::Digit,
        _ => Class::Other,
    }
}

/// How often letters and digits follow one another directly, and how often a capital follows a small letter.
fn changes(text: &str) -> (usize, usize) {
    let (mut to_digits, mut of_case) = (0, 0);
    for pair in text.as_bytes().windows(2) {
        match (class(pair[0]), class(pair[1])) {
            (Class::Lower | Class::Upper, Class::Digit) | (Class::Digit, Class::Lower | Class::Upper) => to_digits += 1,
            (Class::Lower, Class::Upper) => of_case += 1,
            _ => {}
        }
    }
    (to_digits, of_case)
}

/// Whether some run of letters has too few vowels to be words.
fn is_unpronounceable(text: &str) -> bool {
    text.split(|ch: char| !ch.is_ascii_alphabetic()).any(|run| {
        let vowels = run.bytes().filter(|byte| b"aeiouyAEIOUY".contains(byte)).count();
        run.len() >= 12 && vowels * 5 <= run.len()
    })
}

/// Whether it has no spaces, and mixes its characters as a key or a hash does. `created_at_v2` does not.
pub(crate) fn looks_random(text: &str) -> bool {
    if text.len() < 8 || text.contains(' ') {
        return false;
    }
    let (to_digits, of_case) = changes(text);
    to_digits >= 3
        || to_digits >= 1 && to_digits + of_case >= 3 && (to_digits + of_case) * 6 >= text.len()
        || of_case * 4 > text.len()
        || is_unpronounceable(text)
}

/// Whether it looks random and is long enough to be a key.
pub(crate) fn is_random_token(text: &str) -> bool {
    text.len() >= 16 && looks_random(text)
}
