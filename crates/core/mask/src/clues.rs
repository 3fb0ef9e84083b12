//! Finds, in one pass with no branch for each byte, the few places in a text where a secret could be.
//!
//! It is a shift-or automaton: each bit of the state stands for one position in one short pattern.

/// What a pattern hints at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clue {
    /// A quote or a backslash, where a JSON string ends or needs unescaping.
    Delimiter,
    Assignment,
    Prefix,
    Jwt,
    Bearer,
    Card,
    PrivateKey,
    Email,
}

const DIGIT: &[u8] = b"0123456789";
const LETTER: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const NAME_END: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ\"' ";

/// Each pattern lists the bytes that it accepts at each position.
const PATTERNS: &[(Clue, &[&[u8]])] = &[
    (Clue::Delimiter, &[b"\"\\"]),
    (Clue::Assignment, &[b"="]),
    (Clue::Assignment, &[NAME_END, b":"]),
    (Clue::Assignment, &[LETTER, DIGIT, b":"]),
    (Clue::Assignment, &[b"%", b"3", b"Dd"]),
    (Clue::Prefix, &[b"_"]),
    (Clue::Prefix, &[b"sxap", b"ktbparsi", b"-"]),
    (Clue::Prefix, &[b"S2", b"G9", b"."]),
    (Clue::Prefix, &[b"A", b"KSI", b"Iz", b"Aa"]),
    (Clue::Jwt, &[b"e", b"y", b"J"]),
    (Clue::Bearer, &[b"Aa", b"Rr", b"Ee", b"Rr", b" "]),
    (Clue::Card, &[DIGIT, DIGIT, DIGIT, DIGIT, b"0123456789 -", DIGIT, DIGIT, DIGIT, DIGIT]),
    (Clue::PrivateKey, &[b"-", b"B", b"E", b"G"]),
    (Clue::Email, &[b"@"]),
];

struct Automaton {
    /// For each byte, a clear bit at each position that accepts it.
    rejects: [u64; 256],
    /// A bit at the last position of each pattern.
    ends: u64,
    clue_ending_at: [Clue; 64],
}

static AUTOMATON: Automaton = {
    let mut automaton = Automaton { rejects: [0; 256], ends: 0, clue_ending_at: [Clue::Delimiter; 64] };
    let (mut pattern, mut bit) = (0, 0);
    while pattern < PATTERNS.len() {
        let (clue, positions) = PATTERNS[pattern];
        let mut position = 0;
        while position < positions.len() {
            let mut byte = 0;
            while byte < 256 {
                automaton.rejects[byte] |= 1 << bit;
                byte += 1;
            }
            let mut accepted = 0;
            while accepted < positions[position].len() {
                automaton.rejects[positions[position][accepted] as usize] &= !(1 << bit);
                accepted += 1;
            }
            position += 1;
            bit += 1;
        }
        automaton.ends |= 1 << (bit - 1);
        automaton.clue_ending_at[bit - 1] = clue;
        pattern += 1;
    }
    automaton
};

/// A scan of one text.
pub(super) struct Clues {
    state: u64,
    /// The index after the last byte that was read.
    pub at: usize,
}

impl Clues {
    pub fn from(at: usize) -> Self {
        Self { state: u64::MAX, at }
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
                *self = Self { state, at };
                return Some(AUTOMATON.clue_ending_at[(!state & ends).trailing_zeros() as usize % 64]);
            }
        }
        None
    }
}
