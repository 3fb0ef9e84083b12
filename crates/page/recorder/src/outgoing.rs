//! The gate for what leaves a piece at a time: through events, `dataLayer` and the clipboard.
//!
//! It reads the other steps of the log too, since a name that one step gives in a name's field may be mentioned in the
//! next. An event cannot wait for the stored calls, so each page leaves the fingerprints of its people for the next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use machvive_log::{CONTEXT_BYTES, Row};
use machvive_mask::{Gate, GateOptions};

use crate::local::{self, Area};
use crate::masking;
use crate::open_log::OpenLog;

/// A gate remembers the people whom it has seen, so it is replaced after so many uses.
const USES_PER_GATE: usize = 2000;
/// How much of its calls, and of its actions, a page reads as it is left.
const PARTING_BYTES: usize = 256 << 10;

struct Outgoing {
    gate: Gate,
    /// What a row that it has read is marked with.
    number: u32,
    uses: usize,
}

thread_local! {
    static OUTGOING: RefCell<Option<Outgoing>> = const { RefCell::new(None) };
    static GATES_MADE: Cell<u32> = const { Cell::new(0) };
}

/// For when the masking options change.
pub fn forget_gate() {
    OUTGOING.take();
}

/// The gate has read `leaving` and the newest steps, and masks with the page's masker as it is now.
pub fn with_gate<T>(log: &OpenLog, leaving: &[Rc<Row>], work: impl FnOnce(&mut Gate) -> T) -> T {
    let Outgoing { mut gate, number, uses } = OUTGOING.take().unwrap_or_else(|| {
        GATES_MADE.set(GATES_MADE.get() + 1);
        Outgoing { gate: masking::gate(GateOptions::default()), number: GATES_MADE.get(), uses: 0 }
    });
    gate.recall_people(masking::read_people());
    for row in log.logs_as_they_are().newest(CONTEXT_BYTES, |_| true).chain(leaving) {
        if row.shown_to.replace(number) != number {
            row.show_to(&mut gate);
        }
    }
    let outcome = masking::with_masker(|masker| gate.with_masker(masker, work));
    OUTGOING.set((uses < USES_PER_GATE).then_some(Outgoing { gate, number, uses: uses + 1 }));
    outcome
}

/// For a page that is hidden or left. Capture has no time for this.
pub fn remember_people(log: &OpenLog) {
    let logs = log.logs_as_they_are();
    if !masking::is_in_use() || logs.calls.rows().is_empty() {
        return;
    }
    let (mut gate, known) = (masking::gate(GateOptions::default()), masking::read_people());
    logs.newest(PARTING_BYTES, |_| true).for_each(|row| row.show_to(&mut gate));
    gate.recall_people(known.clone());
    Some(gate.fingerprints()).filter(|people| *people != known).inspect(|people| masking::write_people(people));
}

/// For when the stored log is cleared.
pub fn forget_people() {
    Area::Site.remove(local::PEOPLE);
}
