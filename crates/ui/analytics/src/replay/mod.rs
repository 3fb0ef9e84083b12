//! The Replay tab: what can be replayed, then the controls, the steps and their differences.

mod consent;
mod controls;
mod session;
mod step;

pub use consent::Consent;
pub use session::Session;

use crate::contracts::{list, number, text};
use crate::reactive::{effect, live, memo};
use crate::state::Panel;
use crate::widgets::{VirtualList, button, status_icon};
use js_sys::Array;
use leptos::prelude::*;
use machvive_kit::{Empty, Glyph, format, js};
use std::sync::Arc;
use wasm_bindgen::prelude::*;

const OFFERED_VISITS: usize = 4;

pub fn tab(panel: Panel) -> AnyView {
    panel.spawn(panel.pick_up_replay());
    let has_replay = memo(move || panel.session().replay().is_some());
    let draw = move || match has_replay.get() {
        false => sources(panel),
        true => view! { class = "mv",
            {controls::controls(panel)}
            <div class="replay">
                {steps(panel)}
                {step::step(panel)}
            </div>
        }
        .into_any(),
    };
    live(draw)
}

fn sources(panel: Panel) -> AnyView {
    let source = |name: String, calls: usize, start: Box<dyn Fn()>| {
        view! { class = "mv",
            <button type="button" class="btn source" on:click=move |_| start()>
                <span class="spacer ellipsis">{name}</span>
                <span class="faint">{format::counted(calls, "call")}</span>
            </button>
        }
        .into_any()
    };
    let selection = panel.selection();
    let chosen = move || {
        let imported = panel.session().imported.get().dyn_into().unwrap_or_else(|_| Array::new());
        let sets = [("The imported file", imported), ("The selection", selection.ids())];
        let sets = sets.into_iter().filter(|(_, ids)| ids.length() > 0);
        sets.map(|(name, ids)| {
            source(name.to_owned(), ids.length() as usize, Box::new(move || panel.replay(ids.clone())))
        })
        .collect::<Vec<_>>()
    };
    let visit = move |age: usize| {
        let visit = move || list(&panel.feed().facets.get(), "visits").iter().nth_back(age).unwrap_or_default();
        let (id, calls) = (memo(move || js::get(&visit(), "id")), memo(move || number(&visit(), "count") as usize));
        let draw = move || {
            let start = Box::new(move || panel.replay_visit(&id.get()));
            id.get().is_string().then(|| source(untrack(|| panel.visit_name(&visit())), calls.get(), start))
        };
        live(draw)
    };
    view! { class = "mv",
        <div class="scroll vacant">
            <Empty glyph=Glyph::REPLAY title="Replay calls on this page">
                <p>"Run recorded calls again, in order, and see exactly which results changed."</p>
                <div class="stack sources">{live(chosen)} {(0..OFFERED_VISITS).map(visit).collect::<Vec<_>>()}</div>
                {button("ghost", Glyph::UPLOAD, "Choose a file", move || panel.choose_file())}
            </Empty>
        </div>
    }
    .into_any()
}

/// What to call the outcome in a `StepReport`.
fn verdict(report: &JsValue) -> String {
    match text(report, "outcome") {
        same if same == "same" && js::get(report, "reproduced").is_truthy() => "reproduced".to_owned(),
        outcome => outcome,
    }
}

fn steps(panel: Panel) -> AnyView {
    let session = panel.session();
    let count = memo(move || session.steps().length() as usize);
    let cursor = memo(move || session.shown_step());
    effect(move || cursor.get().into_iter().for_each(|step| untrack(|| session.scroller.reveal(step))));
    let row = move |step: usize| {
        let outcome = memo(move || match session.result(step) {
            report if report.is_object() => verdict(&report),
            _ if session.is_playing() && session.done() == step => "running".to_owned(),
            _ => String::new(),
        });
        view! { class = "mv",
            <div
                class="row step"
                role="option"
                id=format!("steps-{step}")
                data-outcome=move || outcome.get()
                aria-posinset=(step + 1).to_string()
                aria-setsize=move || count.get().to_string()
                aria-selected=move || (cursor.get() == Some(step)).to_string()
                on:click=move |_| session.chosen.set(Some(step))
            >
                <span class="faint">{format::count(step + 1)}</span>
                {live(move || status_icon(&outcome.get()))}
                <span class="row-name"><span class="ellipsis">{live(move || text(&session.steps().get(step as u32), "tool"))}</span></span>
                <span class="row-preview">{live(move || outcome.get())}</span>
            </div>
        }
        .into_any()
    };
    view! { class = "mv",
        <VirtualList
            scroller=session.scroller
            id="steps"
            label="Steps"
            count
            cursor
            on_move=Box::new(move |step, _| session.chosen.set(Some(step)))
            row=Arc::new(row)
        />
    }
    .into_any()
}
