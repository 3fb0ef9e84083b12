//! The form's fields. They carry no listeners: three on their container serve them all.

mod actions;
mod control;
mod events;
mod field;
mod store;

use leptos::{prelude::*, task::spawn_local};
use machvive_ui::browser::after_paint;

pub(crate) use events::focus_first;
pub(crate) use store::FieldStore;

use crate::workbench::Current;

/// With more fields than this, the browser lays out only those in view. With fewer, Chromium's autofill reads each
/// control, which is dearer for one that is not laid out.
const MANY_FIELDS: usize = 200;

#[component]
pub(crate) fn Fields(session: Current) -> impl IntoView {
    let has_many = Memo::new(move |_| {
        let current = session.get_value();
        current.changed.track();
        current.fields.leaves() > MANY_FIELDS
    });
    let is_first_frame = RwSignal::new(true);
    spawn_local(async move {
        after_paint().await;
        is_first_frame.try_set(false);
    });
    let root = move || {
        let current = session.get_value();
        current.redefined.track();
        field::field(session, current.fields.root())
    };
    view! { class = "mv",
        <div
            class="fields"
            class:many=has_many
            class:first-frame=is_first_frame
            on:input=move |event| _ = events::on_input(&session.get_value(), &event)
            on:click=move |event| _ = events::on_click(&session.get_value(), &event)
            on:paste=move |event| _ = events::on_paste(&session.get_value(), &event)
        >
            {root}
        </div>
    }
}
