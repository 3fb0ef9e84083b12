//! All that one `CallLog` holds: the calls, the flows around them, and their tools' descriptors.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use machvive_model::Time;
use rustc_hash::FxHashSet;

use crate::{Descriptors, Limits, Log, Row};

/// The log of flows holds this many actions, and this share of the bytes that calls may take.
const FLOW_ROWS: usize = 10_000;
const FLOW_SHARE: usize = 4;

/// One of the two logs. They have limits of their own, so that no number of actions can push a call out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Calls,
    Flows,
}

impl Section {
    pub const ALL: [Self; 2] = [Self::Calls, Self::Flows];

    /// This log's limits, where the calls have these.
    pub fn limits(self, calls: Limits) -> Limits {
        match self {
            Self::Calls => calls,
            Self::Flows => Limits { rows: FLOW_ROWS, bytes: calls.bytes / FLOW_SHARE },
        }
    }
}

pub struct Logs {
    pub calls: Log,
    pub flows: Log,
    pub descriptors: Descriptors,
}

impl Index<Section> for Logs {
    type Output = Log;

    fn index(&self, section: Section) -> &Log {
        match section {
            Section::Calls => &self.calls,
            Section::Flows => &self.flows,
        }
    }
}

impl IndexMut<Section> for Logs {
    fn index_mut(&mut self, section: Section) -> &mut Log {
        match section {
            Section::Calls => &mut self.calls,
            Section::Flows => &mut self.flows,
        }
    }
}

impl Logs {
    /// `limits` are those of the calls.
    pub fn new(limits: Limits, stored: bool) -> Self {
        let [calls, flows] = Section::ALL.map(|section| Log::new(section.limits(limits), stored));
        Self { calls, flows, descriptors: Descriptors::default() }
    }

    pub fn set_limits(&mut self, limits: Limits) {
        Section::ALL.into_iter().for_each(|section| self[section].set_limits(section.limits(limits)));
    }

    pub fn has_unsaved(&self) -> bool {
        self.calls.has_unsaved() || self.flows.has_unsaved()
    }

    /// Removes the calls with these ids, and all of a flow that is left with no call. Returns those calls.
    pub fn remove(&mut self, ids: &[String]) -> Vec<Rc<Row>> {
        let ids: FxHashSet<_> = ids.iter().map(String::as_str).collect();
        // A removal of nothing must not replace what an undo would put back.
        if !self.calls.rows().iter().any(|row| ids.contains(row.id())) {
            return Vec::new();
        }
        let removed = self.calls.remove(|row| ids.contains(row.id())).to_vec();
        let mut emptied: FxHashSet<_> = removed.iter().map(|row| row.context().flow.as_str()).collect();
        for flow in self.calls.rows().iter().map(|row| row.context().flow.as_str()).chain([""]) {
            emptied.remove(flow);
        }
        self.flows.remove(|row| emptied.contains(row.context().flow.as_str()));
        removed
    }

    pub fn clear(&mut self, now: Time) {
        Section::ALL.into_iter().for_each(|section| self[section].clear(now));
    }

    /// Puts back what the latest removal took, and says how many calls that was.
    pub fn undo(&mut self) -> usize {
        self.flows.undo();
        self.calls.undo()
    }

    /// Forgets descriptors that no call names, once there are many. `in_use` spares others.
    pub fn prune_descriptors(&mut self, in_use: impl Fn(&str) -> bool) {
        if self.descriptors.len() > 2 * self.calls.rows().len() + 2048 {
            let named: FxHashSet<_> = self.calls.held_rows().map(|row| row.context().descriptor.as_str()).collect();
            self.descriptors.retain(&|key| named.contains(key) || in_use(key));
        }
    }
}
