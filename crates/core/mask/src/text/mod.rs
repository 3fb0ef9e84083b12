//! Finds the secrets in prose, URLs, headers, markup, commands and tables.

mod assignments;
mod clues;
mod commands;
mod embedded;
mod keywords;
mod logins;
mod prose;
mod shapes;
mod snapshots;
mod tables;
mod urls;
mod yaml;

use std::ops::Range;

use crate::names::{Name, Names, Role};
use crate::runs::{is_word, run_end, run_start};
use crate::secrecy::{Grade, Secrecy, scheme_length};
use crate::words::WordList;
pub(crate) use clues::{Clue, Clues};
pub(crate) use shapes::card;
pub(crate) use urls::decode;

/// Words whose meaning depends on those before them.
static MODIFIED_NOUNS: WordList =
    WordList::new("key code codes token number phrase words pass id answer passe password value secret pin sandi card");

/// A part of a text that is secret, or may hold a secret.
pub(crate) struct Found {
    pub range: Range<usize>,
    /// `None` for a value in a URL that must be decoded before it can be judged.
    pub grade: Option<Grade>,
    /// Whether it is written as a URL writes values.
    pub is_encoded: bool,
}

impl Found {
    fn sure(range: Range<usize>) -> Self {
        Self { range, grade: Some(Grade::Sure), is_encoded: false }
    }
}

/// One search of one text. Each finder reads a bounded way from its clue, or else the search goes on after what it read.
struct Scan<'a> {
    text: &'a str,
    names: &'a mut Names,
    found: Vec<Found>,
    /// Where the latest keyword ends, the latest run that might have begun a JWT, and the latest value in a query.
    keyword_end: usize,
    jwt_end: usize,
    query_value_end: usize,
    /// Where the latest table's heading ends, and where its rows do.
    heading_end: usize,
    table_end: usize,
    /// Where the latest YAML mapping of a known format ends, and how far the text was read for such a JSON object.
    yaml_end: usize,
    object_end: usize,
}

/// The findings in a text. They may overlap.
pub(crate) fn scan(text: &str, names: &mut Names) -> Vec<Found> {
    let mut scan = Scan {
        text,
        names,
        found: Vec::new(),
        keyword_end: 0,
        jwt_end: 0,
        query_value_end: 0,
        heading_end: 0,
        table_end: 0,
        yaml_end: 0,
        object_end: 0,
    };
    let mut clues = Clues::from(0);
    while let Some(clue) = clues.next(text.as_bytes()) {
        let found = scan.at_clue(clue, clues.at).or_else(|| clues.is_at_keyword.then(|| scan.keyword(clues.at))?);
        if let Some(found) = found.filter(|found| !found.range.is_empty()) {
            // What lies between the clue and its secret may hold another.
            if found.range.start <= clues.at + 8 || found.range.len() > 256 {
                clues = Clues::from(found.range.end.max(clues.at));
            }
            scan.further_codes(&found.range);
            scan.found.push(found);
        }
    }
    scan.found
}

impl Scan<'_> {
    fn at_clue(&mut self, clue: Clue, at: usize) -> Option<Found> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        match clue {
            Clue::Delimiter | Clue::Keyword => None,
            Clue::Assignment if bytes[at - 1..].starts_with(b"://") => urls::password(text, at),
            Clue::Assignment => self.assignment(at),
            Clue::Prefix => shapes::prefixed_key(text, at).map(Found::sure),
            Clue::Jwt if at < self.jwt_end => None,
            Clue::Jwt => {
                self.jwt_end = run_end(bytes, at, is_word);
                shapes::jwt(bytes, at).map(Found::sure)
            }
            Clue::Number => shapes::number(text, at).map(Found::sure),
            Clue::Hash => shapes::password_hash(text, at).map(Found::sure),
            Clue::Slash if bytes.get(at) == Some(&b' ') => self.after_user(at),
            Clue::Slash => urls::path_token(text, at),
            Clue::Option => commands::short_option(text, at),
        }
    }

    /// What the name that ends at `end` says, with the words before it where it needs them, as `API key` does.
    fn label(&mut self, word: Range<usize>) -> Name {
        let (text, last) = (self.text, &self.text[word.clone()]);
        let own = self.names.get(last);
        let follows_word = text.as_bytes()[..word.start].last() == Some(&b' ');
        if !follows_word || !(self.names.has_added() || !last.is_ascii() || MODIFIED_NOUNS.has(last)) {
            return own;
        }
        let before =
            |start: usize| text[..start].strip_suffix(' ').map_or(start, |before| word_start(before, before.len()));
        let phrase = self.names.get(text[before(before(word.start))..word.end].trim_start());
        // An exempt name stays exempt after any words.
        let is_exempt = own.secrecy == Secrecy::None && own.role == Role::About && phrase.secrecy != Secrecy::Marked;
        if is_exempt { own } else { Name { role: own.role, ..phrase } }
    }

    /// Recovery codes come as a list after one label, each written like the first.
    fn further_codes(&mut self, first: &Range<usize>) {
        let (bytes, mut end) = (self.text.as_bytes(), first.end);
        let is_listed = (8..=24).contains(&first.len());
        let label = &bytes[first.start.saturating_sub(24)..first.start];
        for _ in 0..if is_listed && label.windows(4).any(|part| part == b"odes") { 32 } else { 0 } {
            let start = run_end(&bytes[..bytes.len().min(end + 4)], end, |byte| b", \n-*`".contains(&byte));
            end = run_end(&bytes[..bytes.len().min(start + 32)], start, is_word);
            match self.graded(Secrecy::IfCode, start..end).filter(|_| end - start == first.len()) {
                Some(found) => self.found.push(found),
                None => break,
            }
        }
    }

    /// The value in `range` without its `Bearer `, if it is secret under such a name.
    fn graded(&self, secrecy: Secrecy, range: Range<usize>) -> Option<Found> {
        let value = self.text.get(range.clone())?;
        let grade = secrecy.grade(value)?;
        Some(Found { range: range.start + scheme_length(value)..range.end, grade: Some(grade), is_encoded: false })
    }
}

fn is_name_char(ch: char) -> bool {
    ch.is_alphanumeric() || matches!(ch, '_' | '-' | '\u{300}'..'\u{2000}')
}

/// The start of the name of at most about 64 bytes that ends at `end`.
fn word_start(text: &str, end: usize) -> usize {
    let mut start = run_start(text.as_bytes(), end, is_word);
    while let Some(ch) = text[..start].chars().next_back().filter(|ch| end - start < 64 && is_name_char(*ch)) {
        start -= ch.len_utf8();
    }
    start
}

/// Whether the text holds something that looks like a secret: a JWT, a key, a card number, `password=…`.
pub fn has_secret_shape(text: &str) -> bool {
    scan(text, &mut Names::default()).iter().any(|found| found.grade.is_some())
}
