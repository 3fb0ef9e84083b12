//! Replays a recording: decides what to do next and how long to wait, and judges each step.
//!
//! It has no input, output or clock. A driver asks for the next [`Command`], does it, and says what happened:
//!
//! ```
//! use machvive_mask::Masker;
//! use machvive_model::{Descriptor, Recording};
//! use machvive_replay::{Answer, Command, Page, Replay, Settings};
//!
//! let recording = Recording::parse(r#"[
//!     {"tool": "prepare", "params": {}, "result": {"orderId": 7}},
//!     {"tool": "confirm", "params": {"orderId": 7}, "result": "Order 7 is placed"}
//! ]"#)?;
//! let url = "http://localhost:5173/";
//! let mut replay = Replay::new(&recording, Masker::new([0; 16]).into(), Settings::new(url));
//! replay.allow_writes();
//!
//! let tools = ["prepare", "confirm"].map(|name| Descriptor { name: name.into(), ..Default::default() });
//! let mut now = 0.0;
//! loop {
//!     match replay.next(now, &Page { url, is_loading: false, tools: &tools }) {
//!         Command::Call { step, tool: 0, .. } => replay.answered(step, Answer::Returned(r#"{"orderId": 8}"#.into()), now),
//!         Command::Call { step, params, .. } => {
//!             replay.answered(step, Answer::Returned(format!("Order {} is placed", params["orderId"])), now);
//!         }
//!         Command::Wait { until } => now = until,
//!         Command::Done => break,
//!         _ => {}
//!     }
//! }
//! assert!(replay.report().ok);
//! # Ok::<(), machvive_model::ReadError>(())
//! ```

pub mod address;
mod answer;
pub mod diff;
pub mod expect;
mod ignore;
pub mod logged;
pub mod plan;
mod run;
pub mod values;

pub use answer::{Answer, EMPTY_ANSWER, Ending};
pub use ignore::{Ignore, IgnoreError};
pub use plan::{Plan, Step, leave_out_replays, leave_out_return, split};
pub use run::{
    Command, Finding, LONGEST_TICK_MS, Mask, Masking, Page, Progress, REMOVAL_PATIENCE, Replay, SHORTEST_WORDLIKE_ID,
    Settings, TICKS,
};

/// While the page's global object has the symbol of this name, our log takes each call for a replayed one.
pub const REPLAY_MARK: &str = "machvive.replaying";

/// Run in a page before its own scripts, it sets [`REPLAY_MARK`] for an outside driver.
pub const MARK_PAGE: &str = "globalThis[Symbol.for('machvive.replaying')] = true;";

/// A module whose `shiftClock(shift)` moves a page's clock by that many milliseconds.
pub const SHIFT_CLOCK: &str = include_str!("shift-clock.js");

/// After a change to the page, its framework may still have work to do.
pub const LONGEST_IDLE_WAIT_MS: u32 = 3_000;
/// A page that has no idle moment for this long is busy.
pub const BUSY_MS: u32 = 500;
