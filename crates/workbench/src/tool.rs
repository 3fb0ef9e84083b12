//! A tool, as the hub lists it.

use js_sys::{Array, JSON};
use machvive_ui::js;
use wasm_bindgen::JsValue;

/// A `ListedTool` of `js/contracts/hub.ts`.
#[derive(Clone)]
pub struct Tool {
    /// Tells it from a tool of the same name in another frame, also after a reload.
    pub key: String,
    pub name: String,
    pub listed: JsValue,
}

impl Tool {
    /// A tool of the page itself, whose key is its name.
    pub fn new(listed: JsValue) -> Self {
        let name = js::get(&listed, "name").as_string().unwrap_or_default();
        Self { key: name.clone(), name, listed }
    }

    /// A text member, such as `description`; empty if there is none.
    pub fn text(&self, member: &str) -> String {
        js::get(&self.listed, member).as_string().unwrap_or_default()
    }

    /// The input schema's JSON text; `{}` if there is none.
    pub fn schema(&self) -> String {
        let schema = Some(js::get(&self.listed, "inputSchema")).filter(|schema| !schema.is_null());
        schema.and_then(|schema| JSON::stringify(&schema).ok()?.as_string()).unwrap_or_else(|| "{}".to_owned())
    }

    /// For a form tool, the names of its password inputs.
    pub fn secret_params(&self) -> Vec<String> {
        let names = js::get(&js::get(&self.listed, "registration"), "secretParams");
        if names.is_array() {
            Array::from(&names).iter().filter_map(|name| name.as_string()).collect()
        } else {
            Vec::new()
        }
    }
}
