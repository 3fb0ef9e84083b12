//! Reads values that come from the page, which may be anything and may throw.

use js_sys::{JSON, JsString, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String, catch)]
    fn stringify_any(value: &JsValue) -> Result<JsString, JsValue>;

    #[wasm_bindgen(js_namespace = JSON, js_name = parse, catch)]
    fn parse_js_string(text: &JsString) -> Result<JsValue, JsValue>;
}

/// A member, or `undefined` where there is none to read.
pub fn get(object: &JsValue, key: &str) -> JsValue {
    Reflect::get(object, &key.into()).unwrap_or_default()
}

/// `String(value)`, which stays in JavaScript's memory however long it is.
pub fn display(value: &JsValue) -> JsString {
    stringify_any(value).unwrap_or_else(|_| "(a value that has no text)".into())
}

/// The message of whatever was thrown.
pub fn message(thrown: &JsValue) -> String {
    let as_json = || thrown.is_object().then(|| JSON::stringify(thrown).ok()?.as_string()).flatten();
    get(thrown, "message").as_string().or_else(as_json).unwrap_or_else(|| display(thrown).into())
}

/// Parses JSON without copying the text into wasm.
pub fn parse(text: &JsString) -> Option<JsValue> {
    parse_js_string(text).ok()
}
