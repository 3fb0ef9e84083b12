//! `.webmcp-codegen.json`: what the user has chosen, and the keys that have been given out.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use machvive_audit::{Rule, Severity};
use serde::{Deserialize, Serialize};

use crate::emit::Language;
use crate::ledger::{Ledger, State};
use crate::{Risk, write_atomically};

pub const SETTINGS_FILE: &str = ".webmcp-codegen.json";
/// A thousand operations take about 200 KB.
const MAX_FILE_BYTES: u64 = 16 << 20;
const VERSION: u32 = 1;

/// The file's contents. An unknown field is refused, since a misspelt `exclude` would otherwise exclude nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    version: u32,
    /// The document, from the file's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    /// The web app's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app: Option<String>,
    /// The output folder, which takes the place of the app's `src/webmcp`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    pub(crate) safety: Safety,
    /// By `stableKey` or tool name; `*` may switch rules or tools off for all.
    pub overrides: IndexMap<String, Override>,
    pub(crate) keys: Ledger,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Safety {
    pub exclude: Vec<String>,
}

/// The user's word on one tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Override {
    /// What agents call the tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    /// In place of the risk that the document suggests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    /// Someone has seen that the tool is destructive, and wants it all the same.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub acknowledged: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules_off: Vec<Rule>,
}

impl Override {
    /// Whether it allows, or says, more than an operation of this risk would get without it.
    pub(crate) fn is_permission(&self, detected: Risk) -> bool {
        self.enabled == Some(true)
            || self.acknowledged
            || self.risk.is_some_and(|risk| risk < detected)
            || self.rules_off.iter().any(|rule| rule.severity() == Severity::Error)
            || ((self.name.is_some() || self.description.is_some()) && detected != Risk::Read)
    }

    /// Takes what `newer` says, and keeps the rest.
    fn merge(&mut self, newer: Self) {
        self.name = newer.name.or(self.name.take());
        self.description = newer.description.or(self.description.take());
        self.enabled = newer.enabled.or(self.enabled);
        self.risk = newer.risk.or(self.risk);
        self.acknowledged |= newer.acknowledged;
        self.rules_off.extend(newer.rules_off);
    }
}

/// Why the settings cannot be used. The file is left as it is.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {}: {reason}", path.display())]
pub struct SettingsError {
    path: PathBuf,
    reason: String,
}

impl Default for Settings {
    fn default() -> Self {
        let (safety, overrides, keys) = Default::default();
        Self {
            version: VERSION,
            spec: None,
            app: None,
            out: None,
            language: None,
            base_url: None,
            safety,
            overrides,
            keys,
        }
    }
}

impl Settings {
    /// Reads the settings in a folder. Only a file that is not there counts as empty.
    pub fn load(folder: &Path) -> Result<Self, SettingsError> {
        let path = folder.join(SETTINGS_FILE);
        let mut bytes = Vec::new();
        let read = std::fs::File::open(&path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        let settings = match read {
            Ok(length) if length as u64 > MAX_FILE_BYTES => {
                Err(format!("it is over the limit of {} MB", MAX_FILE_BYTES >> 20))
            }
            Ok(_) => Self::parse(&bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
        };
        settings.map_err(|reason| SettingsError { path, reason })
    }

    /// Replaces the file in one step.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        write_atomically(&folder.join(SETTINGS_FILE), &(serde_json::to_string_pretty(self)? + "\n"))
    }

    /// Chooses the document. No operation of another one passes for a renamed operation of the last.
    pub fn set_spec(&mut self, spec: String) {
        if self.spec.as_ref().is_some_and(|last| *last != spec) {
            self.keys.values_mut().for_each(|given| given.was = Some(State::Removed));
        }
        self.spec = Some(spec);
    }

    /// Moves an override from a tool's name to its key, where a rename cannot orphan it.
    pub(crate) fn file_under_key(&mut self, name: &str, key: &str) {
        if let Some(named) = self.overrides.shift_remove(name) {
            self.overrides.entry(key.to_owned()).or_default().merge(named);
        }
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            return Err("it is not UTF-8 text; save it as UTF-8".into());
        }
        let advice = |error| format!("{error}; repair it, or restore it from version control");
        let fields: serde_json::Map<_, _> = serde_json::from_str(&text).map_err(advice)?;
        if let Some(version) = fields.get("version").filter(|version| version.as_u64() > Some(VERSION.into())) {
            return Err(format!("it has version {version}, which takes a newer machvive"));
        }
        let settings: Self = serde_json::from_str(&text).map_err(advice)?;
        match settings.keys.keys().find(|key| !is_stable_key(key)) {
            Some(key) => Err(format!("{key:?} under \"keys\" is not a stableKey")),
            None => Ok(settings),
        }
    }
}

fn is_stable_key(key: &str) -> bool {
    let is_part =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    key.contains('.') && key.split('.').all(is_part)
}
