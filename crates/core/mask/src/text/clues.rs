//! Finds, in one pass with no branch for each byte, the few places in a text where a secret could be.
//!
//! It is a shift-or automaton: each bit of the state stands for one position in one short pattern.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::runs::{is_word, run_end};

/// What a pattern hints at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Clue {
    /// A quote or a backslash, where a JSON string ends or needs unescaping.
    Delimiter,
    Assignment,
    Prefix,
    Jwt,
    /// The start of a password's hash.
    Hash,
    Number,
    Slash,
    /// Such as ` -u` in a command.
    Option,
    /// A part of a word such as `password`.
    Keyword,
}

const DIGIT: &[u8] = b"0123456789";
const LETTER: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const NAME_END: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ\"'*]` \x80";

/// Each pattern lists the bytes that it accepts at each position. `\x80` stands for any byte that can end a letter.
const PATTERNS: &[(Clue, &[&[u8]])] = &[
    (Clue::Delimiter, &[b"\"\\"]),
    (Clue::Assignment, &[b"="]),
    (Clue::Assignment, &[NAME_END, b":"]),
    (Clue::Assignment, &[LETTER, DIGIT, b":"]),
    (Clue::Prefix, &[b"_"]),
    (Clue::Prefix, &[b"sxapP", b"ktbparsiX", b"-"]),
    (Clue::Prefix, &[b"S2v", b"G9s", b"."]),
    (Clue::Prefix, &[b"A", b"KSI", b"Iz", b"Aa"]),
    (Clue::Jwt, &[b"e", b"y", b"J"]),
    (Clue::Hash, &[b"$", b"2a", b"abyr"]),
    (Clue::Number, &[DIGIT, b"0123456789-", DIGIT, DIGIT, b"0123456789 -", DIGIT, DIGIT, DIGIT, DIGIT]),
    (Clue::Slash, &[b"/"]),
    (Clue::Option, &[b" -", b"-", b"upa"]),
];

/// Parts of keywords in either case, where `_` is anything but a letter. The parts of a group have one length, and
/// share one pattern to save bits. The pattern accepts blends of them too, which are then turned away.
const KEYWORDS: &[&[&str]] = &[
    &["pass", "sess", "asic", "ssn_"],
    &["toke", "code", "-beg", "cvv_", "cvc_"],
    &["ecre", "arer", "phra", "rede"],
    &["key_", "pin_", "otp_", "pwd_", "jwt_", " pw_", "gin_"],
    &["senh", "twoo", "nnwo", "mnem", "ntif", "erif"],
    &["ро", "од", "se\u{f1}", "c\u{f3}d", "as\u{142}"],
    &["码", "碼", "ド", "호"],
];

struct Automaton {
    /// For each byte, a clear bit at each position that accepts it.
    rejects: [u64; 256],
    /// A bit at the last position of each pattern.
    ends: u64,
    keyword_ends: u64,
    clue_ending_at: [Clue; 64],
    positions: usize,
}

impl Automaton {
    const fn accept(&mut self, position: usize, byte: u8) {
        self.rejects[byte as usize] &= !(1 << (self.positions + position));
    }

    const fn end_pattern(&mut self, length: usize, clue: Clue) {
        self.positions += length;
        self.ends |= 1 << (self.positions - 1);
        self.clue_ending_at[self.positions - 1] = clue;
    }

    const fn add_pattern(&mut self, (clue, positions): (Clue, &[&[u8]])) {
        let mut position = 0;
        while position < positions.len() {
            let mut index = 0;
            while index < positions[position].len() {
                let mut byte = positions[position][index];
                self.accept(position, byte);
                while matches!(byte, 0x80..0xbf) {
                    byte += 1;
                    self.accept(position, byte);
                }
                index += 1;
            }
            position += 1;
        }
        self.end_pattern(positions.len(), clue);
    }

    const fn add_keywords(&mut self, parts: &[&str]) {
        let (length, mut index) = (parts[0].len(), 0);
        while index < parts.len() * length {
            let (position, byte) = (index % length, parts[index / length].as_bytes()[index % length]);
            self.accept(position, byte);
            self.accept(position, byte.to_ascii_uppercase());
            let mut other = 0_u8;
            while byte == b'_' && other < 0x80 {
                if !other.is_ascii_alphabetic() {
                    self.accept(position, other);
                }
                other += 1;
            }
            index += 1;
        }
        self.end_pattern(length, Clue::Keyword);
        self.keyword_ends |= 1 << (self.positions - 1);
    }
}

static AUTOMATON: Automaton = {
    let mut automaton = Automaton {
        rejects: [u64::MAX; 256],
        ends: 0,
        keyword_ends: 0,
        clue_ending_at: [Clue::Delimiter; 64],
        positions: 0,
    };
    let mut index = 0;
    while index < PATTERNS.len() + KEYWORDS.len() {
        match index.checked_sub(PATTERNS.len()) {
            None => automaton.add_pattern(PATTERNS[index]),
            Some(group) => automaton.add_keywords(KEYWORDS[group]),
        }
        index += 1;
    }
    automaton
};

/// The shortest token that a URL's path can hold.
pub(super) const MIN_PATH_TOKEN: usize = 12;

#[inline(never)]
fn starts_long_word(bytes: &[u8]) -> bool {
    bytes.len() >= MIN_PATH_TOKEN && run_end(&bytes[..MIN_PATH_TOKEN], 0, is_word) == MIN_PATH_TOKEN
}

#[inline(never)]
fn ends_with_keyword(bytes: &[u8]) -> bool {
    let last = bytes[bytes.len() - 1];
    let Some(&[a, b, c, d]) = bytes.last_chunk().filter(|_| last.is_ascii()) else { return !last.is_ascii() };
    // The blend of `pin_` and ` pw_` finds the end of `log in` at no cost, and a path's `/login` is no cue.
    if matches!([a | 32, b | 32, c | 32], [b' ' | b'g', b'i', b'n']) {
        let verb = &bytes[..bytes.len() - 4];
        let ends_verb =
            |end: &&str| verb.len() >= end.len() && verb[verb.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes());
        return matches!(d, b' ' | b':') && ["lo", "log", "logged", "sign", "signed"].iter().any(ends_verb);
    }
    let d = if d.is_ascii_alphabetic() { d | 32 } else { b'_' };
    static PARTS: LazyLock<FxHashSet<u32>> = LazyLock::new(|| {
        let parts = KEYWORDS.iter().copied().flatten().filter_map(|part| part.as_bytes().first_chunk());
        parts.map(|part| u32::from_le_bytes(*part)).collect()
    });
    PARTS.contains(&u32::from_le_bytes([a | 32, b | 32, c | 32, d])) || !b.is_ascii()
}

/// A scan of one text.
pub(crate) struct Clues {
    state: u64,
    /// The index after the last byte that was read.
    pub at: usize,
    /// Whether a keyword ends there, whatever the clue: `pin=` ends in an assignment too.
    pub is_at_keyword: bool,
}

impl Clues {
    pub fn from(at: usize) -> Self {
        Self { state: u64::MAX, at, is_at_keyword: false }
    }

    /// Reads on to the end of the next clue.
    #[inline(always)]
    pub fn next(&mut self, bytes: &[u8]) -> Option<Clue> {
        let ends = AUTOMATON.ends;
        let (mut state, mut at) = (self.state, self.at);
        while at < bytes.len() {
            // Clearing each pattern's last bit before the shift lets the next pattern begin at any byte.
            state = (state & !ends) << 1 | AUTOMATON.rejects[usize::from(bytes[at])];
            at += 1;
            if state & ends != ends {
                let clue = AUTOMATON.clue_ending_at[(!state & ends).trailing_zeros() as usize % 64];
                let is_at_keyword = !state & AUTOMATON.keyword_ends != 0 && ends_with_keyword(&bytes[..at]);
                // A slash matters only before a long word, or a space.
                let is_idle = match clue {
                    Clue::Keyword => !is_at_keyword,
                    Clue::Slash => !is_at_keyword && bytes.get(at) != Some(&b' ') && !starts_long_word(&bytes[at..]),
                    _ => false,
                };
                if !is_idle {
                    *self = Self { state, at, is_at_keyword };
                    return Some(clue);
                }
            }
        }
        None
    }
}
