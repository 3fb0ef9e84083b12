//! How a call ended, in one form for the recorded call and the live one.

use machvive_model::{Entry, Reading, Status, UNDEFINED};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What a native registry answers for an empty string.
pub const EMPTY_ANSWER: &str = "Operation succeeded";

/// How a live call ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// The text that an agent receives, or that text as a JSON string.
    Returned(String),
    /// The error's message.
    Threw(String),
    /// A form was submitted, or the page went away before the tool answered.
    Navigated,
    /// The caller gave up.
    TimedOut,
}

/// An ending that can be compared.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Returned(Value),
    Threw(String),
    /// There is no result to see.
    Unseen,
}

impl Ending {
    pub(crate) fn recorded(entry: &Entry) -> Self {
        match (entry.plain_result.as_ref().or(entry.result.as_ref()), entry.status) {
            _ if entry.edited => Self::Unseen,
            (_, Status::Pending | Status::Cancelled | Status::Interrupted | Status::Seen) => Self::Unseen,
            (Some(result), Status::Error) if is_error(result) => Self::Returned(as_received(result.clone())),
            (_, Status::Error) => Self::Threw(entry.error.clone().unwrap_or_default()),
            (Some(result), Status::Ok) => Self::Returned(as_received(result.clone())),
            (None, Status::Ok) => Self::Unseen,
        }
    }

    pub(crate) fn live(answer: Answer) -> Self {
        match answer {
            Answer::Returned(text) => Self::Returned(as_received(text.into())),
            Answer::Threw(message) => Self::Threw(message),
            Answer::Navigated | Answer::TimedOut => Self::Unseen,
        }
    }

    /// Whether the tool threw, or returned `isError`.
    pub fn is_failure(&self) -> bool {
        match self {
            Self::Returned(result) => is_error(result),
            Self::Threw(_) => true,
            Self::Unseen => false,
        }
    }

    /// What pointers point into: the result, or `{"error": message}`.
    pub fn document(&self) -> Option<Value> {
        match self {
            Self::Returned(result) => Some(result.clone()),
            Self::Threw(message) => Some(json!({ "error": message })),
            Self::Unseen => None,
        }
    }
}

fn is_error(result: &Value) -> bool {
    matches!(Reading::of(result), Reading::Error(_))
}

/// An agent gets text, so it cannot tell `"123"` from `123`. Neither do we.
fn as_received(mut result: Value) -> Value {
    while let Some(text) = result.as_str() {
        result = match text {
            "undefined" => return UNDEFINED.into(),
            EMPTY_ANSWER => return "".into(),
            _ => match crate::values::parse(text) {
                Some(parsed) => parsed,
                None => break,
            },
        };
    }
    result
}
