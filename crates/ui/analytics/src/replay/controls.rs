//! Play, step and stop, with the replay's progress and verdict.

use super::{Session, look_of};
use crate::state::Panel;
use crate::widgets::{Badge, Button};
use leptos::prelude::*;
use machvive_bridge::page_storage;
use machvive_bridge::replayer::ReplayHandle;
use machvive_kit::format::{count, counted};
use machvive_kit::{Glyph, Icon};
use machvive_model::replay::{Outcome, Report, State, StepReport, Summary};
use web_sys::MouseEvent;

const ON_COPIES: &str =
    "The page is using a copy of its web storage. What you change there now is dropped when the replay ends.";

#[component]
pub fn Controls() -> impl IntoView {
    let panel = Panel::current();
    let session = panel.session;
    let state = Memo::new(move |_| session.state());
    let step = move || {
        if !state.get().is_playing() {
            panel.proceed(ReplayHandle::step);
        }
    };
    // Step and Stop go away at the end, and must not take the focus with them.
    Effect::new(move || {
        let has_focus = |root: web_sys::HtmlDivElement| matches!(root.query_selector(".stepping :focus"), Ok(Some(_)));
        if state.get() == State::Done && panel.root.get_untracked().is_some_and(has_focus) {
            panel.focus(&[".play"]);
        }
    });
    let words = Memo::new(move |_| headline(session));
    let notes = Memo::new(move |_| match session.state() {
        State::Done => verdict(session).notes.join(" "),
        State::Paused | State::Asking if page_storage::shows_copies() => ON_COPIES.to_owned(),
        _ => String::new(),
    });
    view! { class = "mv",
        <div class="transport" data-state=move || format!("{:?}", state.get()).to_lowercase()>
            <div class="actions">
                <PlayButton state />
                <div class="actions stepping" hidden=move || state.get() == State::Done>
                    <Button glyph=Glyph::STEP label="Step" repeats=true on_press=step />
                    <Button glyph=Glyph::STOP label="Stop" on_press=move || session.current.get().iter().for_each(ReplayHandle::stop) />
                </div>
                <span class="spacer" />
                <Button class="ghost compact" glyph=Glyph::CLOSE label="Close replay" on_press=move || session.close() />
            </div>
            <progress aria-label="Steps done" max=move || session.steps.read().len().max(1) value=move || session.done() />
            <div class="standing">
                <p class="headline" role="status">{move || words.get()}</p>
                {move || view! { class = "mv", <Tally summary=session.status.read().summary /> }}
            </div>
            <p class="faint" hidden=move || notes.read().is_empty()>{move || notes.get()}</p>
        </div>
    }
}

/// One button to play, pause and replay again, so that it keeps the focus.
#[component]
fn PlayButton(state: Memo<State>) -> impl IntoView {
    let panel = Panel::current();
    let on_click = move |event: MouseEvent| match state.get() {
        // After a quick replay, the second click of a double click would run it again.
        _ if event.detail() > 1 => {}
        State::Done => panel.replay_again(),
        state if state.is_playing() => panel.session.current.get().iter().for_each(ReplayHandle::pause),
        _ => panel.proceed(ReplayHandle::play),
    };
    let face = move || {
        let (glyph, label) = match state.get() {
            State::Done => (Glyph::REPLAY, "Replay again"),
            state if state.is_playing() => (Glyph::PAUSE, "Pause"),
            _ => (Glyph::PLAY, "Play"),
        };
        view! { class = "mv", <Icon glyph /> {label} }
    };
    view! { class = "mv", <button type="button" class="btn primary play" on:click=on_click>{face}</button> }
}

#[component]
fn Tally(summary: Summary) -> impl IntoView {
    let Summary { same, different, missing, skipped } = summary;
    let counts = [
        (Outcome::Same, same),
        (Outcome::Different, different),
        (Outcome::Missing, missing),
        (Outcome::Skipped, skipped),
    ];
    let badge = |(outcome, steps): (Outcome, usize)| {
        view! { class = "mv", <Badge look=look_of(outcome) words=format!("{} {}", count(steps), outcome.as_str()) /> }
    };
    counts.into_iter().filter(|(_, steps)| *steps > 0).map(badge).collect_view()
}

/// Where the replay stands. At its end, the first step that went wrong and where.
fn headline(session: Session) -> String {
    let (total, done) = (session.steps.read().len(), session.done());
    let next = format!("{} of {}", count((done + 1).min(total)), count(total));
    let fault = session.first_fault.get().and_then(|step| Some((step, session.result(step)?)));
    match (session.state(), fault) {
        (State::Ready, _) => format!("{} ready. Nothing has run yet.", counted(total, "step")),
        (State::Running, _) => format!("Running step {next}: {}", session.title(done)),
        (State::Waiting, _) if session.steps.read().get(done).is_some_and(|step| step.action.is_some()) => {
            format!("Step {next} is waiting for the page: {}", session.title(done))
        }
        (State::Waiting, _) => format!("Step {next} is waiting for {}.", session.title(done)),
        (State::Paused, _) => format!("Paused before step {next}."),
        (State::Asking, _) => "The replay needs a masked value. Press Play to give it.".to_owned(),
        (State::Done, Some((step, report))) => {
            format!("Step {}, {}, {}", count(step + 1), session.title(step), fault_of(&report))
        }
        (State::Done, None) => match session.status.read().summary.skipped {
            0 if verdict(session).ok => "Every step gave the same result.".to_owned(),
            0 => "Nothing was checked.".to_owned(),
            skipped => format!("Not complete: {} did not run.", counted(skipped, "step")),
        },
    }
}

fn verdict(session: Session) -> Report {
    session.current.get().map(|replay| replay.verdict()).unwrap_or_default()
}

fn fault_of(report: &StepReport) -> String {
    match report.differences.first() {
        None => format!("is {}. {}", report.outcome.as_str(), report.notes.last().map_or("", String::as_str)),
        Some(first) => match &first.message {
            Some(message) => format!("differs. {message}"),
            None if first.pointer.is_empty() => "gave another result.".to_owned(),
            None => format!("differs at {}", first.pointer),
        },
    }
}
