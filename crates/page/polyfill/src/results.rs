//! Results in the form that `navigator.modelContext.callTool` gives: `{content, isError?}`.

use js_sys::{Array, JsString, Object};
use wasm_bindgen::prelude::*;

use crate::guard;
use crate::js::{self, Fallible};

#[wasm_bindgen]
extern "C" {
    type Returned;
    #[wasm_bindgen(method, getter, catch)]
    fn content(this: &Returned) -> Result<JsValue, JsValue>;

    type ToolResult;
    #[wasm_bindgen(method, setter)]
    fn set_content(this: &ToolResult, blocks: Array);
    #[wasm_bindgen(method, setter = isError)]
    fn set_is_error(this: &ToolResult, is_error: bool);

    type TextBlock;
    #[wasm_bindgen(method, setter)]
    fn set_type(this: &TextBlock, kind: &JsString);
    #[wasm_bindgen(method, setter)]
    fn set_text(this: &TextBlock, text: &JsString);
}

thread_local! {
    static TEXT: JsString = "text".into();
}

fn with_text(text: Option<&JsString>) -> ToolResult {
    let to_block = |text| {
        let block: TextBlock = Object::new().unchecked_into();
        TEXT.with(|kind| block.set_type(kind));
        block.set_text(text);
        Array::of1(&block)
    };
    let result: ToolResult = Object::new().unchecked_into();
    result.set_content(text.map_or_else(Array::new, to_block));
    result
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
    Ok((with_text(text.as_ref()).into(), text.filter(|_| value.is_object())))
}

/// The result for what was thrown, or for a message.
pub fn failure(error: &JsValue) -> JsValue {
    let result = with_text(Some(&guard::message_of(error)));
    result.set_is_error(true);
    result.into()
}
