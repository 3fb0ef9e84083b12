//! The words of a name, and lists to look them up in.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// The lower-case words of a name in any casing. Digits only separate words.
///
/// ```
/// assert_eq!(machvive_mask::words("userAPIKey_2"), ["user", "api", "key"]);
/// ```
pub fn words(name: &str) -> Vec<String> {
    // Some scripts write their vowels as marks, which are no letters to Unicode.
    let is_letter = |ch: char| ch.is_alphabetic() || ('\u{300}'..'\u{2000}').contains(&ch);
    let mut words = Vec::new();
    for run in name.split(|ch| !is_letter(ch)).filter(|run| !run.is_empty()) {
        let (mut start, mut follows_capital) = (0, false);
        for (at, ch) in run.char_indices() {
            let precedes_small = || run[at + ch.len_utf8()..].starts_with(char::is_lowercase);
            if at > 0 && ch.is_uppercase() && (!follows_capital || precedes_small()) {
                words.push(run[start..at].to_lowercase());
                start = at;
            }
            follows_capital = ch.is_uppercase();
        }
        words.push(run[start..].to_lowercase());
    }
    words
}

/// Whether `word` is one of a short list's, which are separated by spaces. ASCII case does not matter.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|item| item.eq_ignore_ascii_case(word.as_bytes()))
}

/// A long list of lower-case words. A phrase is written as its words joined: `apikey`.
pub(crate) struct WordList {
    text: &'static str,
    set: OnceLock<FxHashSet<&'static str>>,
}

impl WordList {
    pub const fn new(text: &'static str) -> Self {
        Self { text, set: OnceLock::new() }
    }

    /// ASCII case does not matter.
    pub fn has(&self, word: &str) -> bool {
        let set = self.set.get_or_init(|| self.text.split_ascii_whitespace().collect());
        if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
            set.contains(&*word.to_ascii_lowercase())
        } else {
            set.contains(word)
        }
    }

    /// Whether the last one to four words, joined, are in the list.
    pub fn ends(&self, words: &[String]) -> bool {
        (words.len().saturating_sub(4)..words.len()).any(|start| self.has(&words[start..].concat()))
    }

    /// Whether any one to four neighbouring words, joined, are in the list.
    pub fn occurs_in(&self, words: &[String]) -> bool {
        (1..=words.len()).any(|end| self.ends(&words[..end]))
    }
}
