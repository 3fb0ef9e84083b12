//! Our items in localStorage, which may be blocked or full.

use js_sys::Object;
use wasm_bindgen::prelude::*;

use crate::js;

pub const LIMIT: &str = "machvive-webmcp-limit";
pub const MASKING: &str = "machvive-webmcp-masking";
/// The start of each journal's key.
pub const JOURNAL: &str = "machvive-webmcp-journal:";

fn storage() -> JsValue {
    js::global("localStorage")
}

pub fn get(key: &str) -> Option<String> {
    js::call(&storage(), "getItem", &[&key.into()]).ok()?.as_string()
}

/// Says whether there was room.
pub fn set(key: &str, value: &str) -> bool {
    js::call(&storage(), "setItem", &[&key.into(), &value.into()]).is_ok()
}

pub fn remove(key: &str) {
    _ = js::call(&storage(), "removeItem", &[&key.into()]);
}

pub fn journal_keys() -> Vec<String> {
    let storage = storage();
    let keys = if storage.is_object() { Object::keys(storage.unchecked_ref::<Object>()) } else { js::array(&[]) };
    keys.iter().filter_map(|key| key.as_string()).filter(|key| key.starts_with(JOURNAL)).collect()
}
