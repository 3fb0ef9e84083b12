//! Shows a gate the steps that stay behind, since what leaves may mention the people whom they name.

use std::rc::Rc;

use machvive_mask::Gate;

use crate::limits::Excess;
use crate::{Logs, Row, Section};

/// How much of the calls is read for that, and how much of the actions.
pub const CONTEXT_BYTES: usize = 1 << 20;

impl Logs {
    /// The newest wanted rows of each log, newest first, up to about so many bytes.
    pub fn newest(&self, bytes: usize, is_wanted: impl Fn(&Row) -> bool + Copy) -> impl Iterator<Item = &Rc<Row>> {
        Section::ALL.into_iter().flat_map(move |section| {
            let (wanted, mut reach) =
                (self[section].rows().iter().filter(move |row| is_wanted(row)), Excess { rows: 0, bytes });
            wanted.rev().take_while(move |row| reach.take(0, row.bytes()))
        })
    }
}

impl Row {
    /// Has the gate learn the personal data in this row.
    pub fn show_to(&self, gate: &mut Gate) {
        if self.is_call() {
            gate.learn_entry(&self.context().tool, &self.to_json());
        } else if let Some(flow) = self.as_flow() {
            gate.learn_flow(flow);
        }
    }
}
