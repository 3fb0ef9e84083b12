//! Judges values against the parts of one input schema.

use machvive_schema::{CompiledSchema, Judge, Violation};
use serde_json::Value;

use crate::sites::ROOT;

/// To follow a reference, the validator compiles every part with all that it refers to. That is slow past this size.
const MAX_BYTES_WITH_REFERENCES: usize = 64 << 10;

/// An input schema that compiles.
pub(crate) struct Parts {
    whole: CompiledSchema,
    is_small: bool,
}

impl Parts {
    pub fn new(whole: CompiledSchema, bytes: usize) -> Self {
        Self { whole, is_small: bytes <= MAX_BYTES_WITH_REFERENCES }
    }

    /// A function that gives the first rule of the subschema at `place` that a value breaks, where that can be told.
    pub fn judge<'a>(&'a self, place: &'a str, schema: &Value) -> impl Fn(&Value) -> Option<Violation> + use<'a> {
        let text = schema.to_string();
        let stands_alone = !text.contains("\"$ref\"") && !text.contains("\"$dynamicRef\"");
        let alone = stands_alone.then(|| CompiledSchema::new(&text).ok()).flatten();
        move |value| match &alone {
            Some(alone) => alone.check(value).into_iter().next(),
            None if self.is_small => self.whole.violations(&place[ROOT.len()..], value)?.into_iter().next(),
            None => None,
        }
    }
}
