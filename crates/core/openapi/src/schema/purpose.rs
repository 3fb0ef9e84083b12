//! What a schema is converted for, which decides how much of it is written out.

use std::collections::HashSet;

use serde_json::Value;

use crate::document::{Document, id, items, members};

/// An answer is described level by level while it has no more fields than this, since every page ships its schema.
const ANSWER_FIELDS: usize = 80;
const ANSWER_LEVELS: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A request whose references are copied, which agents read best. Only recursive ones go to `$defs`.
    #[default]
    Inline,
    /// A request whose references go through `$defs`.
    Shared,
    /// As `Shared`, and a parent takes any field in place of listing its kinds, so that it is no larger than the document.
    Compact,
    /// An outline that every real answer fits: types, fields and choices, down to some level of objects.
    Answer { levels: usize },
}

impl Purpose {
    /// The ways to write a request's schema, each for when the one before is too large.
    pub const REQUESTS: [Self; 3] = [Self::Inline, Self::Shared, Self::Compact];

    pub fn for_answer(document: &Document, schemas: &[&Value]) -> Self {
        let (mut level, mut levels, mut fields) = (schemas.to_vec(), 0, 0);
        while levels < ANSWER_LEVELS && !level.is_empty() {
            let mut next = Vec::new();
            let room = if levels == 0 { usize::MAX } else { ANSWER_FIELDS.saturating_sub(fields) };
            if level.iter().any(|schema| add_fields(document, schema, &mut next) > room) {
                break;
            }
            (levels, fields, level) = (levels + 1, fields + next.len(), next);
        }
        Self::Answer { levels }
    }

    pub(super) fn max_bytes(self) -> usize {
        match self {
            Self::Inline | Self::Answer { .. } => 64 << 10,
            Self::Shared => 256 << 10,
            Self::Compact => 4 << 20,
        }
    }

    pub(super) fn is_answer(self) -> bool {
        matches!(self, Self::Answer { .. })
    }

    /// Whether a keyword is written out, inside this many objects.
    pub(super) fn keeps(self, keyword: &str, level: usize) -> bool {
        let Self::Answer { levels } = self else { return true };
        match keyword {
            "type" | "format" | "enum" | "const" | "items" | "anyOf" | "oneOf" | "nullable" | "x-nullable" => true,
            "writeOnly" => true,
            "properties" | "required" | "additionalProperties" => level < levels,
            _ => false,
        }
    }
}

/// Adds the schemas of a value's fields, or of its items' fields, to `fields`. Returns how many that has now.
fn add_fields<'a>(document: &Document<'a>, schema: &'a Value, fields: &mut Vec<&'a Value>) -> usize {
    let (mut pending, mut seen) = (vec![schema], HashSet::new());
    while let Some(schema) = pending.pop() {
        for (keyword, value) in members(schema) {
            match keyword.as_str() {
                "$ref" => pending.extend(document.target(value).ok().flatten().filter(|&to| seen.insert(id(to)))),
                "allOf" | "anyOf" | "oneOf" => pending.extend(items(value)),
                "items" => pending.push(value),
                "properties" => fields.extend(members(value).map(|(_, field)| field)),
                "additionalProperties" if value.is_object() => fields.push(value),
                _ => {}
            }
        }
    }
    fields.len()
}
