//! The rules about a tool's schemas.

use std::collections::HashSet;

use machvive_mask::{is_cut, placeholders};
use machvive_schema::{CompiledSchema, SchemaError, is_marked_secret};
use serde_json::Value;

use crate::parts::Parts;
use crate::sites::{ROOT, Site};
use crate::{Finding, Rule, Sensitive};

/// Compiles an input schema, or says why agents cannot use it.
pub(crate) fn compile_input(schema: &Value) -> Result<Parts, Box<Finding>> {
    let fix = "Give inputSchema a valid JSON Schema with \"type\": \"object\".";
    if !schema.is_object() {
        return Err(Finding::new(Rule::InvalidSchema, ROOT, "The input schema is not a JSON object.", fix).into());
    }
    let text = schema.to_string();
    let compiled = CompiledSchema::new(&text).map_err(|error| malformed(&error, ROOT, fix))?;
    if let Some(kind) = schema["type"].as_str().filter(|&kind| kind != "object") {
        let message = format!("The input schema describes a value of type {kind}, but agents pass an object.");
        return Err(Finding::new(Rule::InvalidSchema, format!("{ROOT}/type"), message, fix).into());
    }
    Ok(Parts::new(compiled, text.len()))
}

/// A result may be of any type, so an output schema need only be a schema.
pub(crate) fn invalid_output(schema: &Value) -> Option<Finding> {
    let error = (!schema.is_null()).then(|| CompiledSchema::new(&schema.to_string()).err())??;
    Some(malformed(&error, "/outputSchema", "Give outputSchema a valid JSON Schema, or leave it out."))
}

fn malformed(error: &SchemaError, place: &str, fix: &str) -> Finding {
    let pointer = if let SchemaError::Malformed(violation) = error { violation.pointer.as_str() } else { "" };
    Finding::new(Rule::InvalidSchema, format!("{place}{pointer}"), error.to_string(), fix)
}

pub(crate) fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || schema["type"].as_array().is_some_and(|types| types.iter().any(|listed| listed == name))
}

/// Whether the schema takes a number, and no text in its place.
pub(crate) fn is_number(schema: &Value) -> bool {
    (has_type(schema, "integer") || has_type(schema, "number")) && !has_type(schema, "string")
}

/// The log has put something else in this value's place, so its type and its format tell nothing.
pub(crate) fn was_replaced(value: &Value) -> bool {
    value.as_str().is_some_and(|text| is_cut(text) || placeholders(text).next().is_some())
}

/// Whether the param holds a password, a key or a card number.
pub(crate) fn is_secret(site: &Site) -> bool {
    let name = site.name.unwrap_or_default();
    let mut described =
        site.schemas.iter().filter(|(_, schema)| schema.get("$ref").is_none() || is_marked_secret(schema));
    described.any(|(_, schema)| Sensitive::of_field(name, schema) == Some(Sensitive::Secret))
}

pub(crate) fn unknown_required(site: &Site, findings: &mut Vec<Finding>) {
    let takes_other_names = site.keyword("patternProperties").next().is_some()
        || site.keyword("additionalProperties").any(|(_, others)| others != false);
    if takes_other_names || !site.is_complete {
        return;
    }
    let properties = site.keyword("properties").filter_map(|(_, properties)| properties.as_object());
    let known: HashSet<&str> = properties.flat_map(|properties| properties.keys()).map(String::as_str).collect();
    for (place, required) in site.keyword("required") {
        for (at, name) in required.as_array().into_iter().flatten().enumerate() {
            if let Some(name) = name.as_str().filter(|name| !known.contains(name)) {
                findings.push(Finding::new(
                    Rule::UnknownRequired,
                    format!("{place}/required/{at}"),
                    format!("{name:?} is required, but no property has that name."),
                    "Correct the name, add the property, or take it out of required.",
                ));
            }
        }
    }
}
