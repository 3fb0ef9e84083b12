//! The rule that a logged result fits its tool's `outputSchema`.

use std::collections::HashMap;

use machvive_mask::{is_cut, placeholders};
use machvive_model::{Reading, UNDEFINED};
use machvive_schema::CompiledSchema;
use serde_json::Value;

use crate::{Finding, Rule};

/// Each schema by its text, compiled once. `None` for one that `invalid-schema` reports.
#[derive(Default)]
pub(crate) struct OutputSchemas(HashMap<String, Option<CompiledSchema>>);

impl OutputSchemas {
    pub fn check(&mut self, entry: &Value) -> Vec<Finding> {
        let (schema, result) = (&entry["outputSchema"], entry.get("plainResult").unwrap_or(&entry["result"]));
        // The schema describes what a call gives when it works.
        let has_worked = || {
            entry["status"].as_str().is_none_or(|status| status == "ok")
                && !matches!(Reading::of(result), Reading::Error(_))
        };
        if !schema.is_object() || !has_worked() {
            return Vec::new();
        }
        let compiled = self.0.entry(schema.to_string()).or_insert_with_key(|text| CompiledSchema::new(text).ok());
        let Some(compiled) = compiled else { return Vec::new() };
        let broken = readings(result).into_iter().map(|(place, value)| {
            let is_known = |pointer: &str| !value.pointer(pointer).is_some_and(was_replaced);
            let violations = compiled.check(&value).into_iter().filter(|violation| is_known(&violation.pointer));
            let finding = |violation: machvive_schema::Violation| {
                let message = format!("The result breaks the tool's outputSchema. {}", violation.message);
                let fix = "Return what the schema promises, or correct the schema.";
                Finding::new(Rule::ResultBreaksSchema, format!("{place}{}", violation.pointer), message, fix)
            };
            violations.map(finding).collect::<Vec<_>>()
        });
        broken.reduce(|first, other| if other.is_empty() { other } else { first }).unwrap_or_default()
    }
}

/// What the schema may describe, likeliest first, each with its place: MCP's `structuredContent`, or else JSON in the
/// result's text, or the result itself.
fn readings(result: &Value) -> Vec<(&'static str, Value)> {
    if let Some(content) = result.get("structuredContent") {
        return vec![("/result/structuredContent", content.clone())];
    }
    let texts = [("/result", result), ("/result/content/0/text", &result["content"][0]["text"])];
    let parsed =
        texts.into_iter().filter_map(|(place, text)| Some((place, serde_json::from_str(text.as_str()?).ok()?)));
    parsed.chain([("/result", if result == UNDEFINED { Value::Null } else { result.clone() })]).collect()
}

/// The log has put something else in this value's place, so its type and its format tell nothing.
fn was_replaced(value: &Value) -> bool {
    value.as_str().is_some_and(|text| is_cut(text) || placeholders(text).next().is_some())
}
