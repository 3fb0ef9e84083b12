//! Makes each captured call a step of the flow.

use machvive_log::CallKey;
use machvive_mask::Scope;
use machvive_model::{Caller, Start, Time};
use smol_str::SmolStr;

use super::{FlowRecorder, enter, flush_probe, read_inbox, with};
use crate::capture::store;
use crate::masking::with_masker;

/// Ends what the page did before now, and stores it.
pub(super) fn close_steps() {
    flush_probe();
    with(FlowRecorder::close_steps);
}

/// Gives the flow of a call that is about to start. A replay's calls are in none.
///
/// It comes before the params are masked, since they may hold a secret that a person has just typed.
pub fn before_call(caller: Caller, started_at: Time) -> Option<SmolStr> {
    if caller == Caller::Replay {
        close_steps();
        return None;
    }
    flush_probe();
    // The call's step opens next, so the probe is left watching.
    enter(FlowRecorder::close_steps);
    super::frames::flow_for_call(started_at)
}

/// For a call that has a flow. `scope` has masked its params.
pub fn call_started(key: CallKey, is_form: bool, scope: Scope, elapsed_ms: f64) {
    with(|recorder| {
        let (id, form) = (key.id.clone(), is_form.then(|| key.tool.clone()));
        recorder.tab.start_call(&id, key, form.as_deref(), scope, recorder.time_origin + elapsed_ms);
    });
}

/// Stores the call's effects so far. `scope` has masked its result.
pub fn call_ended(id: &str, is_submitted: bool, scope: &Scope, elapsed_ms: f64) {
    read_inbox();
    with(|recorder| {
        recorder.store_backlog();
        recorder.tab.end_call(id, is_submitted, scope, recorder.time_origin + elapsed_ms);
        recorder.store_changes();
    });
}

impl FlowRecorder {
    fn close_steps(&mut self) {
        self.store_backlog();
        self.tab.interrupt();
        self.store_changes();
    }

    /// Puts the flow in the log, with the actions that waited, unless it is there. Gives its id.
    pub(super) fn log_flow(&mut self, now: Time) -> SmolStr {
        if let Some(id) = self.tab.logged_flow() {
            return id.into();
        }
        self.note_storage_if_first();
        let start = Start { has_storage: super::start_storage::had_items(), ..self.probe.start() };
        let flow = with_masker(|masker| self.tab.log_flow(start, now, masker));
        store::put_flow(&flow);
        flow.actions.iter().for_each(|action| store::put_action(&flow.id, action));
        flow.id.into()
    }
}
