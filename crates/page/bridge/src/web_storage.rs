//! Conveniences in web storage, such as drafts. Where storage is blocked or full they are lost, and nothing fails.

use wasm_bindgen::JsValue;
use web_sys::{Storage, Window};

/// What [`remember`] stored under this key, unless storage is blocked.
pub fn recall(key: &str) -> Option<String> {
    read(Window::local_storage, key)
}

/// Keeps a convenience, such as a draft, in localStorage; `None` removes it. Blocked or full storage only loses it.
pub fn remember(key: &str, value: Option<&str>) {
    write(Window::local_storage, key, value);
}

/// What [`remember_in_tab`] stored under this key, unless storage is blocked.
pub fn recall_in_tab(key: &str) -> Option<String> {
    read(Window::session_storage, key)
}

/// As [`remember`], in sessionStorage: it lasts through reloads and navigations of this tab alone.
pub fn remember_in_tab(key: &str, value: Option<&str>) {
    write(Window::session_storage, key, value);
}

/// In a sandboxed page, even asking for the storage throws.
type Open = fn(&Window) -> Result<Option<Storage>, JsValue>;

fn read(open: Open, key: &str) -> Option<String> {
    open(&web_sys::window()?).ok()??.get_item(&storage_key(key)).ok()?
}

fn write(open: Open, key: &str, value: Option<&str>) {
    let Some(Ok(Some(storage))) = web_sys::window().as_ref().map(open) else { return };
    _ = match value {
        Some(value) => storage.set_item(&storage_key(key), value),
        None => storage.remove_item(&storage_key(key)),
    };
}

fn storage_key(key: &str) -> String {
    format!("machvive-webmcp:{key}")
}
