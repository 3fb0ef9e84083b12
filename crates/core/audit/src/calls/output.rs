//! The rule that a logged result fits its tool's `outputSchema`.

use machvive_model::{Entry, Reading, Status, UNDEFINED};
use machvive_schema::Violation;
use serde_json::Value;

use super::{Called, plain_result};
use crate::schema::was_replaced;
use crate::{Finding, Rule};

pub(super) fn check(entry: &Entry, called: &Called) -> Vec<Finding> {
    let Some((schema, result)) = called.output.as_ref().zip(plain_result(entry)) else { return Vec::new() };
    // The schema describes what a call gives when it works.
    if entry.status != Status::Ok || matches!(Reading::of(result), Reading::Error(_)) {
        return Vec::new();
    }
    let broken = readings(result).into_iter().map(|(place, value)| {
        let is_known = |pointer: &str| !value.pointer(pointer).is_some_and(was_replaced);
        let violations = schema.check(&value).into_iter().filter(|violation| is_known(&violation.pointer));
        let finding = |violation: Violation| {
            let message = format!("The result breaks the tool's outputSchema. {}", violation.message);
            let fix = "Return what the schema promises, or correct the schema.";
            Finding::new(Rule::ResultBreaksSchema, format!("{place}{}", violation.pointer), message, fix)
        };
        violations.map(finding).collect::<Vec<_>>()
    });
    broken.reduce(|first, other| if other.is_empty() { other } else { first }).unwrap_or_default()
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
