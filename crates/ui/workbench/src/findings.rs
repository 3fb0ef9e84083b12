use leptos::prelude::*;
use machvive_bridge::validator::{Finding, Severity};
use machvive_kit::{Glyph, Icon};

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
        let words = if off { "Switch off this rule" } else { "Switch on this rule" };
        let label = format!("{words}, {rule}, for this tool");
        view! { class = "mv",
            <button type="button" class="link" title=label.clone() aria-label=label on:click=move |_| on_switch.run((rule.clone(), off))>
                {words}
            </button>
        }
    };
    let finding = move |Finding { rule, severity, index, place, message, fix, .. }| {
        let (class, glyph, severity) = match severity {
            Severity::Error => ("finding err", Glyph::ALERT, "Error"),
            Severity::Warning => ("finding warn", Glyph::INFO, "Warning"),
        };
        let rule = rule.to_string();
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
