//! Where the schemas of Swagger 2 and OpenAPI 3.0 differ from JSON Schema 2020-12.

use std::collections::HashSet;

use machvive_schema::CompiledSchema;
use serde_json::{Value, json};

use super::{Purpose, Schema, integers};
use crate::document::{flag, items, members};

const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "array", "object", "null"];
/// An answer's outline lists no more choices than this.
const OUTLINE_CHOICES: usize = 24;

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
        _ if is_bound(keyword) => (Keyword::Data, fits_bound(keyword, value)),
        "enum" | "examples" | "required" => (Keyword::Data, !items(value).is_empty()),
        "dependentRequired" => (Keyword::Data, value.is_object() && members(value).all(|(_, names)| names.is_array())),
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

fn is_bound(keyword: &str) -> bool {
    matches!(keyword, "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf")
        || is_count(keyword)
}

fn is_count(keyword: &str) -> bool {
    let counted = keyword.strip_prefix("min").or(keyword.strip_prefix("max"));
    matches!(counted, Some("Length" | "Items" | "Contains" | "Properties"))
}

fn fits_bound(keyword: &str, value: &Value) -> bool {
    value.as_f64().is_some_and(|number| match keyword {
        "multipleOf" => number > 0.0,
        _ => !is_count(keyword) || number >= 0.0 && number.fract() == 0.0,
    })
}

/// Rewrites the keywords of `converted` that `source` spells the old way, or in a way that validators refuse.
pub(super) fn modernise(converted: &mut Schema, source: &Value, purpose: Purpose) {
    let mut exclusive = Vec::new();
    for (keyword, given) in members(source).filter(|(keyword, _)| purpose.keeps(keyword, 0)) {
        let is_on = || flag(given) == Some(true);
        match keyword.as_str() {
            "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" | "nullable" | "x-nullable" if is_on() => {
                converted.insert(keyword.trim_start_matches("x-").into(), true.into());
            }
            "exclusiveMinimum" if is_on() => exclusive.push(("minimum", keyword)),
            "exclusiveMaximum" if is_on() => exclusive.push(("maximum", keyword)),
            bound if is_bound(bound) && given.is_string() && flag(given).is_none() => {
                match quoted_scalar(given).filter(|number| fits_bound(bound, number)) {
                    Some(number) => converted.insert(bound.into(), number),
                    // No validator can use it, but it may tell the agent something.
                    None => converted.insert(format!("x-{bound}"), given.clone()),
                };
            }
            "items" if given.is_array() => rename(converted, "items", "prefixItems"),
            "example" if is_short(given) => drop(converted.entry("examples").or_insert_with(|| json!([given]))),
            // Older JavaScript took patterns that validators refuse, and one such would make the whole schema invalid.
            "pattern" if !compiles(&json!({ "pattern": given })) => rename(converted, "pattern", "x-pattern"),
            "patternProperties" if !members(given).all(|(pattern, _)| compiles(&json!({ "pattern": pattern }))) => {
                converted.retain(|keyword, _| !["patternProperties", "additionalProperties"].contains(&&**keyword));
            }
            "type" if !given.as_str().is_some_and(|name| TYPES.contains(&name)) => rename_types(converted),
            "required" => {
                if let Some(Value::Array(names)) = converted.get_mut("required") {
                    names.iter_mut().for_each(quote_scalars);
                    let mut seen = HashSet::new();
                    names.retain(|name| name.as_str().is_some_and(|name| seen.insert(name.to_owned())));
                }
            }
            "enum" if purpose.is_answer() && items(given).len() > OUTLINE_CHOICES => {
                drop(converted.shift_remove(keyword))
            }
            // An outline leaves out the patterns that may allow other fields.
            "additionalProperties"
                if purpose.is_answer() && (given.is_boolean() || source.get("patternProperties").is_some()) =>
            {
                converted.shift_remove(keyword);
            }
            "items" if purpose.is_answer() && source.get("prefixItems").is_some() => {
                drop(converted.shift_remove(keyword))
            }
            _ => {}
        }
    }
    exclusive.into_iter().for_each(|(bound, keyword)| rename(converted, bound, keyword));
}

fn compiles(schema: &Value) -> bool {
    CompiledSchema::new(&schema.to_string()).is_ok()
}

/// Gives each type JSON Schema's name for it. One that has none, such as `date`, leaves the value open.
fn rename_types(schema: &mut Schema) {
    let Some(written) = schema.get("type").cloned() else { return };
    let mut types = Vec::new();
    for one in written.as_array().map_or(std::slice::from_ref(&written), Vec::as_slice) {
        // YAML reads an unquoted `null` as a value.
        let name = one.as_str().unwrap_or("null").trim().to_ascii_lowercase();
        let known = match name.as_str() {
            "file" => {
                schema.insert("format".into(), "binary".into());
                "string"
            }
            "int" | "long" => "integer",
            "float" | "double" => "number",
            "bool" => "boolean",
            name => match TYPES.into_iter().find(|known| *known == name) {
                Some(known) => known,
                None => return rename(schema, "type", "x-type"),
            },
        };
        types.extend((!types.contains(&known)).then_some(known));
    }
    match types[..] {
        [] => schema.shift_remove("type"),
        [only] => schema.insert("type".into(), only.into()),
        _ => schema.insert("type".into(), types.into()),
    };
}

/// Gives the choices, the default and the examples the schema's type, where the document wrote them as another.
pub(super) fn respell(schema: &mut Schema) {
    let Some(types) = schema.get("type") else { return };
    let respell = match sole_type(types) {
        Some("string") => quote_scalars,
        Some("integer" | "number" | "boolean") => unquote_scalars,
        _ => return,
    };
    let literals = schema.iter_mut().filter(|(it, _)| matches!(it.as_str(), "enum" | "const" | "default" | "examples"));
    literals.for_each(|(_, value)| respell(value));
}

/// The one type that a `type` keyword names beside `null`.
pub(super) fn sole_type(types: &Value) -> Option<&str> {
    match items(types) {
        [one, null] | [null, one] if null == "null" => one.as_str(),
        _ => types.as_str(),
    }
}

/// Settles what had to wait until the schema was merged with its parts.
pub(super) fn finish(schema: &mut Schema, purpose: Purpose) {
    respell(schema);
    drop_marked(schema, if purpose.is_answer() { "writeOnly" } else { "readOnly" });
    allow_null(schema);
    if !purpose.is_answer() {
        integers::allow_text(schema);
    }
}

fn allow_null(schema: &mut Schema) {
    if schema.shift_remove("nullable").is_none() {
        return;
    }
    if ["$ref", "allOf", "oneOf", "anyOf"].iter().any(|keyword| schema.contains_key(*keyword)) {
        let prose = ["title", "description", "readOnly", "writeOnly"].map(|keyword| schema.shift_remove_entry(keyword));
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

/// A request neither has nor needs a read-only property, and an answer a write-only one.
fn drop_marked(schema: &mut Schema, mark: &str) {
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    let mut dropped = Vec::new();
    properties.retain(|name, property| {
        let is_marked = property[mark] == true;
        dropped.extend(is_marked.then(|| name.clone()));
        !is_marked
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
fn quoted_scalar(value: &Value) -> Option<Value> {
    let text = value.as_str()?.trim().to_ascii_lowercase();
    text.parse().map(Value::Number).ok().or(text.parse().map(Value::Bool).ok())
}

fn unquote_scalars(value: &mut Value) {
    if let Value::Array(items) = value {
        items.iter_mut().for_each(unquote_scalars);
    } else if let Some(scalar) = quoted_scalar(value) {
        *value = scalar;
    }
}

pub(super) fn rename(schema: &mut Schema, from: &str, to: &str) {
    if let Some(value) = schema.shift_remove(from) {
        schema.insert(to.into(), value);
    }
}

/// A long example would cost the agent more than it tells.
fn is_short(example: &Value) -> bool {
    example.is_number() || example.is_boolean() || example.as_str().is_some_and(|text| text.len() <= 120)
}
