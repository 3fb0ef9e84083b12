//! Results in the form that `navigator.modelContext.callTool` gives: `{content, isError?}`.

use crate::js::{self, Fallible, Value};

fn with_text(text: Value) -> Value {
    let content = js::array(&[]);
    if text.is_string() {
        content.push(js::object().set("type", "text").set("text", text));
    }
    js::object().set("content", content)
}

pub fn has_content(value: Value) -> bool {
    value.is_object() && js::is_array(value.get("content"))
}

/// The result for what a tool returned, and the JSON text of an object if that had to be made.
pub fn normalise(value: Value) -> Fallible<(Value, Value)> {
    if has_content(value) {
        return Ok((value, js::undefined()));
    }
    let text = if value.is_nullish() || value.is_string() { value } else { value.to_json()? };
    Ok((with_text(text), if value.is_object() { text } else { js::undefined() }))
}

/// The result for what was thrown, or for a message.
pub fn failure(error: Value) -> Value {
    with_text(js::message_of(error)).set("isError", true)
}
