use serde_json::{Value, json};

/// Gives a tool's return value the shape of an MCP result, as `callTool` does.
///
/// ```
/// use machvive_tool::to_tool_result;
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
