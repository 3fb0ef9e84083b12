//! The log as one tab sees it.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::changes::merge;
use super::{Action, Changes, Descriptors, LOOK_BACK_BYTES, LOOK_BACK_CALLS, Limits, Position, Row, Scrub};

/// Sorted calls under their limits, and the changes that storage has yet to get.
#[derive(Default)]
pub struct Log {
    pub descriptors: Descriptors,
    /// Goes up whenever the rows change.
    pub version: u32,
    /// How many calls the limits have pushed out.
    pub evicted: u64,
    rows: VecDeque<Rc<Row>>,
    bytes: usize,
    limits: Limits,
    /// `None` for a log that is not stored.
    unsaved: Option<Changes>,
    unsaved_bytes: usize,
    /// What the latest removal took.
    removed: Vec<Rc<Row>>,
}

impl Log {
    /// An empty log. One that is `stored` keeps its changes until they are taken.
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

    /// The call with this escaped id. Recent calls are found soonest.
    pub fn get(&self, id: &str) -> Option<&Rc<Row>> {
        self.rows.iter().rev().find(|row| row.id() == id)
    }

    /// A call that started at this position.
    pub fn at(&self, position: Position) -> Option<&Rc<Row>> {
        self.rows.get(self.rows.partition_point(|row| row.position < position)).filter(|row| row.position == position)
    }

    /// The current revision of this call.
    pub fn current(&self, row: &Row) -> Option<&Rc<Row>> {
        self.rows.get(self.place(row).ok()?)
    }

    /// Whether the log is full of calls that are newer than this one.
    pub fn is_past_the_limit(&self, row: &Row) -> bool {
        self.rows.len() >= self.limits.calls && self.place(row) == Err(0)
    }

    fn place(&self, row: &Row) -> Result<usize, usize> {
        match self.rows.back().map(|last| last.compare(row)) {
            None | Some(std::cmp::Ordering::Less) => Err(self.rows.len()),
            Some(std::cmp::Ordering::Equal) => Ok(self.rows.len() - 1),
            _ => self.rows.binary_search_by(|other| other.compare(row)),
        }
    }

    /// Adds a call, or replaces it.
    pub fn put(&mut self, row: Rc<Row>) {
        self.bytes += row.bytes();
        match self.place(&row) {
            Ok(at) => self.bytes -= std::mem::replace(&mut self.rows[at], row.clone()).bytes(),
            Err(at) => self.rows.insert(at, row.clone()),
        }
        self.record(Action::Put, row);
        self.keep_to_limits();
    }

    /// Applies many changes at once.
    pub fn apply(&mut self, mut changes: Changes) {
        changes.consolidate();
        self.set_rows(merge(&mut self.rows.iter(), &changes.list));
        self.defer(changes);
        self.keep_to_limits();
    }

    /// Adds many calls at once.
    pub fn put_all(&mut self, rows: Vec<Rc<Row>>) {
        self.apply(Changes { list: rows.into_iter().map(|row| (Action::Put, row)).collect(), ..Changes::default() });
    }

    /// Passes changes on to storage, without showing them here.
    pub fn defer(&mut self, changes: Changes) {
        if let Some(unsaved) = &mut self.unsaved {
            unsaved.append(changes);
        }
    }

    /// Takes out one call, with no undo.
    pub fn delete(&mut self, row: Rc<Row>) {
        if let Some(row) = self.place(&row).ok().and_then(|at| self.rows.remove(at)) {
            self.bytes -= row.bytes();
        }
        self.record(Action::Delete, row);
    }

    /// Removes the calls with these escaped ids, and returns them.
    pub fn remove(&mut self, ids: &FxHashSet<&str>) -> &[Rc<Row>] {
        let removed: Vec<_> = self.rows.iter().filter(|row| ids.contains(row.id())).cloned().collect();
        if removed.is_empty() {
            return &[];
        }
        self.apply(Changes {
            list: removed.iter().map(|row| (Action::Delete, row.clone())).collect(),
            ..Changes::default()
        });
        self.removed = removed;
        &self.removed
    }

    /// Removes every call: those here, and those stored that started by `now`.
    pub fn clear(&mut self, now: i64) {
        let through = self.rows.back().map_or(now, |last| last.position.0.max(now));
        self.defer(Changes { clear_through: Some(through), ..Changes::default() });
        self.removed = std::mem::take(&mut self.rows).into();
        self.set_rows(Vec::new());
        self.evicted = 0;
    }

    /// Puts back what the latest removal took, and says how many calls that was.
    pub fn undo(&mut self) -> usize {
        let removed = std::mem::take(&mut self.removed);
        let ids = self.ids();
        let missing: Vec<_> = removed.into_iter().filter(|row| !ids.contains(row.id())).collect();
        let count = missing.len();
        self.put_all(missing);
        count
    }

    /// Every escaped id.
    pub fn ids(&self) -> FxHashSet<&str> {
        let mut ids = FxHashSet::with_capacity_and_hasher(self.rows.len(), Default::default());
        ids.extend(self.rows.iter().map(|row| row.id()));
        ids
    }

    /// Masks echoes in the newest calls, and in those that could be put back.
    pub fn look_back(&mut self, scrub: Scrub) {
        let mut bytes = 0;
        let within_reach = |row: &&Rc<Row>| {
            let so_far = bytes;
            bytes += row.bytes();
            so_far < LOOK_BACK_BYTES
        };
        let newest = self.rows.iter().rev().take(LOOK_BACK_CALLS).take_while(within_reach);
        for row in newest.filter_map(|row| scrub(row)).collect::<Vec<_>>() {
            self.put(Rc::new(row));
        }
        for row in self.removed.iter_mut().rev().take(LOOK_BACK_CALLS) {
            if let Some(scrubbed) = scrub(row) {
                *row = Rc::new(scrubbed);
            }
        }
    }

    /// How many of the oldest calls would go if these were added.
    pub fn would_push_out(&self, rows: &[Rc<Row>]) -> u64 {
        let bytes = self.bytes + rows.iter().map(|row| row.bytes()).sum::<usize>();
        if self.rows.len() + rows.len() <= self.limits.calls && bytes <= self.limits.bytes {
            return 0;
        }
        let mut trial = Self { rows: self.rows.clone(), ..Self::new(self.limits, false) };
        trial.put_all(rows.to_vec());
        trial.evicted
    }

    /// What storage has yet to get.
    pub fn unsaved(&self) -> Option<&Changes> {
        self.unsaved.as_ref().filter(|changes| !changes.is_empty())
    }

    /// Hands over what storage has yet to get, consolidated.
    pub fn take_unsaved(&mut self) -> Changes {
        self.unsaved_bytes = 0;
        let mut changes = self.unsaved.as_mut().map(std::mem::take).unwrap_or_default();
        changes.consolidate();
        changes
    }

    /// Takes back changes that could not be stored.
    pub fn give_back(&mut self, mut earlier: Changes) {
        earlier.append(self.take_unsaved());
        self.defer(earlier);
        self.compact_unsaved();
    }

    /// Becomes the stored calls with the unsaved changes on top.
    pub fn rebase(&mut self, stored: &mut dyn Iterator<Item = &Rc<Row>>, evicted: u64) {
        let changes = self.take_unsaved();
        let mut kept = stored.filter(|row| Some(row.position.0) > changes.clear_through);
        self.set_rows(merge(&mut kept, &changes.list));
        self.evicted = changes.evicted + if changes.clear_through.is_some() { 0 } else { evicted };
        self.defer(changes);
        self.keep_to_limits();
    }

    /// Forgets descriptors that no call names, once there are many. `in_use` spares others.
    pub fn prune_descriptors(&mut self, in_use: &dyn Fn(&str) -> bool) {
        if self.descriptors.len() > 2 * self.rows.len() + 2048 {
            let waiting = self.unsaved.iter().flat_map(|changes| &changes.list).map(|(_, row)| row);
            let rows = self.rows.iter().chain(&self.removed).chain(waiting);
            let named: FxHashSet<&str> = rows.map(|row| row.context.descriptor.as_str()).collect();
            self.descriptors.retain(&|key| named.contains(key) || in_use(key));
        }
    }

    fn set_rows(&mut self, rows: Vec<Rc<Row>>) {
        self.bytes = rows.iter().map(|row| row.bytes()).sum();
        self.rows = rows.into();
        self.version = self.version.wrapping_add(1);
    }

    fn record(&mut self, action: Action, row: Rc<Row>) {
        self.version = self.version.wrapping_add(1);
        let Some(unsaved) = &mut self.unsaved else { return };
        self.unsaved_bytes += row.bytes();
        // Most calls end before the next starts, and are stored once.
        match unsaved.list.last_mut() {
            Some(last) if last.1.compare(&row).is_eq() => *last = (action, row),
            _ => unsaved.list.push((action, row)),
        }
    }

    fn keep_to_limits(&mut self) {
        let mut room = self.limits.bytes;
        while self.rows.len() > self.limits.calls {
            self.drop_oldest();
        }
        if self.bytes > room {
            room = self.limits.low_water();
            self.bytes -= super::cut_oldest(&mut self.rows.iter_mut(), self.bytes - room);
            self.version = self.version.wrapping_add(1);
        }
        while self.bytes > room {
            self.drop_oldest();
        }
        let waiting = self.unsaved.as_ref().map_or(0, |changes| changes.list.len());
        if waiting > 2 * self.limits.calls + 4096 && self.unsaved_bytes > 1 << 20
            || self.unsaved_bytes > self.limits.bytes
        {
            self.compact_unsaved();
        }
    }

    fn drop_oldest(&mut self) {
        self.bytes -= self.rows.pop_front().map_or(self.bytes, |row| row.bytes());
        self.evicted += 1;
        self.version = self.version.wrapping_add(1);
    }

    /// While storage cannot keep up, unsaved calls keep to the limits too.
    fn compact_unsaved(&mut self) {
        let mut changes = self.take_unsaved();
        let before = changes.list.len();
        changes.list.retain_mut(|(action, row)| {
            *action != Action::Put || self.current(row).map(|current| *row = current.clone()).is_some()
        });
        changes.evicted += (before - changes.list.len()) as u64;
        self.defer(changes);
    }
}
