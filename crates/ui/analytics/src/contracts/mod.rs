//! The other modules, as `js/contracts/` describes them.

pub mod log;

pub use machvive_bridge::{replayer, validator};

use js_sys::{Array, JsString, Promise};
use machvive_kit::js;
pub use machvive_kit::js::object;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What the element hands to the panel.
    #[derive(Clone)]
    pub type Services;

    #[wasm_bindgen(method, getter)]
    pub fn log(this: &Services) -> log::Log;
    #[wasm_bindgen(method, getter, js_name = replayServices)]
    pub fn replay_services(this: &Services) -> JsValue;
    #[wasm_bindgen(method, js_name = loadPart)]
    pub fn load_part(this: &Services, name: &str) -> Promise;
    #[wasm_bindgen(method, js_name = mayHaveReplay)]
    pub fn may_have_replay(this: &Services) -> bool;
}

/// A member that is a string; empty where it is absent.
pub fn text(object: &JsValue, key: &str) -> String {
    js::get(object, key).as_string().unwrap_or_default()
}

/// A member that is a number; 0 where it is absent.
pub fn number(object: &JsValue, key: &str) -> f64 {
    js::get(object, key).as_f64().unwrap_or_default()
}

/// A member that is an array; empty where it is absent.
pub fn list(object: &JsValue, key: &str) -> Array {
    js::get(object, key).dyn_into().unwrap_or_default()
}

/// The value of JSON text; `undefined` where there is no such text.
pub fn parsed(json: &JsValue) -> JsValue {
    js::parse(json.unchecked_ref::<JsString>()).unwrap_or_default()
}

/// The JSON text of a value; `undefined` for `undefined`.
pub fn json(value: &JsValue) -> JsValue {
    js_sys::JSON::stringify(value).map(JsValue::from).unwrap_or_default()
}

/// The JSON text of a value, indented for a person.
pub fn pretty(value: &JsValue) -> JsValue {
    js_sys::JSON::stringify_with_replacer_and_space(value, &JsValue::NULL, &2.into())
        .map(JsValue::from)
        .unwrap_or_default()
}
