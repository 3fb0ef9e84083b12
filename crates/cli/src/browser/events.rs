//! What the browser's events say about the page: its frames, its tools and its navigations.

use std::collections::HashMap;

use anyhow::{Result, bail};
use machvive_model::Dialog;
use serde_json::{Value, json};

use super::calls::{self, Calls};
use super::connection::{Message, text};
use super::page::{Page, REPORT_BINDING};
use super::tools::Tool;

#[derive(Default)]
pub(super) struct State {
    pub main_frame: String,
    /// The address of each frame.
    pub urls: HashMap<String, String>,
    /// The session and the script context of each frame's own scripts.
    pub contexts: HashMap<String, (String, u64)>,
    /// The main frame's come first.
    pub tools: Vec<Tool>,
    /// Counts each change of `tools`.
    pub tool_changes: u64,
    /// The SDK's key for each tool name that has one.
    pub stable_keys: HashMap<String, String>,
    pub calls: Calls,
    /// Counts the main frame's documents.
    pub documents: u64,
    /// A navigation has begun, and the tools are still those of the page that is going away.
    pub leaving: bool,
    pub loading: Loading,
    /// What our reporting script has sent, and nobody has taken.
    pub reports: Vec<String>,
    /// The latest address to which the tab was not let go.
    pub refused: Option<String>,
    pub expected_dialogs: Vec<Dialog>,
    /// Why the tab cannot be used any more.
    pub lost: Option<&'static str>,
}

/// How far the main frame's document has come.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Loading {
    #[default]
    Parsing,
    Parsed,
    Loaded,
    /// The browser has seen no request for half a second.
    NetworkIdle,
}

impl Page {
    pub(super) fn follow(&mut self, message: &Message) -> Result<()> {
        let session = message.session.as_str();
        let is_tab = session == self.session;
        match message.method.as_str() {
            "" => self.state.calls.command_answered(message)?,
            "WebMCP.toolInvoked" => self.state.calls.invoked(message)?,
            "WebMCP.toolResponded" => self.state.calls.responded(message)?,
            "WebMCP.toolsAdded" => Tool::all_in(message)?.into_iter().for_each(|tool| self.state.add(tool)),
            "WebMCP.toolsRemoved" => Tool::all_in(message)?.iter().for_each(|it| self.state.forget(|old| old.is(it))),
            "Runtime.bindingCalled" => self.binding_called(&message.read()?),
            "Runtime.executionContextCreated" => self.state.add_context(session, &message.read()?["context"]),
            "Fetch.requestPaused" => self.answer_request(message)?,
            "Page.javascriptDialogOpening" => self.answer_dialog(session, &message.read()?)?,
            "Page.frameNavigated" => self.navigated(&message.read()?)?,
            "Page.frameDetached" => {
                let frame = text(&message.read()?["frameId"]);
                self.state.end_documents(|tool| tool.frame == frame && tool.session == session);
            }
            "Target.attachedToTarget" if !session.is_empty() => self.frame_attached(&message.read()?)?,
            "Target.detachedFromTarget" => {
                let gone = text(&message.read()?["sessionId"]);
                if gone == self.session {
                    return self.lose("the page was closed");
                }
                self.state.end_documents(|tool| tool.session == gone);
            }
            "Inspector.targetCrashed" if is_tab => return self.lose("the page crashed"),
            "Inspector.targetCrashed" => self.state.end_documents(|tool| tool.session == session),
            method if is_tab && method.starts_with("Page.") => self.state.follow_loading(method, &message.read()?),
            _ => {}
        }
        Ok(())
    }

    fn lose(&mut self, how: &'static str) -> Result<()> {
        self.state.lost = Some(how);
        bail!(how)
    }

    fn binding_called(&mut self, event: &Value) {
        let payload = event["payload"].as_str().unwrap_or_default();
        if event["name"] == calls::BINDING {
            self.state.hear(payload);
        } else if event["name"] == REPORT_BINDING {
            self.state.reports.push(payload.to_owned());
        }
    }

    fn frame_attached(&mut self, event: &Value) -> Result<()> {
        let frame = &event["targetInfo"];
        self.state.urls.insert(text(&frame["targetId"]), text(&frame["url"]));
        self.prepare_frame(&text(&event["sessionId"]))
    }

    fn navigated(&mut self, event: &Value) -> Result<()> {
        let (state, frame) = (&mut self.state, &event["frame"]);
        let is_main = frame["id"] == state.main_frame;
        state.end_documents(|tool| is_main || frame["id"] == tool.frame);
        if is_main {
            state.documents += 1;
            state.stable_keys.clear();
            state.urls.clear();
            state.contexts.retain(|frame, _| *frame == state.main_frame);
            (state.leaving, state.loading) = (false, Loading::Parsing);
        }
        state.urls.insert(text(&frame["id"]), text(&frame["url"]) + frame["urlFragment"].as_str().unwrap_or_default());
        // A page from this cache neither loads nor announces its tools again.
        if event["type"] == "BackForwardCacheRestore" {
            state.loading = Loading::NetworkIdle;
            self.send("WebMCP.disable", json!({}))?;
            self.send("WebMCP.enable", json!({}))?;
        }
        Ok(())
    }
}

impl State {
    /// Whether the main frame has a parsed document that is not going away.
    pub fn is_ready(&self) -> bool {
        !self.leaving && self.loading >= Loading::Parsed
    }

    fn add_context(&mut self, session: &str, context: &Value) {
        if let Some(id) = context["id"].as_u64().filter(|_| context["auxData"]["isDefault"] == true) {
            self.contexts.insert(text(&context["auxData"]["frameId"]), (session.to_owned(), id));
        }
    }

    fn add(&mut self, mut tool: Tool) {
        tool.descriptor.stable_key = self.stable_keys.get(&tool.descriptor.name).cloned();
        self.forget(|known| known.frame == tool.frame && known.descriptor.name == tool.descriptor.name);
        let after_main_frame = self.tools.partition_point(|known| known.frame == self.main_frame);
        self.tools.insert(if tool.frame == self.main_frame { after_main_frame } else { self.tools.len() }, tool);
        self.tool_changes += 1;
    }

    pub fn forget(&mut self, is_gone: impl Fn(&Tool) -> bool) {
        let count = self.tools.len();
        self.tools.retain(|tool| !is_gone(tool));
        self.tool_changes += u64::from(self.tools.len() != count);
    }

    /// Forgets the tools of documents that have gone, and ends their calls.
    fn end_documents(&mut self, is_gone: impl Fn(&Tool) -> bool) {
        self.calls.interrupt(&is_gone);
        self.forget(is_gone);
    }

    fn follow_loading(&mut self, method: &str, event: &Value) {
        if event["frameId"] != self.main_frame {
            return;
        }
        match method {
            "Page.lifecycleEvent" => {
                self.loading = match event["name"].as_str() {
                    Some("DOMContentLoaded") => Loading::Parsed,
                    Some("load") => Loading::Loaded,
                    Some("networkIdle") => Loading::NetworkIdle,
                    _ => self.loading,
                }
            }
            "Page.frameRequestedNavigation" if event["disposition"] == "currentTab" => self.leaving = true,
            "Page.frameStartedNavigating" => {
                self.leaving = !text(&event["navigationType"]).to_lowercase().contains("samedocument");
            }
            "Page.navigatedWithinDocument" => {
                self.leaving = false;
                self.urls.insert(self.main_frame.clone(), text(&event["url"]));
            }
            // A download or an empty response ends a navigation with no new page.
            "Page.frameStoppedLoading" => self.leaving = false,
            _ => {}
        }
    }
}
