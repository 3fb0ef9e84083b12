//! The questions that a form asks a JSON Schema validator.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

/// One broken rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Violation {
    /// Where in the input. A missing or unexpected property has that property's own pointer.
    pub pointer: String,
    /// The schema keyword.
    pub keyword: String,
    /// One sentence, which never quotes the input.
    pub message: String,
}

/// A validator for one schema. It loads after the form has painted, so a form also works with [`NoJudge`].
pub trait Judge {
    /// What `value` breaks of the subschema at the JSON Pointer `at`, or `None` if that cannot be told.
    fn violations(&self, at: &str, value: &Value) -> Option<Vec<Violation>>;

    /// Whether a schema's `pattern` accepts `text`.
    fn matches_pattern(&self, pattern: &str, text: &str) -> bool;

    /// A short text that `pattern` is likely to accept.
    fn sample_pattern(&self, pattern: &str) -> Option<String>;

    /// Whether `text` has this `format`. A format that is not known fits every text.
    fn fits_format(&self, format: &str, text: &str) -> bool;
}

/// Stands in while there is no validator.
pub struct NoJudge;

impl Judge for NoJudge {
    fn violations(&self, _at: &str, _value: &Value) -> Option<Vec<Violation>> {
        None
    }

    fn matches_pattern(&self, _pattern: &str, _text: &str) -> bool {
        false
    }

    fn sample_pattern(&self, _pattern: &str) -> Option<String> {
        None
    }

    fn fits_format(&self, _format: &str, _text: &str) -> bool {
        true
    }
}
