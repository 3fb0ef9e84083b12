//! Our own data as JavaScript values, and back.

use js_sys::JSON;
use machvive_model::json;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

/// The plain JavaScript value that `data`'s JSON stands for.
pub fn to_js(data: &impl Serialize) -> JsValue {
    serde_json::to_string(data).ok().and_then(|text| JSON::parse(&text).ok()).unwrap_or_default()
}

/// Reads a plain JavaScript value. `undefined` reads as `null` does. The error says what was expected.
pub fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T, String> {
    let text = JSON::stringify(value).map_err(|thrown| crate::thrown::read(&thrown).message)?;
    json::read(text.as_string().as_deref().unwrap_or("null")).map_err(|error| json::cause(&error))
}
