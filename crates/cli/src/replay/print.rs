//! A replay's findings in words, and for a terminal.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::io::{IsTerminal, stderr};

use machvive_model::replay::{Difference, DifferenceKind, Outcome, StepReport, Summary, Why};
use machvive_model::{ConsoleLevel, Effects};
use machvive_replay::values::shorten;
use serde_json::Value;

use super::mock::Requests;
use super::results::{FlowResult, Results};
use crate::audit::report::count;
use crate::output::{BAD, BOLD, DIM, GOOD, Plain, WARN};

/// `--json` has the rest.
const MOST_CHANGES: usize = 20;
const MOST_TEXTS: usize = 5;
const MOST_REQUESTS: usize = 20;
const LONGEST_VALUE: usize = 400;
const STACK_LINES: usize = 4;
/// A shared start longer than this is left out of two texts, so that the change shows.
const LEAD: usize = 60;

/// A line on a terminal that says which step is running, until it is dropped.
pub struct Progress;

impl Progress {
    pub fn show(number: usize, total: usize) -> Option<Self> {
        stderr().is_terminal().then(|| {
            anstream::eprint!("{DIM}… step {number} of {total}{DIM:#}");
            Self
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        anstream::eprint!("\r\x1b[K");
    }
}

/// One item of what is said about a step.
pub enum Evidence {
    Note(String),
    Heading(String),
    /// A pointer into the answer, or a sentence about the page.
    Finding(String),
    Change {
        recorded: String,
        now: String,
    },
    /// Such as a stack, or what a server answered.
    Detail(String),
}

/// The notes, the differences and the schema's changes.
pub fn evidence(step: &StepReport) -> Vec<Evidence> {
    let mut all: Vec<_> = step.notes.iter().cloned().map(Evidence::Note).collect();
    add_changes(&mut all, &step.differences, "the whole result", step.effects.as_deref());
    let logged = step.effects.iter().flat_map(|it| &it.console).filter(|line| line.level == ConsoleLevel::Error);
    all.extend(
        logged.take(3).map(|line| Evidence::Note(format!("console.error: {}", shorten(&line.text, LONGEST_VALUE)))),
    );
    if !step.schema_changes.is_empty() {
        all.push(Evidence::Heading("The input schema has changed:".to_owned()));
        add_changes(&mut all, &step.schema_changes, "the whole schema", None);
    }
    all
}

fn add_changes(all: &mut Vec<Evidence>, changes: &[Difference], whole: &str, effects: Option<&Effects>) {
    // One broken view loses all its texts at once, so several are told as one finding.
    let is_text = |change: &&Difference| change.kind == Some(DifferenceKind::Text);
    let has_many_texts = changes.iter().filter(is_text).count() > 2;
    let (texts, changes): (Vec<_>, Vec<_>) = changes.iter().partition(|change| has_many_texts && is_text(change));
    for change in changes.iter().take(MOST_CHANGES) {
        let place = if change.pointer.is_empty() { whole } else { &change.pointer };
        let finding = change.message.as_deref().unwrap_or(place);
        all.push(Evidence::Finding(shorten(finding, 2 * LONGEST_VALUE).into_owned()));
        all.extend(match change.kind {
            None | Some(DifferenceKind::Order) => Some(both_sides(change)),
            Some(kind) => effects.and_then(|effects| detail(kind, finding, effects)).map(Evidence::Detail),
        });
    }
    if changes.len() > MOST_CHANGES {
        all.push(Evidence::Note(format!("and {} more; --json lists them all", changes.len() - MOST_CHANGES)));
    }
    if has_many_texts {
        let quoted = texts.iter().take(MOST_TEXTS).filter_map(|text| text.recorded.as_ref().map(Value::to_string));
        let mut lines: Vec<_> = quoted.map(|text| shorten(&text, LONGEST_VALUE / 4).into_owned()).collect();
        lines.extend((texts.len() > MOST_TEXTS).then(|| format!("and {} more", texts.len() - MOST_TEXTS)));
        all.push(Evidence::Finding(format!("{} recorded texts did not appear:", texts.len())));
        all.push(Evidence::Detail(lines.join("\n")));
    }
}

fn both_sides(change: &Difference) -> Evidence {
    let [recorded, now] =
        [&change.recorded, &change.now].map(|side| side.as_ref().map_or("(absent)".into(), Value::to_string));
    let shared = recorded.char_indices().zip(now.chars()).take_while(|((_, old), new)| old == new).count();
    let skip = if recorded.len().max(now.len()) > LONGEST_VALUE { shared.saturating_sub(LEAD) } else { 0 };
    let [recorded, now] = [recorded, now].map(|text| {
        let rest: String = text.chars().skip(skip).collect();
        format!("{}{}", if skip > 0 { "…" } else { "" }, shorten(&rest, LONGEST_VALUE))
    });
    Evidence::Change { recorded, now }
}

/// The stack of the error, or the answer to the request, that a finding speaks of.
fn detail(kind: DifferenceKind, finding: &str, effects: &Effects) -> Option<String> {
    let text = match kind {
        DifferenceKind::Error => {
            let stack = effects.errors.iter().find(|error| finding.contains(&error.message))?.stack.as_ref()?;
            let frames = stack.lines().map(str::trim).filter(|line| line.starts_with("at "));
            frames.take(STACK_LINES).collect::<Vec<_>>().join("\n")
        }
        DifferenceKind::Request => {
            let path = |url| machvive_replay::address::Address::new(url).path;
            let request = effects.failed_requests().find(|request| finding.contains(path(&request.url)))?;
            let body = request.received.as_ref()?.text.as_ref()?;
            shorten(&body.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_VALUE / 2).into_owned()
        }
        _ => return None,
    };
    Some(text).filter(|text| !text.is_empty())
}

/// Such as `4 ms, allowed to differ: an id`. An action takes no time worth telling.
pub fn timing(step: &StepReport) -> Option<String> {
    let has_run = matches!(step.outcome, Outcome::Same | Outcome::Different);
    let reasons = BTreeSet::from_iter(step.volatile.iter().filter_map(|change| change.why).map(kind_of_value));
    let parts = [
        (has_run && step.heading.tool.is_some()).then(|| format!("{:.0} ms", step.duration_ms)),
        (!reasons.is_empty()).then(|| format!("allowed to differ: {}", Vec::from_iter(reasons).join(", "))),
    ];
    parts.into_iter().flatten().reduce(|first, second| format!("{first}, {second}"))
}

fn kind_of_value(why: Why) -> &'static str {
    match why {
        Why::Id | Why::Uuid | Why::Carried => "an id",
        Why::Timestamp => "a time",
        Why::Origin => "the origin",
        Why::Ticker => "a ticker",
        Why::Masked => "a secret",
        Why::Personal => "personal data",
        Why::Cut => "a long value",
        Why::Ignored => "an ignored value",
    }
}

/// A step's line, and its details below.
pub fn step(number: usize, total: usize, step: &StepReport) -> String {
    let (style, mark) = match step.outcome {
        Outcome::Same => (GOOD, '✓'),
        Outcome::Different | Outcome::Missing => (BAD, '✗'),
        Outcome::Skipped => (WARN, '-'),
    };
    let (width, title, label) = (total.to_string().len(), shorten(&step.heading.title, 120), step.label());
    let mut out =
        format!("{style}{mark}{style:#} {number:>width$} {BOLD}{}{BOLD:#} {style}{label}{style:#}", Plain(&title));
    out.extend(timing(step).map(|timing| format!(" {DIM}({timing}){DIM:#}")));
    for line in details(step).lines() {
        let _ = write!(out, "\n{:width$}   {line}", "");
    }
    out + "\n"
}

pub fn details(step: &StepReport) -> String {
    let lines = |item| match item {
        Evidence::Note(text) => format!("{DIM}{}{DIM:#}\n", Plain(&text)),
        Evidence::Heading(text) => format!("{WARN}{text}{WARN:#}\n"),
        Evidence::Finding(text) => format!("{}\n", Plain(&text)),
        Evidence::Detail(text) => text.lines().map(|line| format!("  {DIM}{}{DIM:#}\n", Plain(line))).collect(),
        Evidence::Change { recorded, now } => {
            format!("  {BAD}- recorded {}{BAD:#}\n  {GOOD}+ now      {}{GOOD:#}\n", Plain(&recorded), Plain(&now))
        }
    };
    evidence(step).into_iter().map(lines).collect()
}

/// One of several flows: its line, and the steps that are not as recorded.
pub fn flow(flow: &FlowResult) -> String {
    let (style, mark) = if flow.ok { (GOOD, '✓') } else { (BAD, '✗') };
    let (title, counts, seconds) = (flow.title(), counts(flow.summary), flow.duration_ms / 1000.0);
    let mut out = format!(
        "{style}{mark}{style:#} {BOLD}{}{BOLD:#} {style}{counts}{style:#} {DIM}({seconds:.1} s){DIM:#}\n",
        Plain(&title)
    );
    let is_shown =
        |it: &StepReport| it.outcome != Outcome::Same && (flow.error.is_none() || it.outcome != Outcome::Skipped);
    let steps = flow.steps.iter().zip(1..).filter(|(it, _)| is_shown(it));
    let body = steps.map(|(it, number)| step(number, flow.steps.len(), it)).collect::<String>() + &remarks(flow);
    out.extend(body.lines().map(|line| format!("    {line}\n")));
    out
}

/// What is said about a flow as a whole.
fn remarks(flow: &FlowResult) -> String {
    let mut out: String = flow.error.iter().map(|error| format!("{BAD}{}{BAD:#}\n", Plain(error))).collect();
    out.extend(flow.notes.iter().map(|note| format!("{WARN}{}{WARN:#}\n", Plain(note))));
    for (heading, lines) in flow.requests.iter().flat_map(request_lists) {
        let _ = writeln!(out, "{heading}{}", if lines.is_empty() { "." } else { ":" });
        out.extend(lines.iter().take(MOST_REQUESTS).map(|line| format!("  {DIM}{}{DIM:#}\n", Plain(line))));
        if lines.len() > MOST_REQUESTS {
            let _ = writeln!(out, "  {DIM}and {} more; --json lists them all{DIM:#}", lines.len() - MOST_REQUESTS);
        }
    }
    out
}

/// What `--mock` did, as headings with their requests.
pub fn request_lists(Requests { answered, passed_on }: &Requests) -> Vec<(String, &[String])> {
    let mut lists = vec![(format!("Answered {} from the recording", count(answered.len(), "request")), &answered[..])];
    if !passed_on.is_empty() {
        let heading =
            format!("Passed {} to the server, for lack of a recorded answer", count(passed_on.len(), "request"));
        lists.push((heading, passed_on));
    }
    lists
}

/// Such as `4 same, 1 different`.
pub fn counts(Summary { same, different, missing, skipped }: Summary) -> String {
    let counts = [(same, "same"), (different, "different"), (missing, "missing"), (skipped, "skipped")];
    let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
    counts.reduce(|first, second| format!("{first}, {second}")).unwrap_or_else(|| "no steps".to_owned())
}

/// The last lines of a run whose steps or flows have been printed.
pub fn summary(results: &Results) -> String {
    let (style, counts) = (if results.is_ok() { GOOD } else { BAD }, counts(results.summary()));
    match results.flows.as_slice() {
        [flow] => {
            let first = flow.steps.iter().zip(1..).find(|(step, _)| step.outcome != Outcome::Same);
            let first = first.map(|(step, number)| format!("; first at step {number}, {}", Plain(&step.heading.title)));
            format!("\n{}{style}{counts}{style:#}{}\n", remarks(flow), first.unwrap_or_default())
        }
        flows => match flows.iter().filter(|flow| !flow.ok).count() {
            0 => format!("\n{style}{} flows passed{style:#}: {counts}\n", flows.len()),
            failed => format!("\n{style}{failed} of {} flows failed{style:#}: {counts}\n", flows.len()),
        },
    }
}
