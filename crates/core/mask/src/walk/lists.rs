//! What the items of a list say of one another.

use std::ops::Range;

use machvive_model::json::{self, skip_space, string_end};

use super::{Guard, Walk};
use crate::names::Role;
use crate::secrecy::Secrecy;

const MAX_COLUMNS: usize = 8;

impl Walk<'_> {
    pub(super) fn list(&mut self, start: usize, guard: Guard, depth: usize) -> usize {
        let bytes = self.text.as_bytes();
        let guard = if guard.role == Role::Wording { Guard { role: Role::Plain, ..guard } } else { guard };
        let before = bytes[..start].trim_ascii_end().last();
        let (is_inner, is_first) = (matches!(before, Some(b'[' | b',')), before == Some(&b'['));
        let is_heading = guard.role == Role::Names && !is_inner || is_first && self.columns.is_empty();
        let (mut at, mut index, mut previous) = (skip_space(bytes, start + 1), 0, 0..0);
        while !matches!(bytes.get(at), None | Some(b'}' | b']')) {
            // In `[["Cookie", "…"]]` and `["--password", "…"]`, one item names the next.
            let is_named = is_inner && index == 1 || bytes.get(previous.start + 1) == Some(&b'-');
            let mut secrecy = Secrecy::None;
            if bytes[at] == b'"' && (is_named || is_heading || is_inner) {
                secrecy = if is_named { self.named_by(previous.clone(), at) } else { Secrecy::None };
                if is_heading {
                    secrecy = secrecy.max(self.heading(previous.clone(), at, index));
                } else if is_inner && self.columns.contains(&index) {
                    secrecy = secrecy.max(Secrecy::IfMixed);
                }
            }
            let end = self.value(at, Guard { secrecy: secrecy.max(guard.secrecy), ..guard }, depth + 1);
            (previous, index) = (at..end, index + 1);
            at = skip_space(bytes, end);
            if bytes.get(at) != Some(&b',') {
                break;
            }
            at = skip_space(bytes, at + 1);
        }
        at + 1
    }

    /// Reads the string at `at` as a column's name. In a flat list of headers it is a value, named by `previous`.
    fn heading(&mut self, previous: Range<usize>, at: usize, index: usize) -> Secrecy {
        let item = at..string_end(self.text.as_bytes(), at + 1);
        // A table's cells are only guessed at, so a plain word is never taken for a secret.
        let [of_item, of_column] = [previous, item].map(|range| {
            let name = self
                .text
                .get(range)
                .and_then(json::unquoted)
                .filter(|name| name.len() <= 40 && self.pass.rules && !self.scope.describes);
            name.map_or(Secrecy::None, |name| self.masker.names.get(name).secrecy.min(Secrecy::IfMixed))
        });
        if of_column == Secrecy::IfMixed && self.columns.len() < MAX_COLUMNS {
            self.columns.push(index);
        }
        of_item
    }

    /// What the item in `name` says of the string at `value`.
    fn named_by(&mut self, name: Range<usize>, value: usize) -> Secrecy {
        let bytes = self.text.as_bytes();
        let name = self
            .text
            .get(name)
            .and_then(json::unquoted)
            .filter(|name| name.len() <= 80 && self.pass.rules && !self.scope.describes);
        let Some(name) = name.filter(|name| !name.contains(['=', ' ']) && bytes.get(value + 1) != Some(&b'-')) else {
            return Secrecy::None;
        };
        let is_last = bytes.get(skip_space(bytes, string_end(bytes, value + 1))) == Some(&b']');
        match name {
            "-u" | "--user" if self.text[value..string_end(bytes, value + 1)].contains(':') => Secrecy::IfMixed,
            _ if name.starts_with('-') || is_last => self.masker.names.get(name).secrecy,
            _ => Secrecy::None,
        }
    }
}
