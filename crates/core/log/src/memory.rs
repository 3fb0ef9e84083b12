//! One log as one tab sees it.

use std::collections::VecDeque;
use std::mem::take;
use std::rc::Rc;

use machvive_mask::Masker;
use machvive_model::Time;
use rustc_hash::FxHashSet;

use crate::changes::{absorb, merge};
use crate::limits::{Excess, shrink_oldest};
use crate::{Change, Changes, Clearing, Limits, Position, RESCAN_BYTES, RESCAN_CALLS, Row, Write};

/// Sorted rows under their limits, and the changes that storage has yet to get.
#[derive(Default)]
pub struct Log {
    /// Goes up whenever the rows change.
    pub version: u32,
    /// How many rows the limits have pushed out.
    pub evicted: u64,
    rows: VecDeque<Rc<Row>>,
    bytes: usize,
    limits: Limits,
    /// `None` for a log that is not stored.
    unsaved: Option<Changes>,
    unsaved_bytes: usize,
    being_saved: Changes,
    /// What the latest removal took.
    removed: Vec<Rc<Row>>,
}

impl Log {
    /// An empty log. One that is `stored` keeps its changes until they are saved.
    pub fn new(limits: Limits, stored: bool) -> Self {
        Self { limits, unsaved: stored.then(Changes::default), ..Self::default() }
    }

    /// Oldest first.
    pub fn rows(&self) -> &VecDeque<Rc<Row>> {
        &self.rows
    }

    /// The limits in force.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Applies new limits at once.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
        self.keep_to_limits();
    }

    /// The row with this id. Recent rows are found soonest.
    pub fn get(&self, id: &str) -> Option<&Rc<Row>> {
        self.rows.iter().rev().find(|row| row.id() == id)
    }

    /// A row that started at this position.
    pub fn at(&self, position: Position) -> Option<&Rc<Row>> {
        let first = self.rows.get(self.rows.partition_point(|row| row.head.position < position));
        first.filter(|row| row.head.position == position)
    }

    /// The current revision of this row.
    pub fn current(&self, row: &Row) -> Option<&Rc<Row>> {
        self.rows.get(self.place(row).ok()?)
    }

    /// Every id.
    pub fn ids(&self) -> FxHashSet<&str> {
        self.rows.iter().map(|row| row.id()).collect()
    }

    fn place(&self, row: &Row) -> Result<usize, usize> {
        match self.rows.back().map(|last| last.compare(row)) {
            None | Some(std::cmp::Ordering::Less) => Err(self.rows.len()),
            Some(std::cmp::Ordering::Equal) => Ok(self.rows.len() - 1),
            _ => self.rows.binary_search_by(|other| other.compare(row)),
        }
    }

    /// Changes one row. A deletion made so has no undo.
    pub fn write(&mut self, write: Write, row: Rc<Row>) {
        let applied = |earlier: &Row| if write == Write::Amend { earlier.amended(&row) } else { row.clone() };
        match (write, self.place(&row)) {
            (Write::Delete, Ok(at)) => self.bytes -= self.rows.remove(at).map_or(0, |row| row.bytes()),
            (Write::Delete, Err(_)) => {}
            (_, Ok(at)) => {
                let new = applied(&self.rows[at]);
                self.bytes += new.bytes();
                self.bytes -= std::mem::replace(&mut self.rows[at], new).bytes();
            }
            // An undo must bring back the call as it ended, not as it was when it was removed.
            (Write::Amend | Write::Update, Err(_)) => {
                if let Ok(at) = self.removed.binary_search_by(|other| other.compare(&row)) {
                    self.removed[at] = applied(&self.removed[at]);
                }
            }
            (_, Err(at)) => {
                self.bytes += row.bytes();
                self.rows.insert(at, row.clone());
            }
        }
        self.version = self.version.wrapping_add(1);
        if let Some(unsaved) = &mut self.unsaved {
            self.unsaved_bytes += row.bytes();
            let change = (write, row);
            // Most calls end before the next starts, and are stored once.
            if !unsaved.list.last_mut().is_some_and(|last| absorb(last, &change)) {
                unsaved.list.push(change);
            }
        }
        self.keep_to_limits();
    }

    /// Changes many rows at once.
    pub fn write_all(&mut self, write: Write, rows: impl IntoIterator<Item = Rc<Row>>) {
        let mut changes = Changes::from(rows.into_iter().map(|row| (write, row)).collect::<Vec<_>>());
        changes.consolidate();
        self.set_rows(merge(self.rows.iter(), &changes.list, None));
        self.defer(changes);
        self.keep_to_limits();
    }

    /// Removes the rows that `goes` names, and returns them.
    pub fn remove(&mut self, goes: impl Fn(&Row) -> bool) -> &[Rc<Row>] {
        self.removed = self.rows.iter().filter(|row| goes(row)).cloned().collect();
        self.write_all(Write::Delete, self.removed.clone());
        &self.removed
    }

    /// Removes every row: those here, and those of storage and of other tabs that started by `now`.
    pub fn clear(&mut self, now: Time) {
        let through = self.rows.back().map_or(now, |last| last.started_at().max(now));
        self.defer(Changes { clearing: Some(Clearing { through, at: now }), ..Changes::default() });
        self.removed = take(&mut self.rows).into();
        self.set_rows(Vec::new());
        self.evicted = 0;
    }

    /// Puts back what the latest removal took, and says how many rows that was.
    pub fn undo(&mut self) -> usize {
        let removed = take(&mut self.removed);
        let ids = self.ids();
        let missing: Vec<_> = removed.into_iter().filter(|row| !ids.contains(row.id())).collect();
        let count = missing.len();
        self.write_all(Write::Put, missing);
        count
    }

    /// Masks secrets that have just become known in the newest rows, wherever this tab holds them, and has storage
    /// do the same.
    pub fn rescan(&mut self, masker: &mut Masker) {
        let mut reach = Excess { rows: 0, bytes: RESCAN_BYTES };
        let newest = self.rows.iter().rev().take(RESCAN_CALLS).take_while(|row| reach.take(0, row.bytes()));
        for row in newest.filter_map(|row| row.without_echoes(masker)).collect::<Vec<_>>() {
            self.write(Write::Update, Rc::new(row));
        }
        // A row that only a change holds came from another page's journal.
        let waiting = self.unsaved.iter_mut().chain([&mut self.being_saved]).flat_map(|changes| &mut changes.list);
        let held_elsewhere = waiting.map(|(_, row)| row).filter(|row| Rc::strong_count(row) == 1);
        for row in self.removed.iter_mut().rev().take(RESCAN_CALLS).chain(held_elsewhere) {
            if let Some(masked) = row.without_echoes(masker) {
                *row = Rc::new(masked);
            }
        }
        self.defer(Changes { rescan: true, ..Changes::default() });
    }

    /// How many rows would go if these were added.
    pub fn would_push_out(&self, rows: &[Rc<Row>]) -> usize {
        let bytes = self.bytes + rows.iter().map(|row| row.bytes()).sum::<usize>();
        if self.rows.len() + rows.len() <= self.limits.rows && bytes <= self.limits.bytes {
            return 0;
        }
        let mut trial = Self { rows: self.rows.clone(), ..Self::new(self.limits, false) };
        trial.write_all(Write::Put, rows.to_vec());
        trial.evicted as usize
    }

    /// Passes changes on to storage, without showing them here.
    pub fn defer(&mut self, changes: Changes) {
        if let Some(unsaved) = &mut self.unsaved {
            unsaved.append(changes);
        }
    }

    /// Whether storage has yet to be given anything.
    pub fn has_unsaved(&self) -> bool {
        self.unsaved.as_ref().is_some_and(|changes| !changes.is_empty())
    }

    /// Whether stored rows may still hold a secret that is known by now.
    pub fn awaits_rescan(&self) -> bool {
        self.unsaved.iter().chain([&self.being_saved]).any(|changes| changes.rescan)
    }

    /// All that would be lost if the page went now.
    pub fn at_risk(&self) -> Changes {
        let mut changes = self.being_saved.clone();
        changes.append(self.unsaved.clone().unwrap_or_default());
        changes
    }

    /// The newest of [`Self::at_risk`]: the last change, and those before it up to this many bytes.
    pub fn latest_at_risk(&self, bytes: usize) -> Vec<Change> {
        let changes = [&self.being_saved].into_iter().chain(&self.unsaved).flat_map(|changes| &changes.list);
        let mut room = Some(bytes);
        let fits = |(age, (_, row)): &(usize, &Change)| {
            room = room.and_then(|room| room.checked_sub(row.bytes()));
            *age == 0 || room.is_some()
        };
        let mut latest: Vec<_> = changes.rev().enumerate().take_while(fits).map(|(_, change)| change.clone()).collect();
        latest.reverse();
        latest
    }

    /// Sets the unsaved changes aside for one write, which [`Self::end_save`] concludes.
    pub fn begin_save(&mut self) {
        self.being_saved = self.take_unsaved();
    }

    /// What [`Self::begin_save`] set aside, consolidated.
    pub fn being_saved(&self) -> &Changes {
        &self.being_saved
    }

    /// What storage did not take is unsaved again.
    pub fn end_save(&mut self, was_saved: bool) {
        let mut earlier = take(&mut self.being_saved);
        if !was_saved {
            earlier.append(self.take_unsaved());
            self.defer(earlier);
            self.trim_unsaved();
        }
    }

    /// Becomes the stored rows with the unsaved changes on top.
    pub fn rebase<'a>(&mut self, stored: impl Iterator<Item = &'a Rc<Row>>, evicted: u64) {
        let changes = self.take_unsaved();
        let through = changes.clearing.map(|clearing| clearing.through);
        self.set_rows(merge(stored.filter(|row| Some(row.started_at()) > through), &changes.list, None));
        self.evicted = changes.evicted + if through.is_some() { 0 } else { evicted };
        self.defer(changes);
        self.keep_to_limits();
    }

    /// Every row that this tab holds, in the log or on its way in or out.
    pub(crate) fn held_rows(&self) -> impl Iterator<Item = &Rc<Row>> {
        let waiting = self.unsaved.iter().chain([&self.being_saved]).flat_map(|changes| &changes.list);
        self.rows.iter().chain(&self.removed).chain(waiting.map(|(_, row)| row))
    }

    fn take_unsaved(&mut self) -> Changes {
        self.unsaved_bytes = 0;
        let mut changes = self.unsaved.as_mut().map(take).unwrap_or_default();
        changes.consolidate();
        changes
    }

    fn set_rows(&mut self, rows: Vec<Rc<Row>>) {
        self.bytes = rows.iter().map(|row| row.bytes()).sum();
        self.rows = rows.into();
        self.version = self.version.wrapping_add(1);
    }

    fn keep_to_limits(&mut self) {
        self.evict(Excess { rows: self.rows.len().saturating_sub(self.limits.rows), bytes: 0 });
        if self.bytes > self.limits.bytes {
            let room = self.limits.low_water();
            self.bytes -= shrink_oldest(self.rows.iter_mut(), self.bytes - room);
            self.version = self.version.wrapping_add(1);
            self.evict(Excess { rows: 0, bytes: self.bytes.saturating_sub(room) });
        }
        let waiting = self.unsaved.as_ref().map_or(0, |changes| changes.list.len());
        let are_many = waiting > 2 * self.limits.rows + 4096 && self.unsaved_bytes > 1 << 20;
        if are_many || self.unsaved_bytes > self.limits.bytes {
            self.trim_unsaved();
        }
    }

    fn evict(&mut self, mut excess: Excess) {
        // Up to the first imported row, the log's order is that of age.
        while let Some(row) = self.rows.front().filter(|row| row.context().imported_at.is_none())
            && excess.take(1, row.bytes())
        {
            self.count_evicted(row.bytes());
            self.rows.pop_front();
        }
        if excess == Excess::default() {
            return;
        }
        let reach = excess.reach(self.rows.iter().map(|row| (1, row.bytes(), row.context().imported_at.is_some())));
        let oldest: Vec<_> = self.rows.drain(..reach).collect();
        for (goes, row) in excess.choose(oldest.iter()).into_iter().zip(oldest).rev() {
            if goes {
                self.count_evicted(row.bytes());
            } else {
                self.rows.push_front(row);
            }
        }
    }

    fn count_evicted(&mut self, bytes: usize) {
        self.bytes -= bytes;
        self.evicted += 1;
        self.version = self.version.wrapping_add(1);
    }

    /// While storage cannot keep up, unsaved rows keep to the limits too.
    fn trim_unsaved(&mut self) {
        let mut changes = self.take_unsaved();
        for (_, row) in &mut changes.list {
            // The log's own copy may have been shrunk.
            if let Some(current) = self.current(row).filter(|current| current.head.revision == row.head.revision) {
                *row = current.clone();
            }
        }
        let written = || changes.list.iter().filter(|(write, _)| *write != Write::Delete).map(|(_, row)| row);
        let bytes = written().map(|row| row.bytes()).sum::<usize>().saturating_sub(self.limits.bytes);
        let excess = Excess { rows: written().count().saturating_sub(self.limits.rows), bytes };
        let goes = excess.choose(written());
        changes.evicted += goes.iter().filter(|goes| **goes).count() as u64;
        let mut goes = goes.into_iter();
        changes.list.retain(|(write, _)| *write == Write::Delete || goes.next() == Some(false));
        self.defer(changes);
    }
}
