//! What the audit finds in logged calls.

use leptos::prelude::*;
use machvive_bridge::call_log::CallLog;
use machvive_bridge::validator::{Finding, RULES_OFF_KEY, Severity, ValidatorPart};
use machvive_kit::{Notice, Tone, browser::recall};
use machvive_model::{Descriptor, Entry, json};
use serde_json::value::RawValue;

/// The findings in some entries, each given as JSON text. A rule that is off in the inspector is off here too.
pub fn audit(validator: &ValidatorPart, log: &CallLog, entries: &[String]) -> Result<Vec<Finding>, String> {
    let off = recall(RULES_OFF_KEY).and_then(|off| serde_json::from_str(&off).ok()).unwrap_or_default();
    let with_schema = |text: &String| {
        let mut entry: Entry<Box<RawValue>> = json::read(text).ok()?;
        let descriptor = entry.descriptor.as_ref().and_then(|key| log.descriptor_json(key));
        let schema = descriptor.and_then(|descriptor| Descriptor::from_json(&descriptor).output_schema);
        entry.other.extend(schema.map(|schema| ("outputSchema".to_owned(), schema)));
        Some(entry)
    };
    let calls: Vec<_> = entries.iter().filter_map(with_schema).collect();
    validator.audit_calls(&serde_json::to_string(&calls).map_err(|error| error.to_string())?, &off)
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
