use std::rc::Rc;

use leptos::prelude::*;
use machvive_bridge::hub::{Hub, Observer, Registration};
use machvive_kit::{Glyph, IconButton, Notice, Tone};

const MAX_SHOWN: usize = 20;

/// Each refused name with its reason, newest first.
#[derive(Clone, Copy)]
struct Refused(RwSignal<Vec<(String, String)>>);

impl Refused {
    fn dismiss(self, name: &str) {
        if self.0.read_untracked().iter().any(|(refused, _)| refused == name) {
            self.0.write().retain(|(refused, _)| refused != name);
        }
    }
}

impl Observer for Refused {
    fn refused(&self, name: String, reason: String) {
        self.dismiss(&name);
        self.0.update(|refusals| {
            refusals.insert(0, (name, reason));
            refusals.truncate(MAX_SHOWN);
        });
    }

    fn registered(&self, tool: Registration) {
        self.dismiss(&tool.name());
    }
}

/// Registrations that failed, each until it is dismissed or its name is registered after all.
#[component]
pub fn Refusals(hub: Hub) -> impl IntoView {
    let refusals = RwSignal::default();
    StoredValue::new_local(hub.watch(Rc::new(Refused(refusals))));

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
                <IconButton glyph=Glyph::CLOSE label small=true on_click=move || Refused(refusals).dismiss(&name) />
            </Notice>
        }
    };
    view! { class = "mv",
        <div class="refusals" hidden=move || refusals.read().is_empty()>
            <For each=move || refusals.get() key=Clone::clone children=notice />
        </div>
    }
}
