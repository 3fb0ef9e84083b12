//! What a page says about a tool.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json;

/// In levels of JSON, of which a level of schema takes two.
const MAX_SCHEMA_NESTING: usize = 256;

/// Selects a control that a form needs, and that is no param for want of a name. A secret's may be kept out on purpose.
pub const UNNAMED_CONTROL: &str = ":is(input,select,textarea):is([required],[toolparamdescription])\
    :is(:not([name]),[name='']):not(:disabled,[readonly],[type=password],[type=file],[autocomplete*=cc-])";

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
    /// Whether it is a form without `toolautosubmit`.
    pub fn waits_for_person(&self) -> bool {
        self.form.as_ref().is_some_and(|form| form["autosubmit"] == false)
    }

    /// Reads a descriptor's JSON text. A member that cannot be read, such as a schema that nests too deeply, is left out.
    pub fn from_json(text: &str) -> Self {
        fn member<T: DeserializeOwned + Default>(text: &str, name: &str) -> T {
            let is_readable = |value: &&str| json::value_end(value.as_bytes(), 0).1 <= MAX_SCHEMA_NESTING;
            json::member(text, name).filter(is_readable).and_then(|value| json::read(value).ok()).unwrap_or_default()
        }
        Self {
            name: member(text, "name"),
            title: member(text, "title"),
            description: member(text, "description"),
            input_schema: member(text, "inputSchema"),
            output_schema: member(text, "outputSchema"),
            annotations: member(text, "annotations"),
            stable_key: member(text, "stableKey"),
            form: member(text, "form"),
        }
    }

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
