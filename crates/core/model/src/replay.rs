//! What a replay is given, and what it reports. Every value in a report is masked.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::Effects;

/// The key under which `sessionStorage` holds a replay while the page navigates.
pub const REPLAY_KEY: &str = "machvive-webmcp-replay";
/// The same for a replay in a frame, which shares that storage with the page around it.
pub const FRAME_REPLAY_KEY: &str = "machvive-webmcp-replay:frame";
/// The key under which it says where a replay's own copies of the page's stored items are.
pub const REPLAY_STORAGE_KEY: &str = "machvive-webmcp-replay-storage";

/// The event on `window` whose `detail` is the report of a replay that has ended.
pub const REPLAY_EVENT: &str = "machvive-webmcp-replay";

/// A whole replay's findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ReplayReport")]
pub struct Report {
    /// Every step is `same`, and there was something to compare.
    pub ok: bool,
    pub summary: Summary,
    /// Sentences about the whole replay, such as that it had no steps.
    pub notes: Vec<String>,
    pub steps: Vec<StepReport>,
}

/// How a step turned out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "StepOutcome")]
pub enum Outcome {
    #[default]
    Same,
    Different,
    /// The page lacks the tool, or the element.
    Missing,
    Skipped,
}

impl Outcome {
    /// The spelling in a report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Different => "different",
            Self::Missing => "missing",
            Self::Skipped => "skipped",
        }
    }
}

/// How many steps had each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ReplaySummary")]
pub struct Summary {
    pub same: usize,
    pub different: usize,
    pub missing: usize,
    pub skipped: usize,
}

impl Summary {
    /// Adds one step.
    pub fn count(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Same => &mut self.same,
            Outcome::Different => &mut self.different,
            Outcome::Missing => &mut self.missing,
            Outcome::Skipped => &mut self.skipped,
        } += 1;
    }
}

/// Says which recorded call or action a step is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct StepHeading {
    /// The id of the recorded call or action.
    pub id: String,
    /// Present for a call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// Present for an action: its kind, such as `click`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The tool's name, or the action in plain words.
    pub title: String,
    /// The id of its flow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
}

/// What one step found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct StepReport {
    #[serde(flatten)]
    pub heading: StepHeading,
    pub outcome: Outcome,
    pub differences: Vec<Difference>,
    /// The changes that are no failures. Each has a `why`.
    pub volatile: Vec<Difference>,
    /// The recorded error came again.
    pub reproduced: bool,
    /// False if the step did not run, or if nothing was recorded to compare it with.
    pub compared: bool,
    /// Sentences to show: why it was skipped, what could not be compared, which value was carried in.
    pub notes: Vec<String>,
    /// How the tool's input schema differs from the recorded one.
    pub schema_changes: Vec<Difference>,
    pub duration_ms: f64,
    /// What the page did in this run. Present where that is not as recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effects: Option<Box<Effects>>,
}

impl StepReport {
    /// The outcome as people read it.
    pub fn label(&self) -> &'static str {
        if self.reproduced { "same error" } else { self.outcome.as_str() }
    }
}

/// One place where a run departs from its recording. A side is absent where that run has nothing there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Difference {
    /// Absent for a value of the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<DifferenceKind>,
    /// A JSON Pointer into the answer, or a place such as `@landing`. `ignore` takes it.
    pub pointer: String,
    /// Where there is a `kind`: what went wrong, as a sentence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    #[ts(optional, type = "unknown")]
    pub recorded: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    #[ts(optional, type = "unknown")]
    pub now: Option<Value>,
    /// Absent for a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<Why>,
}

/// Keeps `null` apart from an absent member.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// What differs, other than a value of the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum DifferenceKind {
    /// A list in the answer has its rows in another order.
    Order,
    /// The page has a new uncaught error.
    Error,
    /// A request newly fails.
    Request,
    /// The page ended up elsewhere.
    Landing,
    /// Recorded text did not appear.
    Text,
    /// Text that the step had removed is still there.
    Removal,
    /// A field that the step had emptied still holds something.
    Field,
    /// A recorded dialog did not open.
    Dialog,
}

/// Why a change is no failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Why {
    Timestamp,
    Uuid,
    /// An id that each run makes afresh.
    Id,
    /// The page's own origin, which is another in this run.
    Origin,
    /// Text that keeps changing by itself.
    Ticker,
    /// A generated value took the place of the recorded one.
    Carried,
    /// The value is a secret.
    Masked,
    /// The recording has a stand-in for personal data.
    Personal,
    /// The value was too large to record.
    Cut,
    /// The user said so.
    Ignored,
}

impl Why {
    /// The spelling in a report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Timestamp => "timestamp",
            Self::Uuid => "uuid",
            Self::Id => "id",
            Self::Origin => "origin",
            Self::Ticker => "ticker",
            Self::Carried => "carried",
            Self::Masked => "masked",
            Self::Personal => "personal",
            Self::Cut => "cut",
            Self::Ignored => "ignored",
        }
    }

    /// Whether the recording lacks the value, so that a real change could hide here.
    pub fn is_uncompared(self) -> bool {
        matches!(self, Self::Masked | Self::Personal | Self::Cut)
    }
}

/// One line of two pretty-printed answers, side by side. A side is absent where it has no such line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct DiffRow {
    pub kind: DiffRowKind,
    /// The nesting level, for indentation.
    pub depth: usize,
    pub pointer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum DiffRowKind {
    Same,
    Different,
    Volatile,
    /// Stands for lines that are left out. Its `recorded` says how many.
    Gap,
}

/// A value that the recording lacks, and that no earlier step produces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct SecretRequest {
    /// Such as `PASSWORD`: the key for the option `secrets`.
    pub name: String,
    /// The title of the step that first needs it.
    pub tool: String,
    /// The param that takes it. Empty for an action.
    pub pointer: String,
    /// For personal data: what is sent unless the real value is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stand_in: Option<String>,
}

impl SecretRequest {
    /// The environment variable that the CLI and the exported test read it from.
    pub fn variable(&self) -> String {
        format!("MACHVIVE_SECRET_{}", self.name)
    }
}

/// What a replay would do that may change something, and so needs the user's consent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ReplayWrites")]
pub struct Writes {
    /// The tools that are not read-only.
    pub tools: Vec<String>,
    /// How many of a person's actions it repeats.
    pub actions: usize,
}

impl Writes {
    /// Whether there is nothing to ask about.
    pub fn is_empty(&self) -> bool {
        self.tools.is_empty() && self.actions == 0
    }
}

/// How to run a replay in the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[ts(optional_fields, rename = "ReplayOptions")]
pub struct Options {
    /// Places whose changes are no failure, beside those that the recording lists.
    #[ts(optional, as = "Option<Vec<String>>")]
    pub ignore: Vec<String>,
    /// Values by the name of their [`SecretRequest`]. They are never stored.
    #[ts(optional, type = "Record<string, string>")]
    pub secrets: BTreeMap<String, String>,
    /// How long a tool, an element or a recorded effect may take to appear. 5,000 by default.
    pub wait_ms: Option<f64>,
    /// How long a call or a page load may take. 30,000 by default.
    pub timeout_ms: Option<f64>,
    /// Whether to load the flow's first page again if the tab is on it. By default: with actions, and without `secrets`.
    pub reload: Option<bool>,
}

/// How a replay in the page stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ReplayStatus")]
pub struct Status {
    pub state: State,
    /// How many steps have a report.
    pub done: usize,
    pub total: usize,
    pub summary: Summary,
    /// What the remaining steps could still be given.
    pub secrets: Vec<SecretRequest>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ReplayState")]
pub enum State {
    /// Nothing has run.
    #[default]
    Ready,
    /// In a step.
    Running,
    /// Waiting for the next step's tool, element or page.
    Waiting,
    Paused,
    /// The next step needs a secret. Provide it, or play to skip what needs it.
    Asking,
    /// Finished or stopped.
    Done,
}

impl State {
    /// Whether it goes on by itself.
    pub fn is_playing(self) -> bool {
        matches!(self, Self::Running | Self::Waiting)
    }
}

/// A bug report, as the replayer's module writes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReportFile {
    pub text: String,
    pub file_name: String,
    pub mime_type: String,
}
