//! How a call ended.

use machvive_bridge::hub::{CallEnding, CallNumber, Outcome};
use machvive_bridge::{describe, thrown};
use machvive_kit::Json;
use machvive_model::{Entry, Reading, Status, Thrown};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use wasm_bindgen::JsValue;

/// How a call ended, in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Verdict {
    Succeeded,
    /// A form was submitted the default way.
    Submitted,
    /// An agent is told that it worked, but the result is such as `{success: false}`.
    ReportsFailure,
    Failed,
    Cancelled,
    /// No answer was seen, because the page went away first.
    Interrupted,
}

/// What came of a call.
#[derive(Clone, PartialEq)]
pub struct Answer {
    pub(crate) verdict: Verdict,
    pub(crate) result: Option<Json>,
    pub(crate) thrown: Option<Thrown>,
    /// `thrown` says why the result could not be turned into JSON.
    pub(crate) unserialisable: bool,
    /// Exactly what an agent receives.
    pub(crate) text: Option<String>,
    /// How long the tool took, where that was measured beside it.
    pub(crate) duration_ms: Option<f64>,
    pub(crate) call: Option<CallNumber>,
}

impl Answer {
    /// `value` is the result, the error or the reason, as `ending` says. `text` is what an agent receives.
    pub fn new(ending: CallEnding, value: &JsValue, text: Option<String>) -> Self {
        let verdict = match ending {
            CallEnding::Returned => match Reading::of_text(text.as_deref().unwrap_or_default()) {
                Reading::Success => Verdict::Succeeded,
                Reading::ReportsFailure => Verdict::ReportsFailure,
                Reading::Error(_) => Verdict::Failed,
            },
            CallEnding::Submitted => Verdict::Submitted,
            CallEnding::Threw | CallEnding::Unserialisable => Verdict::Failed,
            CallEnding::Cancelled => Verdict::Cancelled,
        };
        Self {
            verdict,
            result: (ending == CallEnding::Returned).then(|| result(value, text.as_deref())).flatten(),
            thrown: matches!(ending, CallEnding::Threw | CallEnding::Unserialisable).then(|| thrown::read(value)),
            unserialisable: ending == CallEnding::Unserialisable,
            text,
            duration_ms: None,
            call: None,
        }
    }

    /// The answer as a log keeps it, which is without the text that an agent got.
    pub(crate) fn of_entry(entry: &Entry<Box<RawValue>>) -> Self {
        let verdict = match entry.status {
            Status::Ok if entry.reports_failure => Verdict::ReportsFailure,
            Status::Ok | Status::Seen => Verdict::Succeeded,
            Status::Error => Verdict::Failed,
            Status::Cancelled => Verdict::Cancelled,
            Status::Pending | Status::Interrupted => Verdict::Interrupted,
        };
        let result = entry.result.as_deref().map(Json::from);
        let thrown = entry.thrown().filter(|_| verdict == Verdict::Failed && result.is_none());
        let duration_ms = (verdict != Verdict::Interrupted).then_some(entry.duration_ms);
        Self { verdict, result, thrown, unserialisable: false, text: None, duration_ms, call: None }
    }
}

impl From<Outcome> for Answer {
    fn from(outcome: Outcome) -> Self {
        let answer = Self::new(outcome.ending(), &outcome.value(), outcome.text());
        Self { duration_ms: outcome.duration_ms(), call: outcome.call(), ..answer }
    }
}

fn result(value: &JsValue, text: Option<&str>) -> Option<Json> {
    // The page may change its object later; the text is how it was. A tool that we could not wrap gives only text.
    let is_result =
        |parsed: &Json| value.is_object() || parsed.member("content").is_some_and(|blocks| blocks.is_array());
    let as_string = || value.as_string().map(|content| Json::string(&content));
    text.and_then(Json::parse).filter(is_result).or_else(as_string).or_else(|| Json::parse(&describe::to_json(value)))
}
