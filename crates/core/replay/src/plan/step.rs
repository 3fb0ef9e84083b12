//! One recorded call or action, read for replay.

use std::borrow::Cow;
use std::rc::Rc;

use machvive_mask::{self as mask, words};
use machvive_model::replay::StepHeading;
use machvive_model::{Action, Caller, Descriptor, Effects, Entry, Gesture, Miss, Status, Target, Time, UNDEFINED};
use serde_json::Value;

use super::links::Source;
use super::role::lists;
use super::template::Template;
use super::timing::Timing;
use crate::address::{self, Address};
use crate::answer::Ending;
use crate::values::for_each_leaf;

/// The words that name a tool which only reads.
const READING: &str =
    "check count describe fetch find get is list load look lookup poll progress query read search show status view";

pub struct Step {
    pub heading: StepHeading,
    /// An index into `Plan::flows`.
    pub flow: usize,
    pub kind: StepKind,
    pub started_at: Time,
    /// The page on which it was recorded, or empty.
    pub url: String,
    /// The origin of its flow's pages, or empty.
    pub origin: String,
    /// What the page did. `None` for a call that is judged by its answer alone.
    pub effects: Option<Effects>,
    pub timing: Timing,
    /// Why it can never be done again.
    pub obstacle: Option<String>,
}

pub enum StepKind {
    Call(Box<Call>),
    Action(Box<Act>),
}

pub struct Call {
    pub tool: String,
    pub stable_key: Option<String>,
    pub descriptor: Option<Rc<Descriptor>>,
    pub params: Template,
    pub ending: Ending,
    pub status: Status,
    pub duration_ms: f64,
    /// What a person did to complete the form that the call filled.
    pub completion: Vec<Act>,
    /// A script made the call, which may have been the page's own.
    pub is_by_script: bool,
    /// It was the page's own, in answer to a person's action. A replay must not make it in the page's place.
    pub is_by_page: bool,
    /// What the pointers into its answer point into.
    answer: Option<Value>,
}

/// A person's gesture.
pub struct Act {
    pub gesture: Gesture,
    pub template: Template,
}

impl Act {
    fn new(gesture: &Gesture) -> Self {
        Self { gesture: gesture.clone(), template: Template::of_gesture(gesture) }
    }

    fn obstacle(&self, origin: &str) -> Option<String> {
        match &self.gesture {
            Gesture::Unrepeatable { target, .. } => Some(Miss::Unrepeatable.explain(target)),
            Gesture::Address { to }
                if !["", origin].contains(&Address::new(to).origin) || Address::new(to).on("x").is_none() =>
            {
                Some("The address is on another site, and a replay opens only the one that it tests.".to_owned())
            }
            Gesture::Edit { value, .. } if mask::is_cut(value) => Some("The text was too long to record.".to_owned()),
            _ => None,
        }
    }
}

impl Call {
    /// The recorded caller gave up after this many milliseconds.
    pub fn cancelled_after_ms(&self) -> Option<f64> {
        (self.status == Status::Cancelled).then_some(self.duration_ms)
    }

    /// Whether the recording or its page ended before the tool answered.
    pub fn never_answered(&self) -> bool {
        matches!(self.status, Status::Pending | Status::Interrupted)
    }

    /// Whether the recording says that the tool changes nothing.
    pub fn is_read_only(&self) -> bool {
        self.descriptor.as_ref().is_some_and(|tool| tool.is_read_only())
    }

    /// Whether it is read-only, or named as such a tool is.
    pub(crate) fn seems_to_read(&self) -> bool {
        let words = words(&self.tool);
        let writes = |word: &String| lists("add create set update", word);
        self.is_read_only() || (words.iter().any(|word| lists(READING, word)) && !words.iter().any(writes))
    }

    /// The index of its tool: by its `stableKey`, which outlives a rename, else by its name.
    pub fn choose(&self, tools: &[Descriptor]) -> Option<usize> {
        let has_key = |tool: &Descriptor| self.stable_key.is_some() && tool.stable_key == self.stable_key;
        tools.iter().position(has_key).or_else(|| tools.iter().position(|tool| tool.name == self.tool))
    }
}

impl Step {
    pub(super) fn of_call(
        entry: &Entry,
        descriptor: Option<Rc<Descriptor>>,
        completion: &[&Action],
        flow: (usize, &str),
    ) -> Self {
        let mut params = match entry.params() {
            nothing if nothing.is_null() || *nothing == UNDEFINED => serde_json::json!({}),
            params => params.clone(),
        };
        drop_undefined(&mut params);
        let url = entry.url.clone().unwrap_or_default();
        let origin = if flow.1.is_empty() { Address::new(&url).origin } else { flow.1 }.to_owned();
        let completion: Vec<_> = completion.iter().map(|action| Act::new(&action.gesture)).collect();
        let obstacle =
            obstacle(entry.status, &params).or_else(|| completion.iter().find_map(|act| act.obstacle(&origin)));
        let ending = Ending::recorded(entry);
        let call = Call {
            tool: entry.tool.clone(),
            stable_key: entry.stable_key.clone().or_else(|| descriptor.as_ref()?.stable_key.clone()),
            descriptor,
            params: Template::of_params(params),
            answer: ending.document(),
            ending,
            status: entry.status,
            duration_ms: entry.duration_ms,
            completion,
            is_by_script: entry.caller == Some(Caller::Script),
            is_by_page: false,
        };
        Self {
            heading: StepHeading {
                id: entry.id.clone(),
                tool: Some(entry.tool.clone()),
                action: None,
                title: entry.tool.clone(),
                flow: entry.flow.clone(),
            },
            flow: flow.0,
            kind: StepKind::Call(Box::new(call)),
            started_at: entry.started_at,
            url,
            origin,
            effects: entry.effects.as_deref().filter(|_| !entry.edited).cloned(),
            timing: Timing::default(),
            obstacle,
        }
    }

    pub(super) fn of_action(action: &Action, flow_id: &str, flow: (usize, &str)) -> Self {
        let act = Act::new(&action.gesture);
        Self {
            heading: StepHeading {
                id: action.id.clone(),
                tool: None,
                action: act.template.recorded["action"].as_str().map(str::to_owned),
                title: action.gesture.to_string(),
                flow: Some(flow_id.to_owned()),
            },
            flow: flow.0,
            obstacle: act.obstacle(flow.1),
            kind: StepKind::Action(Box::new(act)),
            started_at: action.started_at,
            url: action.url.clone(),
            origin: flow.1.to_owned(),
            effects: Some(action.effects.clone()),
            timing: Timing::default(),
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            StepKind::Call(call) => Some(call),
            StepKind::Action(_) => None,
        }
    }

    /// The tool's name. Empty for an action.
    pub fn tool(&self) -> &str {
        self.heading.tool.as_deref().unwrap_or_default()
    }

    /// The recorded result, or `{"error": message}`.
    pub fn answer(&self) -> Option<&Value> {
        self.call()?.answer.as_ref()
    }

    /// The address on which it landed.
    pub fn landing(&self) -> Option<&str> {
        Some(&self.effects.as_ref()?.landed.as_ref()?.url)
    }

    /// How long after its end the page went elsewhere by itself.
    pub fn landing_delay_ms(&self) -> f64 {
        let recorded = self.effects.as_ref().and_then(|effects| effects.landed.as_ref()?.delay_ms);
        recorded.unwrap_or_default().clamp(0.0, machvive_flow::limits::LATE_EFFECT_MS)
    }

    /// The texts that must appear. Those that only say that the page is busy need not, nor a sign before them.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let texts = self.effects.as_ref().map_or(&[][..], |effects| &effects.text);
        let is_busy = |text: &String| {
            text.len() < 40 && (text.ends_with("...") || text.ends_with('…') || text.starts_with("Loading"))
        };
        let is_spinner =
            move |at: usize| !texts[at].contains(char::is_alphanumeric) && texts.get(at + 1).is_some_and(is_busy);
        texts
            .iter()
            .enumerate()
            .filter(move |(at, text)| !is_busy(text) && !is_spinner(*at))
            .map(|(_, text)| text.as_str())
    }

    pub(crate) fn removed(&self) -> &[String] {
        self.effects.as_ref().map_or(&[], |effects| &effects.removed)
    }

    /// The fields that must be empty after it.
    pub fn emptied(&self) -> &[Target] {
        self.effects.as_ref().map_or(&[], |effects| &effects.emptied)
    }

    /// The address on which it landed, and the texts that appeared.
    pub(crate) fn shown(&self) -> impl Iterator<Item = (Source, Cow<'_, str>)> {
        let landing = self.landing().map(|url| (Source::Landing, address::comparable(url, &self.origin).into()));
        landing.into_iter().chain(self.texts().map(|text| (Source::Text, text.into())))
    }

    /// Whether the ids that first turn up in it may be new ones.
    pub(crate) fn may_create(&self) -> bool {
        !self.call().is_some_and(Call::seems_to_read)
    }

    /// All that it is given.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let (first, completion) = match &self.kind {
            StepKind::Call(call) => (&call.params, &call.completion[..]),
            StepKind::Action(act) => (&act.template, &[][..]),
        };
        std::iter::once(first).chain(completion.iter().map(|act| &act.template))
    }

    pub(super) fn templates_mut(&mut self) -> impl Iterator<Item = &mut Template> {
        let (first, completion) = match &mut self.kind {
            StepKind::Call(call) => (&mut call.params, &mut call.completion[..]),
            StepKind::Action(act) => (&mut act.template, &mut [][..]),
        };
        std::iter::once(first).chain(completion.iter_mut().map(|act| &mut act.template))
    }
}

/// Finds each call of a flow that an earlier step's effects announce.
pub(super) fn mark_page_calls(steps: &mut [Step]) {
    let mut announced: Vec<String> = Vec::new();
    for step in steps {
        match &mut step.kind {
            StepKind::Action(_) => announced.clear(),
            StepKind::Call(call) => {
                let found = announced.iter().position(|tool| *tool == call.tool);
                call.is_by_page = found.map(|at| announced.remove(at)).is_some() && call.is_by_script;
            }
        }
        announced.extend(step.effects.iter().flat_map(|effects| effects.calls.iter().cloned()));
    }
}

/// Leaves out what `JSON.stringify` would have, had an agent made the call.
fn drop_undefined(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| member != UNDEFINED);
            members.values_mut().for_each(drop_undefined);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_undefined),
        leaf if *leaf == UNDEFINED => *leaf = Value::Null,
        _ => {}
    }
}

fn obstacle(status: Status, params: &Value) -> Option<String> {
    if status == Status::Seen {
        return Some("The call's params were not captured.".to_owned());
    }
    let mut found = None;
    for_each_leaf(params, "", &mut |pointer, leaf| {
        if leaf.as_str().is_some_and(mask::is_cut) {
            let what =
                if pointer.is_empty() { "The params were".to_owned() } else { format!("The param {pointer} was") };
            found = Some(format!("{what} too large to record whole."));
        } else if mask::placeholders(pointer).next().is_some() {
            found = Some(format!("The name of the param {pointer} is masked."));
        }
    });
    found.or_else(|| (!params.is_object() && !params.is_array()).then(|| "The params are not an object.".to_owned()))
}
