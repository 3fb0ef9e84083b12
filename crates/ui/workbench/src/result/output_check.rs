//! Flags a result that breaks its tool's `outputSchema`. The audit decides, so that every panel agrees.

use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_bridge::validator::{CallTexts, Finding, Rule, RulesOff};
use machvive_kit::{Json, Notice, Tone};
use machvive_model::Entry;
use serde_json::value::RawValue;

use crate::Tool;
use crate::workbench::Current;

const MAX_LISTED: usize = 10;

#[component]
pub(super) fn OutputCheck(session: Current, result: Json) -> impl IntoView {
    let findings = RwSignal::new(Vec::new());
    let session = session.get_value();
    if let Some(calls) = session
        .read(|input| input.definition.output_schema().and(input.tool.as_ref()).and_then(|tool| as_call(&result, tool)))
    {
        spawn_local(async move {
            let validator = session.host.validator().await;
            let found = validator.and_then(|validator| validator.audit_calls(&calls, &RulesOff::default()));
            let broken = found.into_iter().flatten().filter(|finding| finding.rule == Rule::ResultBreaksSchema);
            findings.try_set(broken.take(MAX_LISTED).collect());
        });
    }
    let line = |Finding { message, place, .. }| view! { class = "mv", <p>{message} " " <code>{place}</code></p> };
    move || {
        let lines: Vec<_> = findings.get().into_iter().map(line).collect();
        (!lines.is_empty()).then(|| view! { class = "mv", <Notice tone=Tone::Warning>{lines}</Notice> })
    }
}

fn as_call(result: &Json, tool: &Tool) -> Option<CallTexts> {
    let (key, result) = (String::new(), serde_json::from_str::<&RawValue>(result.text()).ok());
    let entry = serde_json::to_string(&Entry { descriptor: Some(key.clone()), result, ..Entry::default() }).ok()?;
    Some(CallTexts { entries: vec![entry], descriptors: [(key, tool.descriptor.clone())].into() })
}
