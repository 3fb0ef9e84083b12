//! The lines of a story that pass the search, drawn a screenful at a time.

use super::line::LineContent;
use super::story::{Line, Step, Story, mentions};
use crate::state::Panel;
use crate::widgets::{Button, VirtualList};
use leptos::{ev::KeyboardEvent, prelude::*, task::tick};
use machvive_kit::{Empty, Glyph};
use machvive_model::query::CallFilter;
use std::{collections::HashSet, sync::Arc};

#[derive(Clone, Copy)]
struct Rows {
    story: Memo<Arc<Story>>,
    /// For each row, the index of its line.
    lines: Memo<Vec<usize>>,
    count: Memo<usize>,
    cursor: Memo<Option<usize>>,
}

impl Rows {
    fn new(panel: Panel, story: Memo<Arc<Story>>) -> Self {
        let lines = Memo::new(move |_| passing_lines(panel, &story.read()));
        let cursor = Memo::new(move |_| {
            let line = story.read().line_of(&panel.flow_choice.cursor.get()?)?;
            lines.read().binary_search(&line).ok()
        });
        Self { story, lines, cursor, count: Memo::new(move |_| lines.read().len()) }
    }

    fn line(self, row: usize) -> Option<Line> {
        let index = *self.lines.read().get(row)?;
        self.story.read().lines.get(index).cloned()
    }

    fn step_id(self, row: usize) -> Option<String> {
        Some(self.line(row)?.step()?.id().to_owned())
    }

    /// The step at a row. For a page, the next step in the direction in which the cursor moves, else the other way.
    fn nearest_step(self, row: usize) -> Option<String> {
        let after = || (row..self.count.get()).find_map(|row| self.step_id(row));
        let before = || (0..=row).rev().find_map(|row| self.step_id(row));
        if self.cursor.get().is_some_and(|cursor| row < cursor) {
            before().or_else(after)
        } else {
            after().or_else(before)
        }
    }
}

fn passing_lines(panel: Panel, story: &Story) -> Vec<usize> {
    let problems_only = panel.flow_choice.problems_only.get();
    let Some(text) = panel.filter.search() else {
        return if problems_only { story.select(Step::went_wrong) } else { (0..story.lines.len()).collect() };
    };
    let needle = text.to_lowercase();
    let filter = CallFilter { flow: Some(story.flow.id.clone()), text: Some(text), ..CallFilter::default() };
    let calls: HashSet<_> = panel.log().query(&filter).ids().into_iter().collect();
    story.select(|step| match step {
        _ if problems_only && !step.went_wrong() => false,
        Step::Action(action) => mentions(action, &needle),
        Step::Call(call) => calls.contains(&call.id),
    })
}

#[component]
pub fn StoryList(story: Memo<Arc<Story>>) -> impl IntoView {
    let panel = Panel::current();
    let choice = panel.flow_choice;
    let rows = Rows::new(panel, story);
    keep_in_sight(panel, rows);
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "Enter" if rows.cursor.get().is_some() => {
                choice.reading.set(true);
                panel.focus(&[".detail"]);
            }
            "Escape" if choice.reading.get() => choice.reading.set(false),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    };
    let show_all = move || {
        panel.filter.text.set(String::new());
        choice.problems_only.set(false);
    };
    view! { class = "mv",
        <div class="story" hidden=move || rows.count.get() == 0 on:keydown=on_key>
            <VirtualList
                scroller=choice.scroller
                id="story"
                label="Steps of the flow"
                count=rows.count
                cursor=rows.cursor
                on_move=move |row, _| choice.cursor.set(rows.nearest_step(row))
                row=move |row| view! { class = "mv", <StoryRow rows row /> }
            />
        </div>
        <Show when=move || rows.count.get() == 0>
            <div class="scroll vacant">
                <Empty glyph=Glyph::SEARCH title="No steps match">
                    <Button label="Show all steps" on_press=show_all />
                </Empty>
            </div>
        </Show>
    }
}

/// Scrolls to the cursor, else to the top, when other rows are shown. A list that shows its end follows new steps.
fn keep_in_sight(panel: Panel, rows: Rows) {
    let choice = panel.flow_choice;
    let shown =
        Memo::new(move |_| (rows.story.read().flow.id.clone(), panel.filter.search(), choice.problems_only.get()));
    let reveal = move |row| {
        panel.spawn(async move {
            tick().await;
            choice.scroller.reveal(row);
        });
    };
    Effect::new(move |before: Option<(_, usize)>| {
        let (shown, count, cursor) = (shown.get(), rows.count.get(), rows.cursor.get());
        match before {
            Some((same, earlier)) if same == shown && count > earlier => {
                if untrack(|| choice.scroller.shows_end(earlier) && !choice.reading.get()) {
                    reveal(count - 1);
                }
            }
            Some((same, _)) if same == shown => cursor.into_iter().for_each(reveal),
            _ => reveal(cursor.unwrap_or(0)),
        }
        (shown, count)
    });
}

#[component]
fn StoryRow(rows: Rows, row: usize) -> impl IntoView {
    let panel = Panel::current();
    let line = Memo::new(move |_| rows.line(row));
    let began = Memo::new(move |_| rows.story.read().flow.started_at);
    let kind = move || match line.read().as_ref().and_then(Line::step) {
        None => "page",
        Some(Step::Action(_)) => "action",
        Some(Step::Call(_)) => "call",
    };
    let is_current = move || (rows.cursor.get() == Some(row)).to_string();
    let open = move |_| {
        if let Some(id) = rows.step_id(row) {
            panel.flow_choice.cursor.set(Some(id));
            panel.flow_choice.reading.set(true);
            // A narrow panel shows the detail in place of the list.
            panel.focus(&["#story", ".detail"]);
        }
    };
    view! { class = "mv",
        <div
            class="row"
            class:went-wrong=move || line.read().as_ref().and_then(Line::step).is_some_and(Step::went_wrong)
            class:opening=row == 0
            class:closing=move || row + 1 == rows.count.get()
            part="step"
            role="option"
            id=format!("story-{row}")
            data-kind=kind
            aria-posinset=row + 1
            aria-setsize=move || rows.count.get()
            aria-selected=is_current
            aria-current=is_current
            on:click=open
        >
            {move || line.get().map(|line| view! { class = "mv", <LineContent line began=began.get() /> })}
        </div>
    }
}
