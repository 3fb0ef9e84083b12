//! A bug report while it is being written.

use super::Subject;
use crate::services::{Failure, failure};
use crate::{shell::Toast, state::Panel, task::Scope};
use leptos::prelude::*;
use machvive_bridge::replayer::{BugReport, ReplayerPart};
use machvive_kit::outgoing::download;
use machvive_mask::{Gate, GateOptions, Masker, People, Review};
use machvive_model::query::{ExportChoices, Personal};
use machvive_model::{Recording, Thrown};
use std::sync::Arc;

/// A report of more calls is previewed in part, so that typing the note stays smooth.
pub const PREVIEWED_CALLS: usize = 200;

/// Reviewing more calls holds the page up for seconds, so that waits until the user asks.
const REVIEWED_CALLS: usize = 5000;

pub const FORMAT_NAMES: &[&str] = &["Recording", "HTML", "Markdown", "CSV", "Playwright", "Evals"];
/// The replayer's name for each, and what it is for.
pub const FORMATS: [(&str, &str); 6] = [
    ("json", "The steps and their tools’ descriptors, to import and replay here or with the CLI."),
    ("html", "One page that opens offline, and can itself be imported and replayed."),
    ("markdown", "Text to paste into an issue."),
    ("csv", "A row for each call, for a spreadsheet."),
    ("playwright", "A test that repeats these steps and checks their results."),
    ("evals", "The expected calls, for webmcp-evals."),
];

/// What a report is written from. The recordings still hold personal data, which the report's gate replaces.
struct Sources {
    replayer: ReplayerPart,
    calls: usize,
    /// A recording's text.
    whole: String,
    /// The first calls, where there are too many to preview.
    start: Option<String>,
    /// Those whom the rest of the log names.
    people: People,
}

#[derive(Clone, Copy)]
pub struct Draft {
    panel: Panel,
    /// An index into [`FORMATS`].
    pub format: RwSignal<usize>,
    pub typed_note: RwSignal<String>,
    /// The note without the secrets that the log knows. `None` while they are taken out.
    pub note: RwSignal<Option<String>>,
    pub personal: RwSignal<Personal>,
    /// The values that the user chose to mask.
    pub masked: RwSignal<Vec<String>>,
    /// The user has asked for a review of all of a very long report.
    pub review_asked: RwSignal<bool>,
    /// `None` while they are read.
    sources: RwSignal<Option<Arc<Sources>>>,
    pub failure: RwSignal<Option<String>>,
    /// It has one key for the whole draft, so that the file has the stand-ins that the preview showed.
    masker: StoredValue<Masker, LocalStorage>,
}

impl Draft {
    /// Reads the sources of `subject`, and again whenever it changes.
    pub fn new(panel: Panel, subject: Signal<Subject>) -> Self {
        let draft = Self {
            panel,
            format: RwSignal::default(),
            typed_note: RwSignal::default(),
            note: RwSignal::default(),
            personal: RwSignal::default(),
            masked: RwSignal::default(),
            review_asked: RwSignal::default(),
            sources: RwSignal::default(),
            failure: RwSignal::default(),
            masker: StoredValue::new_local(panel.services().masker()),
        };
        Effect::new(move || draft.load(draft.sources, draft.read_sources(subject.get())));
        Effect::new(move || draft.load(draft.note, draft.mask_note(draft.typed_note.get())));
        draft
    }

    /// The work ends when the calling effect runs again, so an earlier value cannot overtake a later one.
    fn load<T: Send + Sync + 'static>(
        self,
        into: RwSignal<Option<T>>,
        work: impl Future<Output = Result<T, Failure>> + 'static,
    ) {
        into.set(None);
        Scope::current().spawn(async move {
            match work.await {
                Ok(value) => into.set(Some(value)),
                Err(failure) => self.failure.set(Some(failure.message)),
            }
        });
    }

    async fn export(self, ids: &[String], flow: Option<String>, note: Option<String>) -> Result<String, Failure> {
        let (ids, flows, personal) = (Some(ids.to_vec()), flow.map(|flow| vec![flow]), Some(Personal::Keep));
        let choices =
            ExportChoices { ids, flows, note, personal, space: Some(0.0), ignore: self.panel.session.ignored_rules() };
        Ok(self.panel.log().export(&choices, |_| {}).await?.into_inner().into())
    }

    async fn read_sources(self, Subject { calls, flow, .. }: Subject) -> Result<Arc<Sources>, Failure> {
        let replayer = self.panel.services().replayer().await?;
        let start = match calls.len() > PREVIEWED_CALLS {
            true => Some(self.export(&calls[..PREVIEWED_CALLS], None, None).await?),
            false => None,
        };
        let whole = self.export(&calls, flow, None).await?;
        Ok(Arc::new(Sources { replayer, calls: calls.len(), start, whole, people: self.panel.log().people() }))
    }

    /// Only the log knows the secrets that it has masked. An export applies them, and learns nothing that is half typed.
    async fn mask_note(self, typed: String) -> Result<String, Failure> {
        Ok(parse(&self.export(&[], None, Some(typed)).await?)?.note.unwrap_or_default())
    }

    /// Whether the preview leaves calls out.
    pub fn is_long(self) -> bool {
        self.sources.read().as_ref().is_some_and(|sources| sources.start.is_some())
    }

    pub fn reviews_all(self) -> bool {
        self.sources.read().as_ref().is_some_and(|sources| sources.calls <= REVIEWED_CALLS || self.review_asked.get())
    }

    /// The report that the preview shows.
    pub fn preview(self, note: String) -> Option<BugReport> {
        let sources = self.sources.get()?;
        self.write(sources.start.as_ref().unwrap_or(&sources.whole), note)
    }

    /// The review of every step, without the report.
    pub fn review_all(self, note: String) -> Option<Review> {
        let mut gate = self.gate();
        gate.recording(with_note(&self.sources.get()?.whole, note).ok()?);
        Some(gate.review())
    }

    fn gate(self) -> Gate {
        let options = GateOptions { personal: self.personal.get(), mask: self.masked.get(), review: true };
        let mut gate = self.masker.read_value().gate(options);
        self.sources.read().iter().for_each(|sources| gate.learn_people(&sources.people));
        gate
    }

    fn write(self, recording: &str, note: String) -> Option<BugReport> {
        let (sources, format) = (self.sources.get()?, FORMATS[self.format.get()].0);
        let report =
            with_note(recording, note).and_then(|recording| sources.replayer.report(recording, format, self.gate()));
        self.failure.set(report.as_ref().err().map(|failure| failure.message.clone()));
        report.ok()
    }

    pub fn is_ready(self) -> bool {
        self.sources.read().is_some() && self.note.read().is_some() && self.failure.read().is_none()
    }

    /// The report as it stands.
    pub fn finished(self) -> Option<BugReport> {
        self.write(&self.sources.get()?.whole, self.note.get()?)
    }

    pub fn save(self) {
        let Some(report) = self.finished() else { return };
        match download(&report.file_name, &report.mime_type, report.text) {
            Ok(()) => self.panel.say(Toast::News(format!("Saved {}.", report.file_name))),
            Err(thrown) => self.failure.set(Some(failure(thrown).message)),
        }
    }

    pub fn mask(self, value: &str) {
        if !value.is_empty() && self.masked.read().iter().all(|masked| masked != value) {
            self.masked.write().push(value.to_owned());
        }
    }
}

fn parse(recording: &str) -> Result<Recording, Failure> {
    Recording::parse(recording).map_err(|error| Box::new(Thrown { message: error.to_string(), ..Thrown::default() }))
}

fn with_note(recording: &str, note: String) -> Result<Recording, Failure> {
    Ok(Recording { note: Some(note).filter(|note| !note.is_empty()), ..parse(recording)? })
}
