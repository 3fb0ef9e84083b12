use super::Feed;
use leptos::prelude::*;
use std::collections::HashSet;

/// The call under the list's cursor, and the calls that are ticked. Both go by id, so new calls move neither.
#[derive(Clone, Copy)]
pub struct Selection {
    pub cursor: RwSignal<Option<String>>,
    /// Whether the detail of the cursor's call is on show.
    pub reading: RwSignal<bool>,
    ticked: RwSignal<HashSet<String>>,
    /// The ticked calls that pass the filter, oldest first. No button acts on a call that cannot be seen.
    chosen: Memo<Vec<String>>,
    feed: Feed,
}

impl Selection {
    pub fn new(feed: Feed) -> Self {
        let ticked = RwSignal::new(HashSet::new());
        let chosen = Memo::new(move |_| match ticked.read() {
            ticked if ticked.is_empty() => Vec::new(),
            ticked => feed.ids().into_iter().filter(|id| ticked.contains(id)).collect(),
        });
        Self { cursor: RwSignal::default(), reading: RwSignal::default(), ticked, chosen, feed }
    }

    /// The call whose detail is on show.
    pub fn opened(self) -> Option<String> {
        self.cursor.get().filter(|_| self.reading.get())
    }

    pub fn open(self, id: String) {
        self.cursor.set(Some(id));
        self.reading.set(true);
    }

    pub fn count(self) -> usize {
        self.chosen.read().len()
    }

    pub fn ids(self) -> Vec<String> {
        self.chosen.get()
    }

    pub fn is_ticked(self, id: &str) -> bool {
        self.ticked.read().contains(id)
    }

    pub fn toggle(self, id: &str) {
        let mut ticked = self.ticked.write();
        if !ticked.remove(id) {
            ticked.insert(id.to_owned());
        }
    }

    /// Ticks the calls from the cursor to `index`.
    pub fn extend_to(self, index: usize) {
        let calls = self.feed.calls();
        let cursor = self.cursor.get().and_then(|id| calls.index_of(&id)).unwrap_or(index);
        let rows = calls.rows(cursor.min(index), cursor.abs_diff(index) + 1);
        self.ticked.write().extend(rows.into_iter().map(|row| row.id));
    }

    pub fn tick_all(self) {
        self.ticked.set(self.feed.ids().into_iter().collect());
    }

    pub fn untick_all(self) {
        self.ticked.write().clear();
    }

    pub fn untick(self, ids: &[String]) {
        let mut ticked = self.ticked.write();
        ids.iter().for_each(|id| _ = ticked.remove(id));
    }
}
