//! The gate for the calls that the page's scripts are told of, through events and `dataLayer`.
//!
//! It reads the other calls of the log too, since a name that one call gives in a name's field may be mentioned in the next.

use std::cell::RefCell;

use machvive_log::{Position, show_newest};
use machvive_mask::{Gate, GateOptions};
use machvive_model::Status;

use crate::masking;
use crate::open_log::OpenLog;

/// A gate remembers the people whom it has seen, so it is replaced after so many uses.
const USES_PER_GATE: usize = 2000;

struct Outgoing {
    gate: Gate,
    uses: usize,
    /// The gate has read the calls up to this one, which had ended.
    read_through: Option<Position>,
}

thread_local! {
    static OUTGOING: RefCell<Option<Outgoing>> = const { RefCell::new(None) };
}

/// For when the masking options change.
pub fn forget_gate() {
    OUTGOING.take();
}

pub fn with_gate<T>(log: &OpenLog, clear: impl FnOnce(&mut Gate) -> T) -> T {
    let new = || Outgoing { gate: masking::gate(GateOptions::default()), uses: 0, read_through: None };
    let Outgoing { mut gate, uses, mut read_through } = OUTGOING.take().unwrap_or_else(new);
    {
        let logs = log.logs_as_they_are();
        let rows = logs.calls.rows();
        let unread = rows.range(rows.partition_point(|row| Some(row.head.position) <= read_through)..);
        show_newest(&mut gate, unread.clone());
        let last_ended = unread.rev().find(|row| row.head.status != Status::Pending);
        read_through = last_ended.map(|row| row.head.position).or(read_through);
    }
    let cleared = clear(&mut gate);
    OUTGOING.set((uses < USES_PER_GATE).then_some(Outgoing { gate, uses: uses + 1, read_through }));
    cleared
}
