//! Replaces the personal data in one string: what its field says it is, what it mentions, and what it repeats.

use std::collections::BTreeMap;
use std::ops::Range;

use machvive_model::cut::is_cut;
use machvive_model::text::{Edits, range_in};
use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Field;
use super::prose::{self, Mention};
use super::shapes::{self, words_of};
use super::stand_in::NOT_NAMES;
use super::{Kind, Replacer, stand_ins};
use crate::fingerprints::MAX_FINGERPRINTS;
use crate::known::{Known, MIN_LENGTH, encode_around_placeholders};
use crate::part::Part;
use crate::words::listed;
use crate::{ReviewItem, placeholders};

/// Names that are ordinary words too. They are replaced in other text only beside another part of a name.
const COMMON_WORDS: &str = "green brown white black gray grey rose may june april august will mark bill grace hope joy \
    young long little king baker cook miller hunter page price rich wood stone hill hall park west north day summer \
    chase bell love best case max pat sue art ray dawn lane street field ford jordan paris victoria new an he so do li";

/// Words that make a name a company's or a thing's.
const THINGS: &str = "ltd inc llc gmbh corp company express standard delivery shipping default web app mobile chrome \
    safari firefox order service support";

/// Where a string stands in its JSON value.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub path: &'a [&'a str],
    pub key: &'a str,
}

/// The personal values that a file has shown.
#[derive(Default)]
pub(super) struct Seen {
    /// Whole values. Each one's digest is its index in `kinds`.
    values: Known,
    kinds: Vec<Kind>,
    /// Each word of a name in lower case, and whether it was written so.
    name_words: FxHashMap<String, bool>,
    /// The last digits of each phone number.
    phones: FxHashSet<String>,
    /// Whole values by their lower case, in which order those with one beginning are neighbours.
    pub by_spelling: BTreeMap<String, (Kind, String)>,
    /// The first values and words of names that it met, for other pages.
    pub first: Vec<(Kind, String)>,
}

impl Seen {
    pub fn len(&self) -> usize {
        self.kinds.len() + self.name_words.len() + self.phones.len() + self.by_spelling.len()
    }

    pub fn remember(&mut self, kind: Kind, value: &str) {
        self.by_spelling.entry(value.to_lowercase()).or_insert_with(|| (kind, value.to_owned()));
        if kind == Kind::Phone {
            self.phones.insert(last_digits(value));
        } else if kind == Kind::Name {
            for word in
                words_of(value).map(|word| &value[word]).filter(|word| word.len() > 1 && !listed(NOT_NAMES, word))
            {
                *self.name_words.entry(word.to_lowercase()).or_default() |= word.starts_with(char::is_lowercase);
                self.note_first(kind, word);
            }
        }
        // Some scripts put no space around a name.
        let has_cased_words = kind == Kind::Name && value.contains(|ch: char| ch.is_lowercase() || ch.is_uppercase());
        if value.len() >= MIN_LENGTH && !has_cased_words && self.values.insert(value, self.kinds.len() as u64) {
            self.kinds.push(kind);
            self.note_first(kind, value);
        }
    }

    fn note_first(&mut self, kind: Kind, value: &str) {
        let has_room = kind != Kind::Email && self.first.len() < MAX_FINGERPRINTS;
        if has_room && self.first.iter().all(|(_, known)| known != value) {
            self.first.push((kind, value.to_owned()));
        }
    }

    /// The runs of known names. One word alone must be no ordinary word, and be written as a name unless `in_any_case`.
    fn names_in(&self, text: &str, in_any_case: bool) -> Vec<Range<usize>> {
        let mut runs: Vec<(Range<usize>, bool)> = Vec::new();
        let mut lower = String::new();
        for range in words_of(text).take_while(|_| !self.name_words.is_empty()) {
            let word = &text[range.clone()];
            lower.clear();
            if word.is_ascii() {
                lower.push_str(word);
                lower.make_ascii_lowercase();
            } else {
                lower.extend(word.chars().flat_map(char::to_lowercase));
            }
            let Some(was_lower) = self.name_words.get(&lower) else { continue };
            match runs.last_mut() {
                Some((run, is_name)) if matches!(&text[run.end..range.start], " " | "-" | "_" | "." | "+" | ", ") => {
                    (run.end, *is_name) = (range.end, true);
                }
                _ => runs.push((
                    range,
                    (in_any_case || *was_lower || !word.starts_with(char::is_lowercase)) && !listed(COMMON_WORDS, word),
                )),
            }
        }
        runs.into_iter().filter_map(|(run, is_name)| is_name.then_some(run)).collect()
    }
}

fn last_digits(number: &str) -> String {
    number.chars().rev().filter(char::is_ascii_digit).take(8).collect()
}

/// The part of a field's value that is of the field's kind, if the value is such a thing at all.
fn personal_part(kind: Kind, value: &str) -> Option<Range<usize>> {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let whole = |fits: bool| fits.then_some(0..value.len());
    if value.len() > 300
        || value.contains("://")
        || is_cut(value)
        || value.starts_with('[')
        || placeholders(value).next().is_some()
    {
        return None;
    }
    match kind {
        Kind::Email => None,
        Kind::Phone => shapes::digit_groups(value, value.find(|ch: char| ch.is_ascii_digit())?),
        Kind::Name => whole(digits == 0 && !value.contains(['@', '/', '_']) && words_of(value).count() <= 6),
        Kind::BirthDate => whole((5..=20).contains(&digits) && value.len() <= 35),
        Kind::Document => whole(digits >= 3 && (5..=30).contains(&value.len())),
        Kind::Iban => whole(digits >= 6 && (15..=42).contains(&value.len())),
        // The town and the postcode stay: they identify nobody, and a shop needs them to quote a delivery.
        Kind::Street
            if value.contains([' ', '\n'])
                || !value.is_ascii()
                || digits == 0 && value.starts_with(char::is_uppercase) =>
        {
            let mut lines = value.split([',', '\n']).map(str::trim);
            let has_street = |line: &&str| {
                line.contains(char::is_numeric) || words_of(line).any(|word| shapes::is_street_word(&line[word]))
            };
            let is_named = |line: &&str| {
                words_of(line)
                    .any(|word| !line[word.clone()].contains(char::is_numeric) && !shapes::is_street_word(&line[word]))
            };
            let line = lines
                .clone()
                .filter(has_street)
                .find(is_named)
                .or_else(|| lines.find(has_street))
                .or((!value.contains(',') && !value.starts_with(char::is_lowercase)).then_some(value))?;
            Some(0..range_in(value, line).end).filter(|_| !value.contains('@'))
        }
        Kind::Street => None,
    }
}

impl Replacer {
    /// `kind` is what the string's field says that it is.
    pub(super) fn value(&mut self, text: &str, kind: Option<Kind>, spot: Spot) -> Option<String> {
        self.recognise(text);
        let mut found: Vec<_> = kind.and_then(|kind| Some((personal_part(kind, text)?, kind))).into_iter().collect();
        if found.is_empty()
            && let Some(made) = self.beginning(text)
        {
            return Some(made);
        }
        let (encoded, mut names) = (self.encoded_parts(text, spot), Vec::new());
        prose::scan(text, &mut |range, mention| match mention {
            Mention::Of(kind) => found.push((range, kind)),
            Mention::Digits
                if !self.seen.phones.is_empty() && self.seen.phones.contains(&last_digits(&text[range.clone()])) =>
            {
                found.push((range, Kind::Phone));
            }
            Mention::Digits => {}
            Mention::SomeName => names.push((range, Kind::Name)),
        });
        if !found.is_empty() {
            found.extend(names);
        }
        self.replace(text, found, encoded, spot)
    }

    /// Replaces only what is known to be personal already.
    pub(super) fn echoes(&mut self, text: &str, spot: Spot) -> Option<String> {
        self.replace(text, Vec::new(), Vec::new(), spot)
    }

    /// `encoded` has the parts of a URL that have been dealt with, each with its new text.
    fn replace(
        &mut self,
        text: &str,
        mut found: Vec<(Range<usize>, Kind)>,
        encoded: Vec<(Range<usize>, String)>,
        spot: Spot,
    ) -> Option<String> {
        let (mut edits, mut from) = (Edits::default(), 0);
        while let Some((range, index)) = self.seen.values.find(text.as_bytes(), from).filter(|_| !self.is_learning) {
            from = range.end;
            found.push((range, self.seen.kinds[index as usize]));
        }
        if !self.is_learning {
            // A wrong guess costs nothing in a note, which no replay compares.
            let names = self.seen.names_in(text, self.place.part == Part::Note);
            names
                .iter()
                .filter_map(|name| self.unfinished_name(text, name))
                .for_each(|(range, new)| edits.push(range, new));
            found.extend(names.into_iter().map(|range| (range, Kind::Name)));
        }
        found.sort_by(|(a, _), (b, _)| a.start.cmp(&b.start).then(b.end.cmp(&a.end)));
        let mut done = 0;
        let mut settled = encoded.iter().map(|(range, _)| range.clone()).peekable();
        for (range, kind) in found {
            while settled.next_if(|part| part.end <= range.start).is_some() {}
            if range.start >= done && settled.peek().is_none_or(|part| part.start >= range.end) {
                done = range.end;
                self.stand_in(kind, &text[range.clone()], spot)
                    .into_iter()
                    .for_each(|new| edits.push(range.clone(), new));
            }
        }
        encoded.into_iter().for_each(|(range, new)| edits.push(range, new));
        edits.apply(text).filter(|_| !self.is_learning)
    }

    fn stand_in(&mut self, kind: Kind, value: &str, spot: Spot) -> Option<String> {
        let is_nobodys = match kind {
            Kind::Email => shapes::is_nobodys(value),
            Kind::Name => words_of(value).any(|word| listed(THINGS, &value[word])),
            _ => false,
        };
        if is_nobodys || stand_ins(value).next().is_some() && kind != Kind::Name {
            return None;
        }
        let stand_in = Some(self.stand_ins.of(kind, value)).filter(|stand_in| stand_in != value)?;
        self.seen.remember(kind, value);
        if let Some(originals) = &mut self.originals {
            // A full name may come back as a first name and a last one.
            let words = stand_in.split(' ').zip(value.split(' ')).filter(|_| kind == Kind::Name);
            originals.extend(words.chain([(&*stand_in, value)]).map(|(made, real)| (made.to_owned(), real.to_owned())));
        }
        if !self.is_learning {
            self.replaced.count(value, || ReviewItem {
                stand_in: Some(stand_in.clone()),
                why: kind.in_words().to_owned(),
                place: self.place.describe(spot.path, spot.key),
                ..ReviewItem::default()
            });
        }
        Some(stand_in)
    }

    /// Reads each value of a URL's query as a field, and any other part with percent escapes as plain text.
    fn encoded_parts(&mut self, text: &str, spot: Spot) -> Vec<(Range<usize>, String)> {
        if memchr::memchr2(b'=', b'%', text.as_bytes()).is_none() {
            return Vec::new();
        }
        let (mut parts, has_contact) = (Vec::new(), text.contains("email=") || text.contains("phone="));
        for part in text.split(|ch: char| ch.is_whitespace() || "?&#/\"<>".contains(ch)) {
            let (name, written) = part.split_once('=').unwrap_or(("", part));
            let start = range_in(text, written).start;
            let kind = match self.field(&percent_decode_str(name).decode_utf8_lossy()) {
                Field::Is(kind) => Some(kind),
                Field::Name if has_contact => Some(Kind::Name),
                _ => None,
            };
            let has_plus = !name.is_empty() && written.contains('+') && !written.contains('@');
            let spaced = if has_plus { written.replace('+', " ") } else { written.to_owned() };
            let decoded = percent_decode_str(&spaced).decode_utf8_lossy();
            // Each round of decoding must shorten it, and a value with a name is read as a field only once.
            let is_new = decoded.len() < written.len() || (kind.is_some() || has_plus) && !written.contains('=');
            let new = match is_new && !decoded.contains("%25") {
                true => self.value(&decoded, kind, spot),
                false if name.is_empty() => None,
                false => self.beginning(&decoded),
            };
            if let Some(new) = new {
                let new = if decoded == written { new } else { encode_around_placeholders(&new) };
                parts.push((start..start + written.len(), if has_plus { new.replace("%20", "+") } else { new }));
            }
        }
        parts
    }
}
