//! Rules that find unsafe or unclear WebMCP tools.
//!
//! ```
//! use machvive_audit::{Rule, RulesOff, audit_tools};
//! use serde_json::json;
//!
//! let tool = json!({"name": "delete_note", "description": "Deletes a note.", "annotations": {"readOnlyHint": true}});
//! let findings = audit_tools(&[tool], &RulesOff::default());
//! assert_eq!(findings[0].rule, Rule::FalseReadOnly);
//! assert_eq!(findings[0].place, "/annotations/readOnlyHint");
//! ```

mod action;
mod calls;
mod conflicts;
mod descriptor;
mod examples;
mod finding;
mod hidden;
mod instructions;
mod page;
mod params;
mod parts;
mod prose;
mod recording;
mod rule;
mod schema;
mod sensitive;
mod sites;
mod verbs;
mod words;

pub use action::Action;
pub use calls::{CallTexts, audit_calls};
pub use finding::{Finding, RulesOff};
pub use page::{audit_checked, audit_tools, check_tool};
pub use recording::audit_recording;
pub use rule::{Rule, Severity, UnknownRule};
pub use sensitive::{Sensitive, takes_secret};
pub use verbs::{Effect, Usage, Verb};
pub use words::{among, words};

/// The lengths, in characters, that Chrome advises tools to stay within.
pub mod budget {
    pub const NAME: usize = 30;
    pub const DESCRIPTION: usize = 500;
    pub const PARAM_DESCRIPTION: usize = 150;
    pub const OUTPUT: usize = 1_500;
}
