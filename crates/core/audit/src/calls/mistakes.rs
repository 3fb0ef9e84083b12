//! The rule about params that agents keep getting wrong.

use std::collections::HashMap;

use indexmap::IndexMap;
use machvive_model::{Caller, Entry, Reading, Status, pointer};
use serde_json::Value;

use super::{Called, any_index, text_of};
use crate::schema::was_replaced;
use crate::words::words;
use crate::{Finding, Rule};

/// One wrong call may be a slip.
const REPEATED: usize = 2;

struct Mistake {
    /// Where it was first made, in the params.
    pointer: String,
    reason: String,
    calls: usize,
}

#[derive(Default)]
pub(super) struct Mistakes<'a> {
    /// By tool and place.
    made: IndexMap<(&'a str, String), Mistake>,
    calls: HashMap<&'a str, usize>,
}

impl<'a> Mistakes<'a> {
    pub fn count(&mut self, entry: &'a Entry, called: &Called) {
        // A developer sends bad input on purpose, and a replay repeats a call that is counted already.
        let is_agents = !matches!(entry.caller, Some(Caller::Inspector | Caller::Replay)) && !entry.edited;
        let Some(params) = entry.params.as_ref().filter(|params| is_agents && params.is_object()) else { return };
        *self.calls.entry(&entry.tool).or_default() += 1;

        let mut in_call = IndexMap::new();
        let found = breaking(params, called).chain(unknown(params, called)).chain(refused(entry, params));
        for (pointer, reason) in found {
            in_call.entry(any_index(&pointer)).or_insert(Mistake { pointer, reason, calls: 0 });
        }
        for (place, mistake) in in_call {
            self.made.entry((&entry.tool, place)).or_insert(mistake).calls += 1;
        }
    }

    pub fn findings(self) -> impl Iterator<Item = Finding> {
        let repeated = self.made.into_iter().filter(|(_, mistake)| mistake.calls >= REPEATED);
        repeated.map(move |((tool, _), Mistake { pointer, reason, calls })| {
            let name = pointer.strip_prefix('/').map_or("the input".to_owned(), |name| format!("{name:?}"));
            let message = format!("Agents got {name} wrong in {calls} of {} calls. {reason}", self.calls[tool]);
            let fix = "Say in its description what to pass, with an example, or accept what agents send.";
            Finding::new(Rule::MisusedParam, format!("/params{pointer}"), message, fix).about(tool, None)
        })
    }
}

fn breaking(params: &Value, called: &Called) -> impl Iterator<Item = (String, String)> {
    let violations = called.input.iter().flat_map(|schema| schema.check(params));
    let known = violations.filter(|broken| !params.pointer(&broken.pointer).is_some_and(was_replaced));
    known.map(|broken| (broken.pointer, broken.message))
}

/// Most schemas let an unknown param pass, and the tool then ignores it.
fn unknown(params: &Value, called: &Called) -> impl Iterator<Item = (String, String)> {
    const OPENING: [&str; 7] = ["additionalProperties", "patternProperties", "$ref", "allOf", "anyOf", "oneOf", "if"];
    let schema = &called.tool.descriptor["inputSchema"];
    let listed = schema["properties"].as_object().filter(|_| OPENING.iter().all(|key| schema.get(key).is_none()));
    // With no property listed, there is none that the agent could have meant.
    let listed = listed.filter(|listed| !listed.is_empty());
    let names = params.as_object().into_iter().flat_map(|params| params.keys());
    let unknown = names.filter(move |name| listed.is_some_and(|listed| !listed.contains_key(*name)));
    unknown.map(|name| (pointer::join("", name), "The schema has no such property.".to_owned()))
}

/// The params that a failed call's own message calls wrong, although the schema may allow them.
fn refused(entry: &Entry, params: &Value) -> Vec<(String, String)> {
    const BLAMING: [&str; 8] = ["invalid", "unknown", "unsupported", "must", "expected", "should", "wrong", "found"];
    let failure = entry.result.as_ref().filter(|result| Reading::of(result) != Reading::Success).map(text_of);
    let said = words(&entry.error.clone().filter(|_| entry.status == Status::Error).or(failure).unwrap_or_default());
    if !said.iter().any(|word| BLAMING.contains(&word.as_str())) {
        return Vec::new();
    }
    let said = format!(" {} ", said.join(" "));
    let names = params.as_object().into_iter().flat_map(|params| params.keys());
    let blamed = names.filter(|name| said.contains(&format!(" {} ", words(name).join(" "))));
    blamed
        .map(|name| (pointer::join("", name), "The tool refused a value that its schema allows.".to_owned()))
        .collect()
}
