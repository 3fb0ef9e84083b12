//! A schema, ready to judge input.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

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
        Self::with(text, Formats::Ignored)
    }

    /// As [`Self::new`], for a small schema that is asked for again and again. `None` if it does not compile.
    pub fn cached(text: String) -> Option<Rc<Self>> {
        cached(text, Formats::Ignored)
    }

    fn with(text: &str, formats: Formats) -> Result<Self, SchemaError> {
        let mut schema = json::parse_schema(text)?;
        let mut respelled = HashMap::new();
        let root = compile(&schema, formats).or_else(|error| {
            pattern::replace_all(&mut schema, &mut |original| {
                let strict = (!is_strict(original)).then(|| pattern::strict(original))?;
                respelled.insert(strict.clone(), original.to_owned());
                Some(strict)
            });
            if respelled.is_empty() { Err(error) } else { compile(&schema, formats) }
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
    obeys("pattern", pattern, text).unwrap_or(false)
}

/// A short text that `pattern` is likely to accept.
pub fn sample_pattern(pattern: &str) -> Option<String> {
    jsonschema_regex::pattern_example(pattern).or_else(|| jsonschema_regex::pattern_example(&pattern::strict(pattern)))
}

/// Whether `text` has this `format`. A format that is not known fits every text.
pub fn fits_format(format: &str, text: &str) -> bool {
    // A browser puts the pattern of a form's time, month, week or colour input in `format`.
    obeys(if format.starts_with('^') { "pattern" } else { "format" }, format, text).unwrap_or(true)
}

/// `None` if the rule does not compile.
fn obeys(keyword: &str, rule: &str, text: &str) -> Option<bool> {
    Some(cached(json!({ keyword: rule }).to_string(), Formats::Checked)?.root.is_valid(&text.into()))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Formats {
    Ignored,
    Checked,
}

/// In wasm each compilation also compiles the meta-schema, which is too slow for each keystroke or param.
fn cached(text: String, formats: Formats) -> Option<Rc<CompiledSchema>> {
    const MAX_KEPT: usize = 256;
    type Cache = HashMap<(String, Formats), Option<Rc<CompiledSchema>>>;
    thread_local!(static CACHE: RefCell<Cache> = RefCell::default());
    CACHE.with_borrow_mut(|cache| {
        if cache.len() > MAX_KEPT {
            cache.clear();
        }
        let compile = |(text, _): &(String, _)| CompiledSchema::with(text, formats).ok().map(Rc::new);
        cache.entry((text, formats)).or_insert_with_key(compile).clone()
    })
}

fn compile(schema: &Value, formats: Formats) -> Result<Validator, SchemaError> {
    let declared = Some(Draft::default().detect(schema))
        .filter(|draft| schema.get("$schema").is_some() && *draft != Draft::Unknown);
    // Tools seldom name their draft, and many use an older one's tuples or bounds.
    let older: &[Draft] = if declared.is_some() { &[] } else { &[Draft::Draft7, Draft::Draft4] };
    let build = |draft| options(draft).should_validate_formats(formats == Formats::Checked).build(schema);
    build(declared.unwrap_or_default())
        .or_else(|error| older.iter().find_map(|&draft| build(draft).ok()).ok_or_else(|| schema_error(&error)))
}

fn is_strict(pattern: &str) -> bool {
    options(Draft::default()).build(&json!({ "pattern": pattern })).is_ok()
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
