//! Replays a recording: decides what to call next and with what, and judges each answer.
//!
//! It does no input or output. A driver finds the tool, makes the call and hands back the [`Answer`]:
//!
//! ```
//! use machvive_mask::Masker;
//! use machvive_replay::{Answer, Replay};
//! use machvive_model::{Recording};
//! use machvive_model::Descriptor;
//!
//! let recording = Recording::parse(r#"[
//!     {"tool": "prepare", "params": {}, "result": {"orderId": 7}},
//!     {"tool": "confirm", "params": {"orderId": 7}, "result": "Done"}
//! ]"#)?;
//! let mut replay = Replay::new(&recording, Masker::new([0; 16]).into());
//! replay.allow_writes();
//!
//! replay.begin(&Descriptor { name: "prepare".into(), ..Default::default() });
//! replay.finish(Answer::Returned(r#"{"orderId": 8}"#.into()), 1.0);
//! let params = replay.begin(&Descriptor { name: "confirm".into(), ..Default::default() });
//! assert_eq!(params.unwrap()["orderId"], 8);
//! replay.finish(Answer::Returned("Done".into()), 1.0);
//! assert!(replay.report().ok);
//! # Ok::<(), machvive_model::ReadError>(())
//! ```

mod answer;
pub mod carry;
mod conceal;
pub mod diff;
mod links;
mod machine;
pub mod place;
pub mod plan;
mod progress;
mod role;
mod schema;
mod verdict;

pub use answer::Answer;
pub use answer::{EMPTY_ANSWER, Ending};
pub use conceal::{Mask, Masking};
pub use machine::Replay;
pub use plan::{Plan, Secret, Step, read_descriptor};
pub use progress::Progress;
pub use verdict::{Outcome, Report, StepReport, Summary};

/// Run in a page before its own scripts, it has our log take an outside driver's calls for replayed ones.
pub const MARK_PAGE: &str = "globalThis[Symbol.for('machvive.replaying')] = true;";
