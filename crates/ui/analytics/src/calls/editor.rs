//! A call's params, as a tree or as text to edit and run again.

use super::open_call::OpenCall;
use crate::replay::Consent;
use crate::shell::Toast;
use crate::widgets::{Badge, Button, CopyJson, Look, Section, indented, on_plain_key};
use crate::{state::Panel, task::Scope};
use leptos::{ev::KeyboardEvent, prelude::*};
use machvive_bridge::call_log::EntryPatch;
use machvive_kit::{Glyph, Json, JsonTree, ResultView};
use machvive_mask::placeholders;
use machvive_model::Reading;
use serde_json::value::RawValue;

#[component]
pub fn Params(call: OpenCall) -> impl IntoView {
    let editing = RwSignal::new(false);
    let tree = move || move || call.params.get().map(|value| view! { class = "mv", <ParamsTree value editing /> });
    view! { class = "mv", <Show when=move || editing.get() fallback=tree><ParamsEditor call editing /></Show> }
}

#[component]
fn ParamsTree(value: Json, editing: RwSignal<bool>) -> impl IntoView {
    let panel = Panel::current();
    let edit = move || {
        editing.set(true);
        panel.focus(&[".params-text"]);
    };
    let copied = value.clone();
    let controls = move || {
        view! { class = "mv",
            <Button class="ghost small edit" glyph=Glyph::PENCIL label="Edit" on_press=edit />
            <CopyJson value=copied />
        }
    };
    view! { class = "mv", <Section title="Params" controls><div class="well"><JsonTree value /></div></Section> }
}

/// The latest run with the edited params.
#[derive(Clone, PartialEq)]
enum Run {
    None,
    Running,
    /// The masked result.
    Done(Json),
}

#[derive(Clone, Copy)]
struct Editor {
    panel: Panel,
    scope: Scope,
    call: OpenCall,
    editing: RwSignal<bool>,
    /// The user has agreed to run this tool, which is not read-only.
    confirmed: RwSignal<bool>,
    draft: RwSignal<String>,
    problem: RwSignal<Option<String>>,
    run: RwSignal<Run>,
}

impl Editor {
    fn leave(self) {
        self.editing.set(false);
        self.panel.focus(&[".edit"]);
    }

    /// The draft's value, or nothing after saying what is wrong with it.
    fn read(self) -> Option<Box<RawValue>> {
        let params = match serde_json::from_str::<Box<RawValue>>(&self.draft.read()) {
            Ok(params) if params.get().starts_with(['{', '[']) => Ok(params),
            Ok(_) => Err("Params are a JSON object, such as {\"quantity\": 3}.".to_owned()),
            Err(error) => Err(format!("This is not JSON: {error}.")),
        };
        self.problem.set(params.as_ref().err().cloned());
        params.ok()
    }

    fn save(self) {
        let Some(params) = self.read() else { return };
        let (panel, id) = (self.panel, self.call.id());
        let (original, was_edited) = self.call.peek(|entry| (entry.params.clone(), entry.edited));
        if let Err(failure) = panel.log().update(&id, &EntryPatch { params: Some(&params), ..EntryPatch::default() }) {
            return self.problem.set(Some(failure.message));
        }
        let undo = move || {
            let patch = EntryPatch { params: original.as_deref(), edited: Some(was_edited), note: None };
            panel.say(match panel.log().update(&id, &patch) {
                Ok(()) => Toast::News("Restored the params.".to_owned()),
                Err(failure) => Toast::Failure(failure.message),
            });
            panel.refresh();
        };
        panel.say(Toast::with_undo("Saved the edited params.".to_owned(), undo));
        panel.refresh();
        self.leave();
    }

    fn replay(self) {
        let Some(params) = self.read().filter(|_| self.run.get() != Run::Running) else { return };
        self.run.set(Run::Running);
        self.scope.spawn(async move {
            if !self.confirmed.get() && !is_read_only(self.panel, &self.call.tool()).await {
                self.run.set(Run::None);
                return self.ask_consent();
            }
            let log = self.panel.log();
            let result = log.mask_json(&log.replay(&self.call.id(), Some(&params)).await, None);
            self.run.set(Json::parse(&result).map_or(Run::None, Run::Done));
        });
    }

    fn ask_consent(self) {
        // The call may be closed while the dialog is open.
        Consent::for_tool(self.call.tool()).ask(self.panel, move |_| {
            if self.confirmed.try_set(true).is_none() {
                self.replay();
            }
        });
    }
}

/// Goes by the tool that would run now, since a recording can claim anything.
async fn is_read_only(panel: Panel, name: &str) -> bool {
    let tools = panel.services().replay_services().hub().tools().await;
    let mut named = tools.iter().filter(|tool| tool.name() == name).peekable();
    named.peek().is_some() && named.all(|tool| tool.descriptor().is_read_only())
}

#[component]
fn ParamsEditor(call: OpenCall, editing: RwSignal<bool>) -> impl IntoView {
    let text = call.params.get_untracked().map(|params| indented(params.text())).unwrap_or_default();
    let rows = (text.lines().count() + 1).clamp(4, 14);
    let (draft, problem, run) = (RwSignal::new(text.clone()), RwSignal::new(None), RwSignal::new(Run::None));
    let confirmed = RwSignal::new(false);
    let editor =
        Editor { panel: Panel::current(), scope: Scope::current(), call, editing, confirmed, draft, problem, run };
    let on_key = move |event: KeyboardEvent| match event.ctrl_key() || event.meta_key() {
        true => on_plain_key("Enter", move || editor.replay())(event),
        false => on_plain_key("Escape", move || editor.leave())(event),
    };
    view! { class = "mv",
        <Section title="Params">
            <div class="stack" on:keydown=on_key>
                <textarea
                    class="mono params-text"
                    rows=rows
                    spellcheck="false"
                    aria-label="Params as JSON"
                    aria-describedby="params-problem"
                    aria-invalid=move || problem.read().is_some().to_string()
                    prop:value=text
                    on:input=move |event| draft.set(event_target_value(&event))
                />
                <p class="faint" hidden=move || placeholders(&draft.read()).next().is_none()>
                    "Type the real value over each masked one. A placeholder is never sent to a tool."
                </p>
                <p id="params-problem" class="problem" role="alert">{move || problem.get()}</p>
                <div class="actions">
                    <Button class="primary small" glyph=Glyph::REPLAY label="Replay edited" on_press=move || editor.replay() />
                    <Button class="small" label="Save to the log" on_press=move || editor.save() />
                    <Button class="ghost small" label="Cancel" on_press=move || editor.leave() />
                </div>
                <div class="edited-result" role="status">{move || view! { class = "mv", <RunResult run=run.get() /> }}</div>
            </div>
        </Section>
    }
}

#[component]
fn RunResult(run: Run) -> impl IntoView {
    let (look, words, result) = match run {
        Run::None => return None,
        Run::Running => (Look::RUNNING, "running", None),
        Run::Done(result) => match Reading::of_json(result.text()) {
            Reading::Success => (Look::GOOD, "ok", Some(result)),
            Reading::ReportsFailure => (Look::WARNING, "reports a failure", Some(result)),
            Reading::Error(_) => (Look::BAD, "error", Some(result)),
        },
    };
    Some(view! { class = "mv",
        <Section title="Result with these params" controls=move || view! { class = "mv", <Badge look words /> }>
            {result.map(|value| view! { class = "mv", <ResultView value /> })}
        </Section>
    })
}
