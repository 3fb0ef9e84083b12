//! The data that the polyfill's hub gives to the recorder, the panels and the replayer.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Whose registry holds the page's tools, or why there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum HubStatus {
    /// The browser's own.
    Native,
    /// Ours.
    Polyfill,
    /// Another polyfill's.
    Foreign,
    /// None, because the page is no secure context.
    Insecure,
    /// None, because our WebAssembly cannot run.
    Blocked,
}

/// How a call ended. Each ending comes with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum CallEnding {
    /// The value is the result.
    Returned,
    /// The value is what was thrown.
    Threw,
    /// The tool returned what the registry cannot turn into text. The value is that error.
    Unserialisable,
    /// The caller aborted. The value is the reason.
    Cancelled,
    /// A form was submitted the default way, so this page sees no result.
    Submitted,
}

/// A frame whose tools, if it has any, this page can neither list nor call.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct UnreachableFrame {
    /// Of the frame's `src`.
    pub origin: String,
    pub reason: UnreachableReason,
}

/// Why a frame's tools are out of reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum UnreachableReason {
    /// The `<iframe>` lacks `allow="tools"`, as most advertisements and videos do.
    NotAllowed,
    /// The frame may have tools, but exposes none to this origin.
    NothingExposed,
    /// The frame's sandbox gives it an opaque origin.
    Sandboxed,
}

impl UnreachableReason {
    /// What a developer can do about it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::NotAllowed => "Add allow=\"tools\" to its <iframe>.",
            Self::NothingExposed => {
                "Register its tools with this page's origin in exposedTo. Where the browser has no WebMCP, \
                 the frame must load the polyfill too."
            }
            Self::Sandboxed => "Add allow-same-origin to its <iframe>'s sandbox.",
        }
    }
}
