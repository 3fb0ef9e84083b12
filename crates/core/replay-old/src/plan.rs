//! What a recording asks of a replay: its steps, the values that pass between them, and the secrets it lacks.

use std::ops::Range;

use machvive_model::{Annotations, Descriptor};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::answer::Ending;
use super::links::{Link, Linker};
use crate::diff::pointer::{field_names, for_each_leaf};
use machvive_mask as mask;
use machvive_model::{Entry, Recording, Status, UNDEFINED};

/// A recording, read for replay.
pub struct Plan {
    pub steps: Vec<Step>,
    pub links: Vec<Link>,
    pub secrets: Vec<Secret>,
}

/// One recorded call.
pub struct Step {
    pub id: String,
    pub tool: String,
    pub stable_key: Option<String>,
    /// The recorded calls before this one were made on an earlier page.
    pub follows_navigation: bool,
    /// The recorded caller gave up after this many milliseconds.
    pub cancelled_after_ms: Option<f64>,
    pub descriptor: Option<Descriptor>,
    pub params: Value,
    pub inputs: Vec<Input>,
    pub ending: Ending,
    /// Why the call can never be made again.
    pub obstacle: Option<String>,
}

/// A param that cannot be sent as it was recorded.
pub struct Input {
    pub pointer: String,
    pub recorded: Value,
    /// In order, and apart from each other.
    pub slots: Vec<Slot>,
}

/// The part of a param's text that takes another value.
pub struct Slot {
    pub range: Range<usize>,
    pub from: Supply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    /// An index into [`Plan::links`].
    Link(usize),
    /// An index into [`Plan::secrets`].
    Secret(usize),
}

/// A masked value that no earlier step produces, so that someone must give it.
#[derive(Clone, Debug, Serialize)]
pub struct Secret {
    /// Such as `PASSWORD`.
    pub name: String,
    /// Where it is first needed.
    pub tool: String,
    pub pointer: String,
    #[serde(skip)]
    placeholder: String,
    #[serde(skip)]
    pub last_step: usize,
}

impl Secret {
    /// The environment variable that the CLI and the Playwright test read it from.
    pub fn variable(&self) -> String {
        format!("MACHVIVE_SECRET_{}", self.name)
    }
}

impl Plan {
    /// Whether the recording went on in a new page after this step, whose answer then races the navigation.
    pub fn navigates(&self, index: usize) -> bool {
        self.steps.get(index + 1).is_some_and(|next| next.follows_navigation)
    }

    /// Plans a masked recording.
    pub fn new(recording: &Recording) -> Self {
        let mut visits = FxHashSet::default();
        let step = |entry| Step::new(entry, recording, &mut visits);
        let mut steps: Vec<_> = recording.entries.iter().map(step).collect();

        let mut linker = Linker::new(&steps);
        let mut secrets = Vec::new();
        for (index, step) in steps.iter_mut().enumerate() {
            let mut ask = |placeholder: &str, pointer: &str| ask(&mut secrets, placeholder, step, index, pointer);
            let inputs = linker.inputs_of(step, &mut ask);
            step.inputs = inputs;
            linker.watch_result(step, index);
        }
        Self { steps, links: linker.links, secrets }
    }
}

impl Step {
    fn new<'a>(entry: &'a Entry, recording: &Recording, visits: &mut FxHashSet<&'a str>) -> Self {
        let descriptor = recording.descriptor_of(entry).map(read_descriptor);
        let mut params = match entry.params() {
            nothing if nothing.is_null() || *nothing == UNDEFINED => serde_json::json!({}),
            params => params.clone(),
        };
        drop_undefined(&mut params);
        Self {
            id: entry.id.clone(),
            tool: entry.tool.clone(),
            stable_key: entry.stable_key.clone().or_else(|| descriptor.as_ref()?.stable_key.clone()),
            follows_navigation: entry.visit.as_deref().is_some_and(|visit| visits.insert(visit) && visits.len() > 1),
            cancelled_after_ms: (entry.status == Status::Cancelled).then_some(entry.duration_ms),
            descriptor,
            inputs: Vec::new(),
            ending: Ending::recorded(entry),
            obstacle: obstacle(entry.status, &params),
            params,
        }
    }

    /// Whether the param at `pointer`, or one inside it, takes a generated value or a secret.
    pub fn has_input_within(&self, pointer: &str) -> bool {
        let mut rests = self.inputs.iter().filter_map(|input| input.pointer.strip_prefix(pointer));
        rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Finds this step's tool: by its `stableKey`, which outlives a rename, else by its name.
    pub fn choose<'a, Tool>(&self, tools: &'a [Tool], describe: impl Fn(&Tool) -> &Descriptor) -> Option<&'a Tool> {
        let has_key = |tool: &&Tool| self.stable_key.is_some() && describe(tool).stable_key == self.stable_key;
        tools.iter().find(has_key).or_else(|| tools.iter().find(|tool| describe(tool).name == self.tool))
    }
}

/// What a replay needs of a descriptor. A member of the wrong type counts as absent.
pub fn read_descriptor(value: &Value) -> Descriptor {
    let read_only_hint = value["annotations"]["readOnlyHint"] == true;
    Descriptor {
        name: value["name"].as_str().unwrap_or_default().to_owned(),
        input_schema: value.get("inputSchema").cloned(),
        annotations: Some(Annotations { read_only_hint, ..Annotations::default() }),
        stable_key: value["stableKey"].as_str().map(str::to_owned),
        ..Descriptor::default()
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

/// The index of the secret behind a placeholder. A new one is named after its param.
fn ask(secrets: &mut Vec<Secret>, placeholder: &str, step: &Step, index: usize, pointer: &str) -> usize {
    if let Some(known) = secrets.iter().position(|secret| secret.placeholder == placeholder) {
        secrets[known].last_step = index;
        return known;
    }
    let words = field_names(pointer).next().unwrap_or_default().join("_").to_ascii_uppercase();
    let mut stem: String = words.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
    if stem.is_empty() {
        stem.push_str("VALUE");
    }
    let taken = secrets.iter().filter(|secret| secret.name.starts_with(&stem)).map(|secret| secret.name.as_str());
    let taken: FxHashSet<_> = taken.collect();
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
    let name = names.find(|name| !taken.contains(name.as_str())).unwrap_or_default();
    let (tool, pointer, placeholder) = (step.tool.clone(), pointer.to_owned(), placeholder.to_owned());
    secrets.push(Secret { name, tool, pointer, placeholder, last_step: index });
    secrets.len() - 1
}
