//! One logged call.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::query::Trouble;
use crate::{Effects, Thrown, Time, is_default};

/// How a call stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "CallStatus")]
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
    /// Every status, at the index of its discriminant. The stored log holds these indexes.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Caller {
    Inspector,
    Replay,
    Script,
    Agent,
}

impl Caller {
    /// Every caller, at the index of its discriminant. The stored log holds these indexes.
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

/// One call of a tool.
// `Json` is how the page's own values are held: as trees, or as text in the log, where a tree would cost too much.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[serde(bound(deserialize = "Json: Deserialize<'de>"))]
#[ts(optional_fields, concrete(Json = Value))]
#[schemars(rename = "Entry", bound = "Json: JsonSchema")]
pub struct Entry<Json = Value> {
    #[serde(default)]
    pub id: String,
    pub tool: String,
    #[serde(default)]
    pub status: Status,
    #[serde(default)]
    pub started_at: Time,
    #[serde(default)]
    #[serde(serialize_with = "crate::plain_number")]
    pub duration_ms: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller: Option<Caller>,
    /// The id of one page load.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub visit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// A key of the recording's `descriptors`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub descriptor: Option<String>,
    /// The SDK's identity for the tool, which outlives a rename.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stable_key: Option<String>,
    /// The id of the flow of which this call is a step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    #[ts(optional, type = "unknown")]
    pub params: Option<Json>,
    /// What `execute` returned, with `"[undefined]"` for `undefined`. For a form that navigates, the next page's JSON-LD.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    #[ts(optional, type = "unknown")]
    pub result: Option<Json>,
    /// The result as plain JSON has it, where `result` spells out a `Map`, an `Error` or the like.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    #[ts(optional, type = "unknown")]
    pub plain_result: Option<Json>,
    /// The result says that the tool failed, as `{success: false}` does, although the status is `ok`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub reports_failure: bool,
    /// The message; for a cancelled call, the reason. An `isError` result has both this and `result`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_name: Option<String>,
    /// It ends at the tool's `execute`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// The error's `cause`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_cause: Option<Box<Thrown>>,
    /// The members of an `AggregateError`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub error_members: Vec<Thrown>,
    /// The error's own fields, such as `status` or `code`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[ts(optional, type = "Record<string, unknown>")]
    pub error_fields: Map<String, Value>,
    /// What the page did during the call and just after it. Absent where the page was not watched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effects: Option<Box<Effects>>,
    /// Someone changed the params in the log, so the result is not theirs.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub edited: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Members that this version does not know.
    #[serde(flatten)]
    #[ts(skip)]
    pub other: Map<String, Value>,
}

// Not derived, since that would ask for `Json: Default`.
impl<Json> Default for Entry<Json> {
    fn default() -> Self {
        Self {
            id: String::new(),
            tool: String::new(),
            status: Status::Ok,
            started_at: Time::default(),
            duration_ms: 0.0,
            caller: None,
            visit: None,
            url: None,
            descriptor: None,
            stable_key: None,
            flow: None,
            params: None,
            result: None,
            plain_result: None,
            reports_failure: false,
            error: None,
            error_name: None,
            stack: None,
            error_cause: None,
            error_members: Vec::new(),
            error_fields: Map::new(),
            effects: None,
            edited: false,
            note: None,
            other: Map::new(),
        }
    }
}

impl Entry {
    /// The params, or `null` where none are known.
    pub fn params(&self) -> &Value {
        self.params.as_ref().unwrap_or(&Value::Null)
    }
}

impl<Json> Entry<Json> {
    /// The call's error with all that is known of it.
    pub fn thrown(&self) -> Option<Thrown> {
        Some(Thrown {
            message: self.error.clone()?,
            name: self.error_name.clone(),
            stack: self.stack.clone(),
            cause: self.error_cause.clone(),
            members: self.error_members.clone(),
            fields: self.error_fields.clone(),
        })
    }

    /// What went wrong beside any error of the call's own.
    pub fn troubles(&self) -> Vec<Trouble> {
        let around = self.effects.iter().flat_map(|effects| Trouble::all_in(effects));
        self.reports_failure.then_some(Trouble::ReportsFailure).into_iter().chain(around).collect()
    }

    /// The inverse of [`Self::thrown`].
    pub fn set_thrown(&mut self, Thrown { message, name, stack, cause, members, fields }: Thrown) {
        (self.error, self.error_name, self.stack) = (Some(message), name, stack);
        (self.error_cause, self.error_members, self.error_fields) = (cause, members, fields);
    }
}

/// A way for an [`Entry`] to hold the page's values.
pub trait HeldJson {
    /// The value's JSON text.
    fn text(&self) -> Cow<'_, str>;
    /// The inverse of [`Self::text`].
    fn from_text(text: String) -> Self;
}

impl HeldJson for Value {
    fn text(&self) -> Cow<'_, str> {
        self.to_string().into()
    }

    fn from_text(text: String) -> Self {
        crate::json::read(&text).unwrap_or_default()
    }
}

impl HeldJson for Box<RawValue> {
    fn text(&self) -> Cow<'_, str> {
        self.get().into()
    }

    fn from_text(text: String) -> Self {
        RawValue::from_string(text).unwrap_or_default()
    }
}

/// Keeps `null` apart from an absent member.
fn present<'de, D: Deserializer<'de>, Json: Deserialize<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}
