//! The rules about a tool's schemas.

use std::collections::HashSet;

use machvive_schema::{CompiledSchema, SchemaError, is_marked_secret};
use serde_json::Value;

use crate::sites::{ROOT, Site};
use crate::{Finding, Rule, Sensitive, budget};

pub(crate) fn invalid(schema: &Value) -> Option<Finding> {
    let fix = "Give inputSchema a valid JSON Schema with \"type\": \"object\".";
    if !schema.is_object() {
        return Some(Finding::new(Rule::InvalidSchema, ROOT, "The input schema is not a JSON object.", fix));
    }
    if let Some(finding) = malformed(schema, ROOT, fix) {
        return Some(finding);
    }
    let kind = schema.get("type")?.as_str().filter(|&kind| kind != "object")?;
    let message = format!("The input schema describes a value of type {kind}, but agents pass an object.");
    Some(Finding::new(Rule::InvalidSchema, format!("{ROOT}/type"), message, fix))
}

/// A result may be of any type, so an output schema need only be a schema.
pub(crate) fn invalid_output(schema: &Value) -> Option<Finding> {
    (!schema.is_null())
        .then(|| malformed(schema, "/outputSchema", "Give outputSchema a valid JSON Schema, or leave it out."))?
}

fn malformed(schema: &Value, place: &str, fix: &str) -> Option<Finding> {
    let error = CompiledSchema::new(&schema.to_string()).err()?;
    let pointer = if let SchemaError::Malformed(violation) = &error { violation.pointer.as_str() } else { "" };
    Some(Finding::new(Rule::InvalidSchema, format!("{place}{pointer}"), error.to_string(), fix))
}

pub(crate) fn check_site(site: &Site, findings: &mut Vec<Finding>) {
    unknown_required(site, findings);
    let Some(name) = site.name else { return };

    let texts = |keyword| site.keyword(keyword).filter_map(|(place, text)| Some((place, text.as_str()?)));
    let is_described = texts("description").chain(texts("title")).any(|(_, text)| !text.trim().is_empty());
    let explains_itself = ["const", "properties"].iter().any(|keyword| site.keyword(keyword).next().is_some());
    if !is_described && !explains_itself {
        let fix = "Add a description that says what to pass, in which format or unit.";
        findings.push(Finding::new(Rule::UndescribedParam, site.place(), format!("{name:?} has no description."), fix));
    }
    let lengths = texts("description").map(|(place, text)| (place, text.chars().count()));
    if let Some((place, length)) = lengths.into_iter().find(|&(_, length)| length > budget::PARAM_DESCRIPTION) {
        findings.push(Finding::new(
            Rule::LongParamDescription,
            format!("{place}/description"),
            format!("The description of {name:?} has {length} characters."),
            format!("Shorten it to {}; put choices in enum and limits in keywords.", budget::PARAM_DESCRIPTION),
        ));
    }
}

/// Whether the param holds a password, a key or a card number.
pub(crate) fn is_secret(site: &Site) -> bool {
    let name = site.name.unwrap_or_default();
    let mut described =
        site.schemas.iter().filter(|(_, schema)| schema.get("$ref").is_none() || is_marked_secret(schema));
    described.any(|(_, schema)| Sensitive::of_field(name, schema) == Some(Sensitive::Secret))
}

fn unknown_required(site: &Site, findings: &mut Vec<Finding>) {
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
