//! Drafts and earlier runs in localStorage. Callers remove the secrets first.
//!
//! Other tabs and inspectors write here too, so each change is made to what is stored at that moment.

use machvive_form::{Outline, json};
use machvive_kit::browser::{recall, remember};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Verdict, large_drafts};

const KEY: &str = "drafts";
const VERSION: u64 = 1;
const MAX_RUNS: usize = 20;
/// The page shares its 5 MB with us. Past this, the tools that were used longest ago are forgotten.
const MAX_BYTES: usize = 256 * 1024;
/// A tool's oldest runs are left out to keep it under this. A larger draft goes to [`large_drafts`].
const MAX_TOOL_BYTES: usize = MAX_BYTES / 2;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    version: u64,
    /// A [`Record`] for each tool, the most recently used last. Each is read apart, so a damaged one spoils no other.
    tools: Map<String, Value>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    #[serde(flatten)]
    draft: SavedDraft,
    runs: Vec<Run>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SavedDraft {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<Value>,
    pub outline: Outline,
    /// The pointers of the secrets that were removed from `draft`.
    pub left_out: Vec<String>,
    /// The text of the JSON view, if that could not be parsed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub typed_json: Option<String>,
    /// This only stands for the draft, which [`large_draft`] gives.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_large: bool,
}

/// One call.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Run {
    /// Milliseconds since 1970.
    pub at: f64,
    /// Tells it from another that started in the same millisecond.
    nonce: u32,
    pub duration_ms: f64,
    /// Absent until it has ended, and in the runs that version 0.1 stored.
    verdict: Option<Verdict>,
    /// All that version 0.1 stored of the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    succeeded: Option<bool>,
    pub input: Value,
    /// Secrets were removed from `input`.
    pub partial: bool,
    /// Their pointers, where these are known.
    pub left_out: Vec<String>,
}

impl Run {
    pub(super) fn start(at: f64, input: Value, left_out: Vec<String>) -> Self {
        let nonce = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        Self { at, nonce, input, partial: !left_out.is_empty(), left_out, ..Self::default() }
    }

    pub(super) fn end(&mut self, verdict: Verdict, duration_ms: f64) {
        (self.verdict, self.duration_ms) = (Some(verdict), duration_ms);
    }

    /// `None` while it runs, and if the page went away first.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict.or(self.succeeded.map(|succeeded| if succeeded { Verdict::Succeeded } else { Verdict::Failed }))
    }
}

pub(super) fn draft(tool: &str) -> SavedDraft {
    Stored::read().take(tool).draft
}

pub(super) async fn large_draft(tool: &str) -> Option<SavedDraft> {
    serde_json::from_value(json::parse(&large_drafts::recall(tool).await?).ok()?).ok()
}

pub(super) fn store_draft(tool: &str, draft: SavedDraft) {
    let mut stored = Stored::read();
    let earlier = stored.take(tool);
    let large = serde_json::to_string(&draft).ok().filter(|text| text.len() > MAX_TOOL_BYTES);
    let draft = if large.is_some() { SavedDraft { is_large: true, ..SavedDraft::default() } } else { draft };
    if draft.is_large || earlier.draft.is_large {
        large_drafts::remember(tool, large);
    }
    stored.write(tool, Record { draft, ..earlier });
}

/// Files a record under another key, unless that has one already.
pub(super) fn rename(from: &str, to: &str) {
    let mut stored = Stored::read();
    if stored.tools.contains_key(from) && !stored.tools.contains_key(to) {
        let record = stored.take(from);
        stored.write(to, record);
    }
}

/// The tool's latest runs among those that are stored and those that are `known`, newest first.
pub(super) fn runs(tool: &str, known: Vec<Run>) -> Vec<Run> {
    merge(known, Stored::read().take(tool).runs)
}

/// As [`runs`], and stores them.
pub(super) fn store_runs(tool: &str, known: Vec<Run>) -> Vec<Run> {
    let mut stored = Stored::read();
    let Record { draft, runs } = stored.take(tool);
    let runs = merge(known, runs);
    stored.write(tool, Record { draft, runs: runs.clone() });
    runs
}

fn merge(mut runs: Vec<Run>, others: Vec<Run>) -> Vec<Run> {
    runs.extend(others);
    // Of two copies of a run, the one that has ended comes first and stays.
    runs.sort_by_key(|run| (std::cmp::Reverse(run.at as u64), run.nonce, run.verdict().is_none()));
    runs.dedup_by_key(|run| (run.at as u64, run.nonce));
    runs.truncate(MAX_RUNS);
    runs
}

impl Stored {
    fn read() -> Self {
        let stored = recall(KEY).and_then(|text| json::parse(&text).ok());
        stored.and_then(|stored| serde_json::from_value(stored).ok()).unwrap_or_default()
    }

    /// A later release's records are neither read nor overwritten.
    fn is_newer(&self) -> bool {
        self.version > VERSION
    }

    fn take(&mut self, tool: &str) -> Record {
        let record = self.tools.shift_remove(tool).filter(|_| !self.is_newer());
        record.and_then(|record| serde_json::from_value(record).ok()).unwrap_or_default()
    }

    fn write(mut self, tool: &str, mut record: Record) {
        if self.is_newer() {
            return;
        }
        let mut room = MAX_TOOL_BYTES.saturating_sub(size_of(&record.draft));
        record.runs.retain(|run| room.checked_sub(size_of(run)).map(|left| room = left).is_some());
        self.tools.insert(tool.to_owned(), serde_json::json!(record));

        let mut total: usize = self.tools.iter().map(|entry| size_of(&entry)).sum();
        self.tools.retain(|name, record| {
            if total <= MAX_BYTES {
                return true;
            }
            total -= size_of(&(name, &record));
            if Record::deserialize(&*record).is_ok_and(|record| record.draft.is_large) {
                large_drafts::remember(name, None);
            }
            false
        });
        self.version = VERSION;
        remember(KEY, serde_json::to_string(&self).ok().as_deref());
    }
}

fn size_of(data: &impl Serialize) -> usize {
    serde_json::to_vec(data).map_or(0, |json| json.len())
}
