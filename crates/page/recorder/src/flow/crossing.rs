//! Carries the flow from one page to the next, through `sessionStorage`.
//!
//! The item is there only between two pages. So a copy of the tab finds none, and starts a flow of its own.

use gloo_events::EventListener;
use machvive_flow::{Now, Tab};
use machvive_log::CallKey;
use machvive_model::Observation;
use machvive_model::query::RecordingOptions;

use super::{FlowRecorder, flush, with};
use crate::local::Area;
use crate::masking::with_masker;
use crate::{clock, visit};

impl FlowRecorder {
    pub(super) fn resume(&mut self) {
        let saved = self.place.storage_key().and_then(|key| Area::Tab.get(key));
        self.discard_saved();
        let options = self.tab.timeline().options();
        self.tab = Tab::resume(saved.as_deref(), visit::new_id());
        // A page that comes back from the back/forward cache does not make its choices again.
        if options != RecordingOptions::default() {
            self.tab.configure(options);
        }
        self.is_shown = true;
    }

    /// For a page that is in use. The item may be from its own `beforeunload`, or from the last page's late `pagehide`.
    pub(super) fn discard_saved(&self) {
        self.place.storage_key().inspect(|key| Area::Tab.remove(key));
    }

    pub(super) fn save(&mut self) {
        self.is_shown = false;
        self.store_changes();
        write(self.place.storage_key(), &mut self.tab);
    }

    /// On Back and Forward the next page can start before our `pagehide`, but not before `beforeunload`.
    pub(super) fn guard_crossing(&mut self) {
        if self.before_unload.is_none() && self.tab.has_begun() {
            self.before_unload =
                web_sys::window().map(|window| EventListener::new(&window, "beforeunload", |_| save_ahead()));
        }
    }
}

/// The page may yet stay, so a copy of the flow leaves in its place.
fn save_ahead() {
    flush();
    with(|recorder| {
        let mut copy = recorder.tab.clone();
        copy.observe(Observation::Leaving, Now { steady: recorder.steady_ms(), time: clock::now() });
        with_masker(|masker| copy.take_changes(masker));
        write(recorder.place.storage_key(), &mut copy);
    });
}

fn write(key: Option<&str>, tab: &mut Tab<CallKey>) {
    if let Some(key) = key.filter(|_| tab.has_begun()) {
        Area::Tab.set(key, &with_masker(|masker| tab.save(masker)));
    }
}
