//! Integers that JavaScript would round. An agent gives them as text, and the request module writes them as numbers.

use machvive_schema::json::MAX_SAFE_INTEGER;
use serde_json::{Map, Value, json};

use super::dialect::sole_type;
use crate::document::items;

/// Lets a schema of integers that may be so large take their digits as a string too.
pub(super) fn allow_text(schema: &mut Map<String, Value>) {
    let is_long = schema.get("format").is_some_and(|it| it == "int64" || it == "uint64" || it == "long");
    let Some(types) = schema.get("type") else { return };
    let (kind, is_nullable) = (sole_type(types), types.is_array());
    if !(kind == Some("integer") || is_long && kind == Some("number")) {
        return;
    }
    let may_be_large = match ["enum", "const", "maximum", "exclusiveMaximum"].iter().find_map(|it| schema.get(*it)) {
        Some(most) => has_inexact(most),
        None => is_long || ["default", "examples"].iter().filter_map(|it| schema.get(*it)).any(has_inexact),
    };
    if !may_be_large {
        return;
    }
    for bound in ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"] {
        if schema.get(bound).is_some_and(has_inexact) {
            schema.shift_remove(bound);
        }
    }
    schema.values_mut().for_each(quote_inexact);
    let types = if is_nullable { json!(["integer", "string", "null"]) } else { json!(["integer", "string"]) };
    schema.insert("type".into(), types);
    // The request module knows such a schema by its types and this format.
    schema.insert("format".into(), "int64".into());
    schema.insert("pattern".into(), "^-?[0-9]+$".into());
    schema.insert("$comment".into(), "Give 16 digits or more as a string.".into());
}

fn has_inexact(value: &Value) -> bool {
    value.as_f64().is_some_and(|number| number.abs() > MAX_SAFE_INTEGER as f64) || items(value).iter().any(has_inexact)
}

fn quote_inexact(value: &mut Value) {
    if let Value::Array(items) = value {
        items.iter_mut().for_each(quote_inexact);
    } else if has_inexact(value) {
        *value = value.as_f64().filter(|_| value.is_f64()).map_or(value.to_string(), |it| format!("{it:.0}")).into();
    }
}
