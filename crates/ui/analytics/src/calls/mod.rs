//! The Calls tab: the list, and one call in detail.

mod checks;
mod detail;
mod editor;
mod list;
mod open_call;
mod outcome;
mod row;

pub use detail::{CallDetail, DetailFrame};
pub use row::CallName;

use crate::state::{Panel, Tab};
use crate::widgets::Button;
use leptos::{either::EitherOf3, prelude::*, task::tick};
use list::CallList;
use machvive_kit::format::{count, counted};
use machvive_kit::{Empty, Glyph};

impl Panel {
    /// Shows the list in the Calls tab, with no call open over it.
    pub fn show_list(self) {
        self.selection.reading.set(false);
        self.go_to(Tab::Calls);
        self.focus(&["#calls"]);
    }

    pub fn show_calls_of(self, tool: String) {
        self.filter.tool.set(Some(tool));
        self.show_list();
    }

    /// Opens a call in the Calls tab, and scrolls the list to it.
    pub fn open_call(self, id: String) {
        self.selection.open(id.clone());
        self.go_to(Tab::Calls);
        self.focus(&[".detail"]);
        self.spawn(async move {
            tick().await;
            if let Some(index) = self.feed.calls().index_of(&id) {
                self.feed.reveal(index);
            }
        });
    }
}

#[component]
pub fn CallsTab() -> impl IntoView {
    let panel = Panel::current();
    let opened = Memo::new(move |_| panel.selection.opened());
    let is_empty = Memo::new(move |_| panel.feed.calls().is_empty());
    view! { class = "mv",
        <div class="split" class:reading=move || opened.read().is_some()>
            <Show when=move || is_empty.get()><NothingShown /></Show>
            <div class="list-pane" hidden=move || is_empty.get()>
                <CallList />
                <ListFooter />
            </div>
            <For each=move || opened.get() key=String::clone let:id>
                <CallDetail id on_close=move || panel.show_list() />
            </For>
        </div>
    }
}

/// Why there are no calls to show, and what to do about it.
#[component]
pub fn NothingShown() -> impl IntoView {
    let panel = Panel::current();
    let is_filtered = Memo::new(move |_| panel.filter.is_active());
    let reason = move || match (panel.feed.loaded.get(), is_filtered.get()) {
        (false, _) => {
            EitherOf3::A(view! { class = "mv", <p class="empty"><span class="spinner" /> "Reading the log…"</p> })
        }
        (true, true) => EitherOf3::B(view! { class = "mv",
            <Empty glyph=Glyph::SEARCH title="No calls match">
                <p>"Try other words, or widen the filters."</p>
                <Button label="Reset filters" on_press=move || panel.filter.reset() />
            </Empty>
        }),
        (true, false) => EitherOf3::C(view! { class = "mv",
            <Empty glyph=Glyph::LIST title="No calls yet">
                <p>"Each call to this page’s tools shows up here, with its secrets masked. To open a recording, drop or paste it."</p>
                <Button glyph=Glyph::UPLOAD label="Choose a file" on_press=move || panel.choose_file() />
            </Empty>
        }),
    };
    view! { class = "mv", <div class="scroll vacant">{reason}</div> }
}

/// Its buttons act on the ticked calls or, with none ticked, on all that are shown.
#[component]
fn ListFooter() -> impl IntoView {
    let panel = Panel::current();
    let Panel { feed, selection, filter, .. } = panel;
    let has_ticks = move || selection.count() > 0;
    let chosen = move || if has_ticks() { selection.ids() } else { feed.ids() };
    let tally = move || {
        let (shown, size) = (feed.calls().len(), panel.log().size());
        let paused = if feed.paused_at.get().is_some() { "Paused · " } else { "" };
        match selection.count() {
            _ if !feed.loaded.get() => "Reading the log…".to_owned(),
            0 if filter.is_active() => format!("{paused}{} of {}", count(shown), counted(size, "call")),
            0 => format!("{paused}{}", counted(shown, "call")),
            ticked => format!("{} selected", count(ticked)),
        }
    };
    let report = move || match has_ticks() || filter.is_active() {
        true => panel.report_calls(chosen()),
        false => panel.report_current_flow_or(chosen()),
    };
    view! { class = "mv",
        <fieldset class="list-foot" class:ticked=has_ticks disabled=move || !feed.loaded.get()>
            <Button class="ghost small square if-ticked" glyph=Glyph::CLOSE label="Select none" on_press=move || selection.untick_all() />
            <p class="spacer ellipsis figures tally">{tally}</p>
            <Button class="ghost small danger if-ticked" glyph=Glyph::TRASH label="Delete selected" on_press=move || panel.delete(selection.ids()) />
            <Button class="ghost small" glyph=Glyph::BUG label="Report these" on_press=report />
            <Button class="ghost small" glyph=Glyph::REPLAY label="Replay these" on_press=move || panel.replay_calls(chosen()) />
        </fieldset>
    }
}
