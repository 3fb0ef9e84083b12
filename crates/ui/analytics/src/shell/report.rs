//! Exporting the log, and bug reports of chosen calls.

use super::Toast;
use crate::contracts::{object, replayer::Replayer, text};
use crate::reactive::live;
use crate::state::Panel;
use crate::task::{Scope, settled};
use crate::widgets::{button, section};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, Date, JsString};
use leptos::prelude::*;
use machvive_kit::format::counted;
use machvive_kit::{CopyButton, Glyph, LongText, Notice, Tabs, Tone, browser::download, js};
use std::sync::Arc;
use wasm_bindgen::prelude::*;

/// A report of more calls is previewed in part, so that typing the note stays smooth.
const PREVIEWED_CALLS: u32 = 200;
const TYPING_PAUSE_MS: u32 = 150;

const FORMAT_NAMES: &[&str] = &["Recording", "HTML", "Markdown", "CSV", "Playwright", "Evals"];
/// The replayer's name for each, and what it is for.
const FORMATS: [(&str, &str); 6] = [
    ("json", "The calls and their tools’ descriptors, to import and replay here or with the CLI."),
    ("html", "One page that opens offline, and can itself be imported and replayed."),
    ("markdown", "Text to paste into an issue."),
    ("csv", "A row for each call, for a spreadsheet."),
    ("playwright", "A test that makes these calls and checks their results."),
    ("evals", "The expected calls, for webmcp-evals."),
];

impl Panel {
    /// Downloads the whole log as a recording.
    pub fn export_log(self) {
        self.attempt(async move {
            let progress = self.progress("Exporting");
            let recording =
                settled(self.log().export_async(&object(&[("onProgress", progress.as_ref().clone())]))).await?;
            let moment = String::from(Date::new_0().to_iso_string().slice(0, 19)).replace(':', "-");
            download(&format!("webmcp-calls-{moment}.json"), "application/json", &recording)?;
            self.say(Toast::News(format!("Exported {}.", counted(self.log().size(), "call"))));
            Ok(())
        });
    }

    /// The text of a recording of these calls.
    pub async fn recording_of(self, ids: &Array) -> Result<JsValue, JsValue> {
        settled(self.log().export_async(&object(&[("ids", ids.into())]))).await
    }

    /// Opens the dialog that writes a bug report of these calls.
    pub fn report(self, ids: Array) {
        let title = format!("Bug report of {}", counted(ids.length() as usize, "call"));
        self.ask(title, Arc::new(move || report_form(self, ids.clone())));
    }
}

#[derive(Clone, Copy)]
struct Draft {
    panel: Panel,
    format: RwSignal<usize>,
    note: RwSignal<String>,
    /// The replayer, and the recordings of the previewed calls and of all, as each is ready.
    sources: RwSignal<Vec<JsValue>>,
    failure: RwSignal<String>,
}

impl Draft {
    const PREVIEWED: usize = 1;
    const WHOLE: usize = 2;

    async fn prepare(self, ids: Array) -> Result<(), JsValue> {
        let mut sources = vec![self.panel.part("replayer").await?];
        let previewed = self.panel.recording_of(&ids.slice(0, PREVIEWED_CALLS)).await?;
        sources.push(previewed.clone());
        self.sources.set(sources.clone());
        sources.push(if ids.length() > PREVIEWED_CALLS { self.panel.recording_of(&ids).await? } else { previewed });
        self.sources.set(sources);
        Ok(())
    }

    /// A `BugReport`, once its source is ready.
    fn write(self, source: usize, note: &str) -> Option<JsValue> {
        let sources = self.sources.get();
        let replayer: &Replayer = sources.first()?.unchecked_ref();
        let report = replayer.report(sources.get(source)?, FORMATS[self.format.get()].0, note);
        self.failure.set(report.as_ref().err().map(js::message).unwrap_or_default());
        report.ok()
    }

    fn save(self) {
        let Some(report) = self.write(Self::WHOLE, &self.note.get()) else { return };
        let name = text(&report, "fileName");
        match download(&name, &text(&report, "mimeType"), &js::get(&report, "text")) {
            Ok(()) => self.panel.say(Toast::News(format!("Saved {name}."))),
            Err(error) => self.failure.set(js::message(&error)),
        }
    }
}

fn report_form(panel: Panel, ids: Array) -> AnyView {
    let scope = Scope::current();
    let [note, settled_note, failure] = [(); 3].map(|()| RwSignal::new(String::new()));
    let draft = Draft { panel, format: RwSignal::new(0), note, sources: RwSignal::new(Vec::new()), failure };
    let in_part = (ids.length() > PREVIEWED_CALLS).then(|| {
        view! { class = "mv", <span class="faint">{format!("The first {PREVIEWED_CALLS} calls")}</span> }.into_any()
    });
    scope.spawn(async move {
        if let Err(error) = draft.prepare(ids).await {
            failure.set(js::message(&error));
        }
    });
    let on_input = move |event| {
        let typed = event_target_value(&event);
        note.set(typed.clone());
        scope.spawn(async move {
            TimeoutFuture::new(TYPING_PAUSE_MS).await;
            if note.get() == typed {
                settled_note.set(typed);
            }
        });
    };
    let preview = move || {
        let text: JsString = js::get(&draft.write(Draft::PREVIEWED, &settled_note.get())?, "text").unchecked_into();
        Some(view! { class = "mv", <LongText text first=20_000 /> }.into_any())
    };
    let problem = move || {
        let words = Some(failure.get()).filter(|words| !words.is_empty())?;
        Some(view! { class = "mv", <Notice tone=Tone::Error>{words}</Notice> }.into_any())
    };
    let whole_text = move || js::get(&draft.write(Draft::WHOLE, &note.get()).unwrap_or_default(), "text");
    let preview = view! { class = "mv", <pre class="well preview" role="group" aria-label="Preview" tabindex="0">{live(preview)}</pre> };
    view! { class = "mv",
        <div class="sheet-body report">
            <textarea class="first" rows="2" aria-label="Note" placeholder="What went wrong, and what did you expect?" on:input=on_input />
            <Tabs label="Format" names=FORMAT_NAMES selected=draft.format segmented=true />
            <p class="muted">{live(move || FORMATS[draft.format.get()].1)}</p>
            {live(problem)}
            {section("Preview", in_part, preview.into_any())}
        </div>
        <fieldset class="sheet-foot" disabled=move || draft.sources.read().len() <= Draft::WHOLE>
            <p class="faint spacer">"Secrets are masked."</p>
            <CopyButton text=whole_text />
            {button("primary", Glyph::DOWNLOAD, "Download", move || draft.save())}
        </fieldset>
    }
    .into_any()
}
