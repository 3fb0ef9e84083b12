//! What is shown while no tool is.

use leptos::prelude::*;
use machvive_kit::{Notice, Tone, outgoing::CopyButton};
use machvive_openapi::{Risk, dashboard::Overview};
use machvive_workbench::Findings;

use crate::risk::{self, RISKS};
use crate::store::Store;

const GENERATE: &str = "machvive generate";

#[component]
pub fn Summary(store: Store) -> impl IntoView {
    view! { class = "mv", <div class="scroll" tabindex="0"><div class="summary">{move || store.with_overview(content)}</div></div> }
}

fn content(overview: &Overview) -> impl IntoView + use<> {
    let heading = format!("{} of {} tools are enabled", overview.count(|row| row.enabled), overview.tools.len());
    let skipped = overview.skipped.iter().map(|skipped| (skipped.route.clone(), skipped.reason.clone()));
    let excluded = overview.excluded.iter().map(|route| (route.clone(), "safety.exclude drops it".to_owned()));
    let left_out: Vec<_> = skipped.chain(excluded).collect();
    let has_left_out = !left_out.is_empty();
    let left_out = left_out.into_iter().map(|(route, reason)| {
        view! { class = "mv", <li><code>{route}</code><span class="muted">{reason}</span></li> }
    });
    let note = |note: String| view! { class = "mv", <Notice tone=Tone::Warning>{note}</Notice> };
    view! { class = "mv",
        <div>
            <h2>{heading}</h2>
            <p class="muted">"Choose a tool to read its findings, edit its description or run it."</p>
        </div>
        <div class="cards">{RISKS.map(|risk| card(overview, risk))}</div>
        <section>
            <h3 class="eyebrow">"Audit"</h3>
            {verdict(overview)}
            <Findings findings=overview.findings.clone() off=Vec::new() on_switch=Callback::new(drop) />
            {overview.notes.iter().cloned().map(note).collect_view()}
        </section>
        <section>
            <h3 class="eyebrow">"Bring your edits into the app"</h3>
            <p class="muted">"They are saved in " <code>".webmcp-codegen.json"</code> ". The app changes when you run:"</p>
            <div class="well command"><code>{GENERATE}</code><CopyButton text=|| GENERATE /></div>
        </section>
        <section hidden=!has_left_out>
            <h3 class="eyebrow">"Left out"</h3>
            <ul class="table">{left_out.collect_view()}</ul>
        </section>
    }
}

fn card(overview: &Overview, risk: Risk) -> impl IntoView + use<> {
    let all = overview.count(|row| row.risk == risk);
    let enabled = overview.count(|row| row.risk == risk && row.enabled);
    view! { class = "mv",
        <section class="card">
            <h3><span class=format!("dot {}", risk::label(risk).tone)></span>{risk::label(risk).title}</h3>
            <p class="figures"><strong>{enabled}</strong><span class="muted">{format!(" of {all} on")}</span></p>
            <progress max=all.max(1) value=enabled aria-label=format!("{} tools that are on", risk::label(risk).title)></progress>
            <p class="faint">{risk::label(risk).explanation}</p>
        </section>
    }
}

fn verdict(overview: &Overview) -> impl IntoView + use<> {
    let tools =
        |number| if number == 1 { "1 enabled tool has".to_owned() } else { format!("{number} enabled tools have") };
    let (tone, words) = match (overview.count(|row| row.errors > 0), overview.count(|row| row.warnings > 0)) {
        (0, 0) => (Tone::Ok, "No enabled tool has a finding.".to_owned()),
        (0, warned) => (Tone::Ok, format!("No errors. {} warnings, listed under Findings.", tools(warned))),
        (failed, _) => (
            Tone::Error,
            format!("{} errors, so generate will write nothing. They are listed under Findings.", tools(failed)),
        ),
    };
    view! { class = "mv", <Notice tone>{words}</Notice> }
}
