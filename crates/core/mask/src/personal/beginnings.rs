//! Replaces the beginning of a personal value, as a search sends it while a person types.

use std::ops::{Bound, Range};

use super::shapes::words_of;
use super::{Kind, Replacer};
use crate::part::Part;

/// A shorter beginning of what was typed may be any parameter's value, such as a language's code.
const MIN_TYPED_BYTES: usize = 3;
const MAX_BYTES: usize = 300;

impl Replacer {
    /// The beginning of a stand-in, if this whole text is that of a personal value.
    pub(super) fn beginning(&mut self, text: &str) -> Option<String> {
        if self.is_learning || self.seen.by_spelling.is_empty() || !(MIN_TYPED_BYTES..MAX_BYTES).contains(&text.len()) {
            return None;
        }
        let lower = text.to_lowercase();
        let is_sent = matches!(self.place.part, Part::Request | Part::RequestBody | Part::ResponseBody);
        let made = match self.typed.as_ref().filter(|(typed, _)| is_sent && typed.starts_with(&lower)) {
            Some((typed, stand_in)) => cut_like(text, typed, stand_in),
            None => {
                let mut later = self.seen.by_spelling.range::<str, _>((Bound::Included(&*lower), Bound::Unbounded));
                let (known, (kind, value)) = later.next()?;
                (known.len() > lower.len() && known.starts_with(&lower) && is_distinctive(*kind, text)).then_some(())?;
                cut_like(text, known, &self.stand_ins.of(*kind, value))
            }
        };
        Some(made).filter(|made| !made.eq_ignore_ascii_case(text))
    }

    /// A known name with the capitalised word after it, if that begins the rest of the name.
    pub(super) fn unfinished_name(&mut self, text: &str, name: &Range<usize>) -> Option<(Range<usize>, String)> {
        let rest = text[name.end..].strip_prefix(' ').filter(|rest| rest.starts_with(char::is_uppercase))?;
        let range = name.start..name.end + 1 + words_of(rest).next()?.end;
        Some((range.clone(), self.beginning(&text[range])?))
    }
}

/// Whether no other thing is likely to be written so. `Cart` begins a name, and the start of an address is a login.
fn is_distinctive(kind: Kind, beginning: &str) -> bool {
    match kind {
        Kind::Name => beginning.len() >= 5 && beginning.trim().contains(' '),
        Kind::Email => beginning.contains('@'),
        _ => beginning.len() >= 8,
    }
}

/// As many words of the stand-in as `beginning` has of `whole`, and as many characters of the last.
fn cut_like(beginning: &str, whole: &str, stand_in: &str) -> String {
    let triples = beginning.split(' ').zip(whole.split(' ')).zip(stand_in.split(' '));
    let words = triples.map(|((part, word), made)| match part.chars().count() {
        length if length < word.chars().count() => {
            made.chars().take(length.min(made.len().saturating_sub(1))).collect()
        }
        _ => made.to_owned(),
    });
    let made = words.collect::<Vec<String>>().join(" ");
    if beginning.contains(char::is_uppercase) { made } else { made.to_lowercase() }
}
