//! Reads whatever JavaScript threw, which need not be an `Error`.

use js_sys::{Array, Object, Reflect};
use machvive_model::{Thrown, json};
use wasm_bindgen::prelude::*;

use crate::describe::{class_of, to_json};
use crate::js;

/// Causes can form a ring, and an `AggregateError` can have any number of members.
const MAX_ERRORS: usize = 32;
/// Some libraries hang a whole request or socket on their errors.
const MAX_FIELD_BYTES: usize = 4 << 10;
const MAX_FIELDS: usize = 32;
const STANDARD_FIELDS: [&str; 5] = ["name", "message", "stack", "cause", "errors"];

/// The message, name, stack, cause, members and own fields of a thrown value. It never throws.
pub fn read(thrown: &JsValue) -> Thrown {
    read_within(thrown, &mut Vec::new())
}

fn read_within(thrown: &JsValue, seen: &mut Vec<JsValue>) -> Thrown {
    seen.push(thrown.clone());
    let name = js::get(thrown, "name").as_string();
    let Some(message) = js::get(thrown, "message").as_string() else {
        let message = if thrown.is_object() { to_json(thrown) } else { js::display(thrown).into() };
        return Thrown { name, message, ..Thrown::default() };
    };
    let mut inner = |error: JsValue| {
        let is_repeat = error.is_object() && seen.contains(&error);
        (!error.is_undefined() && !is_repeat && seen.len() < MAX_ERRORS).then(|| read_within(&error, seen))
    };
    let cause = inner(js::get(thrown, "cause")).map(Box::new);
    let members = js::get(thrown, "errors").dyn_into::<Array>().unwrap_or_default();
    let members = members.iter().take(MAX_ERRORS).filter_map(inner).collect();
    Thrown { name, message, stack: stack(thrown), cause, members, fields: own_fields(thrown) }
}

/// Without our own frames below the tool's. `js/polyfill/guard.ts` names the first of those.
fn stack(thrown: &JsValue) -> Option<String> {
    let stack = js::get(thrown, "stack").as_string()?;
    let lines = stack.split_inclusive('\n').take_while(|line| !line.contains("machviveCallsTool"));
    Some(lines.collect::<String>().trim_ascii_end().to_owned()).filter(|stack| !stack.is_empty())
}

fn own_fields(error: &JsValue) -> serde_json::Map<String, serde_json::Value> {
    let is_own = |key: &String| !STANDARD_FIELDS.contains(&key.as_str()) || !is_standard(error, key);
    let keys = crate::describe::own_keys(error).into_iter().filter(is_own).take(MAX_FIELDS);
    let field = |key: String| {
        let descriptor = Reflect::get_own_property_descriptor(error.unchecked_ref::<Object>(), &key.as_str().into());
        let value = js::get(&descriptor.ok()?, "value");
        let text = (!value.is_undefined() && !value.is_function()).then(|| to_json(&value))?;
        // A part of a value could hold a part of a secret, which masking would not know.
        let too_large = || format!("[{} of {} bytes]", class_of(&value), text.len()).into();
        let value = if text.len() > MAX_FIELD_BYTES { too_large() } else { json::read(&text).ok()? };
        Some((key, value))
    };
    keys.filter_map(field).collect()
}

/// Validation libraries put an object in `errors`, where the language has a list.
fn is_standard(error: &JsValue, key: &str) -> bool {
    key != "errors" || js::get(error, key).is_array()
}
