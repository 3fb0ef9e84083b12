//! Invites a visitor to replay a recording, switch the planted bug on, and replay it again.

use crate::{bug, recording, shop::Shop};
use js_sys::JSON;
use leptos::{ev::Custom, prelude::*, task::spawn_local};
use machvive_model::replay::{Difference, Outcome, REPLAY_EVENT, Report, StepReport};
use std::time::Duration;
use web_sys::CustomEvent;

#[derive(Clone, PartialEq)]
enum Replay {
    NotRun,
    Running,
    Done(Report),
    CouldNotRun(String),
}

#[component]
pub fn Tour(shop: Shop) -> impl IntoView {
    let (replay, has_bug) = (RwSignal::new(Replay::NotRun), RwSignal::new(bug::is_on()));
    follow_arrived_replay(replay);
    let is_running = move || replay.read() == Replay::Running;
    // The tour lives as long as the page, so the listener is never removed.
    window_event_listener(Custom::<CustomEvent>::new(REPLAY_EVENT), move |event| {
        replay.set(read_report(&event).map_or(Replay::NotRun, Replay::Done));
    });
    let run = move |_| {
        replay.set(Replay::Running);
        spawn_local(async move {
            if let Err(reason) = recording::replay().await {
                replay.set(Replay::CouldNotRun(reason));
            }
        });
    };
    // With the bug, this is another version of the shop, so it starts empty and gets a flow of its own.
    let switch = move |event| {
        _ = bug::switch(event_target_checked(&event));
        has_bug.set(bug::is_on());
        shop.reset();
        replay.set(Replay::NotRun);
        recording::start_flow();
    };
    view! {
        // The recorder leaves out elements named `machvive-…`, so these controls are no steps of a visitor's flow.
        <machvive-tour class="tour" role="region" aria-labelledby="tour-title">
            <h2 id="tour-title">"Catch a bug"</h2>
            <p class="hint">
                "Replay " <a href=recording::FILE download="">"a recorded purchase"</a>
                ". Then switch the bug on, and replay it again."
            </p>
            <div class="tour-controls">
                <button class="primary" disabled=is_running on:click=run>
                    {move || if is_running() { "Replaying…" } else { "Replay" }}
                </button>
                <label>
                    <input type="checkbox" role="switch" prop:checked=has_bug disabled=is_running on:change=switch />
                    "Planted bug"
                </label>
            </div>
            <div role="status">
                {move || match replay.get() {
                    Replay::NotRun | Replay::Running => ().into_any(),
                    Replay::Done(report) => view! { <Verdict report /> }.into_any(),
                    Replay::CouldNotRun(reason) => {
                        view! { <p class="message problem">"The replay could not run: " {reason}</p> }.into_any()
                    }
                }}
            </div>
        </machvive-tour>
    }
}

/// Shows that the replay which has loaded this page runs. One that is paused or over sends no event, so this polls.
fn follow_arrived_replay(replay: RwSignal<Replay>) {
    if recording::is_replaying() {
        if replay.read_untracked() == Replay::NotRun {
            replay.set(Replay::Running);
        }
        set_timeout(move || follow_arrived_replay(replay), Duration::from_millis(200));
    } else if replay.read_untracked() == Replay::Running {
        replay.set(Replay::NotRun);
    }
}

fn read_report(event: &CustomEvent) -> Option<Report> {
    serde_json::from_str(&JSON::stringify(&event.detail()).ok()?.as_string()?).ok()
}

#[component]
fn Verdict(report: Report) -> impl IntoView {
    let (same, all) = (report.summary.same, report.steps.len());
    let word = if report.ok { "Passed" } else { "Failed" };
    view! {
        <p class="message" class:problem=!report.ok>
            <b>{word} ": "</b> {format!("{same} of {all} steps match.")}
        </p>
        <ol class="steps">{report.steps.into_iter().map(|step| view! { <Step step /> }).collect_view()}</ol>
    }
}

#[component]
fn Step(step: StepReport) -> impl IntoView {
    let is_same = step.outcome == Outcome::Same;
    let reasons = match step.outcome {
        Outcome::Same => Vec::new(),
        Outcome::Different => step.differences.into_iter().map(describe).collect(),
        Outcome::Missing | Outcome::Skipped => step.notes,
    };
    view! {
        <li class:failed=!is_same>
            <span role="img" aria-label=step.outcome.as_str()>{if is_same { "✓" } else { "✗" }}</span>
            <div>{step.heading.title} {reasons.into_iter().map(|reason| view! { <p>{reason}</p> }).collect_view()}</div>
        </li>
    }
}

fn describe(Difference { message, pointer, .. }: Difference) -> String {
    message.unwrap_or_else(|| format!("The answer differs at {pointer}."))
}
