//! The secrets of a URL: in its authority, its path and its query.

use std::borrow::Cow;
use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::clues::MIN_PATH_TOKEN;
use super::{Found, Scan};
use crate::names::grants_access;
use crate::randomness::{is_random_token, looks_random};
use crate::runs::{around, has_byte, is_word, run_end};
use crate::secrecy::{Grade, Secrecy};
use crate::words::listed;

/// A value as `URLSearchParams` reads it.
pub(crate) fn decode(written: &str) -> Cow<'_, str> {
    if !has_byte(written, |byte| byte == b'%' || byte == b'+') {
        return written.into();
    }
    if written.contains('+') {
        return percent_decode_str(&written.replace('+', " ")).decode_utf8_lossy().into_owned().into();
    }
    percent_decode_str(written).decode_utf8_lossy()
}

/// The password of `scheme://user:password@host`, or a token in place of the user; `at` is after the first colon.
pub(super) fn password(text: &str, at: usize) -> Option<Found> {
    let start = at + 2;
    let authority = &text[start..run_end(text.as_bytes(), start, |byte| byte > b' ' && !matches!(byte, b'/' | b'"'))];
    has_byte(authority, |byte| byte == b'@').then_some(())?;
    let (user, _) = authority.rsplit_once('@').filter(|(user, _)| !user.contains('?') || !user.contains('='))?;
    let (secret, secrecy) =
        user.split_once(':').map_or((user, Secrecy::IfRandom), |(_, password)| (password, Secrecy::Password));
    let end = start + user.len();
    secrecy.grade(secret).map(|_| Found {
        range: end - secret.len()..end,
        grade: Some(Grade::Sure),
        is_encoded: secret.contains('%'),
    })
}

/// The random segment of `/reset/…` or `/hooks/…`; `at` is after a slash.
pub(super) fn path_token(text: &str, at: usize) -> Option<Found> {
    let end = run_end(text.as_bytes(), at, is_word);
    if end - at < MIN_PATH_TOKEN || !looks_random(&text[at..end]) {
        return None;
    }
    let (before, _) = around(text, at, 160);
    let url = before.rsplit([' ', '"', '\'', '(', '=']).next().unwrap_or_default();
    // Base64 has slashes too, but no short words between them.
    let is_name = |segment: &&str| !segment.contains(char::is_uppercase) && !segment.contains('+');
    let mut names = url
        .rsplit('/')
        .filter(is_name)
        .filter(|segment| segment.contains(char::is_alphabetic) && !looks_random(segment));
    let nearest = names.next()?;
    let grants = |segment: &str| !segment.contains('.') && grants_access(segment);
    let is_step = listed("accept email link callback", nearest) && names.next().is_some_and(grants);
    let is_hook = url.contains("hook") && is_random_token(&text[at..end]);
    let is_file =
        text[end..].strip_prefix('.').is_some_and(|rest| listed("js cs pn jp sv", rest.get(..2).unwrap_or_default()));
    ((grants(nearest) || is_step || is_hook) && !is_file).then(|| Found::sure(at..end))
}

impl Scan<'_> {
    /// The value that starts at `at`, after `?name=` or `&name=`.
    pub(super) fn query_value(&mut self, name: Range<usize>, at: usize) -> Option<Found> {
        let text = self.text;
        // A value may hold further clues, as `?next=/in?token=…` does, and all their values end where it does.
        let is_nested = at <= self.query_value_end;
        if !is_nested {
            self.query_value_end = run_end(text.as_bytes(), at, |byte| {
                byte > b' ' && !matches!(byte, b'&' | b'#' | b'"' | b'<' | b'>' | b'\\')
            });
        }
        let label = self.names.get(&decode(&text[name.clone()]));
        let secrecy = self.in_context(label, name);
        let written = &text[at..self.query_value_end];
        if secrecy == Secrecy::None || is_nested && written.len() > 4096 {
            let is_encoded = !is_nested && has_byte(written, |byte| byte == b'%');
            return is_encoded.then_some(Found { range: at..self.query_value_end, grade: None, is_encoded });
        }
        let written = if text[self.query_value_end..].starts_with('&') {
            written
        } else {
            written.trim_end_matches(['.', ',', ')', '\''])
        };
        // A `+` is a space in a form, but base64 is often put in a URL as it is.
        let grade = secrecy.grade(&decode(written)).or_else(|| secrecy.min(Secrecy::IfOpaque).grade(written));
        (grade.is_some() || !is_nested && written.contains('%')).then_some(Found {
            range: at..at + written.len(),
            grade,
            is_encoded: true,
        })
    }
}
