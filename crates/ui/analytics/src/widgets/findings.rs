//! What the audit finds in logged calls.

use std::collections::BTreeSet;

use leptos::prelude::*;
use machvive_bridge::call_log::CallLog;
use machvive_bridge::validator::{CallTexts, Finding, RULES_OFF_KEY, Severity, ValidatorPart};
use machvive_kit::{Notice, Tone, browser::recall};
use machvive_model::{Entry, json};
use serde_json::value::RawValue;

/// The findings in some entries, each given as JSON text. A rule that is off in the inspector is off here too.
pub fn audit(validator: &ValidatorPart, log: &CallLog, entries: &[String]) -> Result<Vec<Finding>, String> {
    let off = recall(RULES_OFF_KEY).and_then(|off| serde_json::from_str(&off).ok()).unwrap_or_default();
    let key_of = |entry: &String| json::read::<Entry<Box<RawValue>>>(entry).ok()?.descriptor;
    let keys: BTreeSet<_> = entries.iter().filter_map(key_of).collect();
    let descriptors = keys.into_iter().filter_map(|key| log.descriptor_json(&key).map(|text| (key, text))).collect();
    validator.audit_calls(&CallTexts { entries: entries.to_vec(), descriptors }, &off)
}

/// Each finding with its rule, its place and its fix.
#[component]
pub fn Findings(findings: Vec<Finding>) -> impl IntoView {
    let item = |Finding { rule, severity, tool, place, message, fix, .. }| {
        let tone = if severity == Severity::Error { Tone::Error } else { Tone::Warning };
        let place = format!("{} · {} · {place}", tool.unwrap_or_default(), rule.id());
        view! { class = "mv",
            <Notice tone>
                <p class="finding-message">{message}</p>
                <p>{fix}</p>
                <p class="mono finding-place">{place}</p>
            </Notice>
        }
    };
    view! { class = "mv", <div class="stack">{findings.into_iter().map(item).collect_view()}</div> }
}
