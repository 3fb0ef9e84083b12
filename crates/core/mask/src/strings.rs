//! Masks the content of one string.

use machvive_model::text::Edits;

use crate::containers::is_json;
use crate::known::{IN_BASE64, encode_around_placeholders};
use crate::randomness::{is_common, looks_random};
use crate::secrecy::Grade;
use crate::text::{self, Found, decode};
use crate::walk::{Guard, Walk};
use crate::{Masker, Pass, Scope, base64, placeholder, placeholders};

/// How many times a value in a URL is decoded to look for a URL inside it.
const MAX_DECODINGS: u8 = 4;

impl Masker {
    /// The masked string, if it differs.
    pub(super) fn mask_string(&mut self, value: &str, scope: &mut Scope, mut pass: Pass) -> Option<String> {
        if is_json(value) {
            pass.echoes |= self.may_hold_known(value, scope);
            return Walk::run(self, scope, pass, value, Guard::default());
        }
        let mut edits = Edits::default();
        // A scope's own secrets have no spellings, so a URL's values must be decoded to find them.
        if pass.rules || pass.echoes && scope.has_secrets() && value.contains('%') {
            for found in text::scan(value, &mut self.names) {
                if !pass.rules && found.grade.is_some() {
                    continue;
                }
                let masked = self.mask_found(value, &found, scope, pass);
                masked.into_iter().for_each(|masked| edits.push(found.range.clone(), masked));
            }
        }
        let mut from = 0;
        while let Some((range, digest)) = pass.echoes.then(|| self.known.find(value.as_bytes(), from)).flatten() {
            from = range.end;
            if digest == IN_BASE64 {
                let run = base64::widen(value, range);
                edits.push(run.clone(), placeholder(self.note(&value[run], Grade::Likely, scope)));
            } else {
                edits.push(range, placeholder(digest));
            }
        }
        if pass.echoes && scope.past_params {
            scope.own_words(value).for_each(|(range, digest)| edits.push(range, placeholder(digest)));
        }
        if !edits.is_empty() {
            placeholders(value).for_each(|range| edits.push(range.clone(), value[range].to_owned()));
        }
        edits.apply(value)
    }

    fn mask_found(&mut self, text: &str, found: &Found, scope: &mut Scope, pass: Pass) -> Option<String> {
        let written = text.get(found.range.clone())?;
        let value = if found.is_encoded { decode(written) } else { written.into() };
        let Some(grade) = found.grade else {
            let decodings = Some(pass.decodings + 1).filter(|decodings| *decodings <= MAX_DECODINGS)?;
            self.recognise(&value, scope);
            let pass = Pass { decodings, echoes: self.may_hold_known(&value, scope), ..pass };
            return self.mask_string(&value, scope, pass).map(|masked| encode_around_placeholders(&masked));
        };
        // In a tool's description, a plain word after `password:` describes it.
        if written.starts_with("[masked:")
            || scope.describes && (is_common(&value) || value.contains(' ') && !value.contains(char::is_numeric))
        {
            return None;
        }
        // A plain word in prose may be no secret at all, so it must not spread.
        let is_word = value.chars().all(char::is_alphabetic) && !looks_random(&value);
        let grade = if is_word { Grade::Likely } else { grade };
        let digest = self.known.whole(written).unwrap_or_else(|| self.note_with_parts(&value, grade, scope));
        Some(placeholder(digest))
    }
}
