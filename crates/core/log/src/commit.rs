//! Works out what to write so that the stored log has a tab's changes and keeps to its limits.
//!
//! Pages divide the log by time, whichever tab wrote them. So a call has one place, and the oldest are at the front.

use std::rc::Rc;

use machvive_model::Time;
use rustc_hash::FxHashMap;

use super::changes::merge;
use super::index::{DescriptorInfo, Index, PageInfo, newest_from};
use super::limits::{Excess, shrink_oldest};
use super::{Change, Changes, Limits, RESCAN_BYTES, RESCAN_CALLS, Row, Write};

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

/// `changes` are consolidated. If they ask for a rescan, `scrub` is run on the newest rows.
pub fn plan(
    index: &Index,
    read: &Pages,
    changes: &Changes,
    limits: Limits,
    now: Time,
    scrub: Scrub,
) -> Result<Commit, Unread> {
    let slots = index.pages.iter().map(|info| Slot { info: info.clone(), new: None }).collect();
    let mut plan = Plan { read, slots, evicted: index.evicted };
    if let Some(clearing) = changes.clearing {
        plan.clear(clearing.through)?;
    }
    if changes.rescan {
        plan.rescan(scrub)?;
    }
    plan.evicted += changes.evicted;
    let cleared_at = changes.clearing.map(|clearing| clearing.at).or(index.cleared_at);
    // A page whose clock is set back would otherwise lose every call.
    plan.apply(&changes.list, cleared_at.filter(|cleared_at| *cleared_at <= now))?;
    plan.keep_to(limits)?;
    Ok(plan.finish(index, &changes.list, cleared_at))
}

/// Divides rows into new pages. Rows of one position stay together, since the index cannot tell them apart.
fn paginate(mut rows: &[Rc<Row>]) -> Vec<Slot> {
    let mut slots = Vec::new();
    while let Some(first) = rows.first() {
        let (mut count, mut bytes) = (0, 0);
        while rows
            .get(count)
            .is_some_and(|row| bytes < PAGE_BYTES || row.head.position == rows[count - 1].head.position)
        {
            bytes += rows[count].bytes();
            count += 1;
        }
        let (page, rest) = rows.split_at(count);
        let large = page.iter().any(|row| row.can_shrink());
        let imported = page.iter().any(|row| row.context().imported_at.is_some());
        let info = PageInfo {
            id: 0,
            count,
            bytes,
            large,
            imported,
            first: first.head.position,
            last: page[count - 1].head.position,
        };
        slots.push(Slot { info, new: Some(page.into()) });
        rows = rest;
    }
    slots
}

impl Plan<'_> {
    fn rows(&self, slot: &Slot) -> Result<Page, Unread> {
        slot.new.as_ref().or_else(|| self.read.get(&slot.info.id)).cloned().ok_or_else(|| Unread(vec![slot.info.id]))
    }

    /// Asks for every page that is unread at once.
    fn all_rows(&self, slots: &[Slot]) -> Result<Vec<Page>, Unread> {
        let unread: Vec<_> = slots.iter().filter(|slot| self.rows(slot).is_err()).map(|slot| slot.info.id).collect();
        if unread.is_empty() { slots.iter().map(|slot| self.rows(slot)).collect() } else { Err(Unread(unread)) }
    }

    fn replace(&mut self, at: usize, rows: &[Rc<Row>]) {
        self.slots.splice(at..=at, paginate(rows));
    }

    fn clear(&mut self, through: Time) -> Result<(), Unread> {
        self.evicted = 0;
        self.slots.retain(|slot| slot.info.last.started_at > through);
        if let Some(slot) = self.slots.first().filter(|slot| slot.info.first.started_at <= through) {
            let rows = self.rows(slot)?;
            self.replace(0, &rows[rows.partition_point(|row| row.started_at() <= through)..]);
        }
        Ok(())
    }

    fn rescan(&mut self, scrub: Scrub) -> Result<(), Unread> {
        let from = newest_from(self.slots.iter().map(|slot| &slot.info), RESCAN_CALLS, RESCAN_BYTES);
        for (at, page) in (from..self.slots.len()).zip(self.all_rows(&self.slots[from..])?).rev() {
            let mut rows = page.to_vec();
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

    fn apply(&mut self, mut changes: &[Change], cleared_at: Option<Time>) -> Result<(), Unread> {
        let mut unread = Vec::new();
        let mut slots = std::mem::take(&mut self.slots).into_iter().peekable();
        while let Some(slot) = slots.next() {
            let next = slots.peek().map(|next| next.info.first);
            let before_next = changes.partition_point(|(_, row)| next.is_none_or(|next| row.head.position < next));
            let inside = changes.partition_point(|(_, row)| row.head.position <= slot.info.last);
            let has_room = slot.info.bytes < PAGE_BYTES / 4;
            let (own, following) = changes[..before_next].split_at(if has_room { before_next } else { inside });
            match self.rows(&slot) {
                _ if own.is_empty() => self.slots.push(slot),
                Ok(rows) => self.slots.extend(paginate(&merge(rows.iter(), own, cleared_at))),
                Err(Unread(ids)) => unread.extend(ids),
            }
            self.slots.extend(paginate(&merge([].iter(), following, cleared_at)));
            changes = &changes[before_next..];
        }
        self.slots.extend(paginate(&merge([].iter(), changes, cleared_at)));
        if unread.is_empty() { Ok(()) } else { Err(Unread(unread)) }
    }

    fn total(&self, measure: fn(&PageInfo) -> usize) -> usize {
        self.slots.iter().map(|slot| measure(&slot.info)).sum()
    }

    fn keep_to(&mut self, limits: Limits) -> Result<(), Unread> {
        self.evict(Excess { rows: self.total(|page| page.count).saturating_sub(limits.rows), bytes: 0 })?;
        if self.total(|page| page.bytes) <= limits.bytes {
            return Ok(());
        }
        let excess = |plan: &Self| plan.total(|page| page.bytes).saturating_sub(limits.low_water());
        while let Some(at) = self.slots.iter().position(|slot| slot.info.large).filter(|_| excess(self) > 0) {
            let mut rows = self.rows(&self.slots[at])?.to_vec();
            shrink_oldest(rows.iter_mut(), excess(self));
            self.replace(at, &rows);
        }
        self.evict(Excess { rows: 0, bytes: excess(self) })
    }

    fn evict(&mut self, excess: Excess) -> Result<(), Unread> {
        let reach = excess.reach(self.slots.iter().map(|Slot { info, .. }| (info.count, info.bytes, info.imported)));
        let pages = self.all_rows(&self.slots[..reach])?;
        let mut goes = excess.choose(pages.iter().flat_map(|page| page.iter())).into_iter();
        let mut slots = Vec::new();
        for (slot, page) in self.slots.drain(..reach).zip(&pages) {
            let kept: Vec<_> = page.iter().filter(|_| goes.next() == Some(false)).cloned().collect();
            self.evicted += (page.len() - kept.len()) as u64;
            if kept.len() == page.len() { slots.push(slot) } else { slots.extend(paginate(&kept)) }
        }
        self.slots.splice(..0, slots);
        Ok(())
    }

    fn finish(self, before: &Index, changes: &[Change], cleared_at: Option<Time>) -> Commit {
        let index = Index {
            epoch: before.epoch,
            revision: before.revision + 1,
            evicted: self.evicted,
            cleared_at,
            ..Index::default()
        };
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
            changes.iter().filter(|(write, row)| *write != Write::Delete && !row.context().descriptor.is_empty())
        {
            let place = *places.entry(&row.context().descriptor).or_insert(all.len());
            if place == all.len() {
                all.push(DescriptorInfo { key: row.context().descriptor.clone(), last_used: row.started_at() });
            }
            all[place].last_used = all[place].last_used.max(row.started_at());
        }
        let oldest = self.index.pages.first().map(|page| page.first.started_at);
        for (place, info) in all.into_iter().enumerate() {
            if oldest.is_none_or(|oldest| info.last_used < oldest) {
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
