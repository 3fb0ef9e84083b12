//! What is shown while no tool is.

use leptos::prelude::*;
use machvive_kit::{Glyph, IconButton, Notice, Tone, outgoing::CopyButton};
use machvive_openapi::{
    Risk,
    dashboard::{Overview, State},
};
use machvive_workbench::Findings;

use crate::risk::{self, RISKS};
use crate::store::{Page, Store};

const GENERATE: &str = "machvive generate";

#[component]
pub fn Summary(store: Store) -> impl IntoView {
    view! { class = "mv",
        <div class="title overview">
            <span class="back"><IconButton glyph=Glyph::CHEVRON_LEFT label="All tools" on_click=move || store.go_to(Page::Start) /></span>
            <b>"Overview"</b>
        </div>
        <div class="scroll" tabindex="0"><div class="summary">{move || store.with_overview(content)}</div></div>
    }
}

fn content(overview: &Overview) -> impl IntoView + use<> {
    let heading = match overview.tools.len() {
        0 => "The document gives no tools yet".to_owned(),
        all => format!("{} of {all} tools enabled", overview.count(|row| row.is_enabled())),
    };
    let is_empty = overview.tools.is_empty();
    let advice = match is_empty {
        true => "Each operation becomes a tool. This page follows the document as you save it.",
        false => "Choose a tool to read its findings, edit its description or run it.",
    };
    let unmet = |unmet: String| view! { class = "mv", <Notice tone=Tone::Error>{unmet}</Notice> };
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
            <p class="muted">{advice}</p>
        </div>
        <div class="cards" hidden=is_empty>{RISKS.map(|risk| card(overview, risk))}</div>
        <section>
            <h3 class="eyebrow">"Audit"</h3>
            {verdict(overview)}
            {held_back(overview)}
            {overview.unmet.iter().cloned().map(unmet).collect_view()}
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
    let enabled = overview.count(|row| row.risk == risk && row.is_enabled());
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
    let words = match overview.count(|row| row.is_enabled() && row.warnings > 0) {
        0 => "No enabled tool has a finding.".to_owned(),
        1 => "1 enabled tool has warnings. It is listed under Findings.".to_owned(),
        warned => format!("{warned} enabled tools have warnings. They are listed under Findings."),
    };
    view! { class = "mv", <p class="muted">{words}</p> }
}

/// The tools that are blocked or broken, each with its reason.
fn held_back(overview: &Overview) -> impl IntoView + use<> {
    let items = overview.absent.iter().chain(&overview.tools).filter_map(|row| {
        let (word, reason) = match row.state.clone() {
            State::Blocked(reason) => ("Blocked", reason),
            State::Broken(reason) => ("Broken", format!("No tool can be made, since {reason}.")),
            _ => return None,
        };
        Some(view! { class = "mv",
            <li>
                <span><a class="link" href=format!("#{}", row.key)>{row.name.clone()}</a> " " <span class="badge err">{word}</span></span>
                <span class="muted">{reason}</span>
            </li>
        })
    });
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then(|| view! { class = "mv", <ul class="table held-back">{items}</ul> })
}
