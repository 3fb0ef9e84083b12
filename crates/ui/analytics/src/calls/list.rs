//! The list of calls, and its keys.

use super::row::ListRow;
use crate::state::Panel;
use crate::widgets::VirtualList;
use leptos::{ev::KeyboardEvent, prelude::*};
use machvive_kit::{Glyph, Icon, format::counted};
use web_sys::Element;

#[component]
pub fn CallList() -> impl IntoView {
    let panel = Panel::current();
    let Panel { feed, selection, .. } = panel;
    let count = Memo::new(move |_| feed.calls().len().saturating_sub(feed.held.get()));
    let cursor = Memo::new(move |_| feed.calls().index_of(&selection.cursor.get()?)?.checked_sub(feed.held.get()));
    let on_move = move |row: usize, extend: bool| {
        let index = row + feed.held.get();
        if extend {
            selection.extend_to(index);
        }
        selection.cursor.set(feed.calls().row(index).map(|call| call.id));
    };
    let show_held = move |_| {
        feed.reveal(0);
        panel.focus(&["#calls"]);
    };
    Effect::new(move || {
        if feed.scroller.is_at_top() && feed.held.get() > 0 {
            feed.held.set(0);
        }
    });
    view! { class = "mv",
        <div class="list" on:keydown=move |event| on_key(panel, &event, cursor.get())>
            <VirtualList
                scroller=feed.scroller
                id="calls"
                label="Calls"
                multiple=true
                count
                cursor
                on_move
                row=move |row| view! { class = "mv", <ListRow row count cursor /> }
            />
            <button type="button" class="btn primary small fresh" hidden=move || feed.held.get() == 0 on:click=show_held>
                <Icon glyph=Glyph::ARROW_UP />
                {move || counted(feed.held.get(), "new call")}
            </button>
        </div>
    }
}

fn on_key(panel: Panel, event: &KeyboardEvent, cursor: Option<usize>) {
    let Panel { feed, selection, .. } = panel;
    let index = cursor.unwrap_or(feed.scroller.on_screen().start) + feed.held.get();
    let id_at = |index| feed.calls().row(index).map(|call| call.id);
    let Some(id) = id_at(index).filter(|_| event_target::<Element>(event).id() == "calls") else { return };
    match (event.key().as_str(), event.ctrl_key() || event.meta_key()) {
        ("a", true) => selection.tick_all(),
        ("z", true) => panel.undo_removal(),
        (" ", _) => {
            selection.toggle(&id);
            selection.cursor.set(Some(id));
        }
        ("Enter", _) => panel.open_call(id),
        ("Delete" | "Backspace", _) if selection.count() > 0 => panel.delete(selection.ids()),
        ("Delete" | "Backspace", _) if cursor.is_some() => {
            let neighbour = id_at(index + 1).or_else(|| id_at(index.checked_sub(1)?));
            panel.delete(vec![id]);
            selection.cursor.set(neighbour);
        }
        ("Escape", _) if selection.count() > 0 => selection.untick_all(),
        ("Escape", _) if selection.reading.get() => selection.reading.set(false),
        _ => return,
    }
    event.prevent_default();
    event.stop_propagation();
}
