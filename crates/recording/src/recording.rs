//! A recording file as a tree of values.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::log::{Descriptors, EntryParser};
use crate::mask::{Masker, Scope};
use crate::{Entry, ReadError, Reader, json};

/// Where a recording was made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Environment {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// `native`, `polyfill` or `foreign`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub registry: Option<String>,
}

/// Calls in the order in which they started, with the descriptors of their tools.
///
/// ```
/// let recording = machvive_recording::Recording::parse(r#"[{"tool": "search", "params": {"q": "tea"}}]"#)?;
/// assert_eq!(recording.entries[0].params["q"], "tea");
/// # Ok::<(), machvive_recording::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    pub version: u32,
    pub exported_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub descriptors: Map<String, Value>,
    pub entries: Vec<Entry>,
}

impl Default for Recording {
    fn default() -> Self {
        Self {
            version: 1,
            exported_at: String::new(),
            note: None,
            environment: None,
            descriptors: Map::new(),
            entries: Vec::new(),
        }
    }
}

impl Recording {
    /// Reads a recording's JSON, a bare list of entries or an HTML report. It masks nothing: see [`Self::mask`].
    pub fn parse(file: &str) -> Result<Self, ReadError> {
        let mut reader = Reader::open(file)?;
        let mut parser = EntryParser::for_file();
        let mut entries = Vec::new();
        while let Some(text) = reader.next_entry()? {
            let row = parser.parse(text).map_err(|problem| reader.bad_entry(problem))?;
            let mut entry: Entry =
                from_json(&row.to_json()).ok_or_else(|| reader.bad_entry("holds a number out of range"))?;
            if entry.id.is_empty() {
                entry.id = (entries.len() + 1).to_string();
            }
            entries.push(entry);
        }
        let rest = reader.finish()?;
        let member = |name| json::member(&rest, name);
        Ok(Self {
            version: 1,
            exported_at: member("exportedAt").and_then(from_json).unwrap_or_default(),
            note: member("note").and_then(from_json),
            environment: member("environment").and_then(from_json),
            descriptors: member("descriptors").and_then(from_json).unwrap_or_default(),
            entries,
        })
    }

    /// The descriptor that the entry's tool had at the time.
    pub fn descriptor_of(&self, entry: &Entry) -> Option<&Value> {
        self.descriptors.get(entry.descriptor.as_deref()?)
    }

    /// Masks what a log would have masked, for a file that some other program wrote.
    pub fn mask(&mut self, masker: &mut Masker) {
        let mut descriptors = Descriptors::default();
        for (key, descriptor) in &mut self.descriptors {
            let masked = descriptors.insert(key, &descriptor.to_string(), masker);
            *descriptor = from_json(masked).unwrap_or_default();
        }
        let mut parser = EntryParser::for_file();
        let mut mask_row = |entry: &Entry| {
            let row = parser.parse(&serde_json::to_string(entry).ok()?).ok()?;
            Some(row.masked(masker, &mut descriptors.scope(&row.context.descriptor)))
        };
        let rows: Vec<_> = self.entries.iter().filter_map(&mut mask_row).collect();
        let mut look_back = masker.take_look_back().unwrap_or_default();
        let rows = rows.into_iter().map(|row| row.without_echoes(masker, &mut look_back).unwrap_or(row));
        self.entries = rows.filter_map(|row| from_json(&row.to_json())).collect();
        let url = self.environment.as_mut().and_then(|environment| environment.url.as_mut());
        for text in url.into_iter().chain(&mut self.note) {
            *text = masker.mask_text(text, &mut Scope::default());
        }
    }
}

/// The reader has checked the depth. Lone surrogates, which `serde_json` refuses, become U+FFFD.
fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Option<T> {
    let parse = |text: &str| {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        deserializer.disable_recursion_limit();
        T::deserialize(&mut deserializer).ok()
    };
    parse(text).or_else(|| parse(&json::without_lone_surrogates(text)))
}
