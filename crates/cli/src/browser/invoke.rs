//! Finds a tool and calls it, as an outside agent does.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use machvive_replay::Answer;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::connection::{Message, read_json};
use super::events::State;
use super::page::{Page, text};
use super::tools::Tool;

/// A script for [`Page::open`] that lets [`Page::find_tool`] see `stableKey`s.
pub const READ_STABLE_KEYS: &str = include_str!("stable-keys.js");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    invocation_id: &'a str,
    status: &'a str,
    #[serde(borrow, default, deserialize_with = "even_null")]
    output: Option<&'a RawValue>,
}

fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

impl Page {
    /// Waits out a navigation that has begun, or one that begins within `grace` of the last call.
    pub fn settle(&mut self, grace: Duration) -> Result<()> {
        let called_on = self.state.called_on;
        self.wait_until(grace, |state| state.leaving || state.documents != called_on)?;
        if !self.wait_until(self.options.timeout, |state| !state.leaving && state.parsed)? {
            bail!("the next page did not load in {:?}; see --timeout", self.options.timeout);
        }
        Ok(())
    }

    /// The tools that the page has now, the main frame's first.
    pub fn tools(&self) -> &[Tool] {
        &self.state.tools
    }

    /// Waits for `choose` to find a tool among the page's.
    pub fn find_tool(&mut self, limit: Duration, choose: impl Fn(&[Tool]) -> Option<&Tool>) -> Result<Option<Tool>> {
        let mut deadline = Instant::now() + limit;
        loop {
            self.read_stable_keys();
            let seen = self.state.tool_changes;
            if let Some(tool) = choose(&self.state.tools).filter(|_| !self.state.leaving) {
                return Ok(Some(tool.clone()));
            }
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || !self.wait_until(left, |state| state.leaving || state.tool_changes != seen)? {
                return Ok(None);
            }
            // The time that the next page takes to load does not count, but one that reloads for ever runs out.
            if self.state.leaving {
                self.settle(Duration::ZERO)?;
                deadline = Instant::now() + left / 2;
            }
        }
    }

    fn read_stable_keys(&mut self) {
        let changes = self.state.tool_changes;
        if !self.reads_stable_keys || std::mem::replace(&mut self.state.keys_read_at, changes) == changes {
            return;
        }
        let expression = "Object.fromEntries(globalThis[Symbol.for('machvive.stableKeys')] ?? [])";
        let keys = self.evaluate(json!({ "expression": expression })).unwrap_or_default();
        for tool in &mut self.state.tools {
            tool.descriptor.stable_key = keys[&tool.descriptor.name].as_str().map(str::to_owned);
        }
    }

    /// Calls a tool, and cancels the call after `limit`. `None` if the tool has gone in the meantime.
    pub fn invoke(&mut self, tool: &Tool, params: &Value, limit: Duration) -> Result<Option<Answer>> {
        let deadline = Instant::now() + limit;
        self.state.responses.clear();
        self.state.called_on = self.state.documents;
        let call = json!({ "frameId": tool.frame, "toolName": tool.descriptor.name, "input": params });
        let id = self.connection.send("WebMCP.invokeTool", call)?;
        let Some(accepted) = self.answer_to(id, deadline.max(Instant::now() + self.options.timeout))? else {
            return Ok(Some(Answer::TimedOut));
        };
        match &accepted.error {
            Some(refusal) if refusal.message.contains("not found") => {
                self.state.forget(|known| known.is(tool));
                return Ok(None);
            }
            Some(refusal) => return Ok(Some(Answer::Threw(refusal.message.clone()))),
            None => {}
        }
        let invocation = text(&accepted.read()?["invocationId"]);

        // A tool that navigates responds twice, and the first counts.
        let position = |state: &State| {
            let is_ours = |event: &Message| response(event).is_ok_and(|it| it.invocation_id == invocation);
            state.responses.iter().position(|(event, _)| is_ours(event))
        };
        let has_ended = |state: &State| position(state).is_some() || state.documents != state.called_on;
        if tool.descriptor.form.as_ref().is_some_and(|form| form["autosubmit"] == false) && !self.options.headed {
            self.submit_filled_form(tool, has_ended)?;
        }
        if !self.wait_until(deadline.saturating_duration_since(Instant::now()), has_ended)? {
            self.connection.send("WebMCP.cancelInvocation", json!({ "invocationId": invocation }))?;
            return Ok(Some(Answer::TimedOut));
        }
        match position(&self.state).map(|index| self.state.responses.swap_remove(index)) {
            Some((event, document)) if document == self.state.called_on => self.read_answer(&event).map(Some),
            _ => Ok(Some(Answer::Navigated)),
        }
    }

    /// A form without `toolautosubmit` waits for a person, and a headless browser has none.
    fn submit_filled_form(&mut self, tool: &Tool, has_ended: impl Fn(&State) -> bool) -> Result<()> {
        const SUBMIT: &str = "function () {
            if (!this.matches(':tool-form-active')) return false;
            this.requestSubmit([...this.elements].find(control => control.matches(':tool-submit-active')));
            return true;
        }";
        for _ in 0..100 {
            if self.call_on_form(tool, SUBMIT) == true || self.wait_until(Duration::from_millis(20), &has_ended)? {
                break;
            }
        }
        Ok(())
    }

    fn read_answer(&mut self, event: &Message) -> Result<Answer> {
        const MESSAGE: &str =
            "function () { return typeof this.message === 'string' ? this.message : JSON.stringify(this); }";
        let response = response(event)?;
        if let Some(output) = response.output {
            return Ok(Answer::Returned(output.get().to_owned()));
        }
        let body = read_json(event.body())?;
        let thrown = &body["exception"];
        let message = match (thrown.get("objectId"), thrown.get("value")) {
            (Some(_), _) => self.call_on(thrown, MESSAGE).map_or_else(|_| text(&thrown["description"]), |it| text(&it)),
            (_, Some(Value::String(message))) => message.clone(),
            (_, Some(other)) => other.to_string(),
            _ if response.status == "Completed" => return Ok(Answer::Navigated),
            _ => [text(&body["errorText"]), text(&thrown["type"]), response.status.to_owned()]
                .into_iter()
                .find(|text| !text.is_empty())
                .unwrap_or_default(),
        };
        Ok(Answer::Threw(message))
    }
}

fn response(event: &Message) -> Result<Response<'_>> {
    serde_json::from_str(event.body()).context("cannot read the browser's response")
}
