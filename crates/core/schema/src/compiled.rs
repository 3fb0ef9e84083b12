//! A schema, ready to judge input.

use std::cell::OnceCell;

use crate::json::{self, JsonError};
use crate::{Judge, Violation};
use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, ReferencingError, ValidationError, ValidationOptions, Validator, ValidatorMap};
use serde_json::{Value, json};

use crate::wording;

/// Why a schema cannot judge anything.
#[derive(Debug, thiserror::Error)]
pub enum SchemaError {
    #[error("The schema cannot be read. {0}")]
    Unreadable(#[from] JsonError),
    #[error("The schema refers to {0}, which is never fetched. Move that definition into $defs.")]
    Remote(String),
    #[error("The schema has a $ref that leads nowhere: {0}.")]
    BrokenReference(String),
    #[error("The schema is malformed at #{}. {}", .0.pointer, .0.message)]
    Malformed(Violation),
}

/// Checks input against one schema. `format` is never a rule, and nothing is ever fetched.
pub struct CompiledSchema {
    schema: Value,
    root: Validator,
    /// Only conditions, unions and examples need these.
    subschemas: OnceCell<Option<ValidatorMap>>,
}

impl CompiledSchema {
    /// Compiles a schema's JSON text.
    pub fn new(text: &str) -> Result<Self, SchemaError> {
        let schema = json::parse_schema(text)?;
        let declared = Some(Draft::default().detect(&schema))
            .filter(|draft| schema.get("$schema").is_some() && *draft != Draft::Unknown);
        let built = options(declared.unwrap_or_default()).build(&schema);
        // Tools seldom name their draft, and many use an older one's tuples or bounds.
        let older: &[Draft] = if declared.is_some() { &[] } else { &[Draft::Draft7, Draft::Draft4] };
        let root = built.or_else(|error| {
            older.iter().find_map(|&draft| options(draft).build(&schema).ok()).ok_or_else(|| explain(&error))
        })?;
        Ok(Self { schema, root, subschemas: OnceCell::new() })
    }

    /// The rules that `input` breaks.
    pub fn check(&self, input: &Value) -> Vec<Violation> {
        wording::violations(&self.root, input)
    }
}

impl Judge for CompiledSchema {
    fn violations(&self, at: &str, value: &Value) -> Option<Vec<Violation>> {
        if at.is_empty() {
            return Some(self.check(value));
        }
        let subschemas = self.subschemas.get_or_init(|| options(self.root.draft()).build_map(&self.schema).ok());
        Some(wording::violations(subschemas.as_ref()?.get(&format!("#{at}"))?, value))
    }

    fn matches_pattern(&self, pattern: &str, text: &str) -> bool {
        matches_pattern(pattern, text)
    }

    fn sample_pattern(&self, pattern: &str) -> Option<String> {
        sample_pattern(pattern)
    }
}

/// Whether a schema's `pattern` accepts `text`.
pub fn matches_pattern(pattern: &str, text: &str) -> bool {
    options(Draft::default()).build(&json!({ "pattern": pattern })).is_ok_and(|rule| rule.is_valid(&text.into()))
}

/// A short text that `pattern` is likely to accept.
pub fn sample_pattern(pattern: &str) -> Option<String> {
    jsonschema_regex::pattern_example(pattern)
}

fn options(draft: Draft) -> ValidationOptions<'static> {
    jsonschema::options().with_draft(draft).should_validate_formats(false).offline()
}

fn explain(error: &ValidationError) -> SchemaError {
    match error.kind() {
        ValidationErrorKind::Referencing(ReferencingError::Unretrievable { uri, .. }) => {
            SchemaError::Remote(uri.clone())
        }
        ValidationErrorKind::Referencing(cause) => SchemaError::BrokenReference(cause.to_string()),
        _ => {
            let mut found = Vec::new();
            wording::describe(error, &mut found);
            SchemaError::Malformed(found.swap_remove(0))
        }
    }
}
