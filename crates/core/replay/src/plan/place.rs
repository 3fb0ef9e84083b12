//! Where a value stands in a result: a whole field, or a part of a text.

use std::ops::Range;

use machvive_mask as mask;
use machvive_model::text::range_in;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::role::Role;
use crate::values::number;

/// Beside white space, these end a token such as a URL or a base64 text.
pub const DELIMITERS: &str = "\"'`<>()[]{},;*";
/// These end a sentence, not a token.
pub const TRAILING: [char; 4] = ['.', ':', '!', '?'];
/// How far before a part its name is looked for, in bytes.
const NEARBY: usize = 48;

/// A value's text, or a part of it, that could be an id.
pub(crate) struct Part<'a> {
    whole: &'a str,
    pub range: Range<usize>,
}

/// The whole of a text, then its placeholders, stand-ins, tokens and words. Longer parts come before those inside them.
pub(crate) fn parts(text: &str) -> impl Iterator<Item = Part<'_>> {
    let whole = 0..text.len();
    let is_atom = mask::is_placeholder(text) || number(text).is_some();
    let inner = if is_atom { "" } else { text };
    let tokens = inner.split(is_delimiter).map(|token| token.trim_end_matches(TRAILING)).flat_map(|token| {
        // Neither half of "12.50" is a number of its own.
        let has_words = token.contains(|c| !is_word(c)) && number(token).is_none();
        std::iter::once(token).chain(token.split(|c| !is_word(c)).filter(move |_| has_words))
    });
    let inside = mask::placeholders(inner)
        .chain(mask::stand_ins(inner))
        .chain(tokens.filter(|token| !token.is_empty()).map(move |token| range_in(text, token)));
    let ranges = std::iter::once(whole.clone()).chain(inside.filter(move |range| *range != whole));
    ranges.filter(|range| !range.is_empty()).map(move |range| Part { whole: text, range })
}

pub(crate) fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

fn is_delimiter(character: char) -> bool {
    character.is_whitespace() || DELIMITERS.contains(character)
}

impl<'a> Part<'a> {
    pub fn text(&self) -> &'a str {
        &self.whole[self.range.clone()]
    }

    pub fn is_whole(&self) -> bool {
        self.range.len() == self.whole.len()
    }

    /// Whether it comes right after a `/`, as an id in a path does.
    pub fn is_path_segment(&self) -> bool {
        self.lead().ends_with('/')
    }

    pub fn role(&self, tool: &str, pointer: &str) -> Role {
        if self.is_whole() { Role::of_field(tool, pointer) } else { Role::after(self.lead()) }
    }

    /// The text just before this part.
    fn lead(&self) -> &'a str {
        let start = (self.range.start.saturating_sub(NEARBY)..).find(|&at| self.whole.is_char_boundary(at));
        &self.whole[start.unwrap_or(0)..self.range.start]
    }

    pub fn place(&self, pointer: &str) -> Place {
        Place { pointer: pointer.to_owned(), anchor: (!self.is_whole()).then(|| self.anchor()) }
    }

    fn anchor(&self) -> Anchor {
        let lead = self.lead();
        let gap = lead.trim_end_matches(|c| !is_word(c) && c != ']');
        // The word before is a landmark only if it is a plain one, which no run changes.
        let before_word = gap.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let is_plain = !before_word.ends_with(is_word);
        let last = lead.char_indices().next_back().map_or(0, |(at, _)| at);
        let after = &lead[last.min(if is_plain { before_word.len() } else { gap.len() })..];
        let next = self.whole[self.range.end..].chars().next();
        let is_boundary = |next| !is_word(next) && !is_delimiter(next) && !TRAILING.contains(&next);
        Anchor {
            after: after.to_owned(),
            count: if after.is_empty() { 0 } else { self.whole[..self.range.start].matches(after).count() },
            is_word: self.text().chars().all(is_word),
            until: next.filter(|&next| is_boundary(next) && !self.text().contains(next)),
            length: self.range.len(),
        }
    }
}

/// Finds a part again in a text whose ids have changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    /// The part follows the `count`th occurrence of this text.
    pub after: String,
    pub count: usize,
    /// It has only letters, digits, `_` and `-`. Otherwise it runs to a delimiter, or to `until`.
    pub is_word: bool,
    pub until: Option<char>,
    /// The recorded part's length.
    length: usize,
}

/// A result's values by their pointers.
pub(crate) type Leaves = FxHashMap<String, Value>;

/// A place in a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub pointer: String,
    pub anchor: Option<Anchor>,
}

impl Place {
    /// The string or number that a live result has here.
    pub(crate) fn read(&self, leaves: &Leaves) -> Option<Value> {
        let field = leaves.get(&self.pointer)?;
        let Some(anchor) = &self.anchor else {
            return Some(field)
                .filter(|field| field.is_number() || field.as_str().is_some_and(|text| !text.is_empty()))
                .cloned();
        };
        let text = field.as_str()?;
        let rest =
            if anchor.count == 0 { text } else { text.splitn(anchor.count + 1, &anchor.after).nth(anchor.count)? };
        let ends = |c| if anchor.is_word { !is_word(c) } else { is_delimiter(c) || Some(c) == anchor.until };
        let part = rest.split(ends).next()?.trim_end_matches(TRAILING);
        // In "Order failed", the second word is no order number.
        let is_prose = part.bytes().all(|byte| byte.is_ascii_lowercase()) && part.len() < 16;
        (!is_prose || part.len() == anchor.length).then(|| part.into())
    }
}
