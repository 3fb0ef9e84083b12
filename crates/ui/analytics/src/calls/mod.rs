//! The Calls tab: the list, and one call in detail.

mod checks;
mod detail;
mod editor;
mod list;

use crate::reactive::{live, memo};
use crate::state::Panel;
use crate::widgets::button;
use js_sys::Array;
use leptos::prelude::*;
use machvive_kit::format::{count, counted};
use machvive_kit::{Empty, Glyph};
use wasm_bindgen::JsValue;

pub fn tab(panel: Panel) -> AnyView {
    let selection = panel.selection();
    let open = memo(move || if selection.reading.get() { selection.cursor.get() } else { JsValue::UNDEFINED });
    let detail = move || Some(open.get()).filter(JsValue::is_string).map(|id| untrack(|| detail::detail(panel, id)));
    let is_empty = memo(move || panel.feed().calls().len() == 0);
    view! { class = "mv",
        <div class="split" class:reading=move || open.get().is_string()>
            {live(move || is_empty.get().then(|| nothing_shown(panel)))}
            <div class="list-pane" hidden=move || is_empty.get()>
                {list::list(panel)}
                {footer(panel)}
            </div>
            {live(detail)}
        </div>
    }
    .into_any()
}

/// Why there are no calls to show, and what to do about it.
pub fn nothing_shown(panel: Panel) -> AnyView {
    let (loaded, filter) = (panel.feed().loaded, panel.filter());
    let filtered = memo(move || filter.is_active());
    let reason = move || {
        match (loaded.get(), filtered.get()) {
        (false, _) => view! { class = "mv", <p class="empty"><span class="spinner" /> "Reading the log…"</p> }.into_any(),
        (true, true) => view! { class = "mv",
            <Empty glyph=Glyph::SEARCH title="No calls match">
                <p>"Try other words, or widen the filters."</p>
                {button("plain", Glyph::CLOSE, "Reset filters", move || filter.reset())}
            </Empty>
        }
        .into_any(),
        (true, false) => view! { class = "mv",
            <Empty glyph=Glyph::LIST title="No calls yet">
                <p>"Each call to this page’s tools shows up here, with its secrets masked. To open a recording, drop or paste it."</p>
                {button("", Glyph::UPLOAD, "Choose a file", move || panel.choose_file())}
            </Empty>
        }
        .into_any(),
    }
    };
    view! { class = "mv", <div class="scroll vacant">{live(reason)}</div> }.into_any()
}

/// Its buttons act on the ticked calls or, with none ticked, on all that are shown.
fn footer(panel: Panel) -> AnyView {
    let (feed, selection) = (panel.feed(), panel.selection());
    let chosen = move || if selection.count() > 0 { selection.ids() } else { feed.calls().ids() };
    let tally = move || {
        let (shown, size) = (feed.calls().len(), panel.log().size());
        let paused = if feed.paused_at.get().is_some() { "Paused · " } else { "" };
        match selection.count() {
            _ if !feed.loaded.get() => "Reading the log…".to_owned(),
            0 if panel.filter().is_active() => format!("{paused}{} of {}", count(shown), counted(size, "call")),
            0 => format!("{paused}{}", counted(shown, "call")),
            ticked => format!("{} selected", count(ticked)),
        }
    };
    view! { class = "mv",
        <fieldset class="list-foot" class:ticked=move || { selection.count() > 0 } disabled=move || !feed.loaded.get()>
            {button("ghost small square if-ticked", Glyph::CLOSE, "Select none", move || selection.tick_only(&Array::new()))}
            <p class="spacer ellipsis figures tally">{live(tally)}</p>
            {button("ghost small danger if-ticked", Glyph::TRASH, "Delete selected", move || panel.delete(&selection.ids()))}
            {button("ghost small", Glyph::BUG, "Report these", move || panel.report(chosen()))}
            {button("ghost small", Glyph::REPLAY, "Replay these", move || panel.replay(chosen()))}
        </fieldset>
    }
    .into_any()
}
