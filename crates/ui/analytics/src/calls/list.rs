//! The calls, newest first.

use crate::clock;
use crate::contracts::{number, parsed, text};
use crate::reactive::{effect, live, memo};
use crate::state::Panel;
use crate::widgets::{VirtualList, status_badge, status_icon};
use js_sys::Array;
use leptos::{ev::KeyboardEvent, prelude::*};
use machvive_kit::format::{counted, duration};
use machvive_kit::{Glyph, Icon, js};
use std::sync::Arc;
use wasm_bindgen::JsValue;
use web_sys::{Element, MouseEvent};

pub fn list(panel: Panel) -> AnyView {
    let (feed, selection) = (panel.feed(), panel.selection());
    let count = memo(move || feed.calls().len().saturating_sub(feed.held.get()));
    let cursor = memo(move || feed.calls().index_of(&selection.cursor.get())?.checked_sub(feed.held.get()));
    let on_move = move |row: usize, extend: bool| {
        let (calls, index) = (feed.calls(), row + feed.held.get());
        if extend {
            selection.extend_to(&calls, index);
        }
        selection.cursor.set(calls.id(index));
    };
    effect(move || {
        if feed.scroller.is_at_top() && feed.held.get() > 0 {
            feed.held.set(0);
        }
    });
    view! { class = "mv",
        <div class="list" on:keydown=move |event| on_key(panel, &event, cursor.get())>
            <VirtualList
                scroller=feed.scroller
                id="calls"
                label="Calls, newest first"
                multiple=true
                count
                cursor
                on_move=Box::new(on_move)
                row=Arc::new(move |row| call_row(panel, row, count, cursor))
            />
            <button
                type="button"
                class="btn primary small fresh"
                hidden=move || feed.held.get() == 0
                on:click=move |_| {
                    feed.reveal(0);
                    panel.focus(&["#calls"]);
                }
            >
                <Icon glyph=Glyph::ARROW_UP />
                {live(move || counted(feed.held.get(), "new call"))}
            </button>
        </div>
    }
    .into_any()
}

fn on_key(panel: Panel, event: &KeyboardEvent, cursor: Option<usize>) {
    if event_target::<Element>(event).id() != "calls" {
        return;
    }
    let (feed, selection) = (panel.feed(), panel.selection());
    let index = cursor.unwrap_or(feed.scroller.on_screen().start) + feed.held.get();
    let id = feed.calls().id(index);
    match (event.key().as_str(), event.ctrl_key() || event.meta_key()) {
        ("a", true) => selection.tick_only(&feed.calls().ids()),
        ("z", true) => panel.undo(),
        (" ", _) => {
            selection.toggle(&id);
            selection.cursor.set(id);
        }
        ("Enter", _) => {
            selection.open(id);
            panel.focus(&[".detail"]);
        }
        ("Delete" | "Backspace", _) if selection.count() > 0 => panel.delete(&selection.ids()),
        ("Delete" | "Backspace", _) if cursor.is_some() => {
            let neighbour =
                feed.calls().id(if index + 1 < feed.calls().len() { index + 1 } else { index.saturating_sub(1) });
            panel.delete(&Array::of1(&id));
            selection.cursor.set(neighbour);
        }
        ("Escape", _) if selection.count() > 0 => selection.tick_only(&Array::new()),
        ("Escape", _) if selection.reading.get() => selection.reading.set(false),
        _ => return,
    }
    event.prevent_default();
    event.stop_propagation();
}

fn call_row(panel: Panel, row: usize, count: Memo<usize>, cursor: Memo<Option<usize>>) -> AnyView {
    let (feed, selection) = (panel.feed(), panel.selection());
    let json = memo(move || feed.calls().row_json(row + feed.held.get()));
    let call = memo(move || js::get(&parsed(&json.get()), "0"));
    let id = move || js::get(&call.get(), "id");
    let on_click = move |event: MouseEvent| {
        let on_tick = matches!(event_target::<Element>(&event).closest(".tick"), Ok(Some(_)));
        if event.shift_key() {
            selection.extend_to(&feed.calls(), row + feed.held.get());
        } else if on_tick || event.ctrl_key() || event.meta_key() {
            selection.toggle(&id());
        } else {
            selection.reading.set(true);
            // A narrow panel shows the detail in place of the list.
            panel.focus(&["#calls", ".detail"]);
        }
        selection.cursor.set(id());
    };
    view! { class = "mv",
        <div
            class="row"
            part="call"
            role="option"
            id=format!("calls-{row}")
            data-tool=move || text(&call.get(), "tool")
            data-status=move || text(&call.get(), "status")
            aria-posinset=(row + 1).to_string()
            aria-setsize=move || count.get().to_string()
            aria-selected=move || selection.is_ticked(&id()).to_string()
            aria-current=move || (cursor.get() == Some(row)).to_string()
            on:click=on_click
        >
            <span class="tick"><Icon glyph=Glyph::CHECK /></span>
            {live(move || row_content(&call.get()))}
        </div>
    }
    .into_any()
}

fn row_content(call: &JsValue) -> AnyView {
    let status = text(call, "status");
    let badge = (status != "ok").then(|| status_badge(&status, status.clone()));
    let note =
        js::get(call, "hasNote").is_truthy().then(|| view! { class = "mv", <Icon glyph=Glyph::NOTE /> }.into_any());
    let took = match status.as_str() {
        "pending" | "seen" | "interrupted" => String::new(),
        _ => duration(number(call, "durationMs")),
    };
    view! { class = "mv",
        {status_icon(&status)}
        <span class="row-name">
            <span class="ellipsis">{text(call, "tool")}</span>
            {badge}
            {note}
        </span>
        <span class="row-preview mono ellipsis">{text(call, "preview")}</span>
        <span class="row-caller">{text(call, "caller")}</span>
        <span class="row-took">{took}</span>
        <span class="row-time">{clock::parse(&text(call, "startedAt")).map(clock::brief)}</span>
    }
    .into_any()
}
