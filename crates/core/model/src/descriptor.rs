//! What a page says about a tool.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a page says about a tool. It is unchecked, since the audit and the log must also hold bad ones.
///
/// ```
/// let tool: machvive_model::Descriptor =
///     serde_json::from_str(r#"{"name": "search", "annotations": {"readOnlyHint": true}}"#)?;
/// assert!(tool.is_read_only());
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Descriptor {
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_schema: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<Annotations>,
    /// The SDK's identity for the tool, which outlives a rename.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stable_key: Option<String>,
    /// Present for a tool that a `<form>` declares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<Value>,
}

impl Descriptor {
    /// Whether the page promises that a call changes nothing.
    pub fn is_read_only(&self) -> bool {
        self.annotations.is_some_and(|annotations| annotations.read_only_hint)
    }
}

/// The hints that a browser passes on to agents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Annotations {
    pub consequential_hint: bool,
    pub debugging: bool,
    pub read_only_hint: bool,
    pub untrusted_content_hint: bool,
}
