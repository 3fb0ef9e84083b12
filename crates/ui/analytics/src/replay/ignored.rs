//! The places whose changes are no failure.

use crate::widgets::{Button, Section, on_plain_key};
use crate::{shell::Toast, state::Panel};
use leptos::prelude::*;
use machvive_kit::Glyph;

impl Panel {
    /// Says whether the replayer took the rule.
    pub(super) fn ignore(self, rule: &str) -> bool {
        let Some(replay) = self.session.current.get() else { return false };
        let outcome = replay.ignore(rule).map_err(|failure| self.say(Toast::Failure(failure.message)));
        if outcome.is_ok() && !self.session.ignored.read().iter().any(|known| known == rule) {
            self.session.ignored.write().push(rule.to_owned());
        }
        self.session.reread();
        outcome.is_ok()
    }
}

#[component]
pub fn IgnoredPointers() -> impl IntoView {
    let panel = Panel::current();
    let session = panel.session;
    let typed = RwSignal::new(String::new());
    let add = move || {
        if !typed.get().trim().is_empty() && panel.ignore(typed.get().trim()) {
            typed.set(String::new());
        }
    };
    let ignored = move || {
        session.status.track();
        session.current.get().map(|replay| replay.ignored()).unwrap_or_default()
    };
    let line = move |rule: String| {
        let own = rule.clone();
        let restore = move || {
            session.current.get().iter().for_each(|replay| replay.unignore(&own));
            session.ignored.write().retain(|rule| *rule != own);
            session.reread();
        };
        view! { class = "mv",
            <li><code>{rule}</code> <Button class="ghost small" glyph=Glyph::UNDO label="Compare again" on_press=restore /></li>
        }
    };
    view! { class = "mv",
        <Section title="Ignored, and saved in exported files">
            <ul class="pointers"><For each=ignored key=String::clone children=line /></ul>
            <div class="actions">
                <input
                    class="mono"
                    aria-label="Pointer to ignore"
                    placeholder="/items/*/stock"
                    spellcheck="false"
                    prop:value=move || typed.get()
                    on:input=move |event| typed.set(event_target_value(&event))
                    on:keydown=on_plain_key("Enter", add)
                />
                <Button label="Add" on_press=add />
            </div>
        </Section>
    }
}
