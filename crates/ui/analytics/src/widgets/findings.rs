//! What the audit finds in logged calls.

use leptos::prelude::*;
use machvive_bridge::validator::{Finding, RULES_OFF_KEY, Severity, ValidatorPart};
use machvive_kit::{Notice, Tone, browser::recall};

/// The findings in some entries, each given as JSON text. A rule that is off in the inspector is off here too.
pub fn audit(validator: &ValidatorPart, entries: &[String]) -> Result<Vec<Finding>, String> {
    let off = recall(RULES_OFF_KEY).and_then(|off| serde_json::from_str(&off).ok()).unwrap_or_default();
    validator.audit_calls(&format!("[{}]", entries.join(",")), &off)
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
