//! Writes a recording as a bug report.
//!
//! ```
//! use machvive_report::Format;
//! use machvive_model::Recording;
//!
//! let recording = Recording::parse(r#"[{"tool": "search", "params": {"query": "tea"}, "result": []}]"#)?;
//! assert!(Format::Markdown.write(&recording).contains("`search`"));
//! # Ok::<(), machvive_model::ReadError>(())
//! ```

mod csv;
mod evals;
pub mod html;
mod markdown;
mod playwright;
mod story;

use std::str::FromStr;

use serde_json::Value;

use machvive_model::{Entry, Recording, Status, Thrown};
use machvive_replay::values::embedded;

/// A kind of bug report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The recording itself.
    Json,
    /// One page that opens offline, and that can be imported like the recording.
    Html,
    Markdown,
    Csv,
    /// A test that repeats each flow and expects what a replay does.
    Playwright,
    /// A test suite for GoogleChromeLabs' webmcp-evals.
    Evals,
}

/// A name that is no [`Format`].
#[derive(Debug, thiserror::Error)]
#[error("\"{0}\" is no report format; there are {names}", names = Format::NAMES.join(", "))]
pub struct FormatError(String);

impl FromStr for Format {
    type Err = FormatError;

    fn from_str(name: &str) -> Result<Self, FormatError> {
        let index = Self::NAMES.iter().position(|known| *known == name).ok_or_else(|| FormatError(name.to_owned()))?;
        Ok([Self::Json, Self::Html, Self::Markdown, Self::Csv, Self::Playwright, Self::Evals][index])
    }
}

impl Format {
    pub const NAMES: [&str; 6] = ["json", "html", "markdown", "csv", "playwright", "evals"];

    /// Writes the report of a masked recording. The same recording gives the same text.
    pub fn write(self, recording: &Recording) -> String {
        match self {
            Self::Json => serde_json::to_string_pretty(recording).unwrap_or_default() + "\n",
            Self::Html => html::write(recording),
            Self::Markdown => markdown::write(recording),
            Self::Csv => csv::write(recording),
            Self::Playwright => playwright::write(recording),
            Self::Evals => evals::write(recording),
        }
    }

    /// A name to save the report under.
    pub fn file_name(self, recording: &Recording) -> String {
        let minute: String = recording.exported_at.to_string().chars().filter(char::is_ascii_digit).take(12).collect();
        let ending = ["json", "html", "md", "csv", "spec.js", "evals.json"][self as usize];
        match minute.split_at_checked(8) {
            Some((day, time)) => format!("webmcp-{day}-{time}.{ending}"),
            None => format!("webmcp.{ending}"),
        }
    }

    pub fn mime_type(self) -> &'static str {
        ["application/json", "text/html", "text/markdown", "text/csv", "text/javascript", "application/json"]
            [self as usize]
    }
}

/// The note's first line, else the flow's name, else what was called.
fn title(recording: &Recording) -> String {
    title_with(recording.note.as_deref(), recording)
}

fn title_with(note: Option<&str>, recording: &Recording) -> String {
    let note = note.and_then(|note| note.lines().map(str::trim).find(|line| !line.is_empty()));
    let flow_name = if let [only] = recording.flows.as_slice() { only.name.as_deref() } else { None };
    let title = match (note.or(flow_name), recording.entries.as_slice()) {
        (Some(line), _) => line.to_owned(),
        (None, []) => "No WebMCP calls".to_owned(),
        (None, [only]) => format!("A call of {}", only.tool),
        (None, all @ [first, ..]) if all.iter().all(|entry| entry.tool == first.tool) => {
            format!("{} calls of {}", all.len(), first.tool)
        }
        (None, [first, .., last]) => format!("{} calls, from {} to {}", recording.entries.len(), first.tool, last.tool),
    };
    match title.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &title[..end]),
        None => title,
    }
}

/// The note, unless the title has said all of it.
fn long_note(recording: &Recording) -> Option<&str> {
    let note = recording.note.as_deref()?.trim();
    Some(note.strip_prefix(&title(recording)).unwrap_or(note).trim()).filter(|rest| !rest.is_empty())
}

/// The page on which the recording began.
fn start_url(recording: &Recording) -> Option<&str> {
    let of_flow = recording.flows.first().map(|flow| flow.start.url.as_str());
    let of_export = || recording.environment.as_ref()?.url.as_deref();
    of_flow.or_else(|| recording.entries.first()?.url.as_deref()).or_else(of_export)
}

/// The notes of the reports from which calls were imported, each with the browser in which it was written.
fn earlier_notes(recording: &Recording) -> impl Iterator<Item = (String, &str)> {
    recording.imports.iter().filter_map(|report| {
        let browser = report.environment.as_ref().and_then(|environment| environment.user_agent.as_deref());
        let source = browser.map(|browser| format!(", made in {browser}")).unwrap_or_default();
        Some((format!("From an imported report{source}"), report.note.as_deref()?))
    })
}

/// Where and when the calls were made, as labels and values.
fn facts(recording: &Recording) -> Vec<(&'static str, String)> {
    let environment = recording.environment.as_ref();
    let failed = recording.entries.iter().filter(|entry| entry.status == Status::Error).count();
    let facts = [
        ("Calls", Some(format!("{}, of which {failed} failed", recording.entries.len()))),
        ("Page", start_url(recording).map(str::to_owned)),
        ("Browser", environment.and_then(|environment| environment.user_agent.clone())),
        ("WebMCP", environment.and_then(|environment| environment.registry.clone())),
        ("Exported", Some(recording.exported_at).filter(|time| time.millis() > 0).map(|time| time.to_string())),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value.filter(|value| !value.is_empty())?))).collect()
}

/// A result as people want to read it: a lone text block is its text, and JSON in that text is JSON.
pub fn readable(result: &Value) -> Value {
    let is_plain =
        result.as_object().is_some_and(|members| members.keys().all(|key| key == "content" || key == "isError"));
    let shown = match result["content"].as_array().map(Vec::as_slice) {
        Some([block]) if is_plain && block["type"] == "text" => &block["text"],
        _ => result,
    };
    embedded(shown, "").unwrap_or_else(|| shown.clone())
}

/// What a call threw.
fn failure(entry: &Entry) -> Option<String> {
    entry.thrown().filter(|_| entry.result.is_none()).as_ref().map(error_text)
}

/// An error as a console prints it: its message and stack, then its fields, members and cause.
fn error_text(thrown: &Thrown) -> String {
    let mut text = match &thrown.stack {
        Some(stack) if stack.contains(&thrown.message) => stack.clone(),
        Some(stack) => format!("{thrown}\n{stack}"),
        None => thrown.to_string(),
    };
    text.extend(thrown.fields.iter().map(|(name, value)| format!("\n  {name}: {value}")));
    text.extend(thrown.members.iter().map(|member| format!("\nIncluding {}", error_text(member))));
    text.extend(thrown.cause.iter().map(|cause| format!("\nCaused by {}", error_text(cause))));
    text
}
