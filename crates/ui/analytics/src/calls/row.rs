//! One line of the list of calls.

use crate::widgets::{Badge, Look, Mark, has_duration};
use crate::{clock, state::Panel};
use leptos::prelude::*;
use machvive_kit::{Glyph, Icon, TroubleBadges};
use machvive_model::{Caller, Status, duration_text, query::CallRow};
use web_sys::{Element, MouseEvent};

#[component]
pub fn ListRow(row: usize, count: Memo<usize>, cursor: Memo<Option<usize>>) -> impl IntoView {
    let panel = Panel::current();
    let Panel { feed, selection, .. } = panel;
    let call = Memo::new(move |_| feed.calls().row(row + feed.held.get()).unwrap_or_default());
    let on_click = move |event: MouseEvent| {
        let id = call.read().id.clone();
        let on_tick = matches!(event_target::<Element>(&event).closest(".tick"), Ok(Some(_)));
        if event.shift_key() {
            selection.extend_to(row + feed.held.get());
        } else if on_tick || event.ctrl_key() || event.meta_key() {
            selection.toggle(&id);
        } else {
            selection.reading.set(true);
            // A narrow panel shows the detail in place of the list.
            panel.focus(&["#calls", ".detail"]);
        }
        selection.cursor.set(Some(id));
    };
    view! { class = "mv",
        <div
            class="row"
            part="call"
            role="option"
            id=format!("calls-{row}")
            data-tool=move || call.read().tool.clone()
            data-status=move || call.read().status.as_str()
            aria-posinset=row + 1
            aria-setsize=move || count.get()
            aria-selected=move || selection.is_ticked(&call.read().id).to_string()
            aria-current=move || (cursor.get() == Some(row)).to_string()
            on:click=on_click
        >
            <span class="tick"><Icon glyph=Glyph::CHECK /></span>
            {move || view! { class = "mv", <RowContent call=call.get() /> }}
        </div>
    }
}

#[component]
fn RowContent(call: CallRow) -> impl IntoView {
    view! { class = "mv",
        <Mark look=Look::of_call(call.status, &call.troubles) />
        <CallName call=call.clone() />
        <span class="row-preview mono ellipsis">{call.preview}</span>
        <span class="row-caller">{call.caller.map(Caller::as_str)}</span>
        <span class="row-took">{has_duration(call.status).then(|| duration_text(call.duration_ms))}</span>
        <span class="row-time">{clock::brief(clock::millis(call.started_at))}</span>
    }
}

/// A call's tool, with a badge for whatever is remarkable about it.
#[component]
pub fn CallName(call: CallRow) -> impl IntoView {
    let CallRow { tool, status, troubles, edited, has_note, .. } = call;
    view! { class = "mv",
        <span class="row-name">
            <span class="ellipsis">{tool}</span>
            {(status != Status::Ok).then(|| view! { class = "mv", <Badge look=status words=status.as_str() /> })}
            <TroubleBadges troubles />
            {edited.then(|| view! { class = "mv", <Badge words="edited" /> })}
            {has_note.then(|| view! { class = "mv", <Icon glyph=Glyph::NOTE /> })}
        </span>
    }
}
