//! Turns what the probe (`js/probe`) sees in a page into steps and their effects.
//!
//! The recorder, the page's replay and the CLI all use this crate, so it has no I/O and no clock.
//!
//! ```
//! use machvive_flow::Timeline;
//! use machvive_model::Observation;
//!
//! let mut timeline = Timeline::default();
//! timeline.start("checkout", 0.0);
//! timeline.end("checkout", 5.0);
//! timeline.observe(Observation::parse(r#"{"saw": "error", "error": {"message": "no cart"}}"#)?, 20.0);
//!
//! timeline.advance(timeline.next_deadline().unwrap());
//! assert!(!timeline.is_open("checkout"));
//! assert_eq!(timeline.effects("checkout").unwrap().errors[0].message, "no cart");
//! # Ok::<(), serde_json::Error>(())
//! ```

pub mod limits;
mod noise;
mod script;
mod step;
mod steps;
mod tab;
mod timeline;
mod typed;
mod waiting;

pub use script::{PROBE, join_modules, probe_script};
pub use steps::{Now, StepChange};
pub use tab::Tab;
pub use timeline::Timeline;

/// Milliseconds on a clock that never goes back, and that runs on across a navigation.
pub type Millis = f64;
