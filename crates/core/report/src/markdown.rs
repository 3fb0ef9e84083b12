//! Text to paste into an issue. What does not fit is left out, the least telling first, and the text says so.

use std::fmt::Write;

use machvive_model::{Effects, Entry, Recording, duration_text};
use machvive_replay::address::Address;
use machvive_replay::values::shorten;
use serde_json::Value;

use crate::story::{self, Chapter, Told};
use crate::{earlier_notes, error_text, facts, failure, long_note, readable, title_with};

/// A GitHub issue holds 65,536 characters. These limits count bytes, which are never fewer.
const ROOM: usize = 64_000;
const NOTE_ROOM: usize = 6_000;
const STEPS_ROOM: usize = 20_000;
/// The most that one value of a step may take.
const VALUE_ROOM: usize = 4_000;
const SHOWN_FAULTS: usize = 5;
const SHOWN_LINES: usize = 10;

pub fn write(recording: &Recording) -> String {
    let chapters = story::chapters(recording);
    let fault = story::first_fault(&chapters);
    // The start of a longer note is seldom a heading.
    let note = recording.note.as_deref();
    let (short_note, note) = if long_note(recording).is_some() { (None, note) } else { (note, None) };
    let mut out = format!("## {}\n", prose(&title_with(short_note, recording)));
    let mut notes: Vec<_> = note.map(prose).into_iter().collect();
    notes.extend(earlier_notes(recording).map(|(source, note)| format!("> {}<br>{}", prose(&source), prose(note))));
    let notes = notes.join("\n\n");
    if !notes.is_empty() {
        let _ = writeln!(out, "\n{}", within(&notes, NOTE_ROOM));
    }
    let unlisted = steps_to_reproduce(&mut out, &chapters, fault.as_ref().map(|(told, _)| told.number));
    if let Some((told, faults)) = &fault {
        let _ = writeln!(out, "\n### What went wrong first, in step {}", told.number);
        for fault in faults.iter().take(SHOWN_FAULTS) {
            let _ = writeln!(out, "\n{}", prose(&fault.sentence));
            out.extend(fault.answer.as_deref().map(|answer| fenced("text", answer)));
        }
    }
    out += "\n### Where it happened\n\n";
    for (label, value) in facts(recording) {
        let _ = writeln!(out, "- **{label}:** {}", code(&within(&value, 300)));
    }
    let undetailed = details(&mut out, &chapters);

    let left_out = [
        (notes.len() > NOTE_ROOM).then(|| "the end of the note".to_owned()),
        (unlisted > 0).then(|| format!("{unlisted} of the steps to reproduce")),
        (undetailed > 0).then(|| format!("the details of {undetailed} steps")),
    ];
    let left_out: Vec<_> = left_out.into_iter().flatten().collect();
    if !left_out.is_empty() {
        let _ =
            writeln!(out, "\nLeft out to fit an issue: {}. The HTML report has everything.", left_out.join(", and "));
    }
    out
}

/// Lists the steps that lead up to the first fault, and as many later ones as fit. Says how many did not.
fn steps_to_reproduce(out: &mut String, chapters: &[Chapter], fault: Option<usize>) -> usize {
    let lines_of = |chapter: &Chapter, (at, told): (usize, &Told)| {
        let name = chapter.name.map(|name| format!(": {}", prose(&within(name, 200)))).unwrap_or_default();
        let opening = chapter.opening.as_ref().map(|text| format!("{}\n\n", prose(&within(text, 500))));
        let heading = format!("\n### Steps to reproduce{name}\n\n{}", opening.filter(|_| at == 0).unwrap_or_default());
        (at == 0, heading, format!("{}. {}\n", told.number, prose(&within(&told.instruction(), 1000))))
    };
    let all = chapters.iter().flat_map(|chapter| chapter.steps.iter().enumerate().map(|step| lines_of(chapter, step)));
    let lines: Vec<_> = all.collect();
    let mut room = STEPS_ROOM;
    let mut fits = |(is_first, heading, line): &&(bool, String, String)| {
        let left = room.checked_sub(line.len() + if *is_first { heading.len() } else { 0 });
        room = left.unwrap_or(0);
        left.is_some()
    };
    let (up_to_fault, later) = lines.split_at(fault.unwrap_or(0));
    let start = up_to_fault.len() - up_to_fault.iter().rev().take_while(&mut fits).count();
    let end = up_to_fault.len() + later.iter().take_while(fits).count();
    for (at, (is_first, heading, line)) in lines[start..end].iter().enumerate() {
        out.extend([if *is_first || at == 0 { heading } else { "" }, line]);
    }
    lines.len() - (end - start)
}

/// Gives the steps that went wrong their room first. Says how many steps got none.
fn details(out: &mut String, chapters: &[Chapter]) -> usize {
    let has_detail =
        |told: &&Told| told.call().is_some() || told.step.effects().is_some_and(|it| *it != Effects::default());
    let mut steps: Vec<_> = chapters.iter().flat_map(|chapter| &chapter.steps).filter(has_detail).collect();
    steps.sort_by_cached_key(|told| told.faults().is_empty());
    let mut room = ROOM.saturating_sub(out.len());
    let value_room = (room / (3 * steps.len()).max(1)).clamp(600, VALUE_ROOM);
    let fitting = steps.iter().map_while(|told| {
        let text = detail(told, value_room);
        room = room.checked_sub(text.len())?;
        Some((told.number, text))
    });
    let mut shown: Vec<_> = fitting.collect();
    shown.sort();
    out.extend(shown.iter().map(|(_, text)| text.as_str()));
    steps.len() - shown.len()
}

fn detail(told: &Told, value_room: usize) -> String {
    let mut out = match told.call() {
        Some(entry) => call(told.number, entry, value_room),
        None => format!("\n### {}. {}\n", told.number, prose(&told.instruction())),
    };
    let Some(effects) = told.step.effects() else { return out };
    let origin = Address::new(story::url_of(told.step).unwrap_or_default()).origin;
    let mut requests: Vec<_> = effects.requests.iter().collect();
    requests.sort_by_key(|request| !request.has_failed());
    let requests =
        requests.iter().map(|it| format!("{} → {}", story::request_name(it, origin), story::request_outcome(it)));
    let errors = effects.errors.iter().map(error_text);
    let lists = [("Requests", requests.collect()), ("Uncaught errors", errors.collect::<Vec<_>>())];
    for (label, lines) in lists.into_iter().chain(story::happenings(effects)).filter(|(_, lines)| !lines.is_empty()) {
        if label == story::APPEARED {
            // Markup splits a sentence into many texts, which read better as they stood.
            let _ = write!(out, "\n{label}\n\n> {}\n", prose(&shorten(&lines.join(" "), value_room)));
            continue;
        }
        let more = lines.len().checked_sub(SHOWN_LINES + 1).map(|more| format!("… and {} more", more + 1));
        let lines: Vec<_> = lines.into_iter().take(SHOWN_LINES).chain(more).collect();
        let _ = write!(out, "\n{label}\n{}", fenced("text", &shorten(&lines.join("\n"), value_room)));
    }
    out
}

fn call(number: usize, entry: &Entry, value_room: usize) -> String {
    let (tool, status) = (code(&within(&entry.tool, 200)), entry.status.as_str());
    let mut out = format!("\n### {number}. {tool}: {status}, {}\n", prose(&duration_text(entry.duration_ms)));
    out.extend(entry.note.as_deref().map(|note| format!("\n> {}\n", prose(&shorten(note, value_room)))));
    let result = entry.result.as_ref().map(readable);
    let values = [("Params", entry.params.clone()), ("Result", result), ("Error", failure(entry).map(Value::from))];
    for (label, value) in values {
        let (language, text) = match value {
            None => continue,
            Some(Value::String(text)) => ("text", text),
            Some(other) if other.to_string().len() <= 80 => ("json", other.to_string()),
            Some(other) => ("json", format!("{other:#}")),
        };
        let _ = write!(out, "\n{label}\n{}", fenced(language, &shorten(&text, value_room)));
    }
    out
}

fn fenced(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("\n{fence}{language}\n{text}\n{fence}\n")
}

/// The start of a text that has more than `bytes` bytes.
fn within(text: &str, bytes: usize) -> String {
    let start = machvive_model::json::prefix(text, bytes);
    if start.len() < text.len() { format!("{start}…") } else { text.to_owned() }
}

/// One paragraph in which nothing is markup.
fn prose(text: &str) -> String {
    let mut out = String::new();
    for (index, line) in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).enumerate() {
        out += if index == 0 { "" } else { "<br>" };
        for (at, character) in line.char_indices() {
            let starts_list = "+-.)".contains(character)
                && line[..at].bytes().all(|byte| byte.is_ascii_digit())
                && !line[at + 1..].starts_with(|next: char| next.is_ascii_digit());
            if starts_list || "\\`*_[]<>#|~&$@".contains(character) {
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
