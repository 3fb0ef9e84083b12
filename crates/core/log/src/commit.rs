//! Works out what to write so that the stored log has a tab's changes and keeps to its limits.
//!
//! Pages divide the log by time, whichever tab wrote them. So a call has one place, and the oldest are at the front.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::changes::merge;
use super::index::{DescriptorInfo, Index, PageInfo, newest_from};
use super::{Action, Change, Changes, LOOK_BACK_BYTES, LOOK_BACK_CALLS, Limits, Row};

/// A page is closed at this size, and new calls join the last page only while it is under a quarter of that.
/// From 64 KB on, Chromium compresses a record on the page's thread and stores it as a file.
const PAGE_BYTES: usize = 48 << 10;

/// A page's rows.
pub type Page = Rc<[Rc<Row>]>;

/// The pages that have been read or written, by id.
pub type Pages = FxHashMap<u64, Page>;

/// Masks a row's echoes, if it has any.
pub type Scrub<'a> = &'a mut dyn FnMut(&Row) -> Option<Row>;

/// The ids of pages that must be read before trying again.
#[derive(Debug)]
pub struct Unread(pub Vec<u64>);

/// What to do in one transaction.
#[derive(Debug, Default)]
pub struct Commit {
    pub index: Index,
    pub written: Vec<(u64, Page)>,
    pub deleted: Vec<u64>,
    pub new_descriptors: Vec<String>,
    pub unused_descriptors: Vec<String>,
}

/// A page of the log to be. It has its rows here if it is new.
struct Slot {
    info: PageInfo,
    new: Option<Page>,
}

struct Plan<'a> {
    read: &'a Pages,
    slots: Vec<Slot>,
    evicted: u64,
}

/// `changes` are consolidated. `scrub` is run on the newest calls.
pub fn plan(
    index: &Index,
    read: &Pages,
    changes: &Changes,
    limits: Limits,
    scrub: Option<Scrub>,
) -> Result<Commit, Unread> {
    let slots = index.pages.iter().map(|info| Slot { info: info.clone(), new: None }).collect();
    let mut plan = Plan { read, slots, evicted: index.evicted };
    if let Some(through) = changes.clear_through {
        plan.clear(through)?;
    }
    if let Some(scrub) = scrub {
        plan.look_back(scrub)?;
    }
    plan.evicted += changes.evicted;
    plan.apply(&changes.list)?;
    plan.keep_to(limits)?;
    Ok(plan.finish(index, &changes.list))
}

/// Divides rows into new pages. Rows of one position stay together, since the index cannot tell them apart.
fn paginate(mut rows: &[Rc<Row>]) -> Vec<Slot> {
    let mut slots = Vec::new();
    while let Some(first) = rows.first() {
        let (mut count, mut bytes) = (0, 0);
        while rows.get(count).is_some_and(|row| bytes < PAGE_BYTES || row.position == rows[count - 1].position) {
            bytes += rows[count].bytes();
            count += 1;
        }
        let (page, rest) = rows.split_at(count);
        let large = page.iter().any(|row| row.is_large());
        let info = PageInfo { id: 0, count, bytes, large, first: first.position, last: page[count - 1].position };
        slots.push(Slot { info, new: Some(page.into()) });
        rows = rest;
    }
    slots
}

impl Plan<'_> {
    fn rows(&self, slot: &Slot) -> Result<Page, Unread> {
        slot.new.as_ref().or_else(|| self.read.get(&slot.info.id)).cloned().ok_or_else(|| Unread(vec![slot.info.id]))
    }

    fn replace(&mut self, at: usize, rows: &[Rc<Row>]) {
        let later = self.slots.split_off(at + 1);
        self.slots.pop();
        self.slots.extend(paginate(rows));
        self.slots.extend(later);
    }

    fn clear(&mut self, through: i64) -> Result<(), Unread> {
        self.evicted = 0;
        self.slots.retain(|slot| slot.info.last.0 > through);
        if let Some(slot) = self.slots.first().filter(|slot| slot.info.first.0 <= through) {
            let rows = self.rows(slot)?;
            self.replace(0, &rows[rows.partition_point(|row| row.position.0 <= through)..]);
        }
        Ok(())
    }

    fn look_back(&mut self, scrub: Scrub) -> Result<(), Unread> {
        let from = newest_from(&mut self.slots.iter().map(|slot| &slot.info), LOOK_BACK_CALLS, LOOK_BACK_BYTES);
        let unread: Vec<_> =
            self.slots[from..].iter().filter(|slot| self.rows(slot).is_err()).map(|slot| slot.info.id).collect();
        if !unread.is_empty() {
            return Err(Unread(unread));
        }
        for at in (from..self.slots.len()).rev() {
            let mut rows = self.rows(&self.slots[at])?.to_vec();
            let mut changed = false;
            for row in &mut rows {
                if let Some(scrubbed) = scrub(row) {
                    (*row, changed) = (Rc::new(scrubbed), true);
                }
            }
            if changed {
                self.replace(at, &rows);
            }
        }
        Ok(())
    }

    fn apply(&mut self, mut changes: &[Change]) -> Result<(), Unread> {
        let mut unread = Vec::new();
        let mut slots = std::mem::take(&mut self.slots).into_iter().peekable();
        while let Some(slot) = slots.next() {
            let next = slots.peek().map(|next| next.info.first);
            let before_next = changes.partition_point(|(_, row)| next.is_none_or(|next| row.position < next));
            let inside = changes.partition_point(|(_, row)| row.position <= slot.info.last);
            let has_room = slot.info.bytes < PAGE_BYTES / 4;
            let (own, following) = changes[..before_next].split_at(if has_room { before_next } else { inside });
            match self.rows(&slot) {
                _ if own.is_empty() => self.slots.push(slot),
                Ok(rows) => self.slots.extend(paginate(&merge(&mut rows.iter(), own))),
                Err(Unread(ids)) => unread.extend(ids),
            }
            self.slots.extend(paginate(&merge(&mut [].iter(), following)));
            changes = &changes[before_next..];
        }
        self.slots.extend(paginate(&merge(&mut [].iter(), changes)));
        if unread.is_empty() { Ok(()) } else { Err(Unread(unread)) }
    }

    fn total(&self, measure: fn(&PageInfo) -> usize) -> usize {
        self.slots.iter().map(|slot| measure(&slot.info)).sum()
    }

    fn keep_to(&mut self, limits: Limits) -> Result<(), Unread> {
        self.drop_oldest(self.total(|page| page.count).saturating_sub(limits.calls), 0)?;
        if self.total(|page| page.bytes) <= limits.bytes {
            return Ok(());
        }
        let excess = |plan: &Self| plan.total(|page| page.bytes).saturating_sub(limits.low_water());
        while let Some(at) = self.slots.iter().position(|slot| slot.info.large).filter(|_| excess(self) > 0) {
            let mut rows = self.rows(&self.slots[at])?.to_vec();
            super::cut_oldest(&mut rows.iter_mut(), excess(self));
            self.replace(at, &rows);
        }
        self.drop_oldest(0, excess(self))
    }

    /// Drops at least this many calls and this many bytes.
    fn drop_oldest(&mut self, mut calls: usize, mut bytes: usize) -> Result<(), Unread> {
        let mut whole = 0;
        while let Some(page) =
            self.slots.get(whole).map(|slot| &slot.info).filter(|p| p.count <= calls || p.bytes <= bytes)
        {
            (calls, bytes) = (calls.saturating_sub(page.count), bytes.saturating_sub(page.bytes));
            self.evicted += page.count as u64;
            whole += 1;
        }
        self.slots.drain(..whole);
        if let Some(slot) = self.slots.first().filter(|_| calls > 0 || bytes > 0) {
            let rows = self.rows(slot)?;
            let mut dropped = 0;
            while dropped < rows.len() && (dropped < calls || bytes > 0) {
                bytes = bytes.saturating_sub(rows[dropped].bytes());
                dropped += 1;
            }
            self.evicted += dropped as u64;
            self.replace(0, &rows[dropped..]);
        }
        Ok(())
    }

    fn finish(self, before: &Index, changes: &[Change]) -> Commit {
        let index =
            Index { epoch: before.epoch, revision: before.revision + 1, evicted: self.evicted, ..Index::default() };
        let mut commit = Commit { index, ..Commit::default() };
        let mut old = before.pages.iter().map(|page| page.id);
        for Slot { mut info, new } in self.slots {
            if let Some(rows) = new {
                commit.index.revision += 1;
                info.id = commit.index.revision;
                commit.written.push((info.id, rows));
            } else {
                commit.deleted.extend(old.by_ref().take_while(|id| *id != info.id));
            }
            commit.index.pages.push(info);
        }
        commit.deleted.extend(old);
        commit.update_descriptors(&before.descriptors, changes);
        commit
    }
}

impl Commit {
    fn update_descriptors(&mut self, stored: &[DescriptorInfo], changes: &[Change]) {
        let mut all = stored.to_vec();
        let mut places: FxHashMap<&str, usize> = stored.iter().map(|info| info.key.as_str()).zip(0..).collect();
        for (_, row) in
            changes.iter().filter(|(action, row)| *action != Action::Delete && !row.context.descriptor.is_empty())
        {
            let place = *places.entry(&row.context.descriptor).or_insert(all.len());
            if place == all.len() {
                all.push(DescriptorInfo { key: row.context.descriptor.clone(), last_used: i64::MIN });
            }
            all[place].last_used = all[place].last_used.max(row.position.0);
        }
        let oldest = self.index.pages.first().map_or(i64::MAX, |page| page.first.0);
        for (place, info) in all.into_iter().enumerate() {
            if info.last_used < oldest {
                self.unused_descriptors.push(info.key);
                continue;
            }
            if place >= stored.len() {
                self.new_descriptors.push(info.key.clone());
            }
            self.index.descriptors.push(info);
        }
    }
}
