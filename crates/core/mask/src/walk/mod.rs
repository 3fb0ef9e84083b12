//! One pass over a JSON text, which copies it only once something has to change.

pub(crate) mod formats;
mod lists;
mod objects;

use std::borrow::Cow;
use std::ops::Range;

use machvive_model::cut::{MAX_VALUE_DEPTH, TOO_DEEP};
use machvive_model::json::{self, skip_space, string_end, value_end};
use machvive_model::text::Edits;

use crate::names::{Name, Role};
use crate::randomness::looks_random;
use crate::secrecy::{Grade, Secrecy, is_digits};
use crate::text::{Clue, Clues, card};
use crate::{Masker, Pass, Scope, placeholder};

/// A shorter key is always a field's name, and a shorter number no card's.
const MIN_DATA_LENGTH: usize = 13;

/// What the names around a value say of it.
pub(super) type Guard = Name;

pub(super) struct Walk<'a> {
    masker: &'a mut Masker,
    scope: &'a mut Scope,
    pass: Pass,
    text: &'a str,
    edits: Edits,
    /// The members of each open object that bear on one another, with where their values are.
    related: Vec<(Role, Range<usize>)>,
    /// The indexes of the secret columns that a heading has named.
    columns: Vec<usize>,
}

impl<'a> Walk<'a> {
    /// The masked text, if it differs.
    pub fn run(
        masker: &'a mut Masker,
        scope: &'a mut Scope,
        pass: Pass,
        text: &'a str,
        guard: Guard,
    ) -> Option<String> {
        let mut walk =
            Self { masker, scope, pass, text, edits: Edits::default(), related: Vec::new(), columns: Vec::new() };
        walk.value(skip_space(text.as_bytes(), 0), guard, 0);
        walk.edits.apply(text)
    }

    /// Each of these takes the index where a value starts and returns the one after it.
    #[inline(always)]
    fn value(&mut self, at: usize, guard: Guard, depth: usize) -> usize {
        match self.text.as_bytes().get(at) {
            Some(b'"') => self.string(at, guard),
            Some(b'{' | b'[') if self.is_too_deep(depth) => {
                let (end, _) = value_end(self.text.as_bytes(), at);
                self.edits.push(at..end, TOO_DEEP.to_owned());
                end
            }
            Some(b'{') => self.object(at, guard, depth),
            Some(b'[') => self.list(at, guard, depth),
            _ => self.scalar(at, guard),
        }
    }

    /// The search for echoes is given a whole entry, one level more. A schema of 64 levels nests twice that.
    fn is_too_deep(&self, depth: usize) -> bool {
        depth >= MAX_VALUE_DEPTH + usize::from(!self.pass.rules) + 24 * usize::from(self.scope.describes)
    }

    #[inline(always)]
    fn key(&mut self, start: usize) -> (Name, usize) {
        let end = string_end(self.text.as_bytes(), start + 1);
        let Some(key) = self.text.get(start + 1..end - 1) else { return (Name::default(), end) };
        if key.len() >= MIN_DATA_LENGTH && !is_identifier(key) {
            self.data_key(start + 1..end - 1);
        }
        let name = match self.scope.describes {
            false if self.pass.rules && self.scope.marks_secret(key) => {
                Name { secrecy: Secrecy::Marked, role: Role::Plain }
            }
            false if self.pass.rules => self.masker.names.get(key),
            false if !self.scope.own.is_empty() => Name { secrecy: Secrecy::None, ..self.masker.names.get(key) },
            _ => Name::default(),
        };
        (name, end)
    }

    /// A map may be keyed by tokens or URLs. An echo never touches a key that could be a field's name.
    #[cold]
    fn data_key(&mut self, range: Range<usize>) {
        let key = json::unescape(&self.text[range.clone()]);
        let pass = Pass { echoes: self.pass.echoes && looks_random(&key), ..self.pass };
        if let Some(masked) = self.masker.mask_string(&key, self.scope, pass) {
            self.edits.push(range, json::escape(&masked));
        }
    }

    #[inline(always)]
    fn string(&mut self, start: usize, guard: Guard) -> usize {
        let bytes = self.text.as_bytes();
        let mut clues = Clues::from(start + 1);
        let plain = clues.next(bytes) == Some(Clue::Delimiter) && bytes[clues.at - 1] == b'"';
        if plain && guard.secrecy == Secrecy::None && !self.pass.echoes {
            return clues.at;
        }
        self.suspect_string(start, plain.then_some(clues.at), guard)
    }

    /// `plain_end` is known if the string has no clue and no escape.
    fn suspect_string(&mut self, start: usize, plain_end: Option<usize>, guard: Guard) -> usize {
        let end = plain_end.unwrap_or_else(|| string_end(self.text.as_bytes(), start + 1));
        let Some(escaped) = self.text.get(start + 1..end - 1) else { return end };
        let value = if plain_end.is_some() { Cow::Borrowed(escaped) } else { json::unescape(escaped) };
        if value.len() != escaped.len() {
            self.masker.recognise_whole(&value, self.scope);
        }
        let may_hold_secret = guard.role == Role::Link || guard.role == Role::Value && self.scope.gives_secret();
        if may_hold_secret && self.pass.rules && !value.starts_with(['{', '[']) {
            self.masker.note_random_words(&value, self.scope);
        }
        let is_identifier = matches!(guard.role, Role::Identifier | Role::Id) && is_digits(&value);
        let pass = Pass { rules: self.pass.rules && plain_end.is_none() && !is_identifier, ..self.pass };
        let is_guarded = guard.secrecy != Secrecy::None;
        let masked = match if is_guarded { self.masker.mask_field(&value, guard.secrecy, self.scope) } else { None } {
            None if self.pass.echoes && self.scope.own.iter().any(|(secret, _)| *secret == value) => {
                self.own_echo(&value, guard.role)
            }
            None => self.masker.mask_string(&value, self.scope, pass),
            masked => masked,
        };
        match (masked, value) {
            (Some(masked), _) => self.edits.push(start..end, json::quote(&masked)),
            // Written again, a lone surrogate is U+FFFD, which every JSON reader accepts.
            (None, Cow::Owned(value))
                if memchr::memchr(0xef, value.as_bytes()).is_some() && value.contains('\u{fffd}') =>
            {
                self.edits.push(start..end, json::quote(&value));
            }
            _ => {}
        }
        end
    }

    /// For a string that equals one of the call's own secrets. A `role` of `admin` is none, whatever the password is.
    fn own_echo(&self, value: &str, role: Role) -> Option<String> {
        let is_echo = match role {
            _ if looks_random(value) => true,
            Role::Value | Role::Part | Role::Code => true,
            Role::Plain => self.scope.past_params,
            _ => false,
        };
        is_echo.then(|| self.masker.placeholder(value))
    }

    #[inline(always)]
    fn scalar(&mut self, start: usize, guard: Guard) -> usize {
        let bytes = self.text.as_bytes();
        let mut end = start;
        while end < bytes.len() && bytes[end] > b' ' && !matches!(bytes[end], b',' | b'}' | b']') {
            end += 1;
        }
        if end - start >= MIN_DATA_LENGTH || guard.secrecy != Secrecy::None || self.pass.echoes {
            self.suspect_scalar(start..end, guard);
        }
        end
    }

    fn suspect_scalar(&mut self, range: Range<usize>, guard: Guard) {
        let is_number = |text: &&str| matches!(text.as_bytes(), [b'-' | b'0'..=b'9', ..]);
        let Some(number) = self.text.get(range.clone()).filter(is_number) else { return };
        let may_be_card = self.pass.rules && !matches!(guard.role, Role::Identifier | Role::Id);
        let digest = if guard.secrecy.covers_number(number)
            || may_be_card && card(number.as_bytes(), 0) == Some(0..number.len())
        {
            Some(self.masker.note(number, Grade::Sure, self.scope))
        } else {
            self.masker.known.whole(number)
        };
        digest.into_iter().for_each(|digest| self.edits.push(range.clone(), json::quote(&placeholder(digest))));
    }
}

/// Whether a key has only letters and underscores, as a field's name does.
fn is_identifier(key: &str) -> bool {
    crate::runs::run_end(key.as_bytes(), 0, |byte| byte.is_ascii_alphabetic() || byte == b'_') == key.len()
}
