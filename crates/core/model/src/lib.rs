//! The data that the page and the CLI share: tools, calls, actions, effects and recordings.
//!
//! Each type is defined here once. `js/generated/model.ts` and `docs/recording.schema.json` are generated from it.

mod action;
mod answer;
pub mod cut;
mod descriptor;
mod effects;
mod entry;
mod flow;
pub mod hub;
pub mod json;
mod lenient;
mod name;
mod observation;
pub mod pointer;
pub mod query;
mod read;
mod recording;
pub mod replay;
pub mod text;
mod thrown;
mod time;
mod typescript;

pub use action::{Action, Gesture, InputTraits, Point, Target, TestId};
pub use answer::{Reading, to_tool_result};
pub use descriptor::{Annotations, Descriptor, UNNAMED_CONTROL};
pub use effects::{Body, ConsoleLevel, ConsoleLine, Dialog, DialogKind, EffectKind, Effects, Landing, Request};
pub use entry::{Caller, Entry, HeldJson, Status};
pub use flow::{Flow, Start, Step, Viewport};
pub use name::{MAX_NAME_LENGTH, NameError, ToolName, is_name_char};
pub use observation::{Aim, Miss, NavigationKind, Observation, RemovedText, ShownText, TextChange, Watch};
pub use read::{MAX_FILE_BYTES, MAX_FILE_DEPTH, ReadError, Reader, html_embed};
pub use recording::{Environment, ImportedReport, Recording};
pub use thrown::Thrown;
pub use time::{Time, duration_text, plain_number};
pub use typescript::Declarations;

/// The string that is logged for JavaScript's `undefined`.
pub const UNDEFINED: &str = "[undefined]";

/// The IndexedDB database that holds the call log, and its one object store.
pub const DATABASE_NAME: &str = "machvive-webmcp-log";
/// See [`DATABASE_NAME`].
pub const STORE_NAME: &str = "calls";

/// How the keys start under which a page leaves work in web storage for the next: its unsaved changes to the log.
pub const JOURNAL_KEY: &str = "machvive-webmcp-journal";
/// As [`JOURNAL_KEY`], for the tab's flow.
pub const FLOW_KEY: &str = "machvive-webmcp-flow";

/// For `skip_serializing_if`.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
