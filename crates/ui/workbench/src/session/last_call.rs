//! This tab's last call, kept in sessionStorage so that its result outlasts a reload or the tool's own navigation.

use machvive_bridge::call_log::CallLog;
use machvive_kit::browser::{recall_in_tab, remember_in_tab};
use machvive_mask::Cleared;
use machvive_model::query::CallFilter;
use machvive_model::{Caller, json};
use serde::{Deserialize, Serialize};

const KEY: &str = "last-call";
/// The log's clock may differ from ours by this much.
const CLOCK_SLACK_MS: f64 = 100.0;
/// The log's entry for a call starts within this time of our sending it.
const START_DELAY_MS: f64 = 5_000.0;

/// `Text` is cleared on its way into storage, and plain when it is read back.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LastCall<Text = String> {
    pub key: String,
    pub name: String,
    /// Milliseconds since 1970.
    pub at: f64,
    /// Known once the call has ended, if the log has it.
    pub log_id: Option<String>,
    /// The JSON text of an entry, once the call has ended. It has the result only if the log does not.
    pub copy: Option<Text>,
}

/// The key and the name of the tool that a workbench in this tab called last.
pub fn last_called_tool() -> Option<(String, String)> {
    LastCall::read().map(|call| (call.key, call.name))
}

impl LastCall<Cleared<String>> {
    pub(super) fn new(key: &str, name: &str, at: f64) -> Self {
        Self { key: key.to_owned(), name: name.to_owned(), at, log_id: None, copy: None }
    }

    pub(super) fn remember(&self) {
        // If storage is too full for this call, an earlier one must not take its place.
        remember_in_tab(KEY, None);
        remember_in_tab(KEY, serde_json::to_string(self).ok().as_deref());
    }
}

impl LastCall {
    pub(super) fn recall(key: &str) -> Option<Self> {
        Self::read().filter(|call| call.key == key)
    }

    pub(super) fn forget(key: &str) {
        if Self::recall(key).is_some() {
            remember_in_tab(KEY, None);
        }
    }

    /// The id of its entry. A call that the page did not outlive is found by its time.
    pub fn find_in(&self, log: &CallLog) -> Option<String> {
        self.log_id.clone().or_else(|| {
            let filter = CallFilter {
                tool: Some(self.name.clone()),
                caller: Some(Caller::Inspector),
                from: Some(self.at - CLOCK_SLACK_MS),
                to: Some(self.at + START_DELAY_MS),
                ..CallFilter::default()
            };
            log.query(&filter).ids().pop()
        })
    }

    fn read() -> Option<Self> {
        json::read(&recall_in_tab(KEY)?).ok()
    }
}
