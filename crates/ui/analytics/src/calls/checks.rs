//! What the validator says of a call: params that break the tool's schema, and findings in the result.

use super::detail::OpenCall;
use crate::contracts::{json, parsed, text, validator::Validator};
use crate::reactive::live;
use crate::state::Panel;
use crate::task::Scope;
use crate::widgets::{audit, findings_list, section};
use js_sys::Array;
use leptos::prelude::*;
use machvive_kit::{Notice, Tone, browser::next_frame, js};
use machvive_mask::{is_cut, placeholders};
use wasm_bindgen::prelude::*;

const MOST_VIOLATIONS: usize = 20;

type Check = Box<dyn Fn(&Validator) -> Result<Option<AnyView>, JsValue> + Send>;

/// Runs `check` once the validator has loaded, which waits for the detail to be painted, and draws what it gives.
fn with_validator(panel: Panel, check: Check) -> AnyView {
    let loaded = RwSignal::new(None);
    Scope::current().spawn(async move {
        next_frame().await;
        loaded.set(Some(panel.part::<JsValue>("validator").await));
    });
    let draw = move || {
        loaded.get()?.and_then(|validator| check(validator.unchecked_ref())).unwrap_or_else(|error| {
            let words = format!("Not checked: {}", js::message(&error));
            Some(view! { class = "mv", <p class="faint">{words}</p> }.into_any())
        })
    };
    live(draw)
}

pub fn schema_flag(panel: Panel, call: OpenCall, schema: JsValue) -> Option<AnyView> {
    let params = call.watch("params");
    let has_both = schema.is_object() && params.get().is_string();
    let check = move |validator: &Validator| {
        let compiled = validator.compile(&json(&schema))?;
        let violations = compiled.validate(&params.get());
        compiled.free();
        let params = parsed(&params.get());
        let violations: Array = parsed(&violations?).unchecked_into();
        let real = violations.iter().filter(|violation| !may_come_of_masking(violation, &params));
        let lines: Vec<_> = real.take(MOST_VIOLATIONS).map(violation_line).collect();
        Ok((!lines.is_empty()).then(|| {
            view! { class = "mv",
                <Notice tone=Tone::Warning>
                    <p class="finding-message">"These params break the tool’s schema"</p>
                    <ul class="violations">{lines}</ul>
                </Notice>
            }
            .into_any()
        }))
    };
    has_both.then(|| with_validator(panel, Box::new(check)))
}

fn violation_line(violation: JsValue) -> AnyView {
    let pointer = text(&violation, "pointer");
    view! { class = "mv", <li><code>{pointer}</code> " " {text(&violation, "message")}</li> }.into_any()
}

/// The log holds a stand-in for a secret or a cut value, so a rule on that value says nothing of the real call.
fn may_come_of_masking(violation: &JsValue, params: &JsValue) -> bool {
    let pointer = text(violation, "pointer");
    let keys = pointer.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"));
    let value = keys.fold(params.clone(), |value, key| js::get(&value, &key));
    let holds_secret = |text: &str| placeholders(text).next().is_some();
    match (text(violation, "keyword").as_str(), value.as_string()) {
        ("additionalProperties" | "unevaluatedProperties" | "propertyNames", _) => false,
        (_, Some(value)) => is_cut(&value) || holds_secret(&value),
        ("anyOf" | "oneOf" | "not" | "enum" | "const" | "contains", _) => {
            json(&value).as_string().is_some_and(|json| holds_secret(&json))
        }
        _ => false,
    }
}

pub fn findings(panel: Panel, call: OpenCall) -> AnyView {
    let status = call.watch("status");
    let check = move |validator: &Validator| {
        status.track();
        let findings = audit(validator, &Array::of1(&json(&untrack(|| call.entry()))))?;
        Ok((findings.length() > 0).then(|| section("Audit", None, findings_list(&findings))))
    };
    with_validator(panel, Box::new(check))
}
