//! Hands a call to Google Tag Manager's `dataLayer`, through the gate.

use js_sys::Array;
use machvive_bridge::data::to_js;
use machvive_bridge::js;
use machvive_mask::{GateOptions, Scope};
use machvive_model::{Entry, Status};
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::masking::with_masker;

#[wasm_bindgen]
extern "C" {
    type DataLayer;
    #[wasm_bindgen(method, catch)]
    fn push(this: &DataLayer, event: &JsValue) -> Result<JsValue, JsValue>;
}

#[derive(Serialize)]
struct ToolCallEvent<'a> {
    event: &'static str,
    webmcp_tool: &'a str,
    webmcp_status: Status,
    webmcp_duration_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    webmcp_params: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    webmcp_error: Option<&'a str>,
}

/// Says whether the page's `dataLayer` took it.
pub fn push(call: Entry) -> bool {
    let call = with_masker(|masker| masker.gate(GateOptions::default())).call(call, &Scope::default());
    let event = to_js(&ToolCallEvent {
        event: "webmcp_tool_call",
        webmcp_tool: &call.tool,
        webmcp_status: call.status,
        webmcp_duration_ms: call.duration_ms,
        webmcp_params: call.params.as_ref(),
        webmcp_error: call.error.as_deref(),
    });
    // Tag Manager keeps a variable until a later push names it, so an earlier error must be unset.
    js::set(&event, "webmcp_error", &js::get(&event, "webmcp_error"));
    let window = js_sys::global().into();
    if js::get(&window, "dataLayer").is_falsy() {
        js::set(&window, "dataLayer", &Array::new());
    }
    js::get(&window, "dataLayer").unchecked_ref::<DataLayer>().push(&event).is_ok()
}
