//! The page's own items in web storage, and what they were as the tab's flow began.

use std::collections::BTreeMap;

use js_sys::{JsString, Object};
use machvive_mask::Cleared;
use machvive_model::replay::REPLAY_STORAGE_KEY;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::web_storage::{recall_in_tab, remember_in_tab};

const START_KEY: &str = "flow-storage";

#[wasm_bindgen]
extern "C" {
    /// A `Storage` whose values, which may have megabytes, are not copied into wasm.
    #[wasm_bindgen(extends = Object)]
    type Items;
    #[wasm_bindgen(method, catch, js_name = getItem)]
    fn value(this: &Items, key: &str) -> Result<Option<JsString>, JsValue>;
}

/// The value of each item by its name: `localStorage:KEY` or `sessionStorage:KEY`.
pub fn items() -> BTreeMap<String, JsString> {
    let Some(window) = web_sys::window() else { return BTreeMap::new() };
    let mut items = BTreeMap::new();
    for (area, storage) in [("localStorage", window.local_storage()), ("sessionStorage", window.session_storage())] {
        let Ok(Some(storage)) = storage else { continue };
        let storage: Items = storage.unchecked_into();
        let keys = Object::keys(AsRef::<Object>::as_ref(&storage)).into_iter().filter_map(|key| key.as_string());
        for key in keys.filter(|key| !key.starts_with("machvive")) {
            items.extend(storage.value(&key).ok().flatten().map(|value| (format!("{area}:{key}"), value)));
        }
    }
    items
}

/// Whether a replay shows the page copies in place of its items.
pub fn shows_copies() -> bool {
    let storage = web_sys::window().and_then(|window| window.session_storage().ok()?);
    storage.is_some_and(|storage| storage.get_item(REPLAY_STORAGE_KEY).is_ok_and(|index| index.is_some()))
}

/// An item as the flow began.
#[derive(Serialize, Deserialize)]
pub enum StartItem {
    Copied(String),
    /// No copy is made of a secret.
    Secret,
    /// It is too large, or is no valid text.
    Uncopied,
}

/// By the names that [`items`] gives.
pub type StartItems = BTreeMap<String, StartItem>;

/// Keeps sealed [`StartItems`] in this tab, in place of those of its earlier flow.
pub fn remember_start(sealed: &Cleared<String>) {
    // Where there is no room for the new ones, the old ones must not pass for them.
    remember_in_tab(START_KEY, None);
    remember_in_tab(START_KEY, Some(sealed));
}

pub fn recall_start() -> Option<String> {
    recall_in_tab(START_KEY)
}
