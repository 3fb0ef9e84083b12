//! One tab's steps, in order.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, Effects, Entry, Time, is_default};

/// What happened in one tab. Its calls are the entries whose `flow` is its id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Flow {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub started_at: Time,
    pub start: Start,
    /// The requests and errors of its first page, from the load until the first step. Absent where that was not seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<Box<Effects>>,
    /// Oldest first.
    #[serde(default)]
    pub actions: Vec<Action>,
    /// A limit left out its earliest steps, so `start` is the page of the first step that is left.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub cut: bool,
}

impl Flow {
    /// Its actions and its calls among `entries`, oldest first.
    pub fn steps<'a>(&'a self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Step<'a>> {
        let actions = self.actions.iter().filter(|action| action.call.is_none()).map(Step::Action);
        let calls = entries.into_iter().filter(|entry| entry.flow.as_ref() == Some(&self.id)).map(Step::Call);
        // Within one millisecond the action comes first: it can cause a call, and a call cannot cause it.
        let mut steps: Vec<_> = actions.chain(calls).collect();
        steps.sort_by_key(|step| step.started_at());
        steps
    }
}

/// Where and under what conditions a flow began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Start {
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub viewport: Option<Viewport>,
    /// Such as `en-GB`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locale: Option<String>,
    /// Such as `Europe/Lisbon`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    /// The page had items of its own in `localStorage` or `sessionStorage`. They are not recorded.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub has_storage: bool,
}

/// In CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

/// A call or an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<'a> {
    Call(&'a Entry),
    Action(&'a Action),
}

impl<'a> Step<'a> {
    pub fn id(self) -> &'a str {
        match self {
            Self::Call(entry) => &entry.id,
            Self::Action(action) => &action.id,
        }
    }

    pub fn started_at(self) -> Time {
        match self {
            Self::Call(entry) => entry.started_at,
            Self::Action(action) => action.started_at,
        }
    }

    /// `None` for a call around which the page was not watched.
    pub fn effects(self) -> Option<&'a Effects> {
        match self {
            Self::Call(entry) => entry.effects.as_deref(),
            Self::Action(action) => Some(&action.effects),
        }
    }
}
