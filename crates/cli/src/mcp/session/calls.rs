//! Calls one of the page's tools for the agent.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use machvive_mask::{Gate, placeholders};
use machvive_model::{Caller, Entry, Reading, Status, UNDEFINED};
use machvive_replay::values;
use rmcp::model::JsonObject;
use serde_json::Value;

use super::Session;
use crate::browser::{Ending, Tool};
use crate::call::scope_of;
use crate::clock;
use crate::mcp::catalog;
use crate::mcp::reply::{self, Reply};

const AGAIN: &str = "the next call opens it again";

impl Session {
    pub(super) fn call(&mut self, name: &str, arguments: JsonObject, is_wanted: &dyn Fn() -> bool) -> Result<Reply> {
        let mut params = Value::from(arguments);
        reveal(&mut params, &self.gate)?;
        let tool = self.find(name)?;
        let mut remarks =
            Vec::from_iter(self.loss.take().map(|why| format!("The page was opened again, since {why}.")));
        remarks.extend(reply::violations(&tool.descriptor, &params));
        self.call_tool(&tool, params, &mut remarks, is_wanted).map_err(|error| {
            self.lose_tab(format!("{error:#}"));
            anyhow::anyhow!("{error:#} during {name}; {AGAIN}")
        })
    }

    fn find(&mut self, name: &str) -> Result<Tool> {
        let page = &mut self.tab()?.page;
        let found = page.find_tool(page.limits().wait, |tools| {
            catalog::listed_names(tools).iter().position(|listed| listed == name).map(|index| &tools[index])
        })?;
        found.with_context(|| match catalog::listed_names(page.tools()).join(", ") {
            names if names.is_empty() => format!("the page has no tool named {name}; it has none"),
            names => format!("the page has no tool named {name}; it has {names}"),
        })
    }

    /// An error means that the tab can no longer be used.
    fn call_tool(
        &mut self,
        tool: &Tool,
        params: Value,
        remarks: &mut Vec<String>,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Reply> {
        let id = self.log.new_step_id();
        let tab = self.tab.as_mut().context("the page was closed")?;
        let mut scope = scope_of(&mut tab.page, tool);
        let mut entry = Entry {
            id: id.clone(),
            tool: tool.descriptor.name.clone(),
            stable_key: tool.descriptor.stable_key.clone(),
            caller: Some(Caller::Agent),
            url: Some(tab.page.url().to_owned()),
            started_at: clock::now(),
            status: Status::Interrupted,
            params: Some(params),
            effects: Some(Box::default()),
            ..Entry::default()
        };
        if !self.log.has_call_in_flow() {
            self.log.set_opening(tab.opening());
        }
        let started = Instant::now();
        let ending = tab.call(&id, tool, entry.params(), is_wanted);
        entry.duration_ms = clock::millis(started.elapsed());
        ending.iter().for_each(|ending| set_ending(&mut entry, ending));
        let params = entry.params().to_string();
        if !matches!(ending, Ok(Ending::Gone)) {
            self.log.add_call(entry, serde_json::to_value(&tool.descriptor)?, scope.clone());
        }

        let ending = ending?;
        let is_frozen = ending == Ending::TimedOut && !tab.page.is_responsive(Duration::from_secs(2));
        ensure!(!is_frozen, "the page froze and did not answer");
        remarks.extend(reply::remarks(&tab.settle(&id)?));
        remarks.extend(tab.page.take_refusal().map(|refusal| format!("The page was kept from navigating: {refusal}.")));
        self.gate.json_in(&params, &mut scope);
        Ok(reply::of_call(&ending, remarks, &mut self.gate, &mut scope))
    }
}

/// Puts back the value behind each placeholder and stand-in that the agent was given.
fn reveal(value: &mut Value, gate: &Gate) -> Result<()> {
    match value {
        Value::String(text) => {
            *text = gate.reveal(text);
            ensure!(
                placeholders(text).next().is_none(),
                "the input has a [masked:…] placeholder that is not from this connection"
            );
            Ok(())
        }
        Value::Array(items) => items.iter_mut().try_for_each(|item| reveal(item, gate)),
        Value::Object(members) => members.values_mut().try_for_each(|member| reveal(member, gate)),
        _ => Ok(()),
    }
}

/// Writes an ending as the page's own log would.
fn set_ending(entry: &mut Entry, ending: &Ending) {
    entry.status = match ending {
        Ending::Returned(answer) => {
            entry.result = Some(match answer.text.as_str() {
                text if answer.is_string => text.into(),
                "undefined" => UNDEFINED.into(),
                text => values::parse(text).unwrap_or_else(|| text.into()),
            });
            let reading = Reading::of_text(&answer.text);
            entry.reports_failure = reading == Reading::ReportsFailure;
            let Reading::Error(message) = reading else { return entry.status = Status::Ok };
            entry.error = Some(message);
            Status::Error
        }
        Ending::Threw(thrown) => {
            entry.set_thrown(thrown.clone());
            Status::Error
        }
        Ending::Navigated => Status::Ok,
        Ending::Gone | Ending::TimedOut => Status::Cancelled,
    };
}
