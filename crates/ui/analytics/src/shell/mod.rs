//! What surrounds the tabs: the bars, notices, toasts and dialogs, and calls on their way in and out.

mod dialog;
mod filter_bar;
mod import;
mod notices;
mod removal;
mod report;
mod toast;

pub use dialog::Dialog;
pub use filter_bar::caller_name;
pub use notices::UNCAPTURED_ADVICE;
pub use toast::Toast;

use crate::reactive::live;
use crate::state::{Panel, Tab};
use crate::{calls, charts, replay, widgets::button};
use leptos::{ev::DragEvent, prelude::*};
use machvive_kit::{Glyph, Icon, Tabs};

/// The whole panel.
pub fn shell(panel: Panel) -> AnyView {
    let state = panel.state();
    let (root, tab, dialog) = (state.root, state.tab, state.dialog);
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
    let other_tab = move || match () {
        () if panel.is_on(Tab::Timeline) => Some(charts::timeline(panel)),
        () if panel.is_on(Tab::Tools) => Some(charts::summary(panel)),
        () if panel.is_on(Tab::Replay) => Some(replay::tab(panel)),
        () => None,
    };
    // The calls stay drawn under the other tabs, so that a draft and the scroll position are there on return.
    view! { class = "mv",
        <div
            class="analytics"
            tabindex="-1"
            node_ref=root
            on:dragover=on_drag_over
            on:dragleave=move |_| dragging.set(false)
            on:drop=on_drop
            on:paste=move |event| panel.import_pasted(&event)
        >
            <div class="main" inert=move || dialog.read().is_some()>
                <div class="top">
                    <Tabs label="Views of the call log" names=Tab::NAMES selected=tab />
                    {log_actions(panel)}
                </div>
                {notices::notices(panel)}
                {filter_bar::filter_bar(panel)}
                <div class="tab" role="tabpanel" aria-label=move || Tab::NAMES[tab.get()]>
                    <div class="layer" hidden=move || !panel.is_on(Tab::Calls)>{calls::tab(panel)}</div>
                    {live(other_tab)}
                </div>
                {toast::toast(panel)}
            </div>
            {dialog::dialog(panel)}
            <div class="drop" hidden=move || !dragging.get()>
                <Icon glyph=Glyph::UPLOAD />
                "Drop a recording to import it"
            </div>
        </div>
    }
    .into_any()
}

fn log_actions(panel: Panel) -> AnyView {
    let is_empty = move || {
        panel.feed().facets.track();
        panel.log().size() == 0
    };
    view! { class = "mv",
        <div class="actions">
            {import::file_input(panel)}
            {button("ghost compact", Glyph::UPLOAD, "Import", move || panel.choose_file())}
            <fieldset class="actions" disabled=is_empty>
                {button("ghost compact", Glyph::DOWNLOAD, "Export", move || panel.export_log())}
                {button("ghost compact", Glyph::TRASH, "Clear", move || panel.clear_log())}
            </fieldset>
        </div>
    }
    .into_any()
}
