//! A tool, as the hub lists it.

use js_sys::{Array, JSON};
use machvive_kit::js;
use wasm_bindgen::{JsCast, JsValue};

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

    /// A copy of the descriptor as it was registered, for a tool that the polyfill wrapped.
    pub fn descriptor(&self) -> Option<JsValue> {
        js::parse(self.registered("descriptor")?.dyn_ref()?)
    }

    /// `{autosubmit}`, for a tool that a `<form>` declares.
    pub fn form(&self) -> Option<JsValue> {
        Some(js::get(&self.descriptor()?, "form")).filter(JsValue::is_object)
    }

    /// For a form tool, the names of its password inputs.
    pub fn secret_params(&self) -> Vec<String> {
        let names = self.registered("secretParams").and_then(|names| names.dyn_into::<Array>().ok());
        names.into_iter().flatten().filter_map(|name| name.as_string()).collect()
    }

    fn registered(&self, member: &str) -> Option<JsValue> {
        let registration = js::get(&self.listed, "registration");
        registration.is_object().then(|| js::get(&registration, member))
    }
}
