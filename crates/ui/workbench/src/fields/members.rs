//! The fields inside a group, and the button that adds to them.

use leptos::prelude::*;
use machvive_form::{Edit, Role, Widget};
use machvive_kit::{Glyph, Icon};

use super::FieldHandle;
use super::actions::first_control;
use super::field::{Field, FieldKey};

#[component]
pub(super) fn Members(field: FieldHandle) -> impl IntoView {
    let form = field.form;
    let members = Memo::new(move |_| {
        form.session.read_value().watch(|input| {
            let children = input.field(field.id).into_iter().flat_map(|group| &group.children);
            let drawn = children.take_while(|&&id| input.is_drawn(id));
            drawn.filter_map(|&id| Some(FieldKey::of(input.field(id)?))).collect::<Vec<_>>()
        })
    });
    let footer = move || {
        let view = field.view.get();
        let (edit, words) = match view.widget {
            Widget::List { can_add: true } => (Edit::Add, "Add item"),
            Widget::Object { can_add: true } => (Edit::Add, "Add property"),
            Widget::Folded => (Edit::Open, "Show fields"),
            Widget::Object { .. } if view.role == Role::Root && view.children.is_empty() => {
                return view! { class = "mv", <p class="field-none">"This tool takes no input."</p> }.into_any();
            }
            _ => return ().into_any(),
        };
        view! { class = "mv",
            <button type="button" class="btn small group-action" on:click=move |_| _ = extend(field, edit.clone())>
                <Icon glyph=Glyph::PLUS />
                {words}
            </button>
        }
        .into_any()
    };
    view! { class = "mv",
        <div class="members">
            <For each=move || members.get() key=|key| *key children=move |key| view! { class = "mv", <Field form key /> } />
            {footer}
        </div>
    }
}

/// Adds to a group or opens it, and moves the focus to what is new.
fn extend(group: FieldHandle, edit: Edit) -> Option<()> {
    let is_addition = edit == Edit::Add;
    group.edit(edit);
    let newest = group.form.session.try_get_value()?.read(|input| input.field(group.id)?.children.last().copied());
    group.form.focus_when_drawn(match newest.filter(|_| is_addition) {
        Some(added) => vec![format!("#n{added}"), first_control(added)],
        None => vec![first_control(group.id)],
    });
    Some(())
}
