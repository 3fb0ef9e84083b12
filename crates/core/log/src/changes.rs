//! What a tab has done to a log and not yet stored. Applying the same changes twice does no harm.

use std::rc::Rc;

use machvive_model::Time;

use crate::Row;

/// What to do with a row. Each kind of write applies wherever those before it would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Write {
    /// Give the stored call these members. The tab need not have that call.
    Amend,
    /// Replace an earlier revision. A row that has been removed stays away.
    Update,
    /// Also add it, unless it started before the log was last cleared.
    Capture,
    /// Add it, or replace an earlier revision.
    Offer,
    /// Add it, or replace any revision.
    Put,
    Delete,
}

/// One row's change.
pub type Change = (Write, Rc<Row>);

/// The removal of every row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clearing {
    /// Rows that started at or before this go. It is later than `at` if an imported row lies in the future.
    pub through: Time,
    pub at: Time,
}

/// Changes, in the order in which they were made.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// It comes before the rest.
    pub clearing: Option<Clearing>,
    pub list: Vec<Change>,
    /// How many rows the limits pushed out before they could be stored.
    pub evicted: u64,
    /// The limits are new, so the stored log may be over them.
    pub has_new_limits: bool,
    /// Stored rows may hold secrets that became known later.
    pub rescan: bool,
}

impl From<Vec<Change>> for Changes {
    fn from(list: Vec<Change>) -> Self {
        Self { list, ..Self::default() }
    }
}

impl Changes {
    /// Whether there is nothing to store.
    pub fn is_empty(&self) -> bool {
        self.clearing.is_none() && self.list.is_empty() && !self.has_new_limits && !self.rescan
    }

    /// Adds changes that were made after these.
    pub fn append(&mut self, later: Self) {
        if let Some(clearing) = later.clearing {
            self.list.retain(|(_, row)| row.started_at() > clearing.through);
            self.evicted = 0;
        }
        self.clearing = self.clearing.max(later.clearing);
        self.list.extend(later.list);
        self.evicted += later.evicted;
        self.has_new_limits |= later.has_new_limits;
        self.rescan |= later.rescan;
    }

    /// Sorts them as the log is sorted, and leaves one change for each row.
    pub fn consolidate(&mut self) {
        self.list.sort_by(|a, b| a.1.compare(&b.1));
        self.list.dedup_by(|later, earlier| absorb(earlier, later));
    }
}

/// Makes `earlier` do what both changes do, if they are to the same row.
pub(crate) fn absorb(earlier: &mut Change, (write, row): &Change) -> bool {
    if earlier.1.compare(row).is_ne() {
        return false;
    }
    match (earlier.0, write) {
        (_, Write::Put | Write::Delete) => *earlier = (*write, row.clone()),
        (Write::Delete, _) => {}
        (_, Write::Amend) => earlier.1 = earlier.1.amended(row),
        (Write::Amend, _) => *earlier = (*write, row.amended(&earlier.1)),
        _ if row.head.revision >= earlier.1.head.revision => *earlier = (earlier.0.max(*write), row.clone()),
        _ => earlier.0 = earlier.0.max(*write),
    }
    true
}

/// Applies consolidated changes to sorted rows of a log that was last cleared at `cleared_at`.
pub(crate) fn merge<'a>(
    rows: impl Iterator<Item = &'a Rc<Row>>,
    changes: &[Change],
    cleared_at: Option<Time>,
) -> Vec<Rc<Row>> {
    let mut merged = Vec::with_capacity(rows.size_hint().0 + changes.len());
    let mut rows = rows.peekable();
    for (write, changed) in changes {
        while let Some(row) = rows.next_if(|row| row.compare(changed).is_lt()) {
            merged.push(row.clone());
        }
        let kept = match (write, rows.next_if(|row| row.compare(changed).is_eq())) {
            (Write::Delete, _) | (Write::Amend | Write::Update, None) => None,
            (Write::Amend, Some(row)) => Some(row.amended(changed)),
            (Write::Capture, None) if Some(changed.started_at()) < cleared_at => None,
            (Write::Put, _) | (_, None) => Some(changed.clone()),
            (_, Some(row)) => Some(if row.head.revision > changed.head.revision { row } else { changed }.clone()),
        };
        merged.extend(kept);
    }
    merged.extend(rows.cloned());
    merged
}
