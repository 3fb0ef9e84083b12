//! The record of every `stableKey` that has been given out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Operation;
use crate::risk::fixed_parts;

/// Enough of a summary to know its operation again.
const SUMMARY_LENGTH: usize = 80;

/// Every key ever given, with what its operation last looked like. A key is never given to a second operation.
pub(crate) type Ledger = BTreeMap<String, Given>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Given {
    pub name: String,
    pub route: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// `None` in the files of 0.1.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub was: Option<State>,
}

/// How the last run left a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    On,
    Off,
    /// The document no longer had its operation.
    Removed,
}

impl Given {
    pub fn of(operation: &Operation, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            route: operation.label.clone(),
            operation_id: operation.id.clone(),
            summary: summary(operation),
            was: Some(State::Off),
        }
    }

    pub fn is_removed(&self) -> bool {
        self.was == Some(State::Removed)
    }

    pub fn method_and_path(&self) -> (&str, &str) {
        self.route.split_once(' ').unwrap_or_default()
    }
}

pub(crate) fn summary(operation: &Operation) -> Option<String> {
    let text = operation.title.as_ref().or(operation.description.as_ref())?;
    Some(text.chars().take(SUMMARY_LENGTH).collect())
}

/// A route, whatever its placeholders are called.
pub(crate) fn shape(route: &str) -> String {
    fixed_parts(&route.replace('{', "*{"))
}
