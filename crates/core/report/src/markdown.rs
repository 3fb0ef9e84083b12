//! Text to paste into an issue.

use std::fmt::Write;

use serde_json::Value;

use super::{duration, facts, failure, long_note, readable, title};
use machvive_model::Recording;
use machvive_replay::diff::shorten;

/// The values share this many characters, since a GitHub issue holds 65,536.
const ROOM: usize = 48_000;

pub fn write(recording: &Recording) -> String {
    let limit = (ROOM / (2 * recording.entries.len()).max(1)).clamp(120, 8_000);
    let mut out = format!("## {}\n\n", prose(&title(recording)));
    if let Some(note) = long_note(recording) {
        let _ = writeln!(out, "{}\n", prose(note));
    }
    for (label, value) in facts(recording) {
        let _ = writeln!(out, "- **{label}:** {}", code(&value));
    }

    let mut page = super::start_url(recording);
    for (index, entry) in recording.entries.iter().enumerate() {
        let (tool, status) = (code(&entry.tool), entry.status.as_str());
        let _ = writeln!(out, "\n### {}. {tool}: {status}, {}", index + 1, duration(entry));
        if let Some(url) = entry.url.as_deref().filter(|url| page.replace(url) != Some(url)) {
            let _ = writeln!(out, "\nOn {}", code(url));
        }
        if let Some(note) = &entry.note {
            let _ = writeln!(out, "\n> {}", prose(note));
        }
        let result = entry.result.as_ref().map(readable);
        for (label, value) in
            [("Params", Some(entry.params().clone())), ("Result", result), ("Error", failure(entry).map(Value::from))]
        {
            let (language, text) = match value {
                None => continue,
                Some(Value::String(text)) => ("text", text),
                Some(other) if other.to_string().len() <= 80 => ("json", other.to_string()),
                Some(other) => ("json", format!("{other:#}")),
            };
            let text = shorten(&text, limit);
            let fence = backticks(&text, 3);
            let _ = writeln!(out, "\n{label}\n\n{fence}{language}\n{text}\n{fence}");
        }
    }
    out
}

/// One paragraph in which nothing is markup.
fn prose(text: &str) -> String {
    let mut out = String::new();
    for (index, line) in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).enumerate() {
        out += if index == 0 { "" } else { "<br>" };
        for (at, character) in line.char_indices() {
            let starts_list = "+-.)".contains(character) && line[..at].bytes().all(|byte| byte.is_ascii_digit());
            if starts_list || "\\`*_[]<>#|~&$".contains(character) {
                out.push('\\');
            }
            out.push(character);
        }
    }
    out
}

fn code(text: &str) -> String {
    let (text, ticks) = (text.replace(['\n', '\r'], " "), backticks(text, 1));
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// More backticks in a row than the text has.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
