//! Masks a tool's descriptor. Its `password` member describes a secret and is none, but that member's `default` is one.

use super::names::{Kind, Names};
use super::schema::{MAX_DEPTH, Search};
use super::walk::{Guard, Walk};
use super::{Masker, Pass, Scope};
use machvive_model::json;

const RULES: Pass = Pass { rules: true, echoes: false };

impl Masker {
    /// Masks what looks like a secret, and each value that the schema gives for a param as that param would be masked.
    pub fn mask_descriptor(&self, descriptor: &str) -> String {
        // A copy, so that an example is not taken for a secret of this visit.
        let mut masker = Self { hasher: self.hasher, names: self.names.without_cache(), ..Self::new([0; 16]) };
        let schema = json::member(descriptor, "inputSchema").unwrap_or_default();
        let mut values =
            Values { search: Search::new(schema), names: &mut masker.names, followed: Vec::new(), found: Vec::new() };
        values.collect(schema, false, 0);
        let mut found = values.found;
        found.sort_by(|a, b| (a.0.as_ptr(), !a.1).cmp(&(b.0.as_ptr(), !b.1)));

        let (mut out, mut copied, mut scope) = (String::new(), 0, Scope::for_schema(schema));
        for (value, is_secret) in found {
            let start = value.as_ptr().addr() - descriptor.as_ptr().addr();
            let guard = if is_secret { Guard::Secret } else { Guard::Open };
            if start >= copied
                && let Some(masked) = Walk::run(&mut masker, &mut scope, RULES, value, guard)
            {
                out.extend([&descriptor[copied..start], &masked]);
                copied = start + value.len();
            }
        }
        out.push_str(&descriptor[copied..]);
        let mut scope = Scope { describes: true, ..Scope::default() };
        Walk::run(&mut masker, &mut scope, RULES, &out, Guard::Open).unwrap_or(out)
    }
}

/// The search for the values that a schema spells out.
struct Values<'a, 'n> {
    search: Search<'a>,
    names: &'n mut Names,
    followed: Vec<&'a str>,
    /// Each with whether it is a secret's. One that a `$ref` leads to may be here twice.
    found: Vec<(&'a str, bool)>,
}

impl<'a> Values<'a, '_> {
    fn collect(&mut self, schema: &'a str, in_secret: bool, depth: usize) {
        if depth >= MAX_DEPTH {
            return;
        }
        let is_secret = in_secret || self.search.marks_secret(schema);
        for (keyword, child) in json::children(schema) {
            match keyword {
                "default" | "const" | "enum" | "examples" | "example" => self.found.push((child, is_secret)),
                "properties" | "$defs" | "definitions" => {
                    for (name, member) in json::children(child) {
                        let named_so = keyword == "properties" && self.names.kind(name) == Kind::Secret;
                        self.collect(member, is_secret || named_so, depth + 1);
                    }
                }
                "$ref" if is_secret && !self.followed.contains(&child) => {
                    self.followed.push(child);
                    let target = self.search.resolve(child);
                    self.collect(target.unwrap_or_default(), true, depth + 1);
                }
                _ => self.collect(child, is_secret, depth + 1),
            }
        }
    }
}
