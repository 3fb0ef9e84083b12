//! Lets both the browser and us have an object's JSON, while the page's getters and `toJSON` run only once.

use js_sys::{Array, Function, JsString, Object};
use wasm_bindgen::prelude::*;

use crate::js::Fallible;
use crate::js::define::{self, Visibility};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["Object", "prototype", "toString"], js_name = call, catch)]
    fn class_of(value: &JsValue) -> Result<String, JsValue>;
    #[wasm_bindgen(js_namespace = Object, js_name = getPrototypeOf, catch)]
    fn prototype_of(value: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = Object, js_name = getOwnPropertyDescriptors, catch)]
    fn members_of(value: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = Object, js_name = create, catch)]
    fn create(prototype: &JsValue, members: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = ["Array", "prototype", "slice"], js_name = call, catch)]
    fn copy_array(array: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = ["JSON", "parse"], js_name = bind)]
    fn bind_parse(receiver: JsValue, text: &JsString) -> Function;
}

/// An object with the very members of `original`, and with `to_json` hidden among them. A browser that serialises it
/// calls that, and one that does anything else finds what the page gave. `None` for a `Blob`, a `Date` and the like,
/// which are more than their members.
pub fn new(original: &JsValue, to_json: &Function) -> Option<JsValue> {
    let twin = shallow_copy(original).ok()??;
    define::value(&twin, &"toJSON".into(), to_json, Visibility::Hidden);
    Some(twin)
}

/// A twin of an object whose JSON text we have made already.
pub fn with_text(original: &JsValue, text: &JsString) -> Option<JsValue> {
    new(original, &bind_parse(JsValue::UNDEFINED, text))
}

fn shallow_copy(original: &JsValue) -> Fallible<Option<JsValue>> {
    Ok(match class_of(original)?.as_str() {
        "[object Array]" if Array::is_array(original) => Some(copy_array(original)?),
        "[object Object]" => {
            let members = members_of(original)?;
            // That of a frozen object could not be replaced afterwards.
            js_sys::Reflect::delete_property(members.unchecked_ref::<Object>(), &"toJSON".into())?;
            Some(create(&prototype_of(original)?, &members)?)
        }
        _ => None,
    })
}
