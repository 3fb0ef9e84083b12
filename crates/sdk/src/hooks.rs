use crate::{RegisterError, Registration, Tool};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

/// Keeps `tool` registered while the current reactive owner lives.
///
/// It does nothing on a server or without WebMCP. A refusal by the browser goes to the console.
pub fn use_tool(tool: Tool) {
    use_tool_when(|| true, tool);
}

/// Like [`use_tool`], but only while `condition` holds.
pub fn use_tool_when(condition: impl Fn() -> bool + Send + Sync + 'static, tool: Tool) {
    let holds = Memo::new(move |_| condition());
    Effect::new(move || {
        if holds.get() {
            // Owned by this run of the effect, so it is dropped before the next one and with the owner.
            StoredValue::new_local(register_or_report(&tool));
        }
    });
}

fn register_or_report(tool: &Tool) -> Option<Registration> {
    let name = tool.descriptor.name.clone();
    let report = move |error: RegisterError| {
        if error != RegisterError::Unsupported {
            web_sys::console::error_1(&format!("WebMCP tool \"{name}\": {error}").into());
        }
    };
    let registration = tool.register().map_err(report.clone()).ok()?;
    let accepted = registration.accepted();
    spawn_local(async move { accepted.await.unwrap_or_else(report) });
    Some(registration)
}
