//! The one question before a replay: may it run tools that change things, and what are its secrets?

use crate::contracts::text;
use crate::state::Panel;
use crate::widgets::{button, on_plain_key};
use js_sys::Array;
use leptos::prelude::*;
use machvive_kit::Glyph;
use std::sync::Arc;
use wasm_bindgen::JsValue;

/// A `SecretRequest`'s name, and its value.
type Secret = (String, String);

#[derive(Clone)]
pub struct Consent {
    /// The names of the tools that are not read-only.
    pub writing: Array,
    /// A `SecretRequest` for each value that is masked.
    pub secrets: Array,
    /// Gets the secrets that were typed.
    pub go_on: Arc<dyn Fn(Vec<Secret>) + Send + Sync>,
}

impl Consent {
    /// Goes on at once where there is nothing to ask.
    pub fn ask(self, panel: Panel) {
        let title = match (self.writing.length(), self.secrets.length()) {
            (0, 0) => return (self.go_on)(Vec::new()),
            (0, _) => "This replay needs masked values",
            _ => "Replay tools that can change things?",
        };
        panel.ask(title.to_owned(), Arc::new(move || self.clone().form(panel)));
    }

    fn form(self, panel: Panel) -> AnyView {
        let Self { writing, secrets, go_on } = self;
        let typed: Vec<_> = secrets.iter().map(|request| (request, RwSignal::new(String::new()))).collect();
        let fields = typed.clone();
        let agree = move || {
            let secrets = typed.iter().map(|(request, value)| (text(request, "name"), value.get()));
            let secrets = secrets.filter(|(_, value)| !value.is_empty()).collect();
            panel.close_dialog();
            go_on(secrets);
        };
        let tool = |name: JsValue| view! { class = "mv", <li class="badge warn">{name.as_string()}</li> }.into_any();
        let field = |(request, value): (JsValue, RwSignal<String>)| {
            view! { class = "mv",
                <label class="secret">
                    <span>
                        <strong>{text(&request, "name")}</strong>
                        <span class="faint">{format!(" for {} at {}", text(&request, "tool"), text(&request, "pointer"))}</span>
                    </span>
                    <input
                        class="first"
                        type="password"
                        autocomplete="off"
                        on:input=move |event| value.set(event_target_value(&event))
                        on:keydown=on_plain_key("Enter", agree.clone())
                    />
                </label>
            }
            .into_any()
        };
        let fields: Vec<_> = fields.into_iter().map(field).collect();
        view! { class = "mv",
            <div class="sheet-body">
                <div class="stack" hidden=writing.length() == 0>
                    <p>"These tools are not marked read-only, and will really run on this page:"</p>
                    <ul class="chips">{writing.iter().map(tool).collect::<Vec<_>>()}</ul>
                </div>
                <div class="stack" hidden=secrets.length() == 0>
                    {fields}
                    <p class="faint">"What you type is never stored. A step whose value you leave empty is skipped."</p>
                </div>
            </div>
            <div class="sheet-foot">
                {button("plain first", Glyph::CLOSE, "Cancel", move || panel.close_dialog())}
                {button("primary", Glyph::PLAY, "Run the replay", agree)}
            </div>
        }
        .into_any()
    }
}
