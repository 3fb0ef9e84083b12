//! What a tool's answer says.

use std::borrow::Cow;

use serde_json::{Value, json};

use crate::json;

/// The values of `status` that mean a failure.
const FAILURE_WORDS: [&str; 3] = ["error", "failed", "failure"];

/// Whether a result tells of a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    Success,
    /// Such as `{status: "error"}` or `{success: false}`. An agent is told that the call worked.
    ReportsFailure,
    /// It has `isError`. This is the text of its blocks.
    Error(String),
}

impl Reading {
    /// Reads what `execute` returned. JSON in a text counts, since an agent gets the two alike.
    ///
    /// ```
    /// use machvive_model::Reading;
    /// use serde_json::json;
    ///
    /// let error = json!({"isError": true, "content": [{"type": "text", "text": "café"}]});
    /// assert_eq!(Reading::of(&error), Reading::Error("café".into()));
    /// assert_eq!(Reading::of(&error.to_string().into()), Reading::Error("café".into()));
    /// assert_eq!(Reading::of(&json!({"success": false})), Reading::ReportsFailure);
    /// assert_eq!(Reading::of(&json!({"error": null, "items": []})), Reading::Success);
    /// ```
    pub fn of(result: &Value) -> Self {
        Self::of_json(&result.to_string())
    }

    /// As [`Self::of`], from the result's JSON text. It builds no tree, so it suits every call that is captured.
    pub fn of_json(result: &str) -> Self {
        match json::string(result) {
            Some(text) => Self::of_text(&text),
            None => Self::of_object(result),
        }
    }

    /// As [`Self::of`], from the text that an agent gets.
    pub fn of_text(text: &str) -> Self {
        let text = text.trim();
        if text.starts_with('{') && json::check(text).is_ok() { Self::of_object(text) } else { Self::Success }
    }

    fn of_object(object: &str) -> Self {
        let (mut is_error, mut reports_failure, mut content) = (false, false, "");
        let is_failure = |text: Cow<str>| FAILURE_WORDS.iter().any(|word| word.eq_ignore_ascii_case(&text));
        for (key, value) in json::children(object) {
            match key {
                "isError" => is_error = value == "true",
                "content" => content = value,
                "success" | "ok" => reports_failure |= value == "false",
                "status" => reports_failure |= json::string(value).is_some_and(is_failure),
                "error" => reports_failure |= !matches!(value, "null" | "false" | "0" | "\"\"" | "{}" | "[]"),
                _ => {}
            }
        }
        let mut texts = json::children(content).filter_map(|(_, block)| json::string(json::member(block, "text")?));
        if is_error {
            let message = texts.collect::<Vec<_>>().join("\n");
            Self::Error(if message.is_empty() { "The tool returned isError.".into() } else { message })
        } else if reports_failure || texts.next().is_some_and(|text| Self::of_text(&text) != Self::Success) {
            Self::ReportsFailure
        } else {
            Self::Success
        }
    }
}

/// Gives a tool's return value the shape of an MCP result, as `callTool` does.
///
/// ```
/// use machvive_model::to_tool_result;
/// use serde_json::json;
///
/// assert_eq!(to_tool_result(json!("Done")), json!({"content": [{"type": "text", "text": "Done"}]}));
/// assert_eq!(to_tool_result(json!([1])), json!({"content": [{"type": "text", "text": "[1]"}]}));
/// assert_eq!(to_tool_result(json!(null)), json!({"content": []}));
/// assert_eq!(to_tool_result(json!({"content": [], "isError": true}))["isError"], true);
/// ```
pub fn to_tool_result(value: Value) -> Value {
    let text = match value {
        Value::Null => return json!({ "content": [] }),
        Value::String(text) => text,
        result if result["content"].is_array() => return result,
        other => other.to_string(),
    };
    json!({ "content": [{ "type": "text", "text": text }] })
}
