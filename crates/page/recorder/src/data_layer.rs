//! Hands a call to Google Tag Manager's `dataLayer`, through the gate.

use js_sys::{Array, Object};
use machvive_bridge::data::to_js;
use machvive_bridge::js;
use machvive_mask::{Cleared, Scope};
use machvive_model::{Entry, Status};
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::open_log::OpenLog;
use crate::outgoing::with_gate;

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
    /// Without this, Tag Manager merges each push into the earlier ones, item by item.
    _clear: bool,
}

/// Says whether the page's `dataLayer` took it.
pub fn push(log: &OpenLog, call: Entry) -> bool {
    push_cleared(&with_gate(log, &[], |gate| gate.call(Entry { effects: None, ..call }, &Scope::default())))
}

fn push_cleared(call: &Cleared<Entry>) -> bool {
    let event = to_js(&ToolCallEvent {
        event: "webmcp_tool_call",
        webmcp_tool: &call.tool,
        webmcp_status: call.status,
        webmcp_duration_ms: call.duration_ms,
        webmcp_params: call.params.as_ref(),
        webmcp_error: call.error.as_deref(),
        _clear: true,
    });
    // Tag Manager keeps a variable until a later push names it, so what this call lacks must be unset.
    for name in ["webmcp_params", "webmcp_error"] {
        js::set(&event, name, &js::get(&event, name));
    }
    if call.params.as_ref().is_some_and(Value::is_object) {
        make_unmergeable(js::get(&event, "webmcp_params").unchecked_ref());
    }
    let window = js_sys::global().into();
    if js::get(&window, "dataLayer").is_falsy() {
        js::set(&window, "dataLayer", &Array::new());
    }
    js::get(&window, "dataLayer").unchecked_ref::<DataLayer>().push(&event).is_ok()
}

/// Google's data-layer-helper overlooks a `_clear` at the top of a push, but it never merges an instance of a class.
fn make_unmergeable(object: &Object) {
    let [prototype, class, property] = [(); 3].map(|()| Object::new());
    js::set(&class, "prototype", &prototype);
    js::set(&property, "value", &class);
    Object::set_prototype_of(object, &Object::define_property(&prototype, &"constructor".into(), &property));
}
