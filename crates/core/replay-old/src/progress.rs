//! What a replay takes across a navigation.
//!
//! It is read back from a plain `Value`: derived deserialisers would enlarge the replayer's download.

use serde::Serialize;
use serde_json::Value;

use super::verdict::{Finding, Outcome};
use crate::diff::{Change, Why};

/// A replay's state. It holds the carried values unmasked, and no secret that was given.
#[derive(Serialize)]
pub struct Progress {
    pub(super) findings: Vec<Finding>,
    pub(super) carried: Vec<Option<Value>>,
    pub(super) ignored: Vec<String>,
    pub(super) may_write: bool,
}

impl Progress {
    /// Reads what this was serialised as.
    pub fn read(saved: &Value) -> Self {
        Self {
            findings: items(&saved["findings"]).map(finding).collect(),
            carried: items(&saved["carried"]).map(|value| (!value.is_null()).then(|| value.clone())).collect(),
            ignored: texts(&saved["ignored"]),
            may_write: saved["may_write"] == true,
        }
    }

    /// Lets go of the live results that were the same, for where there is no room for them.
    pub fn lighten(&mut self) {
        let same = self.findings.iter_mut().filter(|finding| finding.changes.iter().all(|change| change.why.is_some()));
        same.for_each(|finding| (finding.now, finding.changes) = (None, Vec::new()));
    }
}

fn finding(saved: &Value) -> Finding {
    Finding {
        ruling: Outcome::ALL.into_iter().find(|outcome| saved["ruling"] == outcome.as_str()),
        now: saved.get("now").cloned(),
        failed: saved["failed"] == true,
        changes: items(&saved["changes"]).map(change).collect(),
        schema_changes: items(&saved["schema_changes"]).map(change).collect(),
        notes: texts(&saved["notes"]),
        duration_ms: saved["duration_ms"].as_f64().unwrap_or_default(),
    }
}

fn change(saved: &Value) -> Change {
    Change {
        pointer: saved["pointer"].as_str().unwrap_or_default().to_owned(),
        recorded: saved.get("recorded").cloned(),
        now: saved.get("now").cloned(),
        why: Why::ALL.into_iter().find(|why| saved["why"] == why.as_str()),
    }
}

fn items(list: &Value) -> std::slice::Iter<'_, Value> {
    list.as_array().map_or(&[][..], Vec::as_slice).iter()
}

fn texts(list: &Value) -> Vec<String> {
    items(list).filter_map(Value::as_str).map(str::to_owned).collect()
}
