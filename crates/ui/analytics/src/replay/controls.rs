//! Play, step and stop, with the replay's progress and verdict.

use super::Session;
use crate::contracts::{list, number, replayer::Replay, text};
use crate::reactive::{effect, live, memo};
use crate::state::Panel;
use crate::widgets::{button, status_badge};
use leptos::prelude::*;
use machvive_kit::format::{count, counted};
use machvive_kit::{Glyph, Icon, js};

const OUTCOMES: [&str; 4] = ["same", "different", "missing", "skipped"];

pub fn controls(panel: Panel) -> AnyView {
    let session = panel.session();
    let is_done = memo(move || session.state() == "done");
    let is_playing = memo(move || session.is_playing());
    let tell = move |act: fn(&Replay)| session.replay().iter().for_each(act);
    // One button for all three, so that it keeps the focus.
    let on_main = move |_| match (is_done.get(), is_playing.get()) {
        (true, _) => panel.replay_again(),
        (_, true) => tell(Replay::pause),
        _ => panel.proceed(Replay::play),
    };
    let main_face = move || {
        let (glyph, label) = match (is_done.get(), is_playing.get()) {
            (true, _) => (Glyph::REPLAY, "Replay again"),
            (_, true) => (Glyph::PAUSE, "Pause"),
            _ => (Glyph::PLAY, "Play"),
        };
        view! { class = "mv", <Icon glyph /> {label} }.into_any()
    };
    let step = move || {
        if !is_playing.get() {
            panel.proceed(Replay::step);
        }
    };
    effect(move || {
        let has_focus = |root: web_sys::HtmlDivElement| matches!(root.query_selector(".stepping :focus"), Ok(Some(_)));
        if session.state() == "done" && panel.state().root.get_untracked().is_some_and(has_focus) {
            panel.focus(&[".play"]);
        }
    });
    let tally = move || {
        let summary = js::get(&session.status.get(), "summary");
        let counts = OUTCOMES.into_iter().map(|outcome| (outcome, number(&summary, outcome) as usize));
        let counts = counts.filter(|(_, steps)| *steps > 0);
        counts.map(|(outcome, steps)| status_badge(outcome, format!("{} {outcome}", count(steps)))).collect::<Vec<_>>()
    };
    let words = memo(move || headline(session));
    view! { class = "mv",
        <div class="transport" data-state=move || session.state()>
            <div class="actions">
                <button type="button" class="btn primary play" on:click=on_main>{live(main_face)}</button>
                <div class="actions stepping" hidden=move || is_done.get()>
                    {button("", Glyph::STEP, "Step", step)}
                    {button("", Glyph::STOP, "Stop", move || tell(Replay::stop))}
                </div>
                <span class="spacer" />
                {button("ghost compact", Glyph::CLOSE, "Close replay", move || session.close())}
            </div>
            <progress
                aria-label="Steps done"
                max=move || session.steps().length().max(1).to_string()
                value=move || session.done().to_string()
            />
            <div class="standing">
                <p class="headline" role="status">{live(move || words.get())}</p>
                {live(tally)}
            </div>
        </div>
    }
    .into_any()
}

/// Where the replay stands. At its end, the first step that went wrong and where.
fn headline(session: Session) -> String {
    let (steps, done) = (session.steps(), session.done());
    let total = steps.length() as usize;
    let tool = |step: usize| text(&steps.get(step as u32), "tool");
    let next = format!("{} of {}", count((done + 1).min(total)), count(total));
    match (session.state().as_str(), session.first_fault.get()) {
        ("ready", _) => format!("{} ready. Nothing has run yet.", counted(total, "step")),
        ("running", _) => format!("Running step {next}: {}", tool(done)),
        ("waiting", _) => format!("Step {next} is waiting for {} to register.", tool(done)),
        ("paused", _) => format!("Paused before step {next}."),
        ("asking", _) => format!("Step {next} needs a masked value. Press Play to give it."),
        (_, Some(step)) => {
            match list(&session.result(step), "differences").iter().next().map(|first| text(&first, "pointer")) {
                None => {
                    format!("Step {}, {}, is {}.", count(step + 1), tool(step), text(&session.result(step), "outcome"))
                }
                Some(whole) if whole.is_empty() => {
                    format!("Step {}, {}, gave another result.", count(step + 1), tool(step))
                }
                Some(pointer) => format!("Step {}, {}, differs at {pointer}", count(step + 1), tool(step)),
            }
        }
        _ => match number(&js::get(&session.status.get(), "summary"), "skipped") as usize {
            0 => "Every step gave the same result.".to_owned(),
            skipped => format!("Not complete: {} did not run.", counted(skipped, "step")),
        },
    }
}
