//! What the audit finds in logged calls.

use crate::contracts::{parsed, text, validator::Validator};
use js_sys::Array;
use leptos::prelude::*;
use machvive_kit::{Notice, Tone, browser::recall};
use wasm_bindgen::prelude::*;

/// Where the inspector keeps the rules that are switched off.
const RULES_OFF: &str = "audit-off";

/// The findings in some entries, each given as JSON text.
pub fn audit(validator: &Validator, entries: &Array) -> Result<Array, JsValue> {
    let calls = Array::of3(&"[".into(), &entries.join(","), &"]".into()).join("");
    let off = recall(RULES_OFF).unwrap_or_else(|| "{}".to_owned());
    Ok(parsed(&validator.audit_calls(&calls, &off)?).dyn_into().unwrap_or_default())
}

/// Each finding with its rule, its place and its fix.
pub fn findings_list(findings: &Array) -> AnyView {
    let item = |finding: JsValue| {
        let tone = if text(&finding, "severity") == "error" { Tone::Error } else { Tone::Warning };
        view! { class = "mv",
            <Notice tone>
                <p class="finding-message">{text(&finding, "message")}</p>
                <p>{text(&finding, "fix")}</p>
                <p class="mono finding-place">
                    {["tool", "rule", "place"].map(|key| text(&finding, key)).join(" · ")}
                </p>
            </Notice>
        }
        .into_any()
    };
    view! { class = "mv", <div class="stack">{findings.iter().map(item).collect::<Vec<_>>()}</div> }.into_any()
}
