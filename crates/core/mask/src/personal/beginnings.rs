//! Replaces the beginning of a personal value, as a search sends it while a person types.

use std::ops::{Bound, Range};

use super::shapes::words_of;
use super::{Kind, Replacer};
use crate::part::Part;

/// A shorter beginning of what was typed may be any parameter's value, such as a language's code.
const MIN_TYPED_BYTES: usize = 3;
const MAX_BYTES: usize = 300;

impl Replacer {
    /// A stand-in, if this whole text begins a personal value. It is not cut within a word, so that a replay knows it.
    pub(super) fn beginning(&mut self, text: &str) -> Option<String> {
        if self.is_learning || self.seen.by_spelling.is_empty() || !(MIN_TYPED_BYTES..MAX_BYTES).contains(&text.len()) {
            return None;
        }
        let lower = text.to_lowercase();
        let is_sent = matches!(self.place.part, Part::Request | Part::RequestBody | Part::ResponseBody);
        let made = match self.typed.as_ref().filter(|(typed, _)| is_sent && typed.starts_with(&lower)) {
            Some((_, stand_in)) => as_many_words(text, stand_in),
            None => {
                let mut later = self.seen.by_spelling.range::<str, _>((Bound::Included(&*lower), Bound::Unbounded));
                let (known, (kind, value)) = later.next()?;
                (known.len() > lower.len() && known.starts_with(&lower) && is_distinctive(*kind, text)).then_some(())?;
                let stand_in = self.stand_ins.of(*kind, value);
                if matches!(kind, Kind::Name | Kind::Street) { as_many_words(text, &stand_in) } else { stand_in }
            }
        };
        Some(made).filter(|made| !made.to_lowercase().starts_with(&lower))
    }

    /// A known name with the capitalised word after it, if that begins the rest of the name.
    pub(super) fn unfinished_name(&mut self, text: &str, name: &Range<usize>) -> Option<(Range<usize>, String)> {
        let rest = text[name.end..].strip_prefix(' ').filter(|rest| rest.starts_with(char::is_uppercase))?;
        let range = name.start..name.end + 1 + words_of(rest).next()?.end;
        Some((range.clone(), self.beginning(&text[range])?))
    }
}

/// Whether no other thing is likely to be written so. `Cart` begins a name, `Victoria` a street and `ada` an address.
fn is_distinctive(kind: Kind, beginning: &str) -> bool {
    let (digits, has_words) = (beginning.bytes().filter(u8::is_ascii_digit).count(), beginning.trim().contains(' '));
    match kind {
        Kind::Name => has_words && beginning.len() >= 5,
        Kind::Street => has_words && digits > 0 && beginning.len() >= 8,
        Kind::Email => beginning.contains('@'),
        Kind::Phone | Kind::Document | Kind::Iban => digits >= 7,
        Kind::BirthDate => false,
    }
}

fn as_many_words(beginning: &str, stand_in: &str) -> String {
    let made = stand_in.split(' ').take(beginning.trim_end().split(' ').count()).collect::<Vec<_>>().join(" ");
    if beginning.contains(char::is_uppercase) { made } else { made.to_lowercase() }
}
