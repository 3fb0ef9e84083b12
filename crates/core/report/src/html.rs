//! One page with no script, which holds its own recording.

use std::fmt::{self, Display, Write};

use serde_json::Value;

use super::{duration, facts, failure, long_note, readable, title};
use machvive_mask as mask;
use machvive_model::{Entry, Recording, Status, html_embed};
use machvive_replay::diff::shorten;

const STYLES: &str = include_str!("report.css");
/// In a longer recording, only the calls that failed or have a note start unfolded.
const UNFOLDED: usize = 20;
/// The embedded recording has all of a longer text.
const LONGEST_TEXT: usize = 20_000;

pub fn write(recording: &Recording) -> String {
    let mut out = String::new();
    // Writing to a string cannot fail.
    let _ = page(&mut out, recording);
    out
}

fn page(out: &mut String, recording: &Recording) -> fmt::Result {
    let title = title(recording);
    let title = Escaped(&title);
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{STYLES}</style>\n<main>\n<p class=\"kind\">WebMCP bug report</p>\n<h1>{title}</h1>"
    )?;
    if let Some(note) = long_note(recording) {
        writeln!(out, "<p class=\"note\">{}</p>", Escaped(note))?;
    }
    *out += "<dl>";
    for (label, value) in facts(recording) {
        write!(out, "<dt>{label}</dt><dd>{}</dd>", Escaped(&value))?;
    }
    *out += "</dl>\n<h2>Calls</h2>\n";

    let mut page = super::start_url(recording);
    for (index, entry) in recording.entries.iter().enumerate() {
        if let Some(url) = entry.url.as_deref().filter(|url| page.replace(url) != Some(url)) {
            writeln!(out, "<p class=\"page\">Now on {}</p>", Escaped(url))?;
        }
        let is_open = recording.entries.len() <= UNFOLDED || entry.status == Status::Error || entry.note.is_some();
        call(out, index + 1, entry, is_open)?;
    }
    tools(out, recording)?;
    writeln!(
        out,
        "<h2>Replay it</h2>\n<p>Import this file in the analytics panel, or run \
         <code>machvive replay FILE --url URL</code>. Secrets are masked; a replay asks for those it needs.</p>\n\
         </main>\n{}\n</html>",
        html_embed(&serde_json::to_string(recording).unwrap_or_default())
    )
}

fn call(out: &mut String, number: usize, entry: &Entry, is_open: bool) -> fmt::Result {
    let (tool, status, open) = (Escaped(&entry.tool), entry.status.as_str(), if is_open { " open" } else { "" });
    let caller = entry.caller.map(|caller| format!("{} · ", caller.as_str())).unwrap_or_default();
    write!(
        out,
        "<details{open}><summary><span class=\"number\">{number}</span> <b>{tool}</b> \
         <span class=\"badge {status}\">{status}</span> <small title=\"{}\">{caller}{}</small></summary>",
        Escaped(&entry.started_at.to_string()),
        duration(entry)
    )?;
    if let Some(note) = &entry.note {
        write!(out, "<p class=\"note\">{}</p>", Escaped(note))?;
    }
    *out += "<div>";
    section(out, "Params", entry.params())?;
    if let Some(result) = &entry.result {
        section(out, "Result", &readable(result))?;
    }
    if let Some(failure) = failure(entry) {
        section(out, "Error", &failure.into())?;
    }
    writeln!(out, "</div></details>")
}

fn tools(out: &mut String, recording: &Recording) -> fmt::Result {
    if !recording.descriptors.is_empty() {
        *out += "<h2>Tools</h2>\n";
    }
    for tool in recording.descriptors.values() {
        let [name, description] = ["name", "description"].map(|key| Escaped(tool[key].as_str().unwrap_or_default()));
        write!(out, "<details><summary><b>{name}</b> <small>{description}</small></summary><div>")?;
        section(out, "Descriptor", tool)?;
        writeln!(out, "</div></details>")?;
    }
    Ok(())
}

fn section(out: &mut String, label: &str, value: &Value) -> fmt::Result {
    write!(out, "<section class=\"{label}\"><h3>{label}</h3><pre>")?;
    match value {
        Value::String(plain) => text(out, plain)?,
        other => json(out, other, 0)?,
    }
    write!(out, "</pre></section>")
}

fn json(out: &mut String, value: &Value, depth: usize) -> fmt::Result {
    let (members, open, close): (Vec<_>, _, _) = match value {
        Value::Object(members) => (members.iter().map(|(key, member)| (Some(key), member)).collect(), '{', '}'),
        Value::Array(items) => (items.iter().map(|item| (None, item)).collect(), '[', ']'),
        Value::String(_) => {
            *out += "<q>";
            text(out, &value.to_string())?;
            return write!(out, "</q>");
        }
        other => return write!(out, "<i>{other}</i>"),
    };
    out.push(open);
    for (index, (key, member)) in members.iter().enumerate() {
        write!(out, "{}\n{}", if index == 0 { "" } else { "," }, "  ".repeat(depth + 1))?;
        if let Some(key) = key {
            write!(out, "\"{}\": ", Escaped(key))?;
        }
        json(out, member, depth + 1)?;
    }
    if !members.is_empty() {
        write!(out, "\n{}", "  ".repeat(depth))?;
    }
    out.write_char(close)
}

/// Text with its placeholders marked.
fn text(out: &mut String, text: &str) -> fmt::Result {
    let text = shorten(text, LONGEST_TEXT);
    let mut at = 0;
    for range in mask::placeholders(&text) {
        write!(out, "{}<mark>{}</mark>", Escaped(&text[at..range.start]), Escaped(&text[range.clone()]))?;
        at = range.end;
    }
    write!(out, "{}", Escaped(&text[at..]))
}

struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&html_escape::encode_double_quoted_attribute(self.0))
    }
}
