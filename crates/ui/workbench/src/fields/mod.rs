//! The form's fields. They carry no listeners: those on their container serve them all.

mod actions;
mod control;
mod events;
mod field;
mod labels;
mod members;
mod stamp;
mod store;

use leptos::tachys::html::node_ref::NodeRefContainer;
use leptos::{html, prelude::*, task::spawn_local};
use machvive_kit::browser::after_paint;
use web_sys::Element;

pub(crate) use events::{TYPING_FORM, focus_first};
pub(crate) use store::FieldStore;

use crate::workbench::Current;
use field::Field;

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
    view! { class = "mv",
        <div
            class="fields"
            class:many=has_many
            class:first-frame=is_first_frame
            on:input=move |event| _ = events::on_input(&session.get_value(), &event)
            on:click=move |event| _ = events::on_click(&session.get_value(), &event)
            on:paste=move |event| _ = events::on_paste(&session.get_value(), &event)
            on:focusin=|event| _ = events::on_focus(&event)
            node_ref=Drawing(session)
        />
    }
}

/// Draws the fields into their container as soon as that is made, where an `Effect` would wait for a tick.
#[derive(Clone)]
struct Drawing(Current);

impl NodeRefContainer<html::Div> for Drawing {
    fn load(self, container: &Element) {
        let (session, container) = (self.0.get_value(), container.clone());
        let draw = move |drawn: Option<(u32, Option<Field>)>| {
            session.changed.track();
            let definition = session.definition.get();
            // Another schema uses the same ids for other fields.
            if let Some((_, Some(mut root))) = drawn.filter(|(drawn, _)| *drawn == definition) {
                root.update(&session);
                return (definition, Some(root));
            }
            let root = Field::draw(&session, session.fields.root());
            root.as_ref().inspect(|root| container.replace_children_with_node_1(root.element()));
            (definition, root)
        };
        StoredValue::new_local(RenderEffect::new(draw));
    }
}
