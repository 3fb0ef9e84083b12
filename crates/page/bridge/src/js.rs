//! Reads and makes JavaScript values. Those that come from the page may be anything, and may throw.

use js_sys::{JsString, Object, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String, catch)]
    fn stringify_any(value: &JsValue) -> Result<JsString, JsValue>;
}

/// A member, or `undefined` where there is none to read.
pub fn get(object: &JsValue, key: &str) -> JsValue {
    // `Reflect.get` would throw, which takes far longer than this look.
    if object.is_object() || object.is_function() {
        Reflect::get(object, &key.into()).unwrap_or_default()
    } else {
        JsValue::UNDEFINED
    }
}

/// Sets a member, unless the object refuses.
pub fn set(object: &JsValue, key: &str, value: &JsValue) {
    _ = Reflect::set(object, &key.into(), value);
}

/// A plain object with these members.
pub fn object(members: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new().into();
    members.iter().for_each(|(key, value)| set(&object, key, value));
    object
}

/// `String(value)`, which stays in JavaScript's memory however long it is.
pub fn display(value: &JsValue) -> JsString {
    stringify_any(value).unwrap_or_else(|_| "[a value that has no text]".into())
}
