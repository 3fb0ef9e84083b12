//! Importing by button, drop or paste.

use super::{Toast, notices::GREATEST_LIMIT};
use crate::contracts::{list, number, object};
use crate::state::{Panel, Tab};
use crate::task::{self, Answer, settled};
use crate::widgets::button;
use js_sys::Promise;
use leptos::prelude::*;
use machvive_kit::format::{count, counted};
use machvive_kit::{Glyph, js};
use std::{cell::RefCell, rc::Rc, sync::Arc};
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, DragEvent, Element, Event, FileList, HtmlElement, HtmlInputElement};

pub fn file_input(panel: Panel) -> AnyView {
    let on_change = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        panel.import(files(input.files()));
        // Choosing the same file again is then a change too.
        input.set_value("");
    };
    view! { class = "mv", <input type="file" accept=".json,.html,.htm,.txt" multiple hidden on:change=on_change /> }
        .into_any()
}

fn files(list: Option<FileList>) -> Vec<JsValue> {
    list.map(|list| js_sys::Array::from(&list).to_vec()).unwrap_or_default()
}

impl Panel {
    pub fn choose_file(self) {
        let input = self.state().root.get().and_then(|root| root.query_selector("[type=file]").ok()?);
        if let Some(input) = input {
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
            pasted.extend(data.get_data("text/plain").ok().filter(|text| !text.is_empty()).map(JsValue::from));
        }
        self.import(pasted);
    }

    /// Each source is a `File` or a text. The first that fails ends the import.
    fn import(self, sources: Vec<JsValue>) {
        self.spawn(async move {
            let (mut added, ids) = (0, js_sys::Array::new());
            for source in &sources {
                let name = js::get(source, "name").as_string().unwrap_or_else(|| "The pasted text".to_owned());
                match self.import_one(source).await {
                    Ok(Some(plan)) => {
                        added += number(&plan, "added") as usize;
                        list(&plan, "ids").iter().for_each(|id| _ = ids.push(&id));
                    }
                    Ok(None) => return self.say(Toast::News(format!("{name} was not imported."))),
                    Err(error) => {
                        return self.say(Toast::Failure(format!("{name} was not imported. {}", js::message(&error))));
                    }
                }
            }
            if !sources.is_empty() {
                self.announce_import(added, ids);
            }
        });
    }

    /// Gives the `ImportPlan` that was carried out, or nothing if the user declined.
    async fn import_one(self, source: &JsValue) -> Result<Option<JsValue>, JsValue> {
        let asked = Rc::new(RefCell::new((JsValue::UNDEFINED, Promise::resolve(&JsValue::TRUE))));
        let (noted, dialog) = (Rc::clone(&asked), self.state().dialog);
        let confirm = Closure::<dyn Fn(JsValue) -> Promise>::new(move |plan: JsValue| {
            let (consent, answer) = task::promise();
            match number(&plan, "pushedOut") as usize {
                _ if dialog.is_disposed() => {}
                0 => answer.give(true),
                pushed_out => untrack(|| self.ask_to_push_out(number(&plan, "added") as usize, pushed_out, answer)),
            }
            *noted.borrow_mut() = (plan, consent.clone());
            consent
        });
        let progress = self.progress("Importing");
        let options = object(&[("confirm", confirm.as_ref().clone()), ("onProgress", progress.as_ref().clone())]);
        settled::<JsValue>(self.log().import_async(source, &options)).await?;
        let (plan, consent) = asked.borrow().clone();
        Ok(settled::<JsValue>(consent).await?.is_truthy().then_some(plan))
    }

    fn ask_to_push_out(self, added: usize, pushed_out: usize, answer: Answer) {
        let answer = Arc::new(answer);
        let limit = self.log().limit();
        let needed = self.log().size() + added;
        let content = move || {
            let answer = Arc::clone(&answer);
            let agree = move |limit: Option<usize>| {
                let answer = Arc::clone(&answer);
                move || {
                    limit.into_iter().for_each(|limit| self.log().set_limit(limit));
                    answer.give(true);
                    self.close_dialog();
                }
            };
            let roomier = (limit < needed && needed <= GREATEST_LIMIT).then(|| needed.next_multiple_of(10_000));
            let words = format!(
                "This file adds {}. The log keeps at most {}, so the oldest {} would be pushed out for good.",
                counted(added, "call"),
                count(limit),
                counted(pushed_out, "call"),
            );
            view! { class = "mv",
                <div class="sheet-body"><p>{words}</p></div>
                <div class="sheet-foot">
                    {button("plain first", Glyph::CLOSE, "Cancel", move || self.close_dialog())}
                    {button("plain danger", Glyph::UPLOAD, "Import anyway", agree(None))}
                    {roomier.map(|limit| button("plain primary", Glyph::UPLOAD, "Raise the limit and import", agree(Some(limit))))}
                </div>
            }
            .into_any()
        };
        self.ask("Make room for this import?".to_owned(), Arc::new(content));
    }

    fn announce_import(self, added: usize, ids: js_sys::Array) {
        let total = ids.length() as usize;
        self.session().imported.set(ids.into());
        self.refresh();
        if !self.is_on(Tab::Replay) {
            self.go_to(Tab::Calls);
        }
        let words = match (added, total.saturating_sub(added)) {
            (0, 0) => return self.say(Toast::News("The recording holds no calls.".to_owned())),
            (0, _) => format!("Nothing new: the log already has this recording’s {}.", counted(total, "call")),
            (_, 0) => format!("Imported {}.", counted(added, "call")),
            (_, known) => format!("Imported {}. The log already had {} more.", counted(added, "call"), count(known)),
        };
        self.say(Toast::Offer(words, Glyph::REPLAY, "Replay file", Self::replay_imported));
    }
}
