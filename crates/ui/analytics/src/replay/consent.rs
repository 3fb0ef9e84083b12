//! The one question before a replay: may it change things, and what are its secrets?

use crate::state::Panel;
use crate::widgets::{Button, on_plain_key};
use leptos::prelude::*;
use machvive_kit::{Glyph, format::counted};
use machvive_model::replay::{SecretRequest, Writes};
use std::sync::Arc;

/// The name of a [`SecretRequest`], and the value that was typed for it.
type Secret = (String, String);

#[derive(Clone)]
pub struct Consent {
    pub writes: Writes,
    pub secrets: Vec<SecretRequest>,
}

impl Consent {
    /// To run one tool that is not read-only.
    pub fn for_tool(name: String) -> Self {
        Self { writes: Writes { tools: vec![name], actions: 0 }, secrets: Vec::new() }
    }

    /// Runs `go_on` if the user agrees, and at once where there is nothing to ask.
    pub fn ask(self, panel: Panel, go_on: impl Fn(Vec<Secret>) + Send + Sync + 'static) {
        let title = match (self.writes.is_empty(), self.secrets.is_empty()) {
            (true, true) => return go_on(Vec::new()),
            (true, false) => "This replay needs masked values",
            (false, _) => "Replay steps that can change things?",
        };
        let go_on = Arc::new(go_on);
        panel.ask(title, move || view! { class = "mv", <ConsentForm consent=self.clone() go_on=go_on.clone() /> });
    }
}

#[component]
fn ConsentForm(consent: Consent, go_on: Arc<dyn Fn(Vec<Secret>) + Send + Sync>) -> impl IntoView {
    let panel = Panel::current();
    let Consent { writes: Writes { tools, actions }, secrets } = consent;
    let fields: Vec<_> = secrets.into_iter().map(|request| (request, RwSignal::new(String::new()))).collect();
    let typed = fields.clone();
    let agree = Callback::new(move |()| {
        let secrets = typed.iter().map(|(request, value)| (request.name.clone(), value.get()));
        let secrets = secrets.filter(|(_, value)| !value.is_empty()).collect();
        panel.close_dialog();
        go_on(secrets);
    });
    let (has_tools, has_fields) = (!tools.is_empty(), !fields.is_empty());
    let tools = tools.into_iter().map(|name| view! { class = "mv", <li class="badge warn">{name}</li> }).collect_view();
    let field = |(request, value)| view! { class = "mv", <SecretField request value on_enter=agree /> };
    let fields = fields.into_iter().map(field).collect_view();
    view! { class = "mv",
        <div class="sheet-body">
            <div class="stack" hidden=!has_tools>
                <p>"These tools are not marked read-only, and will really run on this page:"</p>
                <ul class="chips">{tools}</ul>
            </div>
            <p hidden=actions == 0>{format!("It will really repeat {}, such as clicks and typing.", counted(actions, "recorded action"))}</p>
            <div class="stack" hidden=!has_fields>
                {fields}
                <p class="faint">"What you type is never stored. A step whose secret you leave empty is skipped. For personal data, the stand-in is used."</p>
            </div>
        </div>
        <div class="sheet-foot">
            <Button class="first" label="Cancel" on_press=move || panel.close_dialog() />
            <Button class="primary" glyph=Glyph::PLAY label="Run the replay" on_press=agree />
        </div>
    }
}

#[component]
fn SecretField(request: SecretRequest, value: RwSignal<String>, on_enter: Callback<()>) -> impl IntoView {
    let SecretRequest { name, tool, pointer, stand_in } = request;
    let place = if pointer.is_empty() { format!(" for {tool}") } else { format!(" for {tool} at {pointer}") };
    view! { class = "mv",
        <label class="field">
            <span><strong>{name}</strong> <span class="faint">{place}</span></span>
            <input
                class="first"
                type=if stand_in.is_some() { "text" } else { "password" }
                placeholder=stand_in.clone()
                autocomplete="off"
                on:input=move |event| value.set(event_target_value(&event))
                on:keydown=on_plain_key("Enter", move || on_enter.run(()))
            />
        </label>
    }
}
