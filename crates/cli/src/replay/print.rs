//! A replay's findings, for a terminal.

use std::fmt::Write;
use std::io::{IsTerminal, stderr};

use machvive_replay::diff::{Change, shorten};
use machvive_replay::{Outcome, Report, StepReport};
use serde_json::Value;

use crate::output::{BAD, BOLD, DIM, GOOD, Plain, WARN};

/// `--json` has the rest.
const MOST_CHANGES: usize = 20;
const LONGEST_VALUE: usize = 400;
/// A shared start longer than this is left out of two texts, so that the change shows.
const LEAD: usize = 60;

/// A line on a terminal that says what is being waited for, until it is dropped.
pub struct Progress;

impl Progress {
    pub fn show(number: usize, total: usize, tool: &str) -> Option<Self> {
        stderr().is_terminal().then(|| {
            anstream::eprint!("{DIM}… {number}/{total} {:.60}{DIM:#}", Plain(tool));
            Self
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        anstream::eprint!("\r\x1b[K");
    }
}

/// A step's line, and its details below.
pub fn step(number: usize, total: usize, step: &StepReport) -> String {
    let (style, mark) = match step.outcome {
        Outcome::Same => (GOOD, '✓'),
        Outcome::Different | Outcome::Missing => (BAD, '✗'),
        Outcome::Skipped => (WARN, '-'),
    };
    let width = total.to_string().len();
    let mut out = format!(
        "{style}{mark}{style:#} {number:>width$} {BOLD}{}{BOLD:#} {style}{}{style:#}",
        Plain(step.tool),
        step.label()
    );
    if matches!(step.outcome, Outcome::Same | Outcome::Different) {
        let volatile =
            if step.volatile.is_empty() { String::new() } else { format!(", {} volatile", step.volatile.len()) };
        let _ = write!(out, " {DIM}({:.0} ms{volatile}){DIM:#}", step.duration_ms);
    }
    for line in details(step).lines() {
        let _ = write!(out, "\n{:width$}   {line}", "");
    }
    out + "\n"
}

/// The notes, the differences and the schema's changes.
pub fn details(step: &StepReport) -> String {
    let mut out = String::new();
    for note in step.notes {
        let _ = writeln!(out, "{DIM}{}{DIM:#}", Plain(note));
    }
    changes(&mut out, &step.differences, "the whole result");
    if !step.schema_changes.is_empty() {
        let _ = writeln!(out, "{WARN}The input schema has changed:{WARN:#}");
        changes(&mut out, step.schema_changes, "the whole schema");
    }
    out
}

fn changes(out: &mut String, changes: &[Change], whole: &str) {
    for change in changes.iter().take(MOST_CHANGES) {
        let [recorded, now] =
            [&change.recorded, &change.now].map(|side| side.as_ref().map_or("(absent)".into(), Value::to_string));
        let shared = recorded.char_indices().zip(now.chars()).take_while(|((_, old), new)| old == new).count();
        let skip = if recorded.len().max(now.len()) > LONGEST_VALUE { shared.saturating_sub(LEAD) } else { 0 };
        let excerpt = |text: &str| {
            let rest: String = text.chars().skip(skip).collect();
            format!("{}{}", if skip > 0 { "…" } else { "" }, Plain(&shorten(&rest, LONGEST_VALUE)))
        };
        let _ = writeln!(out, "{}", Plain(if change.pointer.is_empty() { whole } else { &change.pointer }));
        let _ = writeln!(
            out,
            "  {BAD}- recorded {}{BAD:#}\n  {GOOD}+ now      {}{GOOD:#}",
            excerpt(&recorded),
            excerpt(&now)
        );
    }
    if changes.len() > MOST_CHANGES {
        let _ = writeln!(out, "{DIM}and {} more; --json lists them all{DIM:#}", changes.len() - MOST_CHANGES);
    }
}

pub fn summary(report: &Report) -> String {
    let totals = report.summary;
    let counts = [
        (totals.same, "same"),
        (totals.different, "different"),
        (totals.missing, "missing"),
        (totals.skipped, "skipped"),
    ];
    let counts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    let style = if report.ok { GOOD } else { BAD };
    let mut out = format!("\n{style}{}{style:#}", counts.join(", "));
    if let Some((step, number)) = report.steps.iter().zip(1..).find(|(step, _)| step.outcome != Outcome::Same) {
        let _ = write!(out, "; first at step {number}, {}", Plain(step.tool));
    }
    out + "\n"
}
