//! Naming, choosing and starting a flow.

use super::story::Story;
use crate::widgets::{Button, Choice, Menu, on_plain_key};
use crate::{address, clock, state::Panel};
use leptos::prelude::*;
use machvive_kit::Glyph;
use machvive_model::{Flow, query::FlowSummary};
use std::sync::Arc;

/// The menu offers this many flows, the latest ones.
const MOST_FLOWS: usize = 500;

#[component]
pub fn FlowHeader(
    flows: Memo<Vec<FlowSummary>>,
    shown: Memo<Option<String>>,
    story: Memo<Arc<Story>>,
) -> impl IntoView {
    let panel = Panel::current();
    let choices = move || {
        let choice = |flow: &FlowSummary| {
            let name = flow.name.as_deref().unwrap_or_else(|| address::path(&flow.url));
            Choice::new(
                Some(flow.id.clone()),
                &flow.id,
                format!("{name} · {}", clock::brief(clock::millis(flow.started_at))),
            )
        };
        let flows = flows.read();
        let has_own = panel.log().current_flow().is_some() || panel.flow_choice.started.read().is_some();
        let following = if has_own { "Current flow" } else { "Latest flow" };
        [Choice::new(None, "", following)].into_iter().chain(flows.iter().rev().take(MOST_FLOWS).map(choice)).collect()
    };
    view! { class = "mv",
        <div class="flow-head" hidden=move || flows.read().is_empty()>
            <div class="flow-title">
                <For each=move || shown.get() key=String::clone let:id>
                    <FlowName id flows />
                    <p class="faint ellipsis figures">{move || circumstances(&story.read().flow)}</p>
                </For>
            </div>
            <Menu label="Flow" choices=Signal::derive(choices) chosen=panel.flow_choice.chosen />
            <NewFlowButton class="compact" />
        </div>
    }
}

#[component]
pub fn NewFlowButton(#[prop(optional)] class: &'static str) -> impl IntoView {
    let panel = Panel::current();
    view! { class = "mv", <Button class glyph=Glyph::PLUS label="New flow" on_press=move || panel.ask("Start a new flow", NewFlowForm) /> }
}

/// When a flow began, and under what conditions.
fn circumstances(flow: &Flow) -> String {
    let parts = [
        Some(clock::brief(clock::millis(flow.started_at))),
        flow.cut.then(|| "earliest steps dropped".to_owned()),
        flow.start.viewport.map(|viewport| format!("{} × {}", viewport.width, viewport.height)),
        flow.start.locale.clone(),
        flow.start.time_zone.clone(),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// Saved at each keystroke.
#[component]
fn FlowName(id: String, flows: Memo<Vec<FlowSummary>>) -> impl IntoView {
    let panel = Panel::current();
    let name = flows.read_untracked().iter().find(|flow| flow.id == id).and_then(|flow| flow.name.clone());
    view! { class = "mv",
        <input
            class="flow-name"
            aria-label="Name of this flow"
            placeholder="Name this flow"
            autocomplete="off"
            prop:value=name.unwrap_or_default()
            on:input=move |event| _ = panel.log().rename_flow(&id, event_target_value(&event).trim())
        />
    }
}

#[component]
fn NewFlowForm() -> impl IntoView {
    let panel = Panel::current();
    let typed = RwSignal::new(String::new());
    let start = move || {
        let name = typed.read().trim().to_owned();
        panel.log().start_flow(Some(name.as_str()).filter(|name| !name.is_empty()));
        panel.flow_choice.show(None);
        panel.flow_choice.started.set(Some(name));
        panel.refresh();
        panel.close_dialog();
    };
    view! { class = "mv",
        <div class="sheet-body">
            <p class="muted">"What happens in this tab from now on is a flow of its own, which you can report and replay."</p>
            <label class="field">
                "Name"
                <input
                    class="first"
                    placeholder="Checkout with a coupon"
                    autocomplete="off"
                    on:input=move |event| typed.set(event_target_value(&event))
                    on:keydown=on_plain_key("Enter", start)
                />
            </label>
        </div>
        <div class="sheet-foot">
            <Button label="Cancel" on_press=move || panel.close_dialog() />
            <Button class="primary" label="Start" on_press=start />
        </div>
    }
}
