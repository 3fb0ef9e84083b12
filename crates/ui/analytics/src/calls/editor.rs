//! A call's params, as a tree or as text to edit and run again.

use super::detail::{OpenCall, copy_json};
use crate::contracts::{json, object, parsed, pretty, text};
use crate::reactive::live;
use crate::replay::Consent;
use crate::state::Panel;
use crate::task::{Scope, settled};
use crate::widgets::{button, on_plain_key, section, status_badge};
use js_sys::{Array, JSON};
use leptos::{ev::KeyboardEvent, prelude::*};
use machvive_kit::{Glyph, JsonTree, ResultView, hub::Hub, js};
use machvive_mask::placeholders;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

pub fn params(panel: Panel, call: OpenCall) -> AnyView {
    let json = call.watch("params");
    let editing = RwSignal::new(false);
    let draw = move || {
        if editing.get() {
            return Some(untrack(|| Editor::new(panel, call, editing).view()));
        }
        let value = Some(parsed(&json.get())).filter(|value| !value.is_undefined())?;
        let edit = move || {
            editing.set(true);
            panel.focus(&[".params-text"]);
        };
        let controls = vec![button("ghost small edit", Glyph::PENCIL, "Edit", edit), copy_json(value.clone())];
        let tree = view! { class = "mv", <div class="well"><JsonTree value /></div> };
        Some(section("Params", Some(controls.into_any()), tree.into_any()))
    };
    live(draw)
}

#[derive(Clone, Copy)]
struct Editor {
    panel: Panel,
    scope: Scope,
    call: OpenCall,
    editing: RwSignal<bool>,
    confirmed: RwSignal<bool>,
    draft: RwSignal<String>,
    problem: RwSignal<String>,
    /// The masked result of the latest run: `undefined` before any, and `null` during one.
    result: RwSignal<JsValue>,
}

impl Editor {
    fn new(panel: Panel, call: OpenCall, editing: RwSignal<bool>) -> Self {
        Self {
            panel,
            scope: Scope::current(),
            call,
            editing,
            confirmed: RwSignal::new(false),
            draft: RwSignal::new(pretty(&js::get(&call.entry(), "params")).as_string().unwrap_or_default()),
            problem: RwSignal::new(String::new()),
            result: RwSignal::new(JsValue::UNDEFINED),
        }
    }

    fn leave(self) {
        self.editing.set(false);
        self.panel.focus(&[".edit"]);
    }

    /// The draft's value, or nothing after saying what is wrong with it.
    fn read(self) -> Option<JsValue> {
        let params = match JSON::parse(&self.draft.get()) {
            Ok(params) if params.is_object() => Ok(params),
            Ok(_) => Err("Params are a JSON object, such as {\"quantity\": 3}.".to_owned()),
            Err(error) => Err(format!("This is not JSON. {}", js::message(&error))),
        };
        self.problem.set(params.as_ref().err().cloned().unwrap_or_default());
        params.ok()
    }

    fn save(self) {
        let Some(params) = self.read() else { return };
        match self.panel.log().update(&self.call.id(), &object(&[("params", params)])) {
            Ok(_) => {
                self.panel.refresh();
                self.leave();
            }
            Err(error) => self.problem.set(js::message(&error)),
        }
    }

    fn replay(self) {
        let Some(params) = self.read().filter(|_| !self.result.get().is_null()) else { return };
        self.scope.spawn(async move {
            let tool = text(&self.call.entry(), "tool");
            if !self.confirmed.get() && !is_read_only(self.panel, &tool).await {
                let go_on = move |_| {
                    if self.confirmed.try_set(true).is_none() {
                        self.replay();
                    }
                };
                let consent =
                    Consent { writing: Array::of1(&tool.into()), secrets: Array::new(), go_on: Arc::new(go_on) };
                return consent.ask(self.panel);
            }
            self.result.set(JsValue::NULL);
            let log = self.panel.log();
            let masked =
                settled(log.replay(&self.call.id(), &params)).await.and_then(|result| log.mask_json(&json(&result)));
            self.problem.set(masked.as_ref().err().map(js::message).unwrap_or_default());
            self.result.set(parsed(&masked.unwrap_or_default()));
        });
    }

    fn view(self) -> AnyView {
        let Self { draft, problem, result, .. } = self;
        let on_key = move |event: KeyboardEvent| match event.ctrl_key() || event.meta_key() {
            true => on_plain_key("Enter", move || self.replay())(event),
            false => on_plain_key("Escape", move || self.leave())(event),
        };
        let form = view! { class = "mv",
            <div class="stack" on:keydown=on_key>
                <textarea
                    class="mono params-text"
                    rows=(draft.get().lines().count() + 1).clamp(4, 14).to_string()
                    spellcheck="false"
                    aria-label="Params as JSON"
                    aria-describedby="params-problem"
                    aria-invalid=move || (!problem.get().is_empty()).to_string()
                    prop:value=draft.get()
                    on:input=move |event| draft.set(event_target_value(&event))
                />
                <p class="faint" hidden=move || placeholders(&draft.get()).next().is_none()>
                    "Type the real value over each masked one. A placeholder is never sent to a tool."
                </p>
                <p id="params-problem" class="problem" role="alert">{live(move || problem.get())}</p>
                <div class="actions">
                    {button("primary small", Glyph::REPLAY, "Replay edited", move || self.replay())}
                    {button("small plain", Glyph::CHECK, "Save to the log", move || self.save())}
                    {button("ghost small plain", Glyph::CLOSE, "Cancel", move || self.leave())}
                </div>
                <div class="edited-result" role="status">{live(move || new_result(result.get()))}</div>
            </div>
        };
        section("Params", None, form.into_any())
    }
}

fn new_result(result: JsValue) -> Option<AnyView> {
    let status = match js::get(&result, "isError").is_truthy() {
        _ if result.is_undefined() => return None,
        _ if result.is_null() => "running",
        true => "error",
        false => "ok",
    };
    let content = result.is_object().then(|| view! { class = "mv", <ResultView value=result /> }.into_any());
    Some(section("Result with these params", Some(status_badge(status, status.to_owned())), content.into_any()))
}

/// Goes by the tool that would run now, since a recording can claim anything.
async fn is_read_only(panel: Panel, name: &str) -> bool {
    let hub: Hub = js::get(&panel.state().services.replay_services(), "hub").unchecked_into();
    let tools: Array = settled(hub.list_tools()).await.unwrap_or_default();
    let mut hints = tools.iter().filter(|tool| text(tool, "name") == name).peekable();
    hints.peek().is_some() && hints.all(|tool| js::get(&js::get(&tool, "annotations"), "readOnlyHint").is_truthy())
}
