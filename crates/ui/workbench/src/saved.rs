//! Drafts and earlier runs in localStorage. Callers remove the secrets first.

use std::hash::{DefaultHasher, Hash, Hasher};

use machvive_form::json;
use machvive_kit::browser::{recall, remember};
use serde_json::{Map, Value, json};

const KEY: &str = "drafts";
const VERSION: u64 = 1;
/// The page shares its 5 MB with us. Past this, the tools that were used longest ago are forgotten.
const MAX_BYTES: usize = 256 * 1024;
/// A tool's oldest runs, and last its draft, are left out to keep it under this.
const MAX_TOOL_BYTES: usize = MAX_BYTES / 2;

/// One finished call.
#[derive(Clone, PartialEq)]
pub(crate) struct Run {
    /// Milliseconds since 1970.
    pub at: f64,
    pub duration_ms: f64,
    pub succeeded: bool,
    pub input: Value,
    /// Secrets were removed from `input`.
    pub partial: bool,
}

/// What is remembered of one tool.
#[derive(Default)]
pub(crate) struct Saved {
    pub draft: Option<Value>,
    /// The [`fingerprint`] of the schema that the draft was made for.
    pub schema: String,
    /// Newest first.
    pub runs: Vec<Run>,
}

pub(crate) fn fingerprint(schema: &str) -> String {
    let mut hasher = DefaultHasher::new();
    schema.hash(&mut hasher);
    hasher.finish().to_string()
}

pub(crate) fn load(tool: &str) -> Saved {
    let Some(stored) = read_all().and_then(|mut tools| tools.shift_remove(tool)) else { return Saved::default() };
    let run = |run: &Value| {
        Some(Run {
            at: run["at"].as_f64()?,
            duration_ms: run["durationMs"].as_f64()?,
            succeeded: run["succeeded"] == true,
            input: run.get("input")?.clone(),
            partial: run["partial"] == true,
        })
    };
    Saved {
        draft: stored.get("draft").cloned(),
        schema: stored["schema"].as_str().unwrap_or_default().to_owned(),
        runs: stored["runs"].as_array().into_iter().flatten().filter_map(run).collect(),
    }
}

pub(crate) fn save(tool: &str, saved: Saved) {
    let Some(mut tools) = read_all() else { return };
    let mut room = MAX_TOOL_BYTES;
    let mut fits = |value: &Value| room.checked_sub(value.to_string().len()).map(|left| room = left).is_some();
    let draft = saved.draft.filter(&mut fits);
    let runs = saved.runs.into_iter().map(|Run { at, duration_ms, succeeded, input, partial }| {
        json!({"at": at, "durationMs": duration_ms, "succeeded": succeeded, "input": input, "partial": partial})
    });
    let mut stored = json!({"schema": saved.schema, "runs": runs.filter(fits).collect::<Value>()});
    if let Some(draft) = draft {
        stored["draft"] = draft;
    }
    tools.shift_remove(tool);
    tools.insert(tool.to_owned(), stored);

    let size = |name: &str, stored: &Value| name.len() + stored.to_string().len();
    let mut total: usize = tools.iter().map(|(name, stored)| size(name, stored)).sum();
    tools.retain(|name, stored| {
        let keep = total <= MAX_BYTES;
        total -= if keep { 0 } else { size(name, stored) };
        keep
    });
    remember(KEY, Some(&json!({"version": VERSION, "tools": tools}).to_string()));
}

/// Each tool's record, the most recently used last. `None` where a later release wrote them, which are left alone.
fn read_all() -> Option<Map<String, Value>> {
    let mut stored = recall(KEY).and_then(|text| json::parse(&text).ok()).unwrap_or_default();
    if stored["version"].as_u64() > Some(VERSION) {
        return None;
    }
    Some(stored.get_mut("tools").and_then(Value::as_object_mut).map(std::mem::take).unwrap_or_default())
}
