//! Compares a recorded result with a live one, and tells failures from changes that are none.
//!
//! ```
//! use machvive_replay::diff::{Unrelated, Why, compare};
//! use serde_json::json;
//!
//! let recorded = json!({"text": r#"{"total": 12, "at": "2026-01-02T03:04:05Z"}"#});
//! let now = json!({"text": r#"{"total": 13, "at": "2026-02-03T04:05:06Z"}"#});
//! let changes = compare(&recorded, &now, Some(&Unrelated));
//! assert_eq!((changes[0].pointer.as_str(), changes[0].why), ("/text/total", None));
//! assert_eq!((changes[1].pointer.as_str(), changes[1].why), ("/text/at", Some(Why::Timestamp)));
//! ```

mod align;
pub mod pointer;
mod rows;
pub mod volatile;

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

pub use pointer::{Ignore, IgnoreError};
pub use rows::{Row, RowKind, side_by_side};

use machvive_mask as mask;

/// Why a change is no failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Why {
    Timestamp,
    Uuid,
    /// Both sides are secrets, so they cannot be compared.
    Masked,
    /// A generated value took the place of the recorded one.
    Carried,
    /// The recording holds only a mark of the value, which was too large.
    Cut,
    /// The user said so.
    Ignored,
}

impl Why {
    pub const ALL: [Self; 6] = [Self::Timestamp, Self::Uuid, Self::Masked, Self::Carried, Self::Cut, Self::Ignored];

    /// The spelling in a report.
    pub fn as_str(self) -> &'static str {
        ["timestamp", "uuid", "masked", "carried", "cut", "ignored"][self as usize]
    }
}

/// One place where two results differ. A side is `None` where it has no such member.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub pointer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<Value>,
    /// `None` for a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Why>,
}

/// What the calls around a result say about its values.
pub trait History {
    /// A recorded value's text with this run's generated values in it, if it holds any.
    fn renew(&self, pointer: &str, text: &str) -> Option<String>;
    /// Whether a timestamp or UUID is known beforehand, so that a change of it is a failure.
    fn is_fixed(&self, text: &str) -> bool;
}

/// The history of a result that stands alone.
pub struct Unrelated;

impl History for Unrelated {
    fn renew(&self, _pointer: &str, _text: &str) -> Option<String> {
        None
    }

    fn is_fixed(&self, _text: &str) -> bool {
        false
    }
}

/// The changes from `recorded` to `now`, in the order of `recorded`. Without a history, each is a failure.
pub fn compare(recorded: &Value, now: &Value, history: Option<&dyn History>) -> Vec<Change> {
    let mut changes = Vec::new();
    walk(Some(recorded), Some(now), "", history, &mut changes);
    changes
}

fn walk(recorded: Option<&Value>, now: Option<&Value>, at: &str, history: Option<&dyn History>, out: &mut Vec<Change>) {
    let mut why = None;
    if let Some((old, new)) = recorded.zip(now) {
        if old == new || old.as_f64().is_some_and(|number| Some(number) == new.as_f64()) {
            return;
        }
        let inner = pointer::embedded(old, at).zip(pointer::embedded(new, at));
        let (old, new) = inner.as_ref().map_or((old, new), |(old, new)| (old, new));
        if let Some(pairs) = align::members(old, new, at) {
            return pairs.iter().for_each(|pair| walk(pair.recorded, pair.now, &pair.pointer, history, out));
        }
        why = history.and_then(|history| excuse(old, new, at, history));
    }
    out.push(Change { pointer: at.to_owned(), recorded: recorded.cloned(), now: now.cloned(), why });
}

fn excuse(recorded: &Value, now: &Value, pointer: &str, history: &dyn History) -> Option<Why> {
    let is_cut = |value: &Value| value.as_str().is_some_and(mask::is_cut);
    if is_cut(recorded) || (is_cut(now) && (recorded.is_object() || recorded.is_array())) {
        return Some(Why::Cut);
    }
    if recorded.is_string() != now.is_string() {
        return None;
    }
    let (old, new) = (scalar_text(recorded)?, scalar_text(now)?);
    let expected = history.renew(pointer, &old).map_or(old, Cow::Owned);
    if expected == new {
        Some(Why::Carried)
    } else if volatile::is_unix_time(&expected, pointer) && volatile::is_unix_time(&new, pointer) {
        // Seconds that have become milliseconds are a failure.
        let digits = |text: &str| text.find('.').unwrap_or(text.len());
        (digits(&expected) == digits(&new) && !history.is_fixed(&expected)).then_some(Why::Timestamp)
    } else {
        volatile::only_difference(&expected, &new, history)
    }
}

/// A string's or a number's text.
pub fn scalar_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

/// The number that a text spells in JSON. It spares the module a second parser of floats.
pub fn number(text: &str) -> Option<f64> {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        .then(|| serde_json::from_str::<Value>(text).ok()?.as_f64())?
}

/// At most `limit` characters of a text, with a mark where there were more.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}… ({} more bytes)", &text[..end], text.len() - end).into(),
        None => text.into(),
    }
}

/// Parses a live result.
pub fn parse(text: &str) -> Option<Value> {
    let repaired =
        || machvive_model::json::check(text).ok().map(|()| machvive_model::json::without_lone_surrogates(text));
    serde_json::from_str(text).ok().or_else(|| serde_json::from_str(&repaired()?).ok())
}
