//! Finds the secrets in prose, URLs and headers.

use std::ops::Range;

use super::clues::{Clue, Clues};
use super::names::{Kind, Names, listed};
use super::shapes::{self, is_word, run_end, run_start};
use machvive_model::json;

/// Names that are secret in a URL's query, where their value is long.
const QUERY_SECRETS: &str = "key code sig signature x-amz-signature x-goog-signature sid session ticket";

/// What follows `token:` in a message about a token.
const PROSE: &str = "a an the is was has must should cannot can not no none null undefined true false required missing \
    invalid expired incorrect wrong unknown empty expected too please string number value field failed denied revoked";

/// A secret, or personal data, in a text.
pub(super) struct Found {
    pub range: Range<usize>,
    pub origin: Origin,
}

/// How it was found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Shape,
    /// A value in a URL, so percent-encoded.
    Query,
    /// It follows a secret's name, but may be an ordinary word.
    Prose,
    /// A value that is secret only if it has been seen as one.
    Candidate,
    Email,
}

/// Reports each finding, in order.
pub(super) fn scan(text: &str, names: &mut Names, report: &mut dyn FnMut(Found)) {
    let bytes = text.as_bytes();
    let mut clues = Clues::from(0);
    let mut no_jwt_before = 0;
    while let Some(clue) = clues.next(bytes) {
        let at = clues.at;
        let shape = |range: Option<Range<usize>>| range.map(|range| Found { range, origin: Origin::Shape });
        let found = match clue {
            Clue::Delimiter => None,
            Clue::Assignment if bytes[at - 1..].starts_with(b"://") => {
                shapes::url_password(bytes, at).map(|range| Found { range, origin: Origin::Query })
            }
            Clue::Assignment => assignment(text, at, names),
            Clue::Prefix => shape(shapes::prefixed_key(bytes, at)),
            Clue::Jwt if at < no_jwt_before => None,
            Clue::Jwt => {
                no_jwt_before = run_end(bytes, at, is_word);
                shape(shapes::jwt(bytes, at))
            }
            Clue::Bearer => shape(shapes::bearer(bytes, at)),
            Clue::Card => shape(shapes::card(bytes, at - 9)),
            Clue::PrivateKey => shape(shapes::private_key(text, at)),
            Clue::Email => shapes::email(bytes, at).map(|range| Found { range, origin: Origin::Email }),
        };
        if let Some(found) = found.filter(|found| !found.range.is_empty()) {
            if !matches!(found.origin, Origin::Candidate | Origin::Email) {
                clues = Clues::from(found.range.end.max(at));
            }
            report(found);
        }
    }
}

/// The length of the `Bearer ` or `Basic ` before a credential, which is no secret and tells a reader much.
pub(super) fn scheme_length(value: &str) -> usize {
    let length = run_end(value.as_bytes(), 0, |byte| byte.is_ascii_alphabetic());
    let is_scheme =
        value.as_bytes().get(length) == Some(&b' ') && listed("bearer basic token digest", &value[..length]);
    if is_scheme { length + 1 } else { 0 }
}

/// Whether it is long and has no spaces.
pub(super) fn is_opaque(value: &str) -> bool {
    value.len() >= 16 && !value.as_bytes().contains(&b' ')
}

/// `name=value`, `name: value` or `"name": "value"`; `at` is after the sign.
fn assignment(text: &str, at: usize, names: &mut Names) -> Option<Found> {
    let bytes = text.as_bytes();
    let encoded = !matches!(bytes[at - 1], b':' | b'=');
    let name_end = run_start(bytes, at - if encoded { 3 } else { 1 }, |byte| b" \"'\\]".contains(&byte));
    let mut name_start = run_start(bytes, name_end, is_word);
    let before = name_start.checked_sub(1).map(|before| bytes[before]);
    if before == Some(b'%') {
        name_start = name_end.min(name_start + 2);
    }
    let name = text.get(name_start..name_end).filter(|name| !name.is_empty())?;
    let in_query = bytes[at - 1] != b':' && matches!(before, Some(b'?' | b'&' | b'#' | b'%'));
    let mut secret = names.kind(name) == Kind::Secret;
    if !secret && before == Some(b' ') && listed("key number code phrase", name) {
        secret = names.kind(&text[run_start(bytes, name_start - 1, is_word)..name_end]) == Kind::Secret;
    }
    if in_query {
        // A value that is no secret may hold the next clue, so only a bounded part of it is read.
        let reach = if secret { bytes } else { &bytes[..json::prefix(text, at + 512).len()] };
        let mut end = run_end(reach, at, |byte| byte > b' ' && !b"&#\"<>\\".contains(&byte));
        if encoded {
            end = text[at..end].split_once("%26").map_or(end, |(value, _)| at + value.len());
        }
        secret |= is_opaque(&text[at..end]) && listed(QUERY_SECRETS, name);
        return Some(Found { range: at..end, origin: if secret { Origin::Query } else { Origin::Candidate } });
    }
    if secret { assigned_value(text, at, name) } else { None }
}

fn assigned_value(text: &str, at: usize, name: &str) -> Option<Found> {
    let bytes = text.as_bytes();
    let start = run_end(bytes, at, |byte| b" =>".contains(&byte));
    let rest = &text[start..];
    let line_end = |from| run_end(bytes, from, |byte| !b"\r\n".contains(&byte));
    let range = match rest.as_bytes() {
        [b'"', ..] => {
            let end = json::string_end(bytes, start + 1);
            start + 1..end - usize::from(end > start + 1 && bytes[end - 1] == b'"')
        }
        [b'\'', ..] => start + 1..run_end(bytes, start + 1, |byte| !b"'\n".contains(&byte)),
        [b'\\', b'"', ..] => start + 2..run_end(bytes, start + 2, |byte| !b"\\\n".contains(&byte)),
        [b'{' | b'[', ..] => start..json::value_end(bytes, start).0,
        _ if bytes[at - 1] == b':' && listed("cookie set-cookie", name) => start..line_end(start),
        _ => {
            let start = start + scheme_length(rest);
            let end = run_end(bytes, start, |byte| byte > b' ' && !b"&,;\"'<>)}\\".contains(&byte));
            let range = shapes::card(bytes, start).unwrap_or(shapes::without_full_stop(bytes, start..end));
            let value = &text[range.clone()];
            let is_a_word = value.bytes().all(|byte| byte.is_ascii_alphabetic()) && value.len() < 16;
            let origin = if is_a_word { Origin::Prose } else { Origin::Shape };
            return (!listed(PROSE, value)).then_some(Found { range, origin });
        }
    };
    let start = range.start + scheme_length(text.get(range.clone())?);
    Some(Found { range: start..range.end, origin: Origin::Shape })
}

fn finds(text: &str, test: fn(Origin) -> bool) -> bool {
    let mut any = false;
    scan(text, &mut Names::default(), &mut |found| any |= test(found.origin));
    any
}

/// Whether the text holds something that looks like a secret: a JWT, a key, a card number, `password=…`.
pub fn has_secret_shape(text: &str) -> bool {
    finds(text, |origin| !matches!(origin, Origin::Candidate | Origin::Email))
}
