//! Leptos components to try one tool: its form, Run and the result.
//!
//! A [`Session`] holds a tool's input and its latest call, and outlives the [`Workbench`] that draws it.

mod fields;
mod findings;
mod focus;
mod history;
mod host;
mod json_input;
mod result;
mod run_bar;
mod schemas;
mod session;
mod tool;
mod workbench;

pub use findings::Findings;
pub use host::{Host, MaskingOptions};
pub use session::{Answer, Session, last_called_tool};
pub use tool::Tool;
pub use workbench::Workbench;
