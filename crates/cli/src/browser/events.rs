//! What the browser's events say about the page: its tools, its navigations, its dialogs.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::connection::Message;
use super::page::{Page, text};
use super::tools::Tool;
use crate::output::warn;

#[derive(Default)]
pub(super) struct State {
    pub main_frame: String,
    pub tools: Vec<Tool>,
    /// Counts each change of `tools`.
    pub tool_changes: u64,
    /// `tool_changes` when the `stableKey`s were last read.
    pub keys_read_at: u64,
    /// `documents` when our last call began.
    pub called_on: u64,
    /// Counts the main frame's documents.
    pub documents: u64,
    /// A navigation has begun, and the tools are still those of the page that is going away.
    pub leaving: bool,
    pub parsed: bool,
    pub loaded: bool,
    /// For each origin that is still to get its localStorage, the script that fills it.
    pub storage_scripts: Vec<(String, String)>,
    /// The `toolResponded` events since our last call began, each with the count of documents at that time.
    pub responses: Vec<(Message, u64)>,
}

impl Page {
    pub(super) fn follow(&mut self, message: Message) -> Result<()> {
        match message.method.as_str() {
            "WebMCP.toolResponded" => self.state.responses.push((message, self.state.documents)),
            "WebMCP.toolsAdded" => {
                for tool in Tool::all_in(&message)? {
                    self.state.forget(|known| known.is(&tool));
                    self.state.tools.push(tool);
                }
                self.state.tools.sort_by_key(|tool| tool.frame != self.state.main_frame);
            }
            "WebMCP.toolsRemoved" => {
                for tool in Tool::all_in(&message)? {
                    self.state.forget(|known| known.is(&tool));
                }
            }
            "Page.domContentEventFired" => self.state.parsed = true,
            "Page.loadEventFired" => self.state.loaded = true,
            "Page.frameNavigated" => self.navigated(&message.read()?["frame"])?,
            "Page.javascriptDialogOpening" => self.answer_dialog(&message.read()?)?,
            "Inspector.targetCrashed" => bail!("the page crashed"),
            "Inspector.detached" | "Target.detachedFromTarget" => bail!("the page was closed"),
            method if method.starts_with("Page.") => self.state.follow_frame(method, &message.read()?),
            _ => {}
        }
        Ok(())
    }

    fn navigated(&mut self, frame: &Value) -> Result<()> {
        let state = &mut self.state;
        let is_main = frame["id"] == state.main_frame;
        state.forget(|tool| is_main || frame["id"] == tool.frame);
        if is_main {
            state.documents += 1;
            (state.leaving, state.parsed, state.loaded) = (false, false, false);
        }
        // Filling localStorage again would undo what the page has stored since.
        if let Some(index) = state.storage_scripts.iter().position(|(origin, _)| frame["securityOrigin"] == *origin) {
            let (_, script) = state.storage_scripts.remove(index);
            self.connection.send("Page.removeScriptToEvaluateOnNewDocument", json!({ "identifier": script }))?;
        }
        Ok(())
    }

    /// A dialog would hold the page for ever where nobody sees it.
    fn answer_dialog(&mut self, dialog: &Value) -> Result<()> {
        if self.options.headed {
            return Ok(());
        }
        let asks = dialog["type"] == "confirm" || dialog["type"] == "prompt";
        let accept = !asks || self.options.accept_dialogs;
        if !accept {
            warn(&format!("answered Cancel to \"{}\"; --accept-dialogs answers OK", text(&dialog["message"])));
        }
        let answer = json!({ "accept": accept, "promptText": text(&dialog["defaultPrompt"]) });
        self.connection.send("Page.handleJavaScriptDialog", answer).map(drop)
    }
}

impl State {
    pub fn forget(&mut self, gone: impl Fn(&Tool) -> bool) {
        self.tools.retain(|tool| !gone(tool));
        self.tool_changes += 1;
    }

    fn follow_frame(&mut self, method: &str, event: &Value) {
        let is_main = event["frameId"] == self.main_frame;
        match method {
            "Page.frameDetached" => self.forget(|tool| event["frameId"] == tool.frame),
            "Page.frameRequestedNavigation" if is_main && event["disposition"] == "currentTab" => self.leaving = true,
            "Page.frameStartedNavigating" if is_main => {
                self.leaving = !text(&event["navigationType"]).to_lowercase().contains("samedocument");
            }
            // A download or an empty response ends a navigation with no new page.
            "Page.frameStoppedLoading" | "Page.navigatedWithinDocument" if is_main => self.leaving = false,
            _ => {}
        }
    }
}
