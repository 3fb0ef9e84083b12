//! From an OpenAPI document to audited tool modules.
//!
//! An [`Api`] is what the document says, [`Settings`] are what its user says, and a [`Plan`] joins the two. [`emit`]
//! turns a plan into source files, and [`Changes`] brings a folder in line with them.

mod api;
mod changes;
pub mod dashboard;
mod document;
pub mod emit;
mod exclude;
mod identity;
mod ledger;
mod naming;
mod operation;
mod parallel;
mod plan;
mod response;
mod risk;
mod schema;
mod seal;
mod settings;
mod succession;
mod tool;

pub use api::{Api, Skipped};
pub use changes::{Change, Changes, Kept, KeptFile, generated_language, write_atomically};
pub use document::{DocumentError, MAX_BYTES};
pub use identity::Rename;
pub use operation::{Credential, Operation, Route};
pub use plan::{Lost, Plan};
pub use risk::Risk;
pub use settings::{Override, SETTINGS_FILE, Settings, SettingsError};
pub use tool::Tool;

/// Why an operation cannot become a tool, as the end of a sentence.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Obstacle(pub String);
