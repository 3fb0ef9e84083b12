//! The Flows tab: what happened in one tab, told in order.

mod action_detail;
mod header;
mod line;
mod story;
mod story_list;

pub use action_detail::FormActions;

use crate::calls::CallDetail;
use crate::state::{Panel, Tab};
use crate::widgets::{Button, Scroller};
use action_detail::ActionDetail;
use header::{FlowHeader, NewFlowButton};
use leptos::{either::Either, prelude::*};
use machvive_kit::{Empty, Glyph, Icon, format::counted};
use machvive_model::query::{CallFilter, FlowSummary, Order};
use std::sync::Arc;
use story::{Line, Step, Story};
use story_list::StoryList;

/// Which flow the tab shows, and which of its steps.
#[derive(Clone, Copy)]
pub struct FlowChoice {
    /// The id of a flow. Without one, the tab follows this browser tab's flow, else the latest.
    chosen: RwSignal<Option<String>>,
    /// The name of the flow that New flow began. The log lists it only from its first call on.
    started: RwSignal<Option<String>>,
    /// The id of a step.
    cursor: RwSignal<Option<String>>,
    /// Whether the detail of the cursor's step is on show.
    reading: RwSignal<bool>,
    problems_only: RwSignal<bool>,
    scroller: Scroller,
}

impl FlowChoice {
    pub fn new() -> Self {
        Self {
            chosen: RwSignal::default(),
            started: RwSignal::default(),
            cursor: RwSignal::default(),
            reading: RwSignal::default(),
            problems_only: RwSignal::default(),
            scroller: Scroller::new(),
        }
    }

    /// Shows a flow whole, with no step open.
    pub fn show(self, flow: Option<String>) {
        self.chosen.set(flow);
        self.cursor.set(None);
        self.reading.set(false);
        self.problems_only.set(false);
    }
}

impl Panel {
    /// Shows a flow with the cursor on one of its steps.
    pub fn show_step(self, flow: String, step: String) {
        self.filter.text.set(String::new());
        self.flow_choice.show(Some(flow));
        self.flow_choice.cursor.set(Some(step));
        self.go_to(Tab::Flows);
        self.focus(&["#story"]);
    }

    fn story_of(self, flow: &str) -> Option<Story> {
        let log = self.log();
        let calls =
            log.query(&CallFilter { flow: Some(flow.into()), order: Some(Order::Oldest), ..CallFilter::default() });
        Some(Story::of(log.flow(flow)?, calls.rows(0, calls.len())))
    }
}

#[component]
pub fn FlowsTab() -> impl IntoView {
    let panel = Panel::current();
    let choice = panel.flow_choice;
    let flows: Memo<Vec<FlowSummary>> = Memo::new(move |_| {
        panel.feed.track();
        panel.log().flows()
    });
    let shown = Memo::new(move |_| {
        let flows = flows.read();
        let is_listed = |id: &String| flows.iter().any(|flow| flow.id == *id);
        let latest = flows.last().filter(|_| choice.started.read().is_none()).map(|flow| flow.id.clone());
        choice.chosen.get().filter(is_listed).or_else(|| panel.log().current_flow().filter(is_listed)).or(latest)
    });
    // A paused story is read again only when the user chooses another flow.
    let story = Memo::new(move |last: Option<&Arc<Story>>| {
        panel.feed.track();
        let id = shown.get().unwrap_or_default();
        let held = last.filter(|last| last.flow.id == id && panel.feed.paused_at.read().is_some());
        held.cloned().unwrap_or_else(|| Arc::new(panel.story_of(&id).unwrap_or_default()))
    });
    view! { class = "mv",
        <FlowHeader flows shown story />
        <Show when=move || shown.read().is_some() fallback=move || view! { class = "mv", <NoFlow flows /> }>
            <StoryPanes story />
        </Show>
    }
}

#[component]
fn StoryPanes(story: Memo<Arc<Story>>) -> impl IntoView {
    let panel = Panel::current();
    let choice = panel.flow_choice;
    let opened = Memo::new(move |_| {
        let line = story.read().line_of(&choice.cursor.get().filter(|_| choice.reading.get())?)?;
        Some(story.read().lines[line].clone())
    });
    let close = move || {
        choice.reading.set(false);
        panel.focus(&["#story"]);
    };
    let action = Memo::new(move |_| match opened.get()? {
        Line::Step { number, step: Step::Action(action) } => Some((number, *action)),
        _ => None,
    });
    let detail = move |step: Step| match step {
        Step::Call(call) => Either::Left(view! { class = "mv", <CallDetail id=call.id on_close=close /> }),
        Step::Action(_) => Either::Right(view! { class = "mv", <ActionDetail action on_close=close /> }),
    };
    view! { class = "mv",
        <div class="split" class:reading=move || opened.read().is_some()>
            <div class="list-pane">
                <StoryList story />
                <StoryFooter story />
            </div>
            <For each=move || opened.read().as_ref().and_then(Line::step).cloned() key=|step| step.id().to_owned() children=detail />
        </div>
    }
}

#[component]
fn StoryFooter(story: Memo<Arc<Story>>) -> impl IntoView {
    let panel = Panel::current();
    let problems_only = panel.flow_choice.problems_only;
    let id = move || story.read().flow.id.clone();
    view! { class = "mv",
        <div class="list-foot story-foot">
            <p class="figures steps-tally">{move || counted(story.read().steps, "step")}</p>
            <button
                type="button"
                class="btn ghost small problems"
                title="Show only the steps that went wrong"
                hidden=move || story.read().problems == 0 && !problems_only.get()
                aria-pressed=move || problems_only.get().to_string()
                on:click=move |_| problems_only.set(!problems_only.get())
            >
                <Icon glyph=Glyph::FILTER />
                {move || counted(story.read().problems, "problem")}
            </button>
            <span class="spacer" />
            <Button class="ghost small" glyph=Glyph::BUG label="Report flow" on_press=move || panel.report_flow(&id()) />
            <Button class="ghost small" glyph=Glyph::REPLAY label="Replay flow" on_press=move || panel.replay_flow(id()) />
        </div>
    }
}

#[component]
fn NoFlow(flows: Memo<Vec<FlowSummary>>) -> impl IntoView {
    let started = Panel::current().flow_choice.started;
    let draw = move || {
        let title = match started.get() {
            None => "No flows yet".to_owned(),
            Some(name) if name.is_empty() => "Recording a new flow".to_owned(),
            Some(name) => format!("Recording “{name}”"),
        };
        view! { class = "mv",
            <Empty glyph=line::PAGE title>
                <p>"Use the page as usual. Once a tool is called, your clicks, the calls and what the page did show up here, in order."</p>
                <div hidden=move || !flows.read().is_empty()><NewFlowButton /></div>
            </Empty>
        }
    };
    view! { class = "mv", <div class="scroll vacant">{draw}</div> }
}
