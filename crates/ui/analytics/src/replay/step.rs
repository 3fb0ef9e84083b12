//! One step's report: what differs, and both results side by side.

use super::{look_of, side_by_side::SideBySide};
use crate::state::Panel;
use crate::widgets::{Badge, Button, Section};
use leptos::{either::Either, prelude::*};
use machvive_kit::{Evidence, Glyph, LongText, Notice, Tone, format::count};
use machvive_model::duration_text;
use machvive_model::replay::{Difference, DifferenceKind, Outcome, StepReport};
use serde_json::Value;

const MOST_POINTERS: usize = 20;
const LINE_START: u32 = 600;

#[component]
pub fn ShownStep() -> impl IntoView {
    let session = Panel::current().session;
    let shown = Memo::new(move |_| session.shown_step().and_then(|step| Some((step, session.result(step)?))));
    move || match shown.get() {
        Some((step, report)) => Either::Left(view! { class = "mv", <Report step report /> }),
        None => Either::Right(view! { class = "mv",
            <p class="empty">"Once a step has run, its result is shown here beside the recorded one."</p>
        }),
    }
}

#[component]
fn Report(step: usize, report: StepReport) -> impl IntoView {
    let replay = Panel::current().session.current.get_untracked();
    let (label, has_run) = (report.label(), matches!(report.outcome, Outcome::Same | Outcome::Different));
    let StepReport { heading, outcome, differences, volatile, notes, schema_changes, duration_ms, effects, .. } =
        report;
    let rows = replay.filter(|_| has_run).map(|replay| replay.side_by_side(step)).filter(|rows| !rows.is_empty());
    view! { class = "mv",
        <div class="step-head">
            <h2 class="ellipsis">{format!("Step {}: {}", count(step + 1), heading.title)}</h2>
            <Badge look=look_of(outcome) words=label />
            <span class="faint">{(has_run && heading.tool.is_some()).then(|| duration_text(duration_ms))}</span>
        </div>
        {notes.into_iter().map(|note| view! { class = "mv", <Notice>{note}</Notice> }).collect_view()}
        <SchemaChanges changes=schema_changes />
        <Changes title="Differences" step tool=heading.tool.clone() changes=differences />
        {rows.map(|rows| view! { class = "mv", <SideBySide rows /> })}
        {effects.map(|effects| view! { class = "mv", <Evidence effects=*effects /> })}
        <Changes title="Volatile, so no failure" step tool=heading.tool changes=volatile />
    }
}

fn place(change: &Difference) -> String {
    if change.pointer.is_empty() { "(the whole value)".to_owned() } else { change.pointer.clone() }
}

/// A failure can be ignored. Any other change says why it is none.
#[component]
fn Changes(title: &'static str, step: usize, tool: Option<String>, changes: Vec<Difference>) -> impl IntoView {
    let panel = Panel::current();
    let line = |change: &Difference| {
        let rule = tool.as_ref().map_or_else(|| change.pointer.clone(), |tool| format!("{tool}:{}", change.pointer));
        let ignore = move || {
            // Stays on this step, although it may no longer be the first that differs.
            panel.session.chosen.set(Some(step));
            panel.ignore(&rule);
        };
        let label = if change.kind == Some(DifferenceKind::Order) { "Ignore order" } else { "Ignore" };
        let beside = match change.why {
            Some(why) => Either::Left(view! { class = "mv", <Badge words=why.as_str() /> }),
            None => Either::Right(
                view! { class = "mv", <Button class="ghost small" glyph=Glyph::EYE label on_press=ignore /> },
            ),
        };
        view! { class = "mv", <li><Change change=change.clone() /> {beside}</li> }
    };
    let (total, lines) = (changes.len(), changes.iter().take(MOST_POINTERS).map(line).collect_view());
    let part = move || {
        (total > MOST_POINTERS)
            .then(|| view! { class = "mv", <Badge words=format!("{MOST_POINTERS} of {}", count(total)) /> })
    };
    (total > 0)
        .then(|| view! { class = "mv", <Section title controls=part><ul class="pointers">{lines}</ul></Section> })
}

/// A place in the answer, whose values stand side by side below, or else a sentence with what it leaves out.
#[component]
fn Change(change: Difference) -> impl IntoView {
    let Some(message) = change.message.clone() else {
        return Either::Left(view! { class = "mv", <code>{place(&change)}</code> });
    };
    let words = |label: &str, side: &Option<Value>| {
        let text = side.as_ref().map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))?;
        (!message.contains(&text)).then(|| format!("{label}: {text}"))
    };
    let now = words("Now", &change.now).filter(|_| change.kind != Some(DifferenceKind::Request));
    let sides = [words("Recorded", &change.recorded), now].into_iter().flatten();
    let sides = sides.map(|side| view! { class = "mv", <p class="faint ellipsis">{side}</p> }).collect_view();
    Either::Right(view! { class = "mv", <div class="change"><p>{message}</p> {sides}</div> })
}

#[component]
fn SchemaChanges(changes: Vec<Difference>) -> impl IntoView {
    let line = |change: &Difference| {
        let side = |value: &Option<Value>| value.as_ref().map_or_else(|| "nothing".to_owned(), Value::to_string);
        let words = format!(" was {}, and is now {}", side(&change.recorded), side(&change.now));
        view! { class = "mv", <li><code>{place(change)}</code> <LongText text=words.into() first=LINE_START /></li> }
    };
    let lines = changes.iter().take(MOST_POINTERS).map(line).collect_view();
    (!changes.is_empty()).then(|| {
        view! { class = "mv",
            <Notice tone=Tone::Warning>
                <p class="finding-message">"The tool’s schema has changed"</p>
                <ul class="violations">{lines}</ul>
            </Notice>
        }
    })
}
