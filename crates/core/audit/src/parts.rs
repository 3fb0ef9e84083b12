//! Judges values against the parts of one input schema.

use std::rc::Rc;

use machvive_schema::{CompiledSchema, Judge, Violation};
use serde_json::Value;

use crate::sites::ROOT;

/// To follow a reference, the validator compiles every part with all that it refers to. That is slow past this size.
const MAX_BYTES_WITH_REFERENCES: usize = 64 << 10;

const ANNOTATIONS: [&str; 5] = ["title", "description", "default", "example", "examples"];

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
        let alone = compile_alone(schema);
        move |value| match &alone {
            Some(alone) => alone.check(value).into_iter().next(),
            None if self.is_small => self.whole.violations(&place[ROOT.len()..], value)?.into_iter().next(),
            None => None,
        }
    }
}

/// `None` for a subschema that refers to others. Without their annotations, most params are one of a few schemas.
fn compile_alone(schema: &Value) -> Option<Rc<CompiledSchema>> {
    let mut rules = schema.as_object()?.clone();
    rules.retain(|keyword, _| !ANNOTATIONS.contains(&keyword.as_str()));
    let text = Value::Object(rules).to_string();
    let stands_alone = !text.contains("\"$ref\"") && !text.contains("\"$dynamicRef\"");
    stands_alone.then(|| CompiledSchema::cached(text))?
}
