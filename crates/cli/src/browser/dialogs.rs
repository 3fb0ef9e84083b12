//! Answers the page's dialogs, which would hold it for ever where nobody sees them.

use anyhow::Result;
use serde_json::{Value, json};

use super::connection::text;
use super::page::Page;
use crate::output::warn;

/// What is done with a `confirm()` or a `prompt()`.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialogs {
    Accept,
    Cancel,
    /// A person answers.
    Leave,
}

impl Page {
    pub(super) fn answer_dialog(&mut self, session: &str, dialog: &Value) -> Result<()> {
        if self.setup.dialogs == Dialogs::Leave {
            return Ok(());
        }
        let asks = dialog["type"] == "confirm" || dialog["type"] == "prompt";
        let accept = !asks || self.setup.dialogs == Dialogs::Accept;
        if !accept {
            warn(&format!("answered Cancel to \"{}\"; --accept-dialogs answers OK", text(&dialog["message"])));
        }
        let answer = json!({ "accept": accept, "promptText": text(&dialog["defaultPrompt"]) });
        self.connection.send(session, "Page.handleJavaScriptDialog", answer).map(drop)
    }
}
