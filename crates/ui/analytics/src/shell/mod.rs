//! What surrounds the tabs: the bars, notices, toasts and dialogs, and calls on their way in and out.

mod dialog;
mod filter_bar;
mod filter_menus;
mod import;
mod imported_report;
mod notices;
mod removal;
mod toast;

pub use dialog::Dialog;
pub use imported_report::ImportedNote;
pub use notices::UNCAPTURED_ADVICE;
pub use toast::Toast;

use crate::charts::{TimelineTab, ToolsTab};
use crate::state::{Panel, Tab};
use crate::{calls::CallsTab, flows::FlowsTab, replay::ReplayTab, widgets::Button};
use dialog::OpenDialog;
use filter_bar::FilterBar;
use import::FileInput;
use leptos::{ev::DragEvent, prelude::*};
use machvive_kit::{Glyph, Icon, Tabs};
use notices::Notices;
use toast::ToastLine;

/// The whole panel.
#[component]
pub fn Shell() -> impl IntoView {
    let panel = Panel::current();
    let dragging = RwSignal::new(false);
    let on_drag_over = move |event: DragEvent| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            event.stop_propagation();
            dragging.set(true);
        }
    };
    let on_drop = move |event: DragEvent| {
        dragging.set(false);
        panel.import_dropped(&event);
    };
    view! { class = "mv",
        <div
            class="analytics"
            tabindex="-1"
            node_ref=panel.root
            on:dragover=on_drag_over
            on:dragleave=move |_| dragging.set(false)
            on:drop=on_drop
            on:paste=move |event| panel.import_pasted(&event)
        >
            <div class="main" inert=move || panel.dialog.read().is_some()>
                <div class="top">
                    <Tabs label="Views of the call log" names=Tab::NAMES selected=panel.tab />
                    <LogButtons />
                </div>
                <Notices />
                <FilterBar />
                <CurrentTab />
                <ToastLine />
            </div>
            <OpenDialog />
            <div class="drop" hidden=move || !dragging.get()>
                <Icon glyph=Glyph::UPLOAD />
                "Drop a recording to import it"
            </div>
        </div>
    }
}

/// The calls stay drawn under the other tabs, so that a draft and the scroll position are there on return.
#[component]
fn CurrentTab() -> impl IntoView {
    let panel = Panel::current();
    view! { class = "mv",
        <div class="tab" role="tabpanel" aria-label=move || Tab::NAMES[panel.tab.get()]>
            <div class="layer" hidden=move || !panel.is_on(Tab::Calls)><CallsTab /></div>
            <Show when=move || panel.is_on(Tab::Flows)><div class="layer"><FlowsTab /></div></Show>
            <Show when=move || panel.is_on(Tab::Timeline)><TimelineTab /></Show>
            <Show when=move || panel.is_on(Tab::Tools)><ToolsTab /></Show>
            <Show when=move || panel.is_on(Tab::Replay)><ReplayTab /></Show>
        </div>
    }
}

#[component]
fn LogButtons() -> impl IntoView {
    let panel = Panel::current();
    let is_empty = move || {
        panel.feed.track_log();
        panel.log().size() == 0
    };
    view! { class = "mv",
        <div class="actions">
            <FileInput />
            <Button class="ghost compact" glyph=Glyph::UPLOAD label="Import" on_press=move || panel.choose_file() />
            <fieldset class="actions" disabled=is_empty>
                <Button class="ghost compact" glyph=Glyph::DOWNLOAD label="Export" on_press=move || panel.export_log() />
                <Button class="ghost compact" glyph=Glyph::TRASH label="Clear" on_press=move || panel.clear_log() />
            </fieldset>
        </div>
    }
}
