//! Where the schemas of Swagger 2 and OpenAPI 3.0 differ from JSON Schema 2020-12.

use machvive_schema::CompiledSchema;
use serde_json::{Map, Value, json};

use crate::document::{flag, items};

const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "array", "object", "null"];
const BOUNDS: &str = "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems \
    minContains maxContains minProperties maxProperties";

/// What a keyword holds.
pub(super) enum Keyword {
    Data,
    Schema,
    List,
    Named,
}

/// `None` for a keyword that says nothing to an agent, or whose value is not of the keyword's kind.
pub(super) fn classify(keyword: &str, value: &Value) -> Option<Keyword> {
    let is_schema = value.is_object() || value.is_boolean();
    let (kind, fits) = match keyword {
        "const" | "default" => (Keyword::Data, true),
        "type" => (Keyword::Data, value.is_string() || value.is_array()),
        "title" | "description" | "format" | "pattern" | "contentEncoding" | "contentMediaType" => {
            (Keyword::Data, value.as_str().is_some_and(|text| !text.is_empty()))
        }
        _ if BOUNDS.split(' ').any(|bound| bound == keyword) => (Keyword::Data, value.is_number()),
        "enum" | "examples" | "required" => (Keyword::Data, !items(value).is_empty()),
        "dependentRequired" => (Keyword::Data, value.is_object()),
        "items" if value.is_array() => (Keyword::List, !items(value).is_empty()),
        "items"
        | "contains"
        | "not"
        | "if"
        | "then"
        | "else"
        | "propertyNames"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "unevaluatedItems" => (Keyword::Schema, is_schema),
        "anyOf" | "oneOf" | "prefixItems" => (Keyword::List, !items(value).is_empty()),
        "properties" | "patternProperties" | "dependentSchemas" => (Keyword::Named, value.is_object()),
        _ => return None,
    };
    fits.then_some(kind)
}

/// Rewrites the keywords of `converted` that `source` spells the old way.
pub(super) fn modernise(converted: &mut Map<String, Value>, source: &Value) {
    for keyword in ["uniqueItems", "deprecated", "readOnly", "writeOnly", "nullable"] {
        if flag(&source[keyword]) == Some(true) {
            converted.insert(keyword.into(), true.into());
        }
    }
    if flag(&source["x-nullable"]) == Some(true) {
        converted.insert("nullable".into(), true.into());
    }
    for bound in BOUNDS.split(' ') {
        let given = &source[bound];
        if let Some(number) = quoted_number(given) {
            converted.insert(bound.into(), number);
        } else if given.is_string() && flag(given).is_none() {
            // No validator can use it, but it may tell the agent something.
            converted.insert(format!("x-{bound}"), given.clone());
        }
    }
    for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if flag(&source[exclusive]) == Some(true) {
            rename(converted, bound, exclusive);
        }
    }
    if converted.get("items").is_some_and(Value::is_array) {
        rename(converted, "items", "prefixItems");
    }
    if let Some(example) = source.get("example").filter(|example| is_short(example)) {
        converted.entry("examples").or_insert_with(|| json!([example]));
    }
    // Older JavaScript took patterns that validators refuse, and one such would make the whole schema invalid.
    let is_refused = |pattern: &Value| CompiledSchema::new(&json!({ "pattern": pattern }).to_string()).is_err();
    if converted.get("pattern").is_some_and(is_refused) {
        rename(converted, "pattern", "x-pattern");
    }
    if source["type"] == "file" {
        converted.extend([("type".into(), "string".into()), ("format".into(), "binary".into())]);
    }
    if let Some(Value::Array(kinds)) = converted.get_mut("type") {
        // YAML reads an unquoted `null` as a value.
        kinds.iter_mut().filter(|kind| kind.is_null()).for_each(|kind| *kind = "null".into());
    }
    if let Some(Value::String(kind)) = converted.get_mut("type") {
        kind.make_ascii_lowercase();
    }
    let respell = match converted.get("type").and_then(Value::as_str) {
        Some("string") => quote_scalars,
        Some("integer" | "number") => unquote_numbers,
        _ => return,
    };
    for keyword in ["enum", "default", "examples"] {
        converted.get_mut(keyword).into_iter().for_each(respell);
    }
}

/// Settles what had to wait until the schema was merged with its parts.
pub(super) fn finish(schema: &mut Map<String, Value>) {
    drop_read_only(schema);
    if schema.shift_remove("nullable").is_none() {
        return;
    }
    if ["$ref", "allOf", "oneOf", "anyOf"].iter().any(|keyword| schema.contains_key(*keyword)) {
        let prose = ["title", "description", "readOnly"].map(|keyword| schema.shift_remove_entry(keyword));
        let inner = std::mem::replace(schema, prose.into_iter().flatten().collect());
        schema.insert("anyOf".into(), json!([inner, { "type": "null" }]));
        return;
    }
    if let Some(kind) = schema.get_mut("type").filter(|kind| TYPES[..6].iter().any(|name| **kind == *name)) {
        *kind = json!([kind, "null"]);
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum")
        && !choices.contains(&Value::Null)
    {
        choices.push(Value::Null);
    }
}

/// The server sets a read-only property, so a request neither has nor needs it.
fn drop_read_only(schema: &mut Map<String, Value>) {
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    let mut dropped = Vec::new();
    properties.retain(|name, property| {
        let read_only = property["readOnly"] == true;
        dropped.extend(read_only.then(|| name.clone()));
        !read_only
    });
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|name| !dropped.iter().any(|dropped| name == dropped));
    }
}

/// YAML reads the choices of a string such as `[1, 2, true]` as what they look like.
fn quote_scalars(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(quote_scalars),
        Value::Number(_) | Value::Bool(_) => *value = value.to_string().into(),
        _ => {}
    }
}

/// Documents that were written from code annotations often have their numbers as text.
fn quoted_number(value: &Value) -> Option<Value> {
    value.as_str()?.trim().parse().ok().map(Value::Number)
}

fn unquote_numbers(value: &mut Value) {
    if let Value::Array(items) = value {
        items.iter_mut().for_each(unquote_numbers);
    } else if let Some(number) = quoted_number(value) {
        *value = number;
    }
}

fn rename(schema: &mut Map<String, Value>, from: &str, to: &str) {
    if let Some(value) = schema.shift_remove(from) {
        schema.insert(to.into(), value);
    }
}

/// A long example would cost the agent more than it tells.
fn is_short(example: &Value) -> bool {
    example.is_number() || example.is_boolean() || example.as_str().is_some_and(|text| text.len() <= 120)
}
