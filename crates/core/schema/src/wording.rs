//! The validator's errors, each moved to the field at fault and put in plain words.

use crate::Violation;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{JsonType, ValidationError, Validator};
use machvive_model::pointer;
use serde_json::Value;

/// A longer list of choices is left to the control that offers them.
const MAX_CHOICES_LISTED: usize = 8;
/// A message that has these words ends with a pattern.
pub const PATTERN_FOLLOWS: &str = "Must match the pattern ";

pub fn violations(validator: &Validator, input: &Value) -> Vec<Violation> {
    let mut found = Vec::new();
    for error in validator.iter_errors(input) {
        describe(&error, &mut found);
    }
    found
}

/// Adds at least one violation for `error`.
pub fn describe(error: &ValidationError, found: &mut Vec<Violation>) {
    let at = error.instance_path().as_str();
    let mut add = |pointer: String, message: String| {
        found.push(Violation { pointer, keyword: error.kind().keyword().to_owned(), message });
    };
    match error.kind() {
        Kind::Required { property: Value::String(name) } => add(pointer::join(at, name), sentence(error.kind())),
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            unexpected.iter().for_each(|name| add(pointer::join(at, name), sentence(error.kind())));
        }
        Kind::PropertyNames { error: cause } => {
            let name = cause.instance().as_str().unwrap_or_default();
            add(pointer::join(at, name), format!("This name is not allowed. {}", sentence(cause.kind())));
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => match intended_branch(at, context) {
            Some(errors) => errors.iter().for_each(|cause| describe(cause, found)),
            None => add(at.to_owned(), no_branch_fits(context)),
        },
        kind => add(at.to_owned(), sentence(kind)),
    }
}

/// The only branch of a union that has the input's type and constants: its errors say more than "none fits".
fn intended_branch<'a>(
    at: &str,
    branches: &'a [Vec<ValidationError<'static>>],
) -> Option<&'a [ValidationError<'static>]> {
    let rules_out = |error: &ValidationError| {
        let place = error.instance_path().as_str();
        match error.kind() {
            Kind::Type { .. } | Kind::FalseSchema => place == at,
            Kind::Constant { .. } => place == at || pointer::parent(place) == Some(at),
            Kind::Enum { options } => {
                pointer::parent(place) == Some(at) && options.as_array().is_some_and(|values| values.len() == 1)
            }
            _ => false,
        }
    };
    let mut candidates = branches.iter().filter(|errors| !errors.is_empty() && !errors.iter().any(rules_out));
    candidates.next().filter(|_| candidates.next().is_none()).map(Vec::as_slice)
}

/// Where each branch only lacks one property, names them.
fn no_branch_fits(branches: &[Vec<ValidationError<'static>>]) -> String {
    let missing = branches.iter().map(|errors| match errors.as_slice() {
        [only] => match only.kind() {
            Kind::Required { property } => Some(property.to_string()),
            _ => None,
        },
        _ => None,
    });
    match missing.collect::<Option<Vec<_>>>() {
        Some(names) if !names.is_empty() => format!("Needs {}.", alternatives(&names)),
        _ => "Fits none of the allowed options.".to_owned(),
    }
}

fn sentence(kind: &Kind) -> String {
    match kind {
        Kind::Required { .. } => "Required.".to_owned(),
        Kind::Type { kind: TypeKind::Single(wanted) } => format!("Must be {}.", type_name(*wanted)),
        Kind::Type { kind: TypeKind::Multiple(wanted) } => {
            format!(
                "Must be {}.",
                alternatives(&wanted.iter().map(|one| type_name(one).to_owned()).collect::<Vec<_>>())
            )
        }
        Kind::Constant { expected_value } => format!("Must be {expected_value}."),
        Kind::Enum { options } => match options.as_array() {
            Some(values) if (1..=MAX_CHOICES_LISTED).contains(&values.len()) => {
                format!("Must be {}.", alternatives(&values.iter().map(Value::to_string).collect::<Vec<_>>()))
            }
            _ => "Must be one of the listed values.".to_owned(),
        },
        Kind::Minimum { limit } => format!("Must be at least {limit}."),
        Kind::Maximum { limit } => format!("Must be at most {limit}."),
        Kind::ExclusiveMinimum { limit } => format!("Must be more than {limit}."),
        Kind::ExclusiveMaximum { limit } => format!("Must be less than {limit}."),
        Kind::MultipleOf { multiple_of } => format!("Must be a multiple of {multiple_of}."),
        Kind::MinLength { limit } => format!("Must have at least {}.", count(*limit, "character", "characters")),
        Kind::MaxLength { limit } => format!("Must have at most {}.", count(*limit, "character", "characters")),
        Kind::Pattern { pattern } => format!("{PATTERN_FOLLOWS}{pattern}"),
        Kind::BacktrackLimitExceeded { .. } => "The schema's pattern takes too long on this text.".to_owned(),
        Kind::MinItems { limit } => format!("Must have at least {}.", count(*limit, "item", "items")),
        Kind::MaxItems { limit } => format!("Must have at most {}.", count(*limit, "item", "items")),
        Kind::AdditionalItems { limit } => format!("Must have at most {}.", count(*limit as u64, "item", "items")),
        Kind::UnevaluatedItems { .. } => "Has more items than the schema allows.".to_owned(),
        Kind::UniqueItems => "Must not have the same item twice.".to_owned(),
        Kind::Contains => "Must have an item of the kind that the schema's \"contains\" describes.".to_owned(),
        Kind::MinContains { limit } => {
            format!("Must have at least {}.", count(*limit, "matching item", "matching items"))
        }
        Kind::MaxContains { limit } => {
            format!("Must have at most {}.", count(*limit, "matching item", "matching items"))
        }
        Kind::MinProperties { limit } => format!("Must have at least {}.", count(*limit, "property", "properties")),
        Kind::MaxProperties { limit } => format!("Must have at most {}.", count(*limit, "property", "properties")),
        Kind::AdditionalProperties { .. } | Kind::UnevaluatedProperties { .. } => {
            "The schema has no such property.".to_owned()
        }
        Kind::PropertyNames { .. } => "Has a property whose name is not allowed.".to_owned(),
        Kind::FalseSchema => "Must be left out.".to_owned(),
        Kind::Not { .. } => "The schema's \"not\" rules this out.".to_owned(),
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => no_branch_fits(context),
        Kind::OneOfMultipleValid { .. } => "Fits several options, but must fit exactly one.".to_owned(),
        Kind::Format { format } => format!("Must be a valid {format}."),
        Kind::ContentEncoding { content_encoding } => format!("Must be encoded as {content_encoding}."),
        Kind::ContentMediaType { content_media_type } => format!("Must be {content_media_type}."),
        Kind::FromUtf8 { .. } => "Must decode to UTF-8 text.".to_owned(),
        Kind::Custom { message, .. } => message.clone(),
        Kind::Referencing(cause) => format!("{cause}."),
    }
}

fn type_name(kind: JsonType) -> &'static str {
    match kind {
        JsonType::Array => "a list",
        JsonType::Boolean => "true or false",
        JsonType::Integer => "a whole number",
        JsonType::Null => "null",
        JsonType::Number => "a number",
        JsonType::Object => "an object",
        JsonType::String => "text",
    }
}

fn count(amount: u64, one: &str, many: &str) -> String {
    format!("{amount} {}", if amount == 1 { one } else { many })
}

/// "a", "a or b", "a, b or c".
fn alternatives(words: &[String]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}
