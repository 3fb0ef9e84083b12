//! Flags a result that breaks its tool's `outputSchema`. The audit decides, so that every panel agrees.

use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_bridge::validator::{Finding, Rule, RulesOff};
use machvive_kit::{Json, Notice, Tone};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::workbench::Current;

const MAX_LISTED: usize = 10;

/// What the audit reads of a call for this rule.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AuditedCall<'a> {
    result: &'a RawValue,
    output_schema: &'a RawValue,
}

#[component]
pub(super) fn OutputCheck(session: Current, result: Json) -> impl IntoView {
    let findings = RwSignal::new(Vec::new());
    let session = session.get_value();
    if let Some(calls) = session.read(|input| audited_calls(&result, input.definition.output_schema()?)) {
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

fn audited_calls(result: &Json, schema: &str) -> Option<String> {
    let [result, output_schema] = [result.text(), schema].map(|json| serde_json::from_str(json).ok());
    serde_json::to_string(&[AuditedCall { result: result?, output_schema: output_schema? }]).ok()
}
