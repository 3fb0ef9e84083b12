//! One pass over a JSON text, which copies it only once something has to change.

use std::borrow::Cow;

use super::clues::{Clue, Clues};
use super::names::Kind;
use super::text::{is_opaque, scheme_length};
use super::{Masker, Pass, Reach, Scope, is_placeholder, placeholder, shapes};
use machvive_model::cut::{MAX_VALUE_DEPTH, TOO_DEEP, is_cut};
use machvive_model::json::{self, skip_space, string_end, value_end};

/// What the names around a value say of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    Open,
    IfOpaque,
    /// Somewhere inside an object with a secret's name, where it may be a harmless detail.
    Inside,
    Secret,
}

pub(super) struct Walk<'a> {
    masker: &'a mut Masker,
    scope: &'a mut Scope,
    pass: Pass,
    text: &'a str,
    out: String,
    copied: usize,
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
        let mut walk = Self { masker, scope, pass, text, out: String::new(), copied: 0 };
        walk.value(skip_space(text.as_bytes(), 0), guard, 0);
        (walk.copied > 0).then(|| walk.out + &text[walk.copied..])
    }

    #[cold]
    fn replace(&mut self, start: usize, end: usize, json: &str) {
        if self.copied == 0 {
            self.out.reserve(self.text.len() + self.text.len() / 16 + 32);
        }
        self.out.push_str(&self.text[self.copied..start]);
        self.out.push_str(json);
        self.copied = end;
    }

    /// Each of these takes the index where a value starts and returns the one after it.
    #[inline(always)]
    fn value(&mut self, at: usize, guard: Guard, depth: usize) -> usize {
        match self.text.as_bytes().get(at) {
            Some(b'"') => self.string(at, guard),
            Some(b'{' | b'[') => self.container(at, guard, depth),
            _ => self.scalar(at, guard),
        }
    }

    fn container(&mut self, start: usize, guard: Guard, depth: usize) -> usize {
        let bytes = self.text.as_bytes();
        // The search for echoes is given a whole entry, one level more. A schema of 64 levels nests twice that.
        if depth >= MAX_VALUE_DEPTH + usize::from(!self.pass.rules) + 24 * usize::from(self.scope.describes) {
            let (end, _) = value_end(bytes, start);
            self.replace(start, end, TOO_DEEP);
            return end;
        }
        let keyed = bytes[start] == b'{';
        // In `[["Cookie", "…"]]` and `{"name": "Cookie", "value": "…"}`, one value names the next.
        let maybe_pair = !keyed && start > 0 && matches!(bytes[start - 1], b'[' | b',');
        let mut labelled = false;
        let mut at = skip_space(bytes, start + 1);
        while !matches!(bytes.get(at), None | Some(b'}' | b']')) {
            let mut kind = if maybe_pair && at == start + 1 { Kind::Label } else { Kind::Value };
            if keyed {
                (kind, at) = self.key(at);
                at = skip_space(bytes, skip_space(bytes, at) + 1);
            }
            let inner = match (kind, guard) {
                (Kind::Secret, _) | (Kind::Value, Guard::Secret) => Guard::Secret,
                (Kind::Value, _) if labelled => Guard::Secret,
                (Kind::Personal, _) if self.scope.personal => Guard::Inside,
                (Kind::SecretIfOpaque, Guard::Open) => Guard::IfOpaque,
                (_, Guard::Secret) if keyed => Guard::Inside,
                _ => guard,
            };
            let end = self.value(at, inner, depth + 1);
            let next = skip_space(bytes, end);
            if kind == Kind::Label && self.pass.rules {
                labelled = self.names_next_value(at, end, keyed);
            }
            if bytes.get(next) != Some(&b',') {
                return next + 1;
            }
            at = skip_space(bytes, next + 1);
        }
        at + 1
    }

    /// Whether the string at `start..end` is a secret's name, with that secret after it.
    fn names_next_value(&mut self, start: usize, end: usize, keyed: bool) -> bool {
        let bytes = self.text.as_bytes();
        let next = skip_space(bytes, end + 1);
        let is_pair = if keyed {
            bytes.get(next..).is_some_and(|rest| rest.starts_with(b"\"value"))
        } else {
            bytes.get(next) == Some(&b'"') && bytes.get(string_end(bytes, next + 1)) == Some(&b']')
        };
        let name = self.text.get(start..end).filter(|_| is_pair).and_then(json::unquoted);
        name.is_some_and(|name| self.masker.names.kind(name) == Kind::Secret)
    }

    #[inline(always)]
    fn key(&mut self, start: usize) -> (Kind, usize) {
        let end = string_end(self.text.as_bytes(), start + 1);
        let Some(key) = self.text.get(start + 1..end - 1) else { return (Kind::Plain, end) };
        // A map may be keyed by tokens or addresses; a short key that equals a password is just a word.
        if key.len() >= 13 || self.scope.personal {
            self.string(start, Guard::Open);
        }
        let kind = match self.pass.rules && !self.scope.describes {
            true if self.scope.marks_secret(key) => Kind::Secret,
            true => self.masker.names.kind(key),
            false => Kind::Plain,
        };
        (kind, end)
    }

    #[inline(always)]
    fn string(&mut self, start: usize, guard: Guard) -> usize {
        let bytes = self.text.as_bytes();
        let mut clues = Clues::from(start + 1);
        let plain = clues.next(bytes) == Some(Clue::Delimiter) && bytes[clues.at - 1] == b'"';
        if plain && guard == Guard::Open && !self.pass.echoes && !self.masker.may_recall(clues.at - start - 2) {
            return clues.at;
        }
        self.suspect_string(start, plain.then_some(clues.at), guard)
    }

    /// `plain_end` is known if the string has no clue and no escape.
    fn suspect_string(&mut self, start: usize, plain_end: Option<usize>, guard: Guard) -> usize {
        let end = plain_end.unwrap_or_else(|| string_end(self.text.as_bytes(), start + 1));
        let Some(escaped) = self.text.get(start + 1..end - 1) else { return end };
        let value = if plain_end.is_some() { Cow::Borrowed(escaped) } else { json::unescape(escaped) };
        let masked = if guard == Guard::Open || guard == Guard::IfOpaque && !is_opaque(&value) {
            let pass = Pass { rules: self.pass.rules && plain_end.is_none(), ..self.pass };
            self.masker.mask_string(&value, self.scope, pass)
        } else {
            self.secret(&value, guard)
        };
        match (masked, value) {
            (Some(masked), _) => self.replace(start, end, &json::quote(&masked)),
            // Written again, a lone surrogate is U+FFFD, which every JSON reader accepts.
            (None, Cow::Owned(value))
                if memchr::memchr(0xef, value.as_bytes()).is_some() && value.contains('\u{fffd}') =>
            {
                self.replace(start, end, &json::quote(&value));
            }
            _ => {}
        }
        end
    }

    #[inline(always)]
    fn scalar(&mut self, start: usize, guard: Guard) -> usize {
        let bytes = self.text.as_bytes();
        let mut end = start;
        while end < bytes.len() && bytes[end] > b' ' && !matches!(bytes[end], b',' | b'}' | b']') {
            end += 1;
        }
        if end - start >= 13 || guard != Guard::Open || self.pass.echoes {
            self.suspect_scalar(start, end, guard);
        }
        end
    }

    fn suspect_scalar(&mut self, start: usize, end: usize, guard: Guard) {
        let is_number = |text: &&str| matches!(text.as_bytes(), [b'-' | b'0'..=b'9', ..]);
        let Some(number) = self.text.get(start..end).filter(is_number) else { return };
        let is_card = self.pass.rules && shapes::card(number.as_bytes(), 0) == Some(0..number.len());
        let masked = match guard {
            _ if is_card => self.secret(number, Guard::Secret),
            Guard::Secret | Guard::Inside => self.secret(number, guard),
            _ => self.masker.whole_echo(number, self.scope).map(placeholder),
        };
        if let Some(masked) = masked {
            self.replace(start, end, &json::quote(&masked));
        }
    }

    fn secret(&mut self, value: &str, guard: Guard) -> Option<String> {
        let (scheme, secret) = value.split_at(scheme_length(value));
        if secret.is_empty() || is_placeholder(secret) || is_cut(secret) || secret == machvive_model::UNDEFINED {
            return None;
        }
        let reach = if guard == Guard::Inside && !is_opaque(secret) { Reach::Call } else { Reach::Visit };
        let digest = self.masker.note(secret, reach, self.scope);
        // A cookie header holds several secrets, each of which may turn up alone.
        for part in secret.split(';').filter_map(|part| Some(part.split_once('=')?.1)).filter(|part| part.len() >= 12) {
            self.masker.note(part, if is_opaque(part) { reach } else { Reach::Call }, self.scope);
        }
        Some([scheme, &placeholder(digest)].concat())
    }
}
