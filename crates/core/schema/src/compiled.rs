//! A schema, ready to judge input.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use crate::json::{self, JsonError};
use crate::{Judge, Violation};
use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, ReferencingError, ValidationError, ValidationOptions, Validator, ValidatorMap};
use serde_json::{Value, json};

use crate::{pattern, wording};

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
    /// The patterns that were spelled again for the validator, each with its original.
    respelled: HashMap<String, String>,
}

impl CompiledSchema {
    /// Compiles a schema's JSON text.
    pub fn new(text: &str) -> Result<Self, SchemaError> {
        let mut schema = json::parse_schema(text)?;
        let mut respelled = HashMap::new();
        let root = compile(&schema).or_else(|error| {
            pattern::replace_all(&mut schema, &mut |original| {
                let strict = compile_pattern(original).is_none().then(|| pattern::strict(original))?;
                respelled.insert(strict.clone(), original.to_owned());
                Some(strict)
            });
            if respelled.is_empty() { Err(error) } else { compile(&schema) }
        })?;
        Ok(Self { schema, root, subschemas: OnceCell::new(), respelled })
    }

    /// The rules that `input` breaks.
    pub fn check(&self, input: &Value) -> Vec<Violation> {
        self.explain(&self.root, input)
    }

    fn explain(&self, validator: &Validator, value: &Value) -> Vec<Violation> {
        let mut violations = wording::violations(validator, value);
        for Violation { message, .. } in &mut violations {
            if let Some((words, strict)) = message.split_once(wording::PATTERN_FOLLOWS)
                && let Some(original) = self.respelled.get(strict)
            {
                *message = [words, wording::PATTERN_FOLLOWS, original].concat();
            }
        }
        violations
    }
}

impl Judge for CompiledSchema {
    fn violations(&self, at: &str, value: &Value) -> Option<Vec<Violation>> {
        if at.is_empty() {
            return Some(self.check(value));
        }
        let subschemas = self.subschemas.get_or_init(|| options(self.root.draft()).build_map(&self.schema).ok());
        Some(self.explain(subschemas.as_ref()?.get(&format!("#{at}"))?, value))
    }

    fn matches_pattern(&self, pattern: &str, text: &str) -> bool {
        matches_pattern(pattern, text)
    }

    fn sample_pattern(&self, pattern: &str) -> Option<String> {
        sample_pattern(pattern)
    }

    fn fits_format(&self, format: &str, text: &str) -> bool {
        fits_format(format, text)
    }
}

/// Whether a schema's `pattern` accepts `text`.
pub fn matches_pattern(pattern: &str, text: &str) -> bool {
    let compile = || compile_pattern(pattern).or_else(|| compile_pattern(&pattern::strict(pattern)));
    obeys(TextRule::Pattern(pattern.to_owned()), compile, text).unwrap_or(false)
}

/// A short text that `pattern` is likely to accept.
pub fn sample_pattern(pattern: &str) -> Option<String> {
    jsonschema_regex::pattern_example(pattern).or_else(|| jsonschema_regex::pattern_example(&pattern::strict(pattern)))
}

/// Whether `text` has this `format`. A format that is not known fits every text.
pub fn fits_format(format: &str, text: &str) -> bool {
    // A browser puts the pattern of a form's time, month, week or colour input in `format`.
    let rule = if format.starts_with('^') { json!({ "pattern": format }) } else { json!({ "format": format }) };
    let compile = || options(Draft::default()).should_validate_formats(true).build(&rule).ok();
    obeys(TextRule::Format(format.to_owned()), compile, text).unwrap_or(true)
}

#[derive(PartialEq, Eq, Hash)]
enum TextRule {
    Pattern(String),
    Format(String),
}

/// `None` if the rule does not compile. Rules are kept, since a form asks at each keystroke and in wasm each
/// compilation also compiles the meta-schema.
fn obeys(rule: TextRule, compile: impl FnOnce() -> Option<Validator>, text: &str) -> Option<bool> {
    const MAX_KEPT: usize = 256;
    thread_local!(static COMPILED: RefCell<HashMap<TextRule, Option<Validator>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > MAX_KEPT {
            compiled.clear();
        }
        Some(compiled.entry(rule).or_insert_with(compile).as_ref()?.is_valid(&text.into()))
    })
}

fn compile(schema: &Value) -> Result<Validator, SchemaError> {
    let declared = Some(Draft::default().detect(schema))
        .filter(|draft| schema.get("$schema").is_some() && *draft != Draft::Unknown);
    // Tools seldom name their draft, and many use an older one's tuples or bounds.
    let older: &[Draft] = if declared.is_some() { &[] } else { &[Draft::Draft7, Draft::Draft4] };
    options(declared.unwrap_or_default()).build(schema).or_else(|error| {
        older.iter().find_map(|&draft| options(draft).build(schema).ok()).ok_or_else(|| schema_error(&error))
    })
}

fn compile_pattern(pattern: &str) -> Option<Validator> {
    options(Draft::default()).build(&json!({ "pattern": pattern })).ok()
}

fn options(draft: Draft) -> ValidationOptions<'static> {
    jsonschema::options().with_draft(draft).should_validate_formats(false).offline()
}

fn schema_error(error: &ValidationError) -> SchemaError {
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
