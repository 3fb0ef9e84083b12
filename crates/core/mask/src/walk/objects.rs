//! What an object's name, and its members, say of each member.

use machvive_model::json::{self, skip_space, value_end};

use super::formats::Format;
use super::{Guard, Walk};
use crate::names::{Name, Role};
use crate::secrecy::Secrecy;

impl Walk<'_> {
    pub(super) fn object(&mut self, start: usize, outer: Guard, depth: usize) -> usize {
        let (bytes, first_related) = (self.text.as_bytes(), self.related.len());
        let is_guarded = outer.secrecy != Secrecy::None || outer.role == Role::Wording;
        let (mut is_address, mut has_value, outer_columns) = (false, false, self.columns.len());
        let (mut at, mut format) = (skip_space(bytes, start + 1), None);
        while !matches!(bytes.get(at), None | Some(b'}' | b']')) {
            let (mut name, key_end) = self.key(at);
            if !matches!(name.role, Role::Plain | Role::About | Role::Identifier | Role::Label) || is_guarded {
                is_address |= name.role == Role::Place;
                has_value |= matches!(name.role, Role::Value | Role::Pass);
                name.secrecy = if is_address && name.role == Role::PinCode {
                    Secrecy::None
                } else {
                    self.secrecy_within(outer, name)
                };
            }
            let value_start = skip_space(bytes, skip_space(bytes, key_end) + 1);
            let end = self.value(value_start, name, depth + 1);
            format = format.or_else(|| Format::declared_by(bytes.get(at..key_end)?, bytes.get(value_start..end)?));
            if name.role.is_related() {
                self.related.push((name.role, value_start..end));
            }
            at = skip_space(bytes, end);
            if bytes.get(at) != Some(&b',') {
                break;
            }
            at = skip_space(bytes, at + 1);
        }
        if has_value && self.pass.rules {
            self.mask_by_siblings(first_related, depth);
        }
        if let Some(format) = format.filter(|_| self.pass.rules && !self.scope.describes) {
            self.mask_by_format(format, json::prefix(&self.text[start..], at + 1 - start), depth);
        }
        self.related.truncate(first_related);
        self.columns.truncate(outer_columns);
        at + 1
    }

    /// What holds for a member, by its own name, its object's and its tool's.
    fn secrecy_within(&self, outer: Guard, name: Name) -> Secrecy {
        let inherited = match name.role {
            _ if !self.pass.rules || self.scope.describes => return Secrecy::None,
            _ if outer.secrecy == Secrecy::Marked => Secrecy::Marked,
            _ if outer.role == Role::Wording && name.secrecy != Secrecy::Marked => {
                return name.secrecy.min(Secrecy::IfMixed);
            }
            Role::Value | Role::Part => outer.secrecy.max(self.scope.purpose()),
            Role::Code => outer.secrecy.max(self.scope.purpose_of_code()),
            // It may be the secret, or the name that the secret is kept under.
            Role::Key => outer.secrecy.max(self.scope.purpose()).min(Secrecy::IfOpaque),
            Role::Id if outer.secrecy == Secrecy::IfOpaque => Secrecy::IfOpaque,
            Role::Plain | Role::Pass | Role::Switch | Role::Names => outer.secrecy.of_members(),
            _ => Secrecy::None,
        };
        name.secrecy.max(inherited)
    }

    /// `{"value": …, "name": "password"}`, `{"value": …, "sensitive": true}` and `{"user": …, "pass": …}`.
    fn mask_by_siblings(&mut self, first_related: usize, depth: usize) {
        let (mut of_value, mut of_pass) = (Secrecy::None, Secrecy::None);
        for (role, range) in &self.related[first_related..] {
            let value = self.text.get(range.clone()).unwrap_or_default();
            match (role, json::unquoted(value)) {
                (Role::Switch, _) if value == "true" => of_value = of_value.max(Secrecy::Always),
                (Role::SecurityQuestion, _) => of_value = Secrecy::Password,
                (Role::Login, Some(_)) => of_pass = Secrecy::Password,
                (Role::Label, Some("SecureString")) => of_value = of_value.max(Secrecy::Always),
                (role, Some(label)) if role.is_label() && label.len() <= 80 => {
                    of_value = of_value.max(self.masker.names.get(label).secrecy)
                }
                _ => {}
            }
        }
        for index in first_related..self.related.len() {
            let (role, range) = self.related[index].clone();
            let is_string = self.text.as_bytes().get(range.start) == Some(&b'"');
            let secrecy = match role {
                Role::Value => of_value,
                Role::Pass if is_string => of_pass,
                _ => Secrecy::None,
            };
            // Only what nests no further is read again, so no text is read more than twice.
            if secrecy != Secrecy::None && value_end(self.text.as_bytes(), range.start).1 <= 1 {
                self.value(range.start, Guard { secrecy, role }, depth + 1);
            }
        }
    }
}
