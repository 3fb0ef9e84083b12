//! A recording file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{Entry, Flow, ReadError, Reader, Time};

/// Calls in the order in which they started, with the flows around them and the descriptors of their tools.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Recording {
    #[serde(default = "current_version")]
    #[ts(type = "1")]
    pub version: u32,
    #[serde(default)]
    pub exported_at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
    /// What the reports said from which some of these calls were imported.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub imports: Vec<ImportedReport>,
    /// What a replay of this file does not count as a difference, each as `machvive replay --ignore` takes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub ignore: Vec<String>,
    #[serde(default)]
    #[ts(optional, type = "Record<string, unknown>")]
    pub descriptors: Map<String, Value>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub flows: Vec<Flow>,
    pub entries: Vec<Entry>,
}

fn current_version() -> u32 {
    1
}

impl Default for Recording {
    fn default() -> Self {
        Self {
            version: current_version(),
            exported_at: Time::default(),
            note: None,
            environment: None,
            imports: Vec::new(),
            ignore: Vec::new(),
            descriptors: Map::new(),
            flows: Vec::new(),
            entries: Vec::new(),
        }
    }
}

impl Recording {
    /// Reads a recording's JSON, a bare list of entries or a report that holds one. It masks nothing.
    ///
    /// ```
    /// let recording = machvive_model::Recording::parse(r#"[{"tool": "search", "params": {"q": "tea"}}]"#)?;
    /// assert_eq!(recording.entries[0].params()["q"], "tea");
    /// # Ok::<(), machvive_model::ReadError>(())
    /// ```
    pub fn parse(file: &str) -> Result<Self, ReadError> {
        let mut reader = Reader::open(file)?;
        let mut entries = Vec::new();
        while let Some((mut entry, _)) = reader.next_entry::<Value>()? {
            if entry.id.is_empty() {
                entry.id = (entries.len() + 1).to_string();
            }
            entries.push(entry);
        }
        Ok(Self { entries, ..reader.finish()? })
    }

    /// The descriptor that the entry's tool had at the time.
    pub fn descriptor_of(&self, entry: &Entry) -> Option<&Value> {
        self.descriptors.get(entry.descriptor.as_deref()?)
    }
}

/// Where a recording was made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Environment {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user_agent: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// `native`, `polyfill` or `foreign`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub registry: Option<String>,
}

/// What an imported file said about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportedReport {
    pub exported_at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub ignore: Vec<String>,
    /// The ids of its calls.
    pub calls: Vec<String>,
}
