//! Exporting the log, and bug reports.

mod draft;
mod form;
mod review;

use crate::services::failure;
use crate::{shell::Toast, state::Panel};
use form::ReportForm;
use js_sys::Date;
use leptos::prelude::*;
use machvive_kit::{format::counted, outgoing::download};
use machvive_model::query::{CallFilter, ExportChoices};

/// What a report can hold.
#[derive(Clone)]
struct Subject {
    label: String,
    /// The ids of its calls, oldest first.
    calls: Vec<String>,
    /// The flow that it holds whole, with the actions after the last call too.
    flow: Option<String>,
}

impl Subject {
    fn calls(label: String, calls: Vec<String>) -> Self {
        Self { label, calls, flow: None }
    }
}

impl Panel {
    /// Downloads the whole log as a recording.
    pub fn export_log(self) {
        self.attempt(async move {
            let choices = ExportChoices { ignore: self.session.ignored_rules(), ..ExportChoices::default() };
            let recording = self.log().export(&choices, self.progress("Exporting")).await?;
            let moment = String::from(Date::new_0().to_iso_string().slice(0, 19)).replace(':', "-");
            download(&format!("webmcp-calls-{moment}.json"), "application/json", recording).map_err(failure)?;
            self.say(Toast::News(format!("Exported {}.", counted(self.log().size(), "call"))));
            Ok(())
        });
    }

    /// Reports these calls, and offers this tab's flow instead.
    pub fn report_calls(self, ids: Vec<String>) {
        let chosen = Subject::calls(format!("The {} chosen", counted(ids.len(), "call")), ids);
        self.report([Some(chosen), self.current_flow_subject()]);
    }

    /// Reports this tab's flow if it has one, and offers these calls instead.
    pub fn report_current_flow_or(self, ids: Vec<String>) {
        let all = Subject::calls(format!("The whole log, {}", counted(ids.len(), "call")), ids);
        self.report([self.current_flow_subject(), Some(all)]);
    }

    /// Reports a call's flow if it has one, and offers the call alone instead.
    pub fn report_call(self, id: String, flow: Option<String>) {
        let alone = Subject::calls("This call alone".to_owned(), vec![id]);
        self.report([flow.and_then(|flow| self.flow_subject("This call’s flow", &flow)), Some(alone)]);
    }

    pub fn report_flow(self, id: &str) {
        self.report([self.flow_subject("This flow", id), None]);
    }

    fn current_flow_subject(self) -> Option<Subject> {
        self.flow_subject("The current flow", &self.log().current_flow()?)
    }

    /// `unnamed` is what to call a flow that has no name.
    fn flow_subject(self, unnamed: &str, id: &str) -> Option<Subject> {
        let flow = self.log().flows().into_iter().find(|flow| flow.id == id)?;
        let name = flow.name.map_or_else(|| unnamed.to_owned(), |name| format!("The flow “{name}”"));
        let calls = self.log().query(&CallFilter { flow: Some(flow.id.clone()), ..CallFilter::default() }).ids();
        let label = format!("{name}, {} and {}", counted(flow.calls, "call"), counted(flow.actions, "action"));
        Some(Subject { label, calls, flow: Some(flow.id) })
    }

    /// Opens the Report dialog on the first subject.
    fn report(self, subjects: [Option<Subject>; 2]) {
        let subjects: Vec<_> = subjects.into_iter().flatten().collect();
        if !subjects.is_empty() {
            self.ask("Bug report", move || view! { class = "mv", <ReportForm subjects=subjects.clone() /> });
        }
    }
}
