use leptos::prelude::*;
use machvive_form::json;
use machvive_kit::{Glyph, Icon};
use serde_json::Value;

/// A `Finding` of `js/contracts/audit.ts`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: String,
    pub is_error: bool,
    /// The tool's position in the audited list; `None` for a finding about the whole list.
    pub index: Option<usize>,
    pub place: String,
    pub message: String,
    pub fix: String,
}

impl Finding {
    /// Reads what `auditTools` returns.
    pub fn parse_all(text: &str) -> Vec<Self> {
        let read = |finding: &Value| {
            let text = |member| finding[member].as_str().unwrap_or_default().to_owned();
            Self {
                rule: text("rule"),
                is_error: finding["severity"] == "error",
                index: finding["index"].as_u64().map(|index| index as usize),
                place: text("place"),
                message: text("message"),
                fix: text("fix"),
            }
        };
        json::parse(text).unwrap_or_default().as_array().into_iter().flatten().map(read).collect()
    }
}

/// One tool's audit findings, each with a way to switch its rule off for that tool.
#[component]
pub fn Findings(
    findings: Vec<Finding>,
    /// The rules that are switched off.
    off: Vec<String>,
    /// Is given a rule, and whether it is to be off.
    on_switch: Callback<(String, bool)>,
) -> impl IntoView {
    let switch = move |rule: String, off: bool| {
        let words = if off { "Switch off" } else { "Switch on" };
        let label = format!("{words} {rule} for this tool");
        view! { class = "mv",
            <button type="button" class="link" title=label.clone() aria-label=label on:click=move |_| on_switch.run((rule.clone(), off))>
                {words}
            </button>
        }
    };
    let finding = move |Finding { rule, is_error, index, place, message, fix }| {
        let (class, glyph, severity) =
            if is_error { ("finding err", Glyph::ALERT, "Error") } else { ("finding warn", Glyph::INFO, "Warning") };
        let switch = index.map(|_| switch(rule.clone(), true));
        let source = if place.is_empty() { rule } else { format!("{rule} · {place}") };
        view! { class = "mv",
            <li class=class>
                <span role="img" aria-label=severity><Icon glyph /></span>
                <p>{message} " " <span class="muted">{fix}</span></p>
                <p class="finding-rule"><code>{source}</code> {switch}</p>
            </li>
        }
    };
    let silenced = move |rule: String| {
        let words = format!("{rule} is off");
        view! { class = "mv",
            <li class="finding">
                <span><Icon glyph=Glyph::SHIELD /></span>
                <p class="finding-rule"><code>{words}</code> {switch(rule, false)}</p>
            </li>
        }
    };
    view! { class = "mv",
        <ul class="findings">{findings.into_iter().map(finding).collect_view()} {off.into_iter().map(silenced).collect_view()}</ul>
    }
}
