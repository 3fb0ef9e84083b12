//! One call. Each section is redrawn only when its own member changes, so open trees and typing are left alone.

use super::{checks, editor};
use crate::clock;
use crate::contracts::{json, number, object, parsed, pretty, text};
use crate::reactive::{live, memo, memo_boxed};
use crate::shell::{Toast, UNCAPTURED_ADVICE, caller_name};
use crate::state::Panel;
use crate::widgets::{button, on_plain_key, section, status_badge};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, JsString};
use leptos::{prelude::*, task::spawn_local};
use machvive_kit::{CopyButton, Glyph, JsonTree, LongText, Notice, ResultView, format, js};
use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlTextAreaElement};

const NOTE_PAUSE_MS: u32 = 600;

/// An `Entry` that follows the log, and keeps its last state once the log has let it go.
#[derive(Clone, Copy)]
pub struct OpenCall {
    entry: Memo<JsValue>,
}

impl OpenCall {
    pub fn entry(self) -> JsValue {
        self.entry.get()
    }

    pub fn id(self) -> JsValue {
        js::get(&self.entry.get_untracked(), "id")
    }

    /// The JSON text of a member.
    pub fn watch(self, key: &'static str) -> Memo<JsValue> {
        memo(move || json(&js::get(&self.entry(), key)))
    }
}

pub fn detail(panel: Panel, id: JsValue) -> AnyView {
    let stored = memo(move || {
        panel.feed().facets.track();
        panel.log().get_json(&id)
    });
    let is_gone = memo(move || !stored.get().is_string());
    let entry = memo_boxed(Box::new(move |last: Option<&JsValue>| match stored.get() {
        json if json.is_string() => parsed(&json),
        _ => last.cloned().unwrap_or_default(),
    }));
    let call = OpenCall { entry };
    let descriptor = Some(js::get(&call.entry(), "descriptor")).filter(JsValue::is_string);
    let descriptor = descriptor.map(|key| parsed(&panel.log().descriptor(&key))).unwrap_or_default();
    let close = move || {
        panel.selection().reading.set(false);
        panel.focus(&["#calls"]);
    };
    let status = memo(move || text(&call.entry(), "status"));
    let outcome = move || {
        status.track();
        untrack(|| outcome(&call.entry()))
    };
    view! { class = "mv",
        <div class="detail" role="group" aria-label="Call detail" tabindex="-1" on:keydown=on_plain_key("Escape", close)>
            <div class="detail-head">
                {button("ghost square back", Glyph::CHEVRON_LEFT, "Back to the list", close)}
                <h2 class="ellipsis">{text(&call.entry(), "tool")}</h2>
                {live(move || status_badge(&status.get(), status.get()))}
                <span class="spacer" />
                {actions(panel, call, is_gone)}
                {button("ghost square shut", Glyph::CLOSE, "Close detail", close)}
            </div>
            <div class="scroll sections">
                <div hidden=move || !is_gone.get()><Notice>"This call is no longer in the log."</Notice></div>
                {live(move || facts(&call.entry()))}
                {checks::schema_flag(panel, call, js::get(&descriptor, "inputSchema"))}
                {editor::params(panel, call)}
                {live(outcome)}
                {checks::findings(panel, call)}
                {note(panel, call)}
                {descriptor.is_object().then(|| tool_as_it_was(descriptor))}
            </div>
        </div>
    }
    .into_any()
}

fn actions(panel: Panel, call: OpenCall, is_gone: Memo<bool>) -> AnyView {
    let alone = move || Array::of1(&call.id());
    let push = move || {
        panel.say(match panel.log().push_to_data_layer(&call.id()) {
            true => Toast::News("Pushed to dataLayer.".to_owned()),
            false => Toast::Failure("This call could not be pushed to dataLayer.".to_owned()),
        });
    };
    view! { class = "mv",
        <fieldset class="actions" disabled=move || is_gone.get()>
            {button("primary small", Glyph::REPLAY, "Replay", move || panel.replay_now(alone(), Array::new()))}
            {button("ghost square", Glyph::BUG, "Report", move || panel.report(alone()))}
            {button("ghost square", Glyph::CHART, "Push to dataLayer", push)}
            {button("ghost square", Glyph::TRASH, "Delete", move || panel.delete(&alone()))}
        </fieldset>
    }
    .into_any()
}

fn facts(entry: &JsValue) -> AnyView {
    let has_ended = ["ok", "error", "cancelled"].contains(&text(entry, "status").as_str());
    let facts = [
        ("Started", clock::parse(&text(entry, "startedAt")).map(clock::full).unwrap_or_default()),
        ("Took", if has_ended { format::duration(number(entry, "durationMs")) } else { String::new() }),
        ("Caller", caller_name(&text(entry, "caller")).to_owned()),
        ("Page", text(entry, "url")),
    ];
    let fact = |(name, value): (&'static str, String)| {
        view! { class = "mv", <div><dt>{name}</dt><dd class="ellipsis" title=value.clone()>{value.clone()}</dd></div> }
            .into_any()
    };
    let facts: Vec<_> = facts.into_iter().filter(|(_, value)| !value.is_empty()).map(fact).collect();
    view! { class = "mv", <dl class="facts">{facts}</dl> }.into_any()
}

/// A button that copies a value as indented JSON.
pub fn copy_json(value: JsValue) -> AnyView {
    view! { class = "mv", <CopyButton text=move || pretty(&value) /> }.into_any()
}

fn outcome(entry: &JsValue) -> AnyView {
    let result = js::get(entry, "result");
    let status = text(entry, "status");
    let remark = match status.as_str() {
        "pending" => "The tool is still running.".to_owned(),
        "interrupted" => "The page went away before the tool ended.".to_owned(),
        "cancelled" => "The caller cancelled this call.".to_owned(),
        "seen" => format!("This call was seen but not captured. {UNCAPTURED_ADVICE}"),
        "ok" if result.is_undefined() => "The call ended without a result.".to_owned(),
        _ => String::new(),
    };
    let remark = (!remark.is_empty()).then(|| view! { class = "mv", <Notice>{remark}</Notice> }.into_any());
    let result = (!result.is_undefined()).then(|| {
        section(
            "Result",
            Some(copy_json(result.clone())),
            view! { class = "mv", <ResultView value=result /> }.into_any(),
        )
    });
    let title = if status == "cancelled" { "Reason" } else { "Error" };
    let error = js::get(entry, "error").dyn_into().ok().map(|message| section(title, None, error(entry, message)));
    [remark, error, result].into_iter().flatten().collect::<Vec<_>>().into_any()
}

fn error(entry: &JsValue, message: JsString) -> AnyView {
    let stack = js::get(entry, "stack").dyn_into().ok().map(|text: JsString| {
        view! { class = "mv", <details><summary>"Stack"</summary><pre><LongText text /></pre></details> }.into_any()
    });
    view! { class = "mv",
        <div class="failure-box">
            <pre><strong>{text(entry, "errorName")}</strong><LongText text=message /></pre>
            {stack}
        </div>
    }
    .into_any()
}

/// Saved as it is typed. Saving uses no signal, so it still happens when the panel has just gone.
fn note(panel: Panel, call: OpenCall) -> AnyView {
    let (log, id) = (panel.log(), call.id());
    let save = move |typed: String| {
        _ = log.update(&id, &object(&[("note", Some(typed).filter(|typed| !typed.is_empty()).into())]));
    };
    let save_later = save.clone();
    let on_input = move |event: Event| {
        let (field, save) = (event_target::<HtmlTextAreaElement>(&event), save_later.clone());
        let typed = field.value();
        spawn_local(async move {
            TimeoutFuture::new(NOTE_PAUSE_MS).await;
            if field.value() == typed {
                save(typed);
            }
        });
    };
    let field = view! { class = "mv",
        <textarea
            rows="2"
            aria-label="Note on this call"
            placeholder="Add a note. It goes into exports and reports."
            prop:value=text(&call.entry(), "note")
            on:input=on_input
            on:change=move |event| save(event_target_value(&event))
        />
    };
    section("Note", None, field.into_any())
}

fn tool_as_it_was(descriptor: JsValue) -> AnyView {
    let tree = view! { class = "mv", <div class="well"><JsonTree value=descriptor rows=0 /></div> };
    section("The tool at that time", None, tree.into_any())
}
