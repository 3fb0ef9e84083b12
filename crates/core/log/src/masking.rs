//! Masks what goes into a row, and the rows that hold a secret which became known later.

use std::rc::Rc;

use machvive_mask::{Masker, Scope};
use machvive_model::cut::MAX_VALUE_BYTES;
use machvive_model::json;

use crate::limits::{cut_value, cut_values};
use crate::{CallValue, JsonText, Members, Row, TextEntry};

/// How much of a value that is too large is kept, to show what it was.
const KEPT_BYTES: usize = 16 << 10;

/// Masks an entry, and only then cuts its values to the limit, so that no part of a secret is left.
pub fn mask_and_cut(entry: &mut TextEntry, masker: &mut Masker, scope: &mut Scope) {
    masker.mask_entry(entry, scope);
    cut_values(entry, MAX_VALUE_BYTES, KEPT_BYTES);
}

impl Members {
    /// Adds a value's JSON text, masked and cut as by [`mask_and_cut`]. A call's params must come first.
    pub fn push_masked(&mut self, member: CallValue, json: &str, masker: &mut Masker, scope: &mut Scope) {
        let mut value = JsonText::serialised(masker.mask_json(json, scope).into_owned());
        cut_value(&mut value, MAX_VALUE_BYTES, KEPT_BYTES);
        self.push_value(member, value);
    }
}

impl Row {
    /// This row with the known secrets masked, if it holds any.
    pub fn without_echoes(&self, masker: &mut Masker) -> Option<Self> {
        let body = masker.mask_echoes(self.body());
        let url = &self.context().url;
        let url = masker.may_echo(url).then(|| masker.mask_echoes(&json::quote(url))).flatten();
        if body.is_none() && url.is_none() {
            return None;
        }
        let mut head = self.head.revised();
        if let Some(url) = url.as_deref().and_then(json::string) {
            Rc::make_mut(&mut head.context).url = url.into_owned();
        }
        Some(Self::new(head, self.id(), body.as_deref().unwrap_or(self.body())))
    }
}
