//! The Replay tab: what can be replayed, then the controls, the steps and their differences.

mod consent;
mod controls;
mod ignored;
mod session;
mod side_by_side;
mod sources;
mod step;

pub use consent::Consent;
pub use session::Session;

use crate::state::Panel;
use crate::widgets::{Look, Mark, VirtualList};
use controls::Controls;
use ignored::IgnoredPointers;
use leptos::prelude::*;
use machvive_kit::format;
use machvive_model::replay::Outcome;
use sources::Sources;
use step::ShownStep;

#[component]
pub fn ReplayTab() -> impl IntoView {
    let panel = Panel::current();
    panel.spawn(panel.pick_up_replay());
    view! { class = "mv",
        <Show when=move || panel.session.current.read().is_some() fallback=Sources>
            <Controls />
            <div class="replay">
                <StepList />
                <div class="scroll sections step-report">
                    <ShownStep />
                    <IgnoredPointers />
                </div>
            </div>
        </Show>
    }
}

fn look_of(outcome: Outcome) -> Look {
    match outcome {
        Outcome::Same => Look::GOOD,
        Outcome::Different => Look::BAD,
        Outcome::Missing => Look::WARNING,
        Outcome::Skipped => Look::STOPPED,
    }
}

#[component]
fn StepList() -> impl IntoView {
    let session = Panel::current().session;
    let count = Memo::new(move |_| session.steps.read().len());
    let cursor = Memo::new(move |_| session.shown_step());
    Effect::new(move || cursor.get().into_iter().for_each(|step| untrack(|| session.scroller.reveal(step))));
    view! { class = "mv",
        <VirtualList
            scroller=session.scroller
            id="steps"
            label="Steps"
            count
            cursor
            on_move=move |step, _| session.chosen.set(Some(step))
            row=move |step| view! { class = "mv", <StepRow step count cursor /> }
        />
    }
}

#[component]
fn StepRow(step: usize, count: Memo<usize>, cursor: Memo<Option<usize>>) -> impl IntoView {
    let session = Panel::current().session;
    let standing = Memo::new(move |_| match session.result(step) {
        Some(report) => (look_of(report.outcome), report.label()),
        None if session.state().is_playing() && session.done() == step => (Look::RUNNING, "running"),
        None => (Look::NEUTRAL, ""),
    });
    view! { class = "mv",
        <div
            class="row step"
            role="option"
            id=format!("steps-{step}")
            data-outcome=move || standing.get().1
            aria-posinset=step + 1
            aria-setsize=move || count.get()
            aria-selected=move || (cursor.get() == Some(step)).to_string()
            on:click=move |_| session.chosen.set(Some(step))
        >
            <span class="faint">{format::count(step + 1)}</span>
            {move || view! { class = "mv", <Mark look=standing.get().0 /> }}
            <span class="row-name"><span class="ellipsis">{move || session.title(step)}</span></span>
            <span class="row-preview">{move || standing.get().1}</span>
        </div>
    }
}
