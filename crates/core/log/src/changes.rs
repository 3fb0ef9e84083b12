//! What a tab has done to the log and not yet stored. Applying the same changes twice does no harm.

use std::rc::Rc;

use super::Row;

/// What to do with a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Put,
    /// Put it, unless that call is there in the same or a later revision.
    Offer,
    Delete,
}

/// One row's change.
pub type Change = (Action, Rc<Row>);

/// Changes, in the order in which they were made.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Before the rest: remove every call that started at or before this time.
    pub clear_through: Option<i64>,
    pub list: Vec<Change>,
    /// How many calls the limits pushed out before they could be stored.
    pub evicted: u64,
}

impl Changes {
    /// Whether there is nothing to store.
    pub fn is_empty(&self) -> bool {
        self.clear_through.is_none() && self.list.is_empty()
    }

    /// Adds changes that were made after these.
    pub fn append(&mut self, later: Self) {
        if let Some(through) = later.clear_through {
            self.list.retain(|(_, row)| row.position.0 > through);
            self.evicted = 0;
        }
        self.clear_through = self.clear_through.max(later.clear_through);
        self.list.extend(later.list);
        self.evicted += later.evicted;
    }

    /// Sorts them as the log is sorted, and leaves one change for each call.
    pub fn consolidate(&mut self) {
        self.list.sort_by(|a, b| a.1.compare(&b.1));
        self.list.dedup_by(|later, earlier| {
            let same_call = later.1.compare(&earlier.1).is_eq();
            let outdated = later.0 == Action::Offer && later.1.revision <= earlier.1.revision;
            if same_call && !outdated {
                std::mem::swap(later, earlier);
            }
            same_call
        });
    }
}

/// Applies consolidated changes to sorted rows.
pub(super) fn merge(rows: &mut dyn Iterator<Item = &Rc<Row>>, changes: &[Change]) -> Vec<Rc<Row>> {
    let mut merged = Vec::with_capacity(rows.size_hint().0 + changes.len());
    let mut rows = rows.peekable();
    for (action, changed) in changes {
        while let Some(row) = rows.next_if(|row| row.compare(changed).is_lt()) {
            merged.push(row.clone());
        }
        match (action, rows.next_if(|row| row.compare(changed).is_eq())) {
            (Action::Delete, _) => {}
            (Action::Offer, Some(row)) if row.revision >= changed.revision => merged.push(row.clone()),
            _ => merged.push(changed.clone()),
        }
    }
    merged.extend(rows.cloned());
    merged
}
