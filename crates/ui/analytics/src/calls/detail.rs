//! One call. Each section is redrawn only when its own member changes, so open trees and typing are left alone.

use super::checks::{AuditOfCall, ParamsCheck};
use super::{editor::Params, open_call::OpenCall, outcome::CallOutcome};
use crate::clock;
use crate::flows::FormActions;
use crate::shell::{ImportedNote, Toast};
use crate::state::{Panel, Tab};
use crate::widgets::{Badge, Button, Fact, Section, caller_name, has_duration, on_plain_key};
use leptos::prelude::*;
use machvive_bridge::call_log::EntryPatch;
use machvive_kit::{Evidence, Glyph, Json, JsonTree, Notice};
use machvive_model::duration_text;

/// The pane beside a list, or in its place where the panel is narrow.
#[component]
pub fn DetailFrame(
    label: &'static str,
    title: String,
    /// Drawn after the title.
    #[prop(optional, into)]
    head: ViewFnOnce,
    on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    view! { class = "mv",
        <div class="detail" role="group" aria-label=label tabindex="-1" on:keydown=on_plain_key("Escape", move || on_close.run(()))>
            <div class="detail-head">
                <Button class="ghost square back" glyph=Glyph::CHEVRON_LEFT label="Back to the list" on_press=on_close />
                <h2 class="ellipsis" title=title.clone()>{title.clone()}</h2>
                {head.run()}
                <Button class="ghost square shut" glyph=Glyph::CLOSE label="Close detail" on_press=on_close />
            </div>
            <div class="scroll sections" tabindex="0">{children()}</div>
        </div>
    }
}

#[component]
pub fn CallDetail(id: String, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let call = OpenCall::new(Panel::current(), id);
    let effects = call.watch(|entry| entry.effects.clone());
    let head = move || {
        view! { class = "mv",
            {move || view! { class = "mv", <Badge look=call.status.get() words=call.status.get().as_str() /> }}
            <CallButtons call />
        }
    };
    let descriptor = move || {
        let value = Json::parse(&call.descriptor_json.get()?)?;
        Some(view! { class = "mv",
            <Section title="The tool at that time"><div class="well"><JsonTree value rows=0 /></div></Section>
        })
    };
    let form_flow = untrack(|| call.descriptor().form).and(call.peek(|entry| entry.flow.clone()));
    let form_actions = form_flow.map(|flow| view! { class = "mv", <FormActions flow call=call.id() /> });
    view! { class = "mv",
        <DetailFrame label="Call detail" title=call.tool() head on_close>
            <Show when=move || call.is_gone()><Notice>"This call is no longer in the log."</Notice></Show>
            <CallFacts call />
            <ParamsCheck call />
            <Params call />
            {form_actions}
            <CallOutcome call />
            <AuditOfCall call />
            {move || effects.get().map(|effects| view! { class = "mv", <Evidence effects=*effects /> })}
            <ImportedNote call=call.id() />
            <Note call />
            {descriptor}
        </DetailFrame>
    }
}

#[component]
fn CallButtons(call: OpenCall) -> impl IntoView {
    let panel = Panel::current();
    let push = move || {
        panel.say(match panel.log().push_to_data_layer(&call.id()) {
            true => Toast::News("Pushed to dataLayer.".to_owned()),
            false => Toast::Failure("This call could not be pushed to dataLayer.".to_owned()),
        });
    };
    let report = move || panel.report_call(call.id(), call.peek(|entry| entry.flow.clone()));
    let inspect = move || {
        let (tool, params) = (call.tool(), call.params.get());
        panel.attempt(async move { panel.services().inspect(&tool, params.as_ref().map_or("{}", Json::text)).await });
    };
    let inspect = panel.services().has_inspector().then(|| {
        view! { class = "mv", <Button class="ghost square" glyph=Glyph::TOOL label="Open in the inspector" on_press=inspect /> }
    });
    view! { class = "mv",
        <fieldset class="actions" disabled=move || call.is_gone()>
            <Button class="primary small" glyph=Glyph::REPLAY label="Replay" on_press=move || panel.replay_call_now(call.id()) />
            {inspect}
            <Button class="ghost square" glyph=Glyph::BUG label="Report" on_press=report />
            <Button class="ghost square" glyph=Glyph::CHART label="Push to dataLayer" on_press=push />
            <Button class="ghost square" glyph=Glyph::TRASH label="Delete" on_press=move || panel.delete(vec![call.id()]) />
        </fieldset>
    }
}

#[component]
fn CallFacts(call: OpenCall) -> impl IntoView {
    let panel = Panel::current();
    let took = call.watch(|entry| has_duration(entry.status).then(|| duration_text(entry.duration_ms)));
    let (started_at, caller, url) = call.peek(|entry| (entry.started_at, entry.caller, entry.url.clone()));
    let link = call.peek(|entry| entry.flow.clone()).map(|flow| {
        let show = move |_| panel.show_step(flow.clone(), call.id());
        view! { class = "mv",
            <button type="button" class="link to-flow" hidden=move || panel.is_on(Tab::Flows) on:click=show>"Show in its flow"</button>
        }
    });
    view! { class = "mv",
        <div class="facts-box">
            <dl class="facts">
                <Fact name="Started" value=clock::full(clock::millis(started_at)) />
                {move || view! { class = "mv", <Fact name="Took" value=took.get() /> }}
                <Fact name="Caller" value=caller.map(|caller| caller_name(caller).to_owned()) />
                <Fact name="Page" value=url wide=true />
            </dl>
            {link}
        </div>
    }
}

/// Saved at each keystroke, so that a reload loses nothing.
#[component]
fn Note(call: OpenCall) -> impl IntoView {
    let panel = Panel::current();
    let save = move |event| {
        let patch = EntryPatch { note: Some(&event_target_value(&event)), ..EntryPatch::default() };
        if let Err(failure) = panel.log().update(&call.id(), &patch) {
            panel.say(Toast::Failure(failure.message));
        }
    };
    // The note can also be edited in the Flows tab and in another browser tab. What is being typed is left alone.
    let field = NodeRef::<leptos::html::Textarea>::new();
    let note = call.watch(|entry| entry.note.clone().unwrap_or_default());
    Effect::new(move || {
        let note = note.get();
        if let Some(field) = field.get().filter(|field| field.matches(":focus") == Ok(false)) {
            field.set_value(&note);
        }
    });
    view! { class = "mv",
        <Section title="Note">
            <textarea rows="2" aria-label="Note on this call" placeholder="Add a note. It goes into exports and reports." node_ref=field on:input=save />
        </Section>
    }
}
