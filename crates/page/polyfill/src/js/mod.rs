//! JavaScript values that come from the page, and so may be anything and may throw; and the values that we give it.

pub mod define;
pub mod events;
pub mod tasks;

use js_sys::{JsString, Object, Promise, Reflect};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::DomException;

/// A value, or what JavaScript threw or is to throw.
pub type Fallible<T = JsValue> = Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    /// `String(value)`.
    #[wasm_bindgen(js_name = String, catch)]
    pub fn to_text(value: &JsValue) -> Result<JsString, JsValue>;

    /// `None` for a value that JSON leaves out, such as a function.
    #[wasm_bindgen(js_namespace = JSON, js_name = stringify, catch)]
    pub fn to_json(value: &JsValue) -> Result<Option<JsString>, JsValue>;

    #[wasm_bindgen(js_namespace = JSON, js_name = parse, catch)]
    fn try_parse_json(text: &JsValue) -> Result<JsValue, JsValue>;

    /// Runs the getter that `holder` has for `key` on `receiver`, whose own members may hide it.
    #[wasm_bindgen(js_namespace = Reflect, js_name = get, catch)]
    pub fn get_as(holder: &JsValue, key: &str, receiver: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_namespace = Object, js_name = getOwnPropertyDescriptor, catch)]
    fn own_member(object: &JsValue, key: &JsValue) -> Result<Option<Member>, JsValue>;

    type Member;
    #[wasm_bindgen(method, getter)]
    fn value(this: &Member) -> JsValue;
}

/// A JavaScript value inside a struct that [`to_js`] converts. It is passed as it is, and never copied into wasm.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent, bound = "T: JsCast")]
pub struct Js<T = JsValue>(#[serde(with = "serde_wasm_bindgen::preserve")] pub T);

/// A plain JavaScript value, whose members are in the order of the struct's fields.
pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_default()
}

/// The value of JSON text, or `undefined` for anything else.
pub fn parse_json(text: &JsValue) -> JsValue {
    if text.is_string() { try_parse_json(text).unwrap_or_default() } else { JsValue::UNDEFINED }
}

/// Whether `value` can have members of its own, as a function can too.
pub fn is_object(value: &JsValue) -> bool {
    value.is_object() || value.is_function()
}

/// `None` for `null` and `undefined`.
pub fn present(value: JsValue) -> Option<JsValue> {
    (!value.is_null_or_undefined()).then_some(value)
}

/// `object[key]`, or `undefined` where that throws.
pub fn member(object: &JsValue, key: &JsValue) -> JsValue {
    if is_object(object) { Reflect::get(object, key).unwrap_or_default() } else { JsValue::UNDEFINED }
}

/// The value of an own member that is no getter. The page cannot tell that we have read it.
pub fn peek(object: &JsValue, key: &str) -> JsValue {
    let member = is_object(object).then(|| own_member(object, &key.into()).ok().flatten()).flatten();
    member.map(|member| member.value()).unwrap_or_default()
}

/// A global, by a name that we know the browser to have.
pub fn global(name: &str) -> JsValue {
    member(&js_sys::global(), &name.into())
}

/// The prototype of one of the browser's interfaces.
pub fn prototype(interface: &str) -> Object {
    member(&global(interface), &"prototype".into()).unchecked_into()
}

pub fn type_error(message: &str) -> JsValue {
    js_sys::TypeError::new(message).into()
}

pub fn dom_error(name: &str, message: &str) -> JsValue {
    DomException::new_with_message_and_name(message, name).map_or_else(|error| error, JsValue::from)
}

/// What a method gives that rejects instead of throwing.
pub fn rejecting(result: Fallible) -> Fallible {
    Ok(result.unwrap_or_else(|error| Promise::reject(&error).into()))
}
