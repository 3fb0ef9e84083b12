//! One logged call.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

/// How a call stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    /// It threw, returned `isError`, or returned what cannot be serialised.
    Error,
    Pending,
    Cancelled,
    /// The page went away first.
    Interrupted,
    /// The tool was registered before any script of ours, so only its name is known.
    Seen,
}

impl Status {
    /// Every status, at the index of its discriminant.
    pub const ALL: [Self; 6] = [Self::Ok, Self::Error, Self::Pending, Self::Cancelled, Self::Interrupted, Self::Seen];

    /// The spelling in a recording.
    pub fn as_str(self) -> &'static str {
        ["ok", "error", "pending", "cancelled", "interrupted", "seen"][self as usize]
    }

    /// The inverse of [`Self::as_str`].
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.as_str() == name)
    }
}

/// Who made a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Caller {
    Inspector,
    Replay,
    Script,
    Agent,
}

impl Caller {
    /// Every caller, at the index of its discriminant.
    pub const ALL: [Self; 4] = [Self::Inspector, Self::Replay, Self::Script, Self::Agent];

    /// The spelling in a recording.
    pub fn as_str(self) -> &'static str {
        ["inspector", "replay", "script", "agent"][self as usize]
    }

    /// The inverse of [`Self::as_str`].
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|caller| caller.as_str() == name)
    }
}

/// One call, as a recording holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Entry {
    pub id: String,
    pub tool: String,
    pub status: Status,
    /// ISO 8601, in UTC.
    pub started_at: String,
    pub duration_ms: f64,
    pub params: Value,
    /// What `execute` returned; [`crate::UNDEFINED`] for `undefined`. Absent after a form's default submission.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub result: Option<Value>,
    /// The result as plain JSON has it, where `result` spells out a `Map`, an `Error` or the like.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub plain_result: Option<Value>,
    /// The message. An `isError` result has both this and `result`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<Caller>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The id of one page load.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visit: Option<String>,
    /// A key of [`crate::Recording::descriptors`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub descriptor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stable_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Members that this version does not know.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// Keeps a `null` result apart from no result.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}
