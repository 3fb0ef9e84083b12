//! Leptos components to try one tool: its form, Run and the result.
//!
//! A [`Session`] holds a tool's input and its latest call, and outlives the [`Workbench`] that draws it.

mod call;
mod code;
mod fields;
mod findings;
mod history;
mod outcome;
mod raw;
mod run_bar;
mod saved;
mod secrets;
mod services;
mod session;
mod tool;
mod workbench;

pub use findings::{Finding, Findings};
pub use services::Services;
pub use session::Session;
pub use tool::Tool;
pub use workbench::Workbench;
