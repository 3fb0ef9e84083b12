//! Results in the form that `navigator.modelContext.callTool` gives: `{content, isError?}`.

use js_sys::{Array, JsString};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::js::{self, Fallible, Js};

#[wasm_bindgen]
extern "C" {
    type Returned;
    #[wasm_bindgen(method, getter, catch)]
    fn content(this: &Returned) -> Result<JsValue, JsValue>;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ToolResult {
    content: Vec<TextBlock>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_error: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "text")]
struct TextBlock {
    text: Js<JsString>,
}

fn with_text(text: Option<JsString>, is_error: bool) -> JsValue {
    let content = text.map(|text| TextBlock { text: Js(text) }).into_iter().collect();
    js::to_js(&ToolResult { content, is_error })
}

pub fn has_content(value: &JsValue) -> bool {
    value.is_object() && value.unchecked_ref::<Returned>().content().is_ok_and(|content| Array::is_array(&content))
}

/// The result for what a tool returned, and the JSON text of an object if that had to be made.
pub fn normalise(value: &JsValue) -> Fallible<(JsValue, Option<JsString>)> {
    if has_content(value) {
        return Ok((value.clone(), None));
    }
    let text = match value.dyn_ref::<JsString>() {
        Some(text) => Some(text.clone()),
        None if value.is_null_or_undefined() => None,
        None => js::to_json(value)?,
    };
    Ok((with_text(text.clone(), false), text.filter(|_| value.is_object())))
}

/// The result for what was thrown, or for a message.
pub fn failure(error: &JsValue) -> JsValue {
    with_text(Some(js::message_of(error)), true)
}
