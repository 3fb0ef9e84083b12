//! Reads the file to audit.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use machvive_model::{MAX_FILE_BYTES, ReadError, Recording, json};
use serde_json::Value;

use crate::files::read_text_within;

pub enum File {
    Descriptors(Vec<Value>),
    Recording(Box<Recording>),
}

pub fn read(path: &Path) -> Result<File> {
    let (name, text) = (path.display(), read_text_within(path, MAX_FILE_BYTES as u64)?);
    if !lists_descriptors(text.trim()) {
        let recording = match Recording::parse(&text) {
            Err(ReadError::NoEntries) => bail!(
                "{name} has neither a recording's \"entries\" nor a list of \"tools\". \
                 To audit an OpenAPI document, run `machvive generate --dry-run`."
            ),
            Err(ReadError::Syntax(cause)) => bail!("{name} is not valid JSON: {cause}"),
            other => other.with_context(|| name.to_string())?,
        };
        return Ok(File::Recording(recording.into()));
    }
    let mut file: Value = serde_json::from_str(&text).with_context(|| format!("{name} is not valid JSON"))?;
    let Value::Array(tools) = file.get_mut("tools").map(Value::take).unwrap_or(file) else {
        bail!("{name} is not a list of tool descriptors, bare or under \"tools\"");
    };
    if let Some(at) = tools.iter().position(|tool| !tool.is_object()) {
        bail!("item {at} of {name} is not a tool descriptor");
    }
    ensure!(!tools.is_empty(), "{name} lists no tools, so there is nothing to audit");
    Ok(File::Descriptors(tools))
}

/// A bare list may also be a recording's entries, which name their `tool`.
fn lists_descriptors(text: &str) -> bool {
    match text.as_bytes().first() {
        Some(b'[') => json::children(text).next().is_none_or(|(_, first)| json::member(first, "tool").is_none()),
        Some(b'{') => json::member(text, "entries").is_none() && json::member(text, "tools").is_some(),
        _ => false,
    }
}
