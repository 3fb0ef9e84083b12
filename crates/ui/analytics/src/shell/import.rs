//! Importing by button, drop or paste.

use super::Toast;
use crate::services::Failure;
use crate::state::{Panel, Tab};
use crate::widgets::Button;
use futures::channel::oneshot;
use leptos::prelude::*;
use machvive_kit::Glyph;
use machvive_kit::format::{count, counted};
use machvive_model::query::{ImportPlan, MAX_CALLS};
use std::{cell::Cell, rc::Rc, sync::Arc};
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, DragEvent, Element, Event, FileList, HtmlElement, HtmlInputElement};

/// The user's answer on whether to import. Dropped unused, as when its dialog closes, it says no.
type Answer = ArcStoredValue<Option<oneshot::Sender<()>>>;

struct Source {
    name: String,
    /// A `File` or a string.
    content: JsValue,
}

fn files(list: Option<FileList>) -> Vec<Source> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.item(index)));
    files.map(|file| Source { name: file.name(), content: file.into() }).collect()
}

#[component]
pub fn FileInput() -> impl IntoView {
    let panel = Panel::current();
    let on_change = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        panel.import(files(input.files()));
        // Choosing the same file again is then a change too.
        input.set_value("");
    };
    view! { class = "mv", <input type="file" accept=".json,.html,.htm,.md,.txt" multiple hidden on:change=on_change /> }
}

impl Panel {
    pub fn choose_file(self) {
        if let Some(input) = self.root.get().and_then(|root| root.query_selector("[type=file]").ok()?) {
            input.unchecked_into::<HtmlElement>().click();
        }
    }

    pub(super) fn import_dropped(self, event: &DragEvent) {
        let dropped = files(event.data_transfer().and_then(|data| data.files()));
        if !dropped.is_empty() {
            event.prevent_default();
            event.stop_propagation();
            self.import(dropped);
        }
    }

    pub(super) fn import_pasted(self, event: &Event) {
        let into_field = event_target::<Element>(event).matches("input, textarea") == Ok(true);
        let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data().filter(|_| !into_field) else {
            return;
        };
        event.prevent_default();
        event.stop_propagation();
        let mut pasted = files(data.files());
        if pasted.is_empty() {
            let text = data.get_data("text/plain").ok().filter(|text| !text.is_empty());
            pasted.extend(text.map(|text| Source { name: "The pasted text".to_owned(), content: text.into() }));
        }
        self.import(pasted);
    }

    /// The first source that fails ends the import.
    fn import(self, sources: Vec<Source>) {
        self.spawn(async move {
            let (mut added, mut ids) = (0, Vec::new());
            for Source { name, content } in &sources {
                match self.import_one(content).await {
                    Ok(Some(plan)) => {
                        added += plan.added;
                        ids.extend(plan.ids);
                    }
                    Ok(None) => return self.say(Toast::News(format!("{name} was not imported."))),
                    Err(failure) => {
                        return self.say(Toast::Failure(format!("{name} was not imported. {}", failure.message)));
                    }
                }
            }
            if !sources.is_empty() {
                self.announce_import(added, ids);
            }
        });
    }

    /// Gives the plan that was carried out, or nothing if the user declined.
    async fn import_one(self, content: &JsValue) -> Result<Option<ImportPlan>, Failure> {
        let accepted = Rc::new(Cell::new(None));
        let on_accept = Rc::clone(&accepted);
        let confirm = move |plan: ImportPlan| {
            let on_accept = Rc::clone(&on_accept);
            async move {
                let goes_on = plan.pushed_out == 0 || self.ask_for_room(plan.added, plan.pushed_out).await;
                on_accept.set(goes_on.then_some(plan));
                goes_on
            }
        };
        self.log().import(content, self.progress("Importing"), confirm).await?;
        Ok(accepted.take())
    }

    async fn ask_for_room(self, added: usize, pushed_out: usize) -> bool {
        if self.dialog.is_disposed() {
            return false;
        }
        let (agree, agreed) = oneshot::channel();
        let answer = Answer::new(Some(agree));
        self.ask(
            "Make room for this import?",
            move || view! { class = "mv", <MakeRoom added pushed_out answer=answer.clone() /> },
        );
        agreed.await.is_ok()
    }

    fn announce_import(self, added: usize, ids: Vec<String>) {
        let total = ids.len();
        self.refresh();
        let first = ids.first().and_then(|id| self.log().entry::<serde_json::Value>(id));
        if let Some(flow) = first.and_then(|first| first.flow) {
            self.flow_choice.show(Some(flow));
        }
        self.imported.set(ids);
        if !self.is_on(Tab::Replay) && !self.is_on(Tab::Flows) {
            self.go_to(Tab::Calls);
        }
        let words = match (added, total.saturating_sub(added)) {
            (0, 0) => return self.say(Toast::News("The recording holds no calls.".to_owned())),
            (0, _) => format!("Nothing new: the log already has this recording’s {}.", counted(total, "call")),
            (_, 0) => format!("Imported {}.", counted(added, "call")),
            (_, known) => format!("Imported {}. The log already had {} more.", counted(added, "call"), count(known)),
        };
        let accept = Arc::new(move || self.replay_imported());
        self.say(Toast::Offer { words, glyph: Glyph::REPLAY, label: "Replay file", accept });
    }
}

#[component]
fn MakeRoom(added: usize, pushed_out: usize, answer: Answer) -> impl IntoView {
    let panel = Panel::current();
    let (limit, needed) = (panel.log().limit(), panel.log().size() + added);
    let agree = Callback::new(move |limit: usize| {
        panel.log().set_limit(limit);
        if let Some(agree) = answer.write_value().take() {
            _ = agree.send(());
        }
        panel.close_dialog();
    });
    let raise = (limit < needed && needed <= MAX_CALLS).then(|| {
        let raise = move || agree.run(needed.next_multiple_of(10_000));
        view! { class = "mv", <Button class="primary" label="Raise the limit and import" on_press=raise /> }
    });
    let words = format!(
        "This file adds {}. The log keeps at most {}, so the oldest {} would be pushed out for good.",
        counted(added, "call"),
        count(limit),
        counted(pushed_out, "call"),
    );
    view! { class = "mv",
        <div class="sheet-body"><p>{words}</p></div>
        <div class="sheet-foot">
            <Button class="first" label="Cancel" on_press=move || panel.close_dialog() />
            <Button class="danger" label="Import anyway" on_press=move || agree.run(limit) />
            {raise}
        </div>
    }
}
