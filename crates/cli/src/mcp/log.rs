//! What the agent has done on this connection, as a recording.

use std::collections::HashMap;

use machvive_mask::{Cleared, Gate, Scope};
use machvive_model::{Action, Effects, Entry, Flow, Gesture, Recording, Start, Status};
use serde_json::Value;

use super::own_tools;
use crate::clock;

const USUAL_LIMIT: usize = 20;

/// It holds what the page gave, unmasked, and only a gate lets that out.
#[derive(Default)]
pub struct Log {
    recording: Recording,
    /// For each call's id, its place among the entries, and what a gate must know of its tool.
    calls: HashMap<String, (usize, Scope)>,
    steps: usize,
}

impl Log {
    pub fn new_step_id(&mut self) -> String {
        self.steps += 1;
        format!("step-{}", self.steps)
    }

    /// Ends the flow and starts another. One that has no call is dropped.
    pub fn start_flow(&mut self, start: Start) {
        if !self.has_call_in_flow() {
            self.recording.flows.pop();
        }
        let id = format!("flow-{}", self.recording.flows.len() + 1);
        self.recording.flows.push(Flow { id, started_at: clock::now(), start, ..Flow::default() });
    }

    pub fn set_opening(&mut self, opening: Option<Box<Effects>>) {
        if let Some(flow) = self.recording.flows.last_mut() {
            flow.opening = opening;
        }
    }

    pub fn has_call_in_flow(&self) -> bool {
        let (flow, call) = (self.recording.flows.last(), self.recording.entries.last());
        flow.zip(call).is_some_and(|(flow, call)| call.flow.as_ref() == Some(&flow.id))
    }

    pub fn add_action(&mut self, id: String, url: String, gesture: Gesture) {
        let action = Action { id, started_at: clock::now(), url, gesture, call: None, effects: Effects::default() };
        self.recording.flows.last_mut().into_iter().for_each(|flow| flow.actions.push(action.clone()));
    }

    pub fn add_call(&mut self, mut entry: Entry, descriptor: Value, scope: Scope) {
        let descriptors = &mut self.recording.descriptors;
        let known = descriptors.iter().find(|(_, known)| **known == descriptor).map(|(key, _)| key.clone());
        let key = known.unwrap_or_else(|| format!("tool-{}", descriptors.len() + 1));
        descriptors.insert(key.clone(), descriptor);
        entry.descriptor = Some(key);
        entry.flow = self.recording.flows.last().map(|flow| flow.id.clone());
        self.calls.insert(entry.id.clone(), (self.recording.entries.len(), scope));
        self.recording.entries.push(entry);
    }

    pub fn set_effects(&mut self, id: &str, effects: Effects) {
        let mut actions = self.recording.flows.iter_mut().rev().flat_map(|flow| flow.actions.iter_mut().rev());
        match self.calls.get(id) {
            Some((index, _)) => {
                let entry = &mut self.recording.entries[*index];
                // A form that navigates is answered by the next page's JSON-LD.
                let blocks = effects.landed.as_ref().map(|landed| &landed.json_ld).filter(|blocks| !blocks.is_empty());
                if entry.status == Status::Ok && entry.result.is_none() {
                    entry.result = blocks.cloned().map(Value::Array);
                }
                entry.effects = Some(Box::new(effects));
            }
            None => actions.find(|action| action.id == id).into_iter().for_each(|it| it.effects = effects.clone()),
        }
    }

    fn clear(&self, entry: &Entry, gate: &mut Gate) -> Cleared<Entry> {
        gate.call(entry.clone(), &self.calls[&entry.id].1)
    }

    /// The latest calls that fit, oldest first. The search is over cleared text, so that it cannot find a secret.
    pub fn find(&self, filter: &own_tools::Log, gate: &mut Gate) -> Cleared<Vec<Entry>> {
        let fits = |entry: &&Entry| {
            filter.tool.as_ref().is_none_or(|tool| *tool == entry.tool)
                && filter.status.is_none_or(|it| it == entry.status)
        };
        let text = filter.text.as_deref().map(str::to_lowercase);
        let has_text = |entry: &Cleared<Entry>| {
            text.as_ref()
                .is_none_or(|text| serde_json::to_string(entry).is_ok_and(|it| it.to_lowercase().contains(text)))
        };
        let found =
            self.recording.entries.iter().rev().filter(fits).map(|entry| self.clear(entry, gate)).filter(has_text);
        let latest: Vec<_> = found.take(filter.limit.unwrap_or(USUAL_LIMIT)).collect();
        latest.into_iter().rev().collect()
    }

    pub fn to_recording(&self, note: Option<String>, gate: &mut Gate) -> Cleared<Recording> {
        // Only each call's scope knows which inputs of its form are secret.
        let entries = self.recording.entries.iter().map(|entry| self.clear(entry, gate).into_inner()).collect();
        let mut recording = Recording { exported_at: clock::now(), note, entries, ..self.recording.clone() };
        if !self.has_call_in_flow() {
            recording.flows.pop();
        }
        gate.recording(recording)
    }
}
