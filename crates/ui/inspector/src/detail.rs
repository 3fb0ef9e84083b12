use std::sync::Arc;

use leptos::{html, prelude::*};
use machvive_bridge::validator::Severity;
use machvive_kit::{Glyph, Icon, format};
use machvive_workbench::{Findings, Workbench};

use crate::audit::Audit;
use crate::listing::Listing;
use crate::registry::Registry;

/// A longer description shows its start until it is opened.
const SHORT_DESCRIPTION: usize = 220;

/// The selected tool. It is drawn anew only for another tool, so registering it again keeps the focus.
#[component]
pub fn Detail(registry: Registry, audit: Audit) -> impl IntoView {
    let selection = registry.selection;
    let workbench = move |tool: Arc<Listing>| {
        let session = registry.session(&tool);
        let listing = Memo::new(move |_| selection.shown.get().filter(|shown| shown.key == tool.key));
        let heading = move || listing.get().map(|tool| view! { class = "mv", <ToolHeading tool audit /> });
        view! { class = "mv", <Workbench session>{heading}</Workbench> }
    };
    view! { class = "mv",
        <div class="tool-detail" on:focusin=move |_| selection.keep_shown() on:click=move |_| selection.keep_shown()>
            <For each=move || selection.shown.get() key=|tool| tool.key.clone() children=workbench />
        </div>
    }
}

#[component]
fn ToolHeading(tool: Arc<Listing>, audit: Audit) -> impl IntoView {
    let is_long = tool.description.len() > SHORT_DESCRIPTION || tool.description.lines().count() > 3;
    let open = RwSignal::new(!is_long);
    let more = is_long.then(|| {
        view! { class = "mv",
            <button type="button" class="link" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                {move || if open.get() { "Show less" } else { "Show more" }}
            </button>
        }
    });
    let origin = tool.frame.as_ref().map(|frame| format!("in the frame {frame}"));
    let subtitle: Vec<_> =
        Some(tool.title.clone()).filter(|title| !title.is_empty()).into_iter().chain(origin).collect();
    view! { class = "mv",
        <div class="tool-head">
            <div class="tool-title">
                <h3>{tool.name.clone()}</h3>
                {tool.badges()}
                <span class="spacer" />
                <AuditReport tool=tool.clone() audit />
            </div>
            <p class="tool-subtitle" hidden=subtitle.is_empty()>{subtitle.join(" · ")}</p>
            <p class="tool-description" class:clamped=move || !open.get()>{tool.description.clone()}</p>
            {more}
        </div>
    }
}

/// A button in the title row that opens the findings. It arrives late, so it takes no room that would move the form.
#[component]
fn AuditReport(tool: Arc<Listing>, audit: Audit) -> impl IntoView {
    let tool = StoredValue::new(tool);
    let findings = Memo::new(move |_| [audit.findings(Some(&tool.read_value().key)), audit.findings(None)].concat());
    let off = Memo::new(move |_| audit.rules_off(&tool.read_value().name));
    let open = RwSignal::new(false);
    let toggle = NodeRef::<html::Button>::new();
    let tally = Memo::new(move |_| {
        let errors = findings.read().iter().filter(|finding| finding.severity == Severity::Error).count();
        let warnings = findings.read().len() - errors;
        match (errors, warnings, off.read().len()) {
            (0, 0, 0) => None,
            (0, 0, off) => Some(("", format!("{} off", format::counted(off, "rule")))),
            (0, _, _) => Some(("warn", format::counted(warnings, "warning"))),
            (_, 0, _) => Some(("err", format::counted(errors, "error"))),
            _ => {
                Some(("err", format!("{}, {}", format::counted(errors, "error"), format::counted(warnings, "warning"))))
            }
        }
    });
    let on_switch = Callback::new(move |(rule, off): (String, bool)| {
        _ = toggle.get_untracked().map(|toggle| toggle.focus());
        audit.switch(&tool.read_value().name, &rule, off);
    });
    let report = move || {
        open.get().then(|| view! { class = "mv", <Findings findings=findings.get() off=off.get() on_switch /> })
    };
    view! { class = "mv",
        <button
            type="button"
            class=move || format!("badge audit-toggle {}", tally.get().unwrap_or_default().0)
            node_ref=toggle
            hidden=move || tally.read().is_none() && !open.get()
            aria-expanded=move || open.get().to_string()
            on:click=move |_| open.set(!open.get())
        >
            <Icon glyph=Glyph::SHIELD />
            {move || tally.get().map_or("Audit".to_owned(), |(_, words)| words)}
            <Icon glyph=Glyph::CHEVRON_DOWN />
        </button>
        {report}
    }
}
