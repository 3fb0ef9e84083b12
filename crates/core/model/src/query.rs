//! What a panel asks the call log, and what it gets back.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Caller, Effects, Landing, Status, Time, is_default};

/// The most calls that a log can be set to keep.
pub const MAX_CALLS: usize = 250_000;

/// Every given member must match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[ts(optional_fields)]
pub struct CallFilter {
    pub tool: Option<String>,
    pub status: Option<Status>,
    pub caller: Option<Caller>,
    pub visit: Option<String>,
    pub flow: Option<String>,
    /// Milliseconds since 1970, inclusive.
    pub from: Option<f64>,
    pub to: Option<f64>,
    /// Inclusive.
    pub min_duration_ms: Option<f64>,
    pub max_duration_ms: Option<f64>,
    pub trouble: Option<Trouble>,
    /// Looked for, whatever the case, in what a person sees of a call: its tool, status, duration, URL, values,
    /// error, effects and note. A whole id finds its call.
    pub text: Option<String>,
    /// What comes first. By default, the newest call.
    pub order: Option<Order>,
}

/// Something that went wrong although the call may be `ok`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Trouble {
    ReportsFailure,
    RequestFailed,
    PageThrew,
}

impl Trouble {
    /// The troubles that a step's effects show.
    pub fn all_in(effects: &Effects) -> impl Iterator<Item = Self> + use<> {
        let request_failed = effects.failed_requests().next().map(|_| Self::RequestFailed);
        request_failed.into_iter().chain(effects.errors.first().map(|_| Self::PageThrew))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    #[default]
    Newest,
    Oldest,
    Slowest,
    Fastest,
}

/// A line of a list: small, however large the call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CallRow {
    pub id: String,
    pub tool: String,
    pub status: Status,
    pub started_at: Time,
    pub duration_ms: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller: Option<Caller>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub visit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Where the call left the page, without its JSON-LD.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub landed: Option<Landing>,
    /// The start of the params' JSON text.
    pub preview: String,
    pub has_note: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub edited: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub troubles: Vec<Trouble>,
}

/// What a filter can choose from, each in order of first use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Facets {
    pub tools: Vec<String>,
    pub visits: Vec<VisitSummary>,
}

/// One page load.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct VisitSummary {
    pub id: String,
    pub url: String,
    pub started_at: Time,
    pub count: usize,
}

/// A flow without its steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FlowSummary {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub url: String,
    pub started_at: Time,
    pub calls: usize,
    pub actions: usize,
}

/// A tool came or went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RegistrationEvent {
    pub tool: String,
    pub kind: RegistrationKind,
    /// Milliseconds since 1970.
    pub at: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum RegistrationKind {
    Registered,
    Unregistered,
}

/// `saving` is the healthy state and `memory` is `persist: false`. In the others, capture goes on and saving is retried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum StorageState {
    #[default]
    Saving,
    Memory,
    Blocked,
    Full,
    Cleared,
}

/// `restore`: stored calls were read, or a removal was undone. `sync`: another tab wrote. `storage`: `storage` changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ChangeReason {
    Start,
    Add,
    Update,
    Remove,
    Clear,
    Import,
    Restore,
    Sync,
    Storage,
}

/// What an import is about to do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ImportPlan {
    /// Every call of the file, oldest first, whether or not the log has it already.
    pub ids: Vec<String>,
    /// How many are new.
    pub added: usize,
    /// How many of the oldest calls would go to make room. An imported call is as old as its import.
    pub pushed_out: usize,
}

/// What is recorded beside the calls. Each is on unless it is `false`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct RecordingOptions {
    pub actions: bool,
    pub requests: bool,
    pub bodies: bool,
    pub console: bool,
    pub text: bool,
}

impl Default for RecordingOptions {
    fn default() -> Self {
        Self { actions: true, requests: true, bodies: true, console: true, text: true }
    }
}

/// What becomes of personal data in a file that leaves the browser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Personal {
    /// A made-up value of the same format stands in for each.
    #[default]
    Replace,
    Keep,
}

/// What goes into an exported recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct ExportChoices {
    /// Only these calls, each with the actions since the call before it. A flow whose calls are all chosen is whole.
    pub ids: Option<Vec<String>>,
    /// Only these flows, whole, beside any `ids`.
    pub flows: Option<Vec<String>>,
    pub note: Option<String>,
    /// Saved in the file, for its replays.
    pub ignore: Option<Vec<String>>,
    pub personal: Option<Personal>,
    /// Indentation; 2 by default.
    pub space: Option<f64>,
}

/// One item for each call of a view, oldest first, for charts and statistics.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CallColumns {
    /// Milliseconds since 1970.
    pub started_at: Vec<f64>,
    pub duration_ms: Vec<f64>,
    pub status: Vec<Status>,
    /// An index into `tools`.
    pub tool: Vec<u32>,
    pub tools: Vec<String>,
}
