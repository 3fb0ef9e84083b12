//! Answers the page's dialogs, which would hold it for ever where nobody sees them.

use anyhow::Result;
use machvive_model::{Dialog, DialogKind};
use serde_json::{Value, json};

use super::connection::text;
use super::page::Page;
use crate::output::warn;

/// What is done with a `confirm()` or a `prompt()` for which there is no recorded answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialogs {
    Accept,
    Cancel,
    /// A person answers.
    Leave,
}

impl Page {
    /// Answers the next dialogs as these were answered.
    pub fn expect_dialogs(&mut self, dialogs: Vec<Dialog>) {
        self.state.expected_dialogs = dialogs;
    }

    pub(super) fn answer_dialog(&mut self, session: &str, event: &Value) -> Result<()> {
        let message = text(&event["message"]);
        // A `beforeunload` dialog has no kind.
        let kind: Option<DialogKind> = serde_json::from_value(event["type"].clone()).ok();
        let expected = &mut self.state.expected_dialogs;
        let recorded = expected.iter().position(|dialog| Some(dialog.kind) == kind).map(|at| expected.remove(at));
        let (accept, typed) = match (recorded, self.setup.dialogs) {
            (Some(dialog), _) => (dialog.accepted, dialog.answer),
            (None, Dialogs::Leave) => return Ok(()),
            (None, Dialogs::Cancel) if matches!(kind, Some(DialogKind::Confirm | DialogKind::Prompt)) => {
                warn(&format!("answered Cancel to \"{message}\"; --accept-dialogs answers OK"));
                (false, None)
            }
            (None, _) => (true, None),
        };
        let typed = typed.unwrap_or_else(|| text(&event["defaultPrompt"]));
        let answer = json!({ "accept": accept, "promptText": typed });
        self.connection.send(session, "Page.handleJavaScriptDialog", answer).map(drop)
    }
}
