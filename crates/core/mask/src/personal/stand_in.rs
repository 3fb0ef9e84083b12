//! Makes stand-ins, and knows them again by their shape alone, since the key never leaves with a file.
//!
//! | Kind | Stand-in | Known by |
//! |---|---|---|
//! | E-mail address | `person-3fa91c07@example.com` | that pattern |
//! | Name, street | `Tavinym Kelanym`, `47 Borunym Street` | syllables and `nym` |
//! | Phone, document, IBAN | `+1 202 555 4762` | `555`, two digits and their two check digits, at the end |
//! | Birth date | `1985-02-02` | 2 February |

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use siphasher::sip::SipHasher24;

use machvive_model::text::Edits;

use super::Kind;
use super::shapes::{self, MONTHS, is_street_word, words_of};
use crate::words::listed;

const CONSONANTS: &[u8] = b"bdfgklmnprstvz";
/// Without `o`, no English word (`toponym`) is taken for a stand-in.
const VOWELS: &[u8] = b"aeiu";
const NAME_ENDING: &str = "nym";
const EMAIL_OPENING: &str = "person-";
const MARK_DIGITS: usize = 7;
/// A later 2 February is more likely an appointment than a birth date.
const LAST_BIRTH_YEAR: u32 = 2025;
/// After so many stand-ins that were taken, two values share one.
const MAX_ATTEMPTS: u64 = 24;

/// Words of a name that are nobody's.
pub(super) const NOT_NAMES: &str = "mr mrs ms miss mx dr prof sir jr sr van von der den de la del di da bin al and the \
    test user admin guest customer anonymous unknown none null undefined n a world there everyone team all madam fi";

/// The stand-ins of one file. Under one key a value has the same one in every file, unless another value took it first.
pub(super) struct StandIns {
    hasher: SipHasher24,
    given: FxHashMap<String, String>,
    taken: FxHashSet<String>,
}

/// Keyed random numbers for one attempt at one stand-in.
struct Draw {
    hasher: SipHasher24,
    state: u64,
    attempt: u64,
}

impl Draw {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.hasher.hash(&self.state.to_le_bytes());
        self.state % limit
    }

    fn pick(&mut self, choices: &[u8]) -> char {
        char::from(choices[self.below(choices.len() as u64) as usize])
    }

    /// Another character of the same class. It is never `0`, which a JSON number cannot start with.
    fn like(&mut self, original: char) -> char {
        match original {
            '0'..='9' => self.pick(b"123456789"),
            'a'..='z' => self.pick(CONSONANTS),
            _ => self.pick(CONSONANTS).to_ascii_uppercase(),
        }
    }
}

impl StandIns {
    pub fn new(hasher: SipHasher24) -> Self {
        Self { hasher, given: FxHashMap::default(), taken: FxHashSet::default() }
    }

    /// As a secret's.
    pub fn digest(&self, value: &str) -> u64 {
        self.hasher.hash(value.as_bytes()) >> 16
    }

    /// The stand-in for a value of this kind. A stand-in is its own.
    pub fn of(&mut self, kind: Kind, value: &str) -> String {
        match kind {
            Kind::Email => self
                .once(value.to_lowercase(), &|draw| format!("{EMAIL_OPENING}{:08x}@example.com", draw.below(1 << 32))),
            Kind::Name => self.each_word(value, |word| listed(NOT_NAMES, word)),
            Kind::Street if words_of(value).any(|word| is_made_up_word(&value[word])) => value.to_owned(),
            Kind::Street => self.each_word(value, is_street_word),
            Kind::BirthDate => self.birth_date(value),
            Kind::Phone | Kind::Document | Kind::Iban if has_mark(value) => value.to_owned(),
            Kind::Phone | Kind::Document | Kind::Iban => self.number(kind, value),
        }
    }

    fn once(&mut self, original: String, make: &dyn Fn(&mut Draw) -> String) -> String {
        let Self { hasher, given, taken } = self;
        let made = given.entry(original).or_insert_with_key(|original| {
            // The prefix keeps a stand-in from telling anything of the same value's placeholder.
            let state = hasher.hash(["stand-in ", original].concat().as_bytes());
            let mut draw = Draw { hasher: *hasher, state, attempt: 0 };
            loop {
                let made = make(&mut draw);
                draw.attempt += 1;
                if taken.insert(made.clone()) || draw.attempt == MAX_ATTEMPTS {
                    break made;
                }
            }
        });
        made.clone()
    }

    /// Word by word, so that a full name agrees with its parts.
    fn each_word(&mut self, text: &str, stays: fn(&str) -> bool) -> String {
        let mut edits = Edits::default();
        for range in words_of(text) {
            let word = &text[range.clone()];
            if word.starts_with(|ch: char| ch.is_ascii_digit()) && word.is_ascii() {
                edits.push(range, self.once(word.to_owned(), &|draw| word.chars().map(|ch| draw.like(ch)).collect()));
            } else if word.len() > 1 && !stays(word) && !is_made_up_word(word) {
                edits.push(range, self.word(word));
            }
        }
        edits.apply(text).unwrap_or_else(|| text.to_owned())
    }

    fn word(&mut self, word: &str) -> String {
        let mut made = self.once(word.to_lowercase(), &|draw| {
            let syllables = (0..2 + draw.attempt / 3).flat_map(|_| [draw.pick(CONSONANTS), draw.pick(VOWELS)]);
            syllables.chain(NAME_ENDING.chars()).collect()
        });
        if word.chars().all(char::is_uppercase) {
            made.make_ascii_uppercase();
        } else if !word.starts_with(char::is_lowercase) {
            made[..1].make_ascii_uppercase();
        }
        made
    }

    /// Keeps the separators and the length, a phone's country and area, and an IBAN's country and checksum.
    fn number(&mut self, kind: Kind, value: &str) -> String {
        let plain: Vec<char> = value.chars().filter(char::is_ascii_alphanumeric).collect();
        // One phone number is written with and without its country code.
        let from = if kind == Kind::Phone { plain.len().saturating_sub(MARK_DIGITS + 2) } else { 0 };
        let own = &plain[from..];
        let made = self.once(own.iter().collect(), &|draw| {
            let Some(head) = own.len().checked_sub(MARK_DIGITS) else {
                return own.iter().map(|ch| draw.like(*ch)).collect();
            };
            let kept = match kind {
                Kind::Phone if draw.attempt < 8 => head,
                Kind::Iban => 4,
                _ => 0,
            };
            let head: String = (0..head).map(|at| if at < kept { own[at] } else { draw.like(own[at]) }).collect();
            let mut made = head + &mark(20 + draw.below(80));
            if kind == Kind::Iban && made.len() > 4 + MARK_DIGITS {
                made.replace_range(2..4, "00");
                made.replace_range(2..4, &format!("{:02}", 98 - shapes::iban_remainder(&made)));
            }
            made
        });
        let mut characters = plain[..from].iter().copied().chain(made.chars());
        value.chars().map(|ch| if ch.is_ascii_alphanumeric() { characters.next().unwrap_or(ch) } else { ch }).collect()
    }

    /// The year stays, or nearly, since apps check ages. The day equals the month, so their order does not matter.
    fn birth_date(&mut self, date: &str) -> String {
        let plain = second_of_february(date, 0);
        let Some(year) = year_of(date).filter(|_| plain != date) else { return plain };
        let mut parts: Vec<_> = date_parts(date).map(|part| date[part].trim_start_matches('0')).collect();
        parts.sort_unstable();
        let made = self.once(parts.join("-"), &|draw| format!("{}", year - draw.attempt.min(3) as u32));
        second_of_february(date, year - made.parse().unwrap_or(year))
    }
}

fn mark(number: u64) -> String {
    format!("555{number}{:02}", (number * 37 + 23) % 97)
}

fn has_mark(text: &str) -> bool {
    let mut tail: Vec<_> = text.chars().rev().filter(char::is_ascii_alphanumeric).take(MARK_DIGITS).collect();
    tail.reverse();
    let tail = String::from_iter(tail);
    tail.strip_prefix("555")
        .and_then(|rest| rest.get(..2)?.parse().ok())
        .is_some_and(|number| number >= 20 && mark(number) == tail)
}

fn is_made_up_word(word: &str) -> bool {
    let Some((syllables, ending)) = word.as_bytes().split_last_chunk::<3>() else { return false };
    let is_syllable =
        |pair: &[u8]| matches!(pair, [c, v] if CONSONANTS.contains(&(c | 32)) && VOWELS.contains(&(v | 32)));
    ending.eq_ignore_ascii_case(NAME_ENDING.as_bytes()) && syllables.len() >= 4 && syllables.chunks(2).all(is_syllable)
}

/// The day, the month and the year, in the order in which they are written.
fn date_parts(date: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    let runs = date.as_bytes().chunk_by(|a, b| {
        a.is_ascii_digit() && b.is_ascii_digit() || a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
    });
    let parts = runs.flat_map(move |run| {
        let start = at;
        at += run.len();
        let cuts: &[usize] = match run {
            [b'1', b'9', ..] | [b'2', b'0', ..] if run.len() == 8 => &[0, 4, 6, 8],
            [b'0'..=b'9', ..] if run.len() == 8 => &[0, 2, 4, 8],
            [b'0'..=b'9', ..] => &[0, run.len()],
            _ if date.get(start..at).is_some_and(|word| listed(MONTHS, word)) => &[0, run.len()],
            _ => &[],
        };
        cuts.windows(2).map(|cut| start + cut[0]..start + cut[1]).collect::<Vec<_>>()
    });
    parts.take(3)
}

fn year_of(date: &str) -> Option<u32> {
    date_parts(date).filter(|part| part.len() == 4).find_map(|part| date[part].parse().ok()).filter(|year| *year > 1000)
}

fn second_of_february(date: &str, years_earlier: u32) -> String {
    let (mut edits, year) = (Edits::default(), year_of(date));
    for (index, part) in date_parts(date).enumerate() {
        let made = match (date[part.clone()].parse::<u32>(), part.len()) {
            (Ok(year), 4) => year.saturating_sub(years_earlier).to_string(),
            (Ok(_), _) if index == 2 && year.is_none() => continue,
            (Ok(_), 1) => "2".to_owned(),
            (Ok(_), _) => "02".to_owned(),
            (Err(_), 3) => "Feb".to_owned(),
            (Err(_), _) => "February".to_owned(),
        };
        edits.push(part, made);
    }
    edits.apply(date).unwrap_or_else(|| date.to_owned())
}

/// Whether the whole text is one stand-in for personal data.
pub fn is_stand_in(text: &str) -> bool {
    stand_ins(text).next() == Some(0..text.len())
}

/// Where the stand-ins for personal data are in a text. A full name or a street is one.
///
/// ```
/// let text = "Sent to Tavinym Kelanym at person-3fa91c07@example.com";
/// let found: Vec<_> = machvive_mask::stand_ins(text).map(|range| &text[range]).collect();
/// assert_eq!(found, ["Tavinym Kelanym", "person-3fa91c07@example.com"]);
/// ```
pub fn stand_ins(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    words_of(text).filter_map(move |word| {
        let found = (word.start >= done).then(|| stand_in_at(text, word))??;
        let found = found.start.max(done)..found.end;
        done = found.end;
        Some(found)
    })
}

/// What a stand-in stands for.
pub(super) fn kind_of_stand_in(stand_in: &str) -> Kind {
    let has_word = |is_such: fn(&str) -> bool| words_of(stand_in).any(|word| is_such(&stand_in[word]));
    match has_word(is_made_up_word) {
        _ if stand_in.starts_with(EMAIL_OPENING) => Kind::Email,
        true if has_word(is_street_word) || stand_in.contains(char::is_numeric) => Kind::Street,
        true => Kind::Name,
        false if shapes::iban(stand_in, 0).is_some() => Kind::Iban,
        false if !has_mark(stand_in) => Kind::BirthDate,
        false if stand_in.contains(char::is_alphabetic) => Kind::Document,
        false => Kind::Phone,
    }
}

fn stand_in_at(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (start, first) = (word.start, &text[word.clone()]);
    if let Some(rest) = text[start..].strip_prefix(EMAIL_OPENING) {
        let (digits, domain) =
            rest.split_at_checked(8).filter(|(digits, _)| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        let domain = ["@example.com", "%40example.com"].into_iter().find(|ending| domain.starts_with(ending))?;
        return Some(start..start + EMAIL_OPENING.len() + digits.len() + domain.len());
    }
    if is_made_up_word(first) {
        return Some(start..made_up_words(text, start).0);
    }
    let is_birth_date =
        |date: &str| year_of(date).is_some_and(|year| year <= LAST_BIRTH_YEAR) && second_of_february(date, 0) == date;
    let starts_with_digit = first.starts_with(|ch: char| ch.is_ascii_digit());
    let may_be_date = starts_with_digit || first.starts_with("Feb");
    let date = may_be_date.then(|| shapes::date(text, start)).flatten().map(|end| start..end);
    let street = || Some(made_up_words(text, start)).filter(|(_, is_street)| *is_street).map(|(end, _)| start..end);
    let groups = starts_with_digit.then(|| shapes::digit_groups(text, start)).flatten();
    let numbers = [shapes::iban(text, start).map(|end| start..end), groups, Some(word)];
    date.filter(|date| is_birth_date(&text[date.clone()]))
        .or_else(|| numbers.into_iter().flatten().find(|number| has_mark(&text[number.clone()])))
        .or_else(|| starts_with_digit.then(street)?)
}

/// The end of the name or street that starts here, and whether it has both a made-up word and a street's.
fn made_up_words(text: &str, start: usize) -> (usize, bool) {
    let rest = machvive_model::json::prefix(&text[start..], 120);
    let (mut read, mut end, mut has_name, mut has_street_word) = (0, start, false, false);
    for range in words_of(rest) {
        let word = &rest[range.clone()];
        let is_number = read == 0 && word.starts_with(|ch: char| ch.is_ascii_digit());
        let joins = matches!(&rest[read..range.start], "" | " " | "-" | "+");
        if !joins || !(is_number || is_made_up_word(word) || is_street_word(word)) {
            break;
        }
        has_name |= is_made_up_word(word);
        has_street_word |= is_street_word(word);
        read = range.end;
        if is_made_up_word(word) || word.starts_with(char::is_uppercase) {
            end = start + read;
        }
    }
    (end, has_name && has_street_word)
}
