//! One step of the page: a call's params and result, and what the page did around it.

use std::fmt::{self, Write};

use machvive_model::{Body, Effects, Entry, Request, Step, duration_text};
use machvive_replay::address::Address;
use serde_json::Value;

use super::values::{self, Escaped};
use crate::story::{self, Told};
use crate::{error_text, failure, readable};

pub fn write(out: &mut String, told: &Told, unfolds_all: bool) -> fmt::Result {
    let (number, note) = (told.number, told.call().and_then(|entry| entry.note.as_deref()));
    let effects = told.step.effects().filter(|effects| **effects != Effects::default());
    let has_detail = told.call().is_some() || effects.is_some();
    let open = if has_detail && (unfolds_all || note.is_some() || !told.faults().is_empty()) { " open" } else { "" };
    write!(out, "<details id=\"step-{number}\"{open}><summary><span class=\"number\">{number}</span> ")?;
    match told.step {
        Step::Call(entry) => heading(out, entry)?,
        Step::Action(_) => {
            *out += "<span>";
            values::text(out, &told.instruction())?;
            *out += "</span> <small>person</small>";
        }
    }
    *out += "</summary>";
    note.map_or(Ok(()), |note| write!(out, "<p class=\"note\">{}</p>", Escaped(note)))?;
    told.call().map_or(Ok(()), |entry| call(out, entry))?;
    let origin = Address::new(story::url_of(told.step).unwrap_or_default()).origin;
    effects.map_or(Ok(()), |effects| evidence(out, effects, origin))?;
    if !has_detail {
        *out += "<div><section><small>The page did nothing that is recorded.</small></section></div>";
    }
    writeln!(out, "</details>")
}

fn heading(out: &mut String, entry: &Entry) -> fmt::Result {
    let (tool, status) = (Escaped(&entry.tool), entry.status.as_str());
    write!(out, "<b>{tool}</b> <span class=\"badge {status}\">{status}</span> ")?;
    for (_, mark) in [(entry.reports_failure, "reports a failure"), (entry.edited, "edited")].iter().filter(|it| it.0) {
        write!(out, "<span class=\"badge\">{mark}</span> ")?;
    }
    let caller = entry.caller.map(|caller| format!("{} · ", caller.as_str())).unwrap_or_default();
    write!(out, "<small title=\"{}\">{caller}{}</small>", entry.started_at, Escaped(&duration_text(entry.duration_ms)))
}

fn call(out: &mut String, entry: &Entry) -> fmt::Result {
    *out += "<div>";
    values::section(out, "Params", entry.params())?;
    entry.result.as_ref().map_or(Ok(()), |result| values::section(out, "Result", &readable(result)))?;
    failure(entry).map_or(Ok(()), |failure| values::section(out, "Error", &failure.into()))?;
    write!(out, "</div>")
}

fn evidence(out: &mut String, effects: &Effects, origin: &str) -> fmt::Result {
    *out += "<div class=\"evidence\">";
    if !effects.requests.is_empty() {
        *out += "<section><h3>Requests</h3>";
        effects.requests.iter().try_for_each(|it| request(out, it, origin))?;
        *out += "</section>";
    }
    if !effects.errors.is_empty() {
        *out += "<section class=\"Error\"><h3>Uncaught errors</h3>";
        effects.errors.iter().try_for_each(|error| values::block(out, &error_text(error).into()))?;
        *out += "</section>";
    }
    for (label, lines) in story::happenings(effects) {
        write!(out, "<section><h3>{label}</h3><ul>")?;
        for line in lines {
            *out += "<li>";
            values::text(out, &line)?;
            *out += "</li>";
        }
        *out += "</ul></section>";
    }
    write!(out, "</div>")
}

fn request(out: &mut String, request: &Request, origin: &str) -> fmt::Result {
    let (open, tone) = if request.has_failed() { (" open", "error") } else { ("", "ok") };
    let duration = request.duration_ms.map(duration_text).unwrap_or_default();
    write!(
        out,
        "<details class=\"request\"{open}><summary><code>{}</code> <span class=\"badge {tone}\">{}</span> \
         <small>{}</small></summary><div>",
        Escaped(&story::request_name(request, origin)),
        Escaped(&story::request_outcome(request)),
        Escaped(&duration),
    )?;
    for (label, body) in [("Sent", &request.sent), ("Received", &request.received)] {
        body.as_ref().map_or(Ok(()), |body| values::section(out, label, &body_value(body)))?;
    }
    write!(out, "</div></details>")
}

fn body_value(Body { content_type, text, cut }: &Body) -> Value {
    match (text, cut) {
        (Some(text), false) => readable(&text.as_str().into()),
        (Some(text), true) => format!("{text}… (cut)").into(),
        (None, _) => format!("Not recorded ({})", content_type.as_deref().unwrap_or("no content type")).into(),
    }
}
