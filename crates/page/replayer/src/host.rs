//! The page's tools, as the polyfill's hub offers them.

use js_sys::{Array, Function, JSON, Promise};
use machvive_bridge::js::{display, get, object};
use machvive_model::Descriptor;
use machvive_replay::{Answer, Masking, read_descriptor};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortSignal;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Services;
    #[wasm_bindgen(method, getter)]
    pub fn hub(this: &Services) -> Hub;
    #[wasm_bindgen(method, catch, js_name = maskJson)]
    fn mask_json(this: &Services, json: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = maskDescriptor)]
    fn mask_descriptor(this: &Services, json: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, js_name = recordingOf)]
    pub fn recording_of(this: &Services, ids: JsValue) -> Promise;

    pub type Hub;
    #[wasm_bindgen(method)]
    pub fn observe(this: &Hub, observer: &JsValue) -> Function;
    #[wasm_bindgen(method, js_name = onToolsChanged)]
    pub fn on_tools_changed(this: &Hub, listener: &JsValue) -> Function;
    #[wasm_bindgen(method, js_name = listTools)]
    fn list_tools(this: &Hub) -> Promise;
    #[wasm_bindgen(method)]
    pub fn invoke(this: &Hub, tool: &JsValue, params: JsValue, caller: &str, signal: &AbortSignal) -> Promise;

    #[wasm_bindgen(js_namespace = Date)]
    pub fn now() -> f64;
}

impl Masking for Services {
    fn json(&mut self, json: &str) -> String {
        self.mask_json(json).unwrap_or_default()
    }

    fn descriptor(&self, json: &str) -> String {
        self.mask_descriptor(json).unwrap_or_default()
    }
}

/// Runs the undo that a subscription returned, when dropped.
pub struct Undo(pub Function);

impl Drop for Undo {
    fn drop(&mut self) {
        let _ = self.0.call0(&JsValue::UNDEFINED);
    }
}

#[derive(Clone)]
pub struct Tool {
    pub descriptor: Descriptor,
    pub listed: JsValue,
}

impl Hub {
    /// The page's tools, this window's first. With a name and a `stableKey`, only those that may have either.
    pub async fn tools(&self, wanted: Option<(&str, Option<&str>)>) -> Vec<Tool> {
        let all = JsFuture::from(self.list_tools()).await.map(Array::unchecked_from_js).unwrap_or_default();
        let (mut own, mut framed) = (Vec::new(), Vec::new());
        for listed in all.iter() {
            let name = get(&listed, "name").as_string().unwrap_or_default();
            let registered = || get(&get(&listed, "registration"), "descriptor").as_string();
            let may_have = |key| registered().is_some_and(|text| text.contains(key));
            if wanted.is_some_and(|(tool, key)| tool != name && !key.is_some_and(may_have)) {
                continue;
            }
            let text = || stringify(&object(&["inputSchema", "annotations"].map(|key| (key, get(&listed, key)))));
            let descriptor =
                read_descriptor(&serde_json::from_str(&registered().unwrap_or_else(text)).unwrap_or_default());
            let is_own = get(&listed, "window") == JsValue::from(js_sys::global());
            (if is_own { &mut own } else { &mut framed })
                .push(Tool { descriptor: Descriptor { name, ..descriptor }, listed });
        }
        own.append(&mut framed);
        own
    }
}

/// A call's ending, as the hub reports it.
pub fn answer(ending: &JsValue, value: &JsValue, text: &JsValue) -> Answer {
    let plain = || if value.is_object() { stringify(value) } else { display(value).into() };
    match ending.as_string().as_deref() {
        Some("returned") => Answer::Returned(text.as_string().unwrap_or_else(plain)),
        Some("submitted") => Answer::Navigated,
        _ => Answer::Threw(get(value, "message").as_string().unwrap_or_else(plain)),
    }
}

fn stringify(value: &JsValue) -> String {
    JSON::stringify(value).ok().and_then(|text| text.as_string()).unwrap_or_default()
}
