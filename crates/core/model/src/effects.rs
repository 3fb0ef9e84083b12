//! What the page did around one step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Target, Thrown, is_default};

/// What the page did from a step's start until it was quiet again. Calls that overlap share their effects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(optional_fields)]
pub struct Effects {
    /// In the order in which they started.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub requests: Vec<Request>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub console: Vec<ConsoleLine>,
    /// Uncaught errors and unhandled rejections.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub errors: Vec<Thrown>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub dialogs: Vec<Dialog>,
    /// Present if the step loaded a page or changed the address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub landed: Option<Landing>,
    /// Text that appeared, and was still there when the step was over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub text: Vec<String>,
    /// Text that was removed or hidden, and had not come back. Each is the start of one element, a run to a line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub removed: Vec<String>,
    /// The fields that held something, and that the page emptied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub emptied: Vec<Target>,
    /// The tools that the page's own scripts called in answer to a person's action. Each call is a later step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub calls: Vec<String>,
    /// The page sent something over a WebSocket. The messages are not kept.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub socket: bool,
    /// The kinds of which a limit left something out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub cut: Vec<EffectKind>,
}

impl Effects {
    /// The requests that got no answer, or a status of 400 or more.
    pub fn failed_requests(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(|request| request.has_failed())
    }

    /// Frees the room that the requests' bodies take, and notes that they were cut.
    pub fn drop_bodies(&mut self) {
        let bodies = self.requests.iter_mut().flat_map(|request| request.sent.iter_mut().chain(&mut request.received));
        for body in bodies {
            body.cut |= body.text.take().is_some();
        }
    }
}

/// A list of [`Effects`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EffectKind {
    Requests,
    Console,
    Errors,
    Dialogs,
    Text,
}

/// A request by `fetch` or `XMLHttpRequest`, or a resource that failed to load. No header is kept but the content type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields, rename = "RecordedRequest")]
pub struct Request {
    pub method: String,
    pub url: String,
    /// Absent if no answer had come when the step was over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// Why the network gave no answer. A request that the page aborted has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent: Option<Body>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub received: Option<Body>,
    /// The browser made it for a script, a style sheet, an image or the like, of the page's own origin.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub resource: bool,
    /// It was sent with `keepalive`, as a beacon is.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub keepalive: bool,
}

impl Request {
    /// Whether it got no answer, or a status of 400 or more.
    pub fn has_failed(&self) -> bool {
        self.failure.is_some() || self.status.is_some_and(|status| status >= 400)
    }
}

/// The body of a request or of its answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields, rename = "RecordedBody")]
pub struct Body {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    /// Absent for a stream, for what is not text, and where bodies are not recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// A limit left out some or all of the text.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub cut: bool,
}

/// What the page wrote with `console.error` or `console.warn`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct ConsoleLine {
    pub level: ConsoleLevel,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ConsoleLevel {
    Error,
    Warn,
}

/// One of the browser's own dialogs, and how it was answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(optional_fields)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    pub accepted: bool,
    /// What was typed into a prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
}

/// Where the page was when a step was over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Landing {
    pub url: String,
    /// The HTTP status of a page that was loaded. Absent where only the address changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(default)]
    pub title: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, type = "unknown[]")]
    pub json_ld: Vec<Value>,
    /// How long after the step's end the page asked to go there, if that was more than a moment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delay_ms: Option<f64>,
    /// How many of the page's scripts came before ours, so that their first errors and requests were not seen.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub earlier_scripts: u32,
}
