use leptos::prelude::*;
use machvive_kit::hub::{Hub, Subscription};
use machvive_kit::{Glyph, IconButton, Notice, Tone, js};
use wasm_bindgen::prelude::*;

const MAX_SHOWN: usize = 20;

/// Registrations that failed, each until it is dismissed or its name is registered after all.
#[component]
pub fn Refusals(hub: Hub) -> impl IntoView {
    let refusals = RwSignal::new(Vec::<(String, String)>::new());
    let dismiss = move |name: &str| {
        if refusals.read_untracked().iter().any(|(refused, _)| refused == name) {
            refusals.write().retain(|(refused, _)| refused != name);
        }
    };
    let refused = Closure::<dyn Fn(JsValue, JsValue)>::new(move |name: JsValue, reason: JsValue| {
        let name = String::from(js::display(&name));
        dismiss(&name);
        refusals.update(|refusals| {
            refusals.insert(0, (name, js::display(&reason).into()));
            refusals.truncate(MAX_SHOWN);
        });
    });
    let registered = Closure::<dyn Fn(JsValue)>::new(move |tool: JsValue| {
        if !refusals.read_untracked().is_empty() {
            dismiss(&js::get(&tool, "name").as_string().unwrap_or_default());
        }
    });
    let observer = js::object(&[("refused", refused.as_ref().clone()), ("registered", registered.as_ref().clone())]);
    StoredValue::new_local(Subscription::new(hub.observe(&observer), (refused, registered)));

    let notice = move |(name, reason): (String, String)| {
        let advice = reason.to_ascii_lowercase().contains("duplicate").then_some(
            " The first one is still in use. Under StrictMode or hot reload, abort its signal before you register again.",
        );
        let label = format!("Dismiss the failure of {name}");
        let reason = format!("{}.", reason.trim_end_matches('.'));
        let shown = format!("\"{name}\"");
        view! { class = "mv",
            <Notice tone=Tone::Error>
                <p><code>{shown}</code> " was not registered. " {reason} {advice}</p>
                <IconButton glyph=Glyph::CLOSE label small=true on:click=move |_| dismiss(&name) />
            </Notice>
        }
    };
    view! { class = "mv",
        <div class="refusals" hidden=move || refusals.read().is_empty()>
            <For each=move || refusals.get() key=Clone::clone children=notice />
        </div>
    }
}
