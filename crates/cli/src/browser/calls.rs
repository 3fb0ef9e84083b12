//! Calls tools as an outside agent does, and finds out exactly how each call ended.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use anyhow::Result;
use machvive_model::{Thrown, json};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::connection::{Message, read_json, text};
use super::events::State;
use super::page::Page;
use super::tools::Tool;

pub(super) const SCRIPT: &str = include_str!("scripts/watch-calls.js");
pub(super) const BINDING: &str = "machviveCalls";
/// Only a replay asks for the page's own calls, and it does so at once.
const KEPT_PAGE_CALLS: usize = 256;

/// How a call ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Returned(Answer),
    Threw(Thrown),
    /// A form was submitted, or the tool's page went away before it answered.
    Navigated,
    /// The tool was no longer registered, so nothing ran.
    Gone,
    TimedOut,
}

/// What a tool returned.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// A string as it is, an object as JSON, and anything else as JavaScript prints it.
    pub text: String,
    pub is_string: bool,
}

impl Answer {
    /// As JSON text, with every number spelled as the tool spelled it.
    pub fn to_json(&self) -> String {
        let may_be_json = !self.is_string || self.text.trim_start().starts_with(['{', '[']);
        if may_be_json && json::check(&self.text).is_ok() { self.text.clone() } else { json::quote(&self.text) }
    }
}

/// One of our calls. It is the id of the command that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallId(u64);

/// News of a call that the page itself made.
pub enum PageCall {
    Started { id: u64, tool: String },
    Ended { id: u64, ending: Ending },
}

struct Call {
    tool: Tool,
    /// The browser's id for it.
    invocation: Option<String>,
    /// Our script's id for the run of `execute`, or for a form's response.
    run: Option<String>,
    ending: Option<Ending>,
}

/// The calls that are under way, or whose ending nobody has taken yet.
#[derive(Default)]
pub(super) struct Calls {
    ours: BTreeMap<CallId, Call>,
    /// The id and the tool of each invocation that has not begun to run, the page's own included, oldest first.
    waiting: Vec<(String, String)>,
    /// Our number for each run that the page itself began.
    theirs: HashMap<String, u64>,
    their_count: u64,
    /// The latest news of the page's own calls, oldest first.
    their_news: VecDeque<PageCall>,
}

/// What `watch-calls.js` sends.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Notice {
    Keyed { tool: String, key: String },
    Started { run: String, tool: String },
    Returned { run: String, text: String, is_string: bool },
    Threw { run: String, thrown: Thrown },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Invocation<'a> {
    invocation_id: String,
    #[serde(default)]
    tool_name: String,
    #[serde(default)]
    status: &'a str,
    #[serde(borrow)]
    output: Option<&'a RawValue>,
}

impl State {
    pub fn hear(&mut self, notice: &str) {
        let Ok(notice) = read_json(notice).and_then(|notice| Ok(serde_json::from_value(notice)?)) else { return };
        let (run, ending) = match notice {
            Notice::Keyed { tool, key } => return drop(self.stable_keys.insert(tool, key)),
            Notice::Started { run, tool } => return self.calls.started(run, &tool),
            Notice::Returned { run, text, is_string } => (run, Ending::Returned(Answer { text, is_string })),
            Notice::Threw { run, thrown } => (run, Ending::Threw(thrown)),
        };
        if let Some(call) = self.calls.find(|call| call.run.as_ref() == Some(&run)) {
            call.ending = Some(ending);
        } else if let Some(id) = self.calls.theirs.remove(&run) {
            self.calls.note(PageCall::Ended { id, ending });
        }
    }
}

impl Calls {
    /// One of our calls that has not ended.
    fn find(&mut self, is_it: impl Fn(&Call) -> bool) -> Option<&mut Call> {
        self.ours.values_mut().find(|call| call.ending.is_none() && is_it(call))
    }

    pub fn command_answered(&mut self, answer: &Message) -> Result<()> {
        let Some(call) = answer.id.and_then(|id| self.ours.get_mut(&CallId(id))) else { return Ok(()) };
        match &answer.error {
            Some(refusal) if refusal.message.contains("not found") => call.ending = Some(Ending::Gone),
            Some(refusal) => call.ending = Some(failure(refusal.message.clone())),
            None => call.invocation = Some(text(&answer.read()?["invocationId"])),
        }
        Ok(())
    }

    pub fn invoked(&mut self, event: &Message) -> Result<()> {
        let Invocation { invocation_id, tool_name, .. } = serde_json::from_str(event.body())?;
        self.waiting.push((invocation_id, tool_name));
        Ok(())
    }

    /// The invocations of one tool begin to run in the order in which they were made.
    fn started(&mut self, run: String, tool: &str) {
        let Some(oldest) = self.waiting.iter().position(|(_, name)| name == tool) else { return };
        let (invocation, _) = self.waiting.remove(oldest);
        if let Some(call) = self.find(|call| call.invocation.as_ref() == Some(&invocation)) {
            call.run = Some(run);
        } else {
            self.their_count += 1;
            self.theirs.insert(run, self.their_count);
            self.note(PageCall::Started { id: self.their_count, tool: tool.to_owned() });
        }
    }

    fn note(&mut self, news: PageCall) {
        if self.their_news.len() == KEPT_PAGE_CALLS {
            self.their_news.pop_front();
        }
        self.their_news.push_back(news);
    }

    /// Our script has told of an answer or a throw by now, so this adds only what the browser itself decided.
    pub fn responded(&mut self, event: &Message) -> Result<()> {
        let response: Invocation = serde_json::from_str(event.body())?;
        let output = response.output.map(RawValue::get);
        // Whenever any frame loads, the browser answers each running call with that frame's list of JSON-LD blocks.
        if output.is_some_and(|output| output.starts_with('[')) {
            return Ok(());
        }
        self.waiting.retain(|(invocation, _)| *invocation != response.invocation_id);
        let Some(call) = self.find(|call| call.invocation.as_ref() == Some(&response.invocation_id)) else {
            return Ok(());
        };
        call.ending = Some(match (response.status, output) {
            ("Completed", None) => Ending::Navigated,
            ("Completed", Some(output)) => Ending::Returned(match read_json(output)? {
                Value::String(text) => Answer { text, is_string: true },
                _ => Answer { text: output.to_owned(), is_string: false },
            }),
            (status, _) => {
                let body = event.read()?;
                let causes = [text(&body["errorText"]), text(&body["exception"]["description"]), status.to_owned()];
                failure(causes.into_iter().find(|cause| !cause.is_empty()).unwrap_or_default())
            }
        });
        Ok(())
    }

    /// Ends the calls of tools whose document has gone.
    pub fn interrupt(&mut self, is_gone: impl Fn(&Tool) -> bool) {
        while let Some(call) = self.find(|call| is_gone(&call.tool)) {
            call.ending = Some(if call.invocation.is_some() { Ending::Navigated } else { Ending::Gone });
        }
    }

    fn has_ended(&self, id: CallId) -> bool {
        self.ours.get(&id).is_none_or(|call| call.ending.is_some())
    }
}

fn failure(message: String) -> Ending {
    Ending::Threw(Thrown { message, ..Thrown::default() })
}

impl Page {
    /// Calls a tool, and cancels the call after `limit`.
    pub fn call(&mut self, tool: &Tool, params: &impl Serialize, limit: Duration) -> Result<Ending> {
        let id = self.start_call(tool, params)?;
        self.submit_waiting_form(id)?;
        self.wait_until(limit, |state| state.calls.has_ended(id))?;
        self.end_call(id)
    }

    /// Makes a call, and does not wait for it.
    pub fn start_call(&mut self, tool: &Tool, params: &impl Serialize) -> Result<CallId> {
        // From Chrome 160 a tool has an id. The browser takes either that or the name, and refuses both together.
        let mut call = json!({ "frameId": tool.frame, "input": params });
        match &tool.id {
            Some(id) => call["toolId"] = id.as_str().into(),
            None => call["toolName"] = tool.descriptor.name.as_str().into(),
        }
        let id = CallId(self.connection.send(&tool.session, "WebMCP.invokeTool", call)?);
        self.state.calls.ours.insert(id, Call { tool: tool.clone(), invocation: None, run: None, ending: None });
        Ok(id)
    }

    pub fn has_ended(&self, id: CallId) -> bool {
        self.state.calls.has_ended(id)
    }

    pub fn take_page_calls(&mut self) -> VecDeque<PageCall> {
        std::mem::take(&mut self.state.calls.their_news)
    }

    /// Takes a call's ending. A call that is still running is cancelled.
    pub fn end_call(&mut self, id: CallId) -> Result<Ending> {
        let Some(Call { tool, invocation, ending, .. }) = self.state.calls.ours.remove(&id) else {
            return Ok(Ending::Gone);
        };
        self.state.calls.waiting.retain(|(waiting, _)| Some(waiting) != invocation.as_ref());
        match (&ending, invocation) {
            (Some(Ending::Gone), _) => self.state.forget(|known| known.is(&tool)),
            (None, Some(invocation)) => {
                self.connection.send(
                    &tool.session,
                    "WebMCP.cancelInvocation",
                    json!({ "invocationId": invocation }),
                )?;
            }
            _ => {}
        }
        Ok(ending.unwrap_or(Ending::TimedOut))
    }

    /// Presses the submit button of a form that this call has filled, where no person is there to do it.
    pub fn submit_waiting_form(&mut self, id: CallId) -> Result<()> {
        const SUBMIT: &str = "function () {
            this.requestSubmit([...this.elements].find(control => control.matches(':tool-submit-active')));
        }";
        if self.setup.submits_forms
            && let Some(form) = self.wait_for_filled_form(id)?
        {
            self.call_on_form(&form, SUBMIT);
        }
        Ok(())
    }

    /// Gives the form that this call has filled, if that now waits to be submitted.
    pub fn wait_for_filled_form(&mut self, id: CallId) -> Result<Option<Tool>> {
        const IS_FILLED: &str = "function () { return this.matches(':tool-form-active'); }";
        let waiting = self.state.calls.ours.get(&id).map(|call| &call.tool).filter(|tool| tool.waits_for_submit());
        let Some(form) = waiting.cloned() else { return Ok(None) };
        // No event says when the form has been filled.
        for _ in 0..100 {
            if self.call_on_form(&form, IS_FILLED) == true {
                return Ok(Some(form));
            }
            if self.wait_until(Duration::from_millis(20), |state| state.calls.has_ended(id))? {
                break;
            }
        }
        Ok(None)
    }
}
