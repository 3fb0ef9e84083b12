//! Tells text that a random generator made from text that a person chose.

/// `x` stands for a hex digit.
const UUID: &str = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

pub const UUID_LENGTH: usize = UUID.len();

pub fn is_uuid(text: &str) -> bool {
    let fits = |(wanted, found): (u8, u8)| if wanted == b'x' { found.is_ascii_hexdigit() } else { wanted == found };
    text.len() == UUID.len() && UUID.bytes().zip(text.bytes()).all(fits)
}

/// Whether a text of letters alone is too short of vowels to be a word.
pub fn is_unpronounceable(text: &str) -> bool {
    let is_vowel = |byte: &u8| b"aeiouy".contains(&byte.to_ascii_lowercase());
    let longest_consonants = text.as_bytes().split(is_vowel).map(<[u8]>::len).max().unwrap_or(0);
    let has_few_vowels = text.bytes().filter(is_vowel).count() * 4 <= text.len();
    text.bytes().all(|byte| byte.is_ascii_alphabetic()) && has_few_vowels && longest_consonants >= 5
}

/// Whether a word looks random: `V1StGXR8_Z5jdHi6B-myT`, `507f1f77bcf86cd799439011`, but not `iPhone15Pro`.
///
/// Less is asked of one that `is_named` as an id.
pub fn looks_random(word: &str, is_named: bool) -> bool {
    let signs: Vec<u8> = word.bytes().filter(u8::is_ascii_alphanumeric).collect();
    let digits = signs.iter().filter(|sign| sign.is_ascii_digit()).count();
    if signs.len() < if is_named { 6 } else { 8 } || digits == signs.len() {
        return false;
    }
    let starts_run = |pair: &&[u8]| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    let runs = 1 + signs.windows(2).filter(starts_run).count();
    let is_hex = digits > 0 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_noise = || word.split(|c: char| !c.is_ascii_alphabetic()).any(is_unpronounceable);
    (is_hex && (is_named || word.len() >= 12))
        || (runs >= 4 && runs * 5 >= signs.len() * 2)
        || (is_named && runs >= 3 && digits > 0 && !word.contains(['-', '_']))
        || (is_named && runs >= 5)
        || ((is_named || (digits > 0 && runs >= 3)) && has_noise())
}

/// Whether `now` could come from the generator that made the random `recorded`.
pub fn is_another(recorded: &str, now: &str) -> bool {
    let is_sign = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    // Two model numbers, such as WH1000XM4 and WH1000XM5, are closer than two draws.
    let changed = recorded.bytes().zip(now.bytes()).filter(|(old, new)| old != new).count();
    now.bytes().all(is_sign) && recorded.len().abs_diff(now.len()) <= 2 && (recorded.len() >= 16 || changed >= 3)
}
