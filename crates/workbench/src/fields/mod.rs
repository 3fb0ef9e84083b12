//! The form's fields. They carry no listeners: three on their container serve them all.

mod actions;
mod control;
mod events;
mod field;
mod store;

use leptos::prelude::*;

pub(crate) use events::focus_first;
pub(crate) use store::FieldStore;

use crate::workbench::Current;

#[component]
pub(crate) fn Fields(session: Current) -> impl IntoView {
    let root = move || {
        let current = session.get_value();
        current.redefined.track();
        field::field(session, current.fields.root())
    };
    view! { class = "mv",
        <div
            class="fields"
            on:input=move |event| _ = events::on_input(&session.get_value(), &event)
            on:click=move |event| _ = events::on_click(&session.get_value(), &event)
            on:paste=move |event| _ = events::on_paste(&session.get_value(), &event)
        >
            {root}
        </div>
    }
}
