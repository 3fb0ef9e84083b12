//! A field: a leaf with one control, or a group of other fields.

use std::sync::Arc;

use leptos::prelude::*;
use machvive_form::{Edit, FieldId, FieldView, Role, Widget};

use super::actions::Actions;
use super::control::Control;
use super::labels::{Heading, Help, Messages};
use super::members::Members;
use super::{FieldHandle, FormHandle};

/// A narrow panel indents groups to this depth, and any panel to `MAX_INDENTS`. Deeper fields would have no room left.
const MAX_NARROW_INDENTS: usize = 3;
const MAX_INDENTS: usize = 8;

/// A field keeps its elements for as long as this stays the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FieldKey {
    id: FieldId,
    is_leaf: bool,
    is_entry: bool,
}

impl FieldKey {
    pub fn of(view: &FieldView) -> Self {
        let is_leaf = matches!(
            view.widget,
            Widget::Text(_) | Widget::Number(_) | Widget::Json(_) | Widget::Checkbox(_) | Widget::Select { .. }
        );
        Self { id: view.id, is_leaf, is_entry: matches!(view.role, Role::Entry(_)) }
    }
}

#[component]
pub(super) fn Field(form: FormHandle, key: FieldKey) -> AnyView {
    let Some(first) = form.session.read_value().read(|input| input.field(key.id).cloned()) else {
        return ().into_any();
    };
    // A field that has left the form keeps its last view until its group removes it.
    let view = Memo::new(move |last: Option<&Arc<FieldView>>| {
        form.session.read_value().watch(|input| input.field(key.id).or(last).unwrap_or(&first).clone())
    });
    let labels = Memo::new_with_compare(
        move |_| view.get(),
        |old: Option<&Arc<FieldView>>, new| old.zip(new).is_none_or(|(old, new)| !has_same_labels(old, new)),
    );
    let field = FieldHandle { form, id: key.id, view, labels };
    let frame = match key.is_leaf {
        true => view! { class = "mv", <Leaf field /> }.into_any(),
        false => view! { class = "mv", <Group field /> }.into_any(),
    };
    if key.is_entry {
        view! { class = "mv", <div class="entry"><EntryName field /> {frame}</div> }.into_any()
    } else {
        frame
    }
}

#[component]
fn Leaf(field: FieldHandle) -> impl IntoView {
    let labels = field.labels;
    view! { class = "mv",
        <div class="field leaf" data-field=field.id data-kind=move || kind(&labels.read().role)>
            <label class="field-head" for=field.control_id()>{move || view! { class = "mv", <Heading view=labels.get() /> }}</label>
            <Control field />
            <Status field />
            {move || view! { class = "mv", <Help view=labels.get() /> }}
        </div>
    }
}

/// What is wrong with a field, and its buttons.
#[component]
fn Status(field: FieldHandle) -> impl IntoView {
    move || view! { class = "mv", <Messages view=field.view.get() /> <Actions field view=field.view.get() /> }
}

#[component]
fn Group(field: FieldHandle) -> impl IntoView {
    let labels = field.labels;
    let depth = move || labels.read().pointer.matches('/').count();
    let head = move || {
        let path = (depth() > MAX_NARROW_INDENTS).then(|| labels.read().pointer.clone());
        let path = path.map(|path| view! { class = "mv", <span class="field-path">{path}</span> });
        view! { class = "mv",
            <p class="field-head" id=format!("l{}", field.id)><Heading view=labels.get() /> {path}</p>
            <Help view=labels.get() />
        }
    };
    let indent = move || match depth() {
        ..=MAX_NARROW_INDENTS => None,
        depth if depth <= MAX_INDENTS => Some("if-wide"),
        _ => Some("never"),
    };
    view! { class = "mv",
        <div
            class="field group"
            class:refused=move || field.view.read().error.is_some()
            role="group"
            aria-labelledby=format!("l{}", field.id)
            data-field=field.id
            data-kind=move || kind(&labels.read().role)
            data-indent=indent
        >
            {head}
            <Control field />
            <Members field />
            <Status field />
        </div>
    }
}

/// Holds the name that the user gives a property.
#[component]
fn EntryName(field: FieldHandle) -> impl IntoView {
    let name = move || match &field.view.read().role {
        Role::Entry(name) => name.clone(),
        _ => String::new(),
    };
    view! { class = "mv",
        <input
            class="mono"
            id=format!("n{}", field.id)
            aria-label="Property name"
            placeholder="name"
            spellcheck="false"
            autocapitalize="off"
            prop:value=name
            on:input=move |event| field.edit(Edit::Rename(event_target_value(&event)))
        />
    }
}

fn has_same_labels(old: &FieldView, new: &FieldView) -> bool {
    (&old.pointer, &old.role, &old.about, old.required, old.shows_description)
        == (&new.pointer, &new.role, &new.about, new.required, new.shows_description)
}

fn kind(role: &Role) -> &'static str {
    match role {
        Role::Root => "root",
        Role::Member(_) => "member",
        Role::Entry(_) => "value",
        Role::Item(_) | Role::Row { .. } => "item",
        Role::Branch => "branch",
    }
}
