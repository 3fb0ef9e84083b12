//! The native controls. Each leaf has `data-pointer`, and an option's value is its JSON text.
//!
//! Drawing a control again would move its caret, so that happens only when its kind changes. Its attributes follow the field.

use std::sync::Arc;

use leptos::attr::Attribute;
use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_form::{Choice, Edit, Widget};

use super::FieldHandle;
use super::labels::name;
use super::text::{TextControl, TextKind};
use crate::focus;

#[derive(Clone, PartialEq)]
enum Kind {
    None,
    Text(TextKind),
    Checkbox,
    Select(Arc<[Choice]>),
    Checkboxes(Arc<[Choice]>),
    BranchPicker(Vec<String>),
}

/// A leaf's control, or those that a group has of its own.
#[component]
pub(super) fn Control(field: FieldHandle) -> impl IntoView {
    let kind = Memo::new(move |earlier: Option<&Kind>| {
        let view = field.view.get();
        match &view.widget {
            Widget::Text(_) | Widget::Number(_) | Widget::Json(_) => {
                let had_lines = matches!(earlier, Some(Kind::Text(earlier)) if earlier.has_had_lines);
                Kind::Text(TextKind::of(&view, field.form.session.read_value().conceals(&view), had_lines))
            }
            Widget::Checkbox(_) => Kind::Checkbox,
            Widget::Select { choices, .. } => Kind::Select(choices.clone()),
            Widget::Checkboxes { choices, .. } => Kind::Checkboxes(choices.clone()),
            Widget::Union { labels, .. } => Kind::BranchPicker(labels.clone()),
            Widget::Object { .. } | Widget::List { .. } | Widget::Folded => Kind::None,
        }
    });
    move || {
        keep_focus(field);
        match kind.get() {
            Kind::None => ().into_any(),
            Kind::Text(kind) => view! { class = "mv", <TextControl field kind /> }.into_any(),
            Kind::Checkbox => view! { class = "mv", <Checkbox field /> }.into_any(),
            Kind::Select(choices) => view! { class = "mv", <Select field choices /> }.into_any(),
            Kind::Checkboxes(choices) => view! { class = "mv", <Checkboxes field choices /> }.into_any(),
            Kind::BranchPicker(labels) => view! { class = "mv", <BranchPicker field labels /> }.into_any(),
        }
    }
}

/// A line break, a condition or a new schema may give a field another control, which takes over the focus.
fn keep_focus(field: FieldHandle) -> Option<()> {
    let (container, selector) = (field.form.element()?, format!("#{}", field.control_id()));
    let focused = container.query_selector(&format!("{selector}:focus")).ok()??;
    spawn_local(async move {
        focus::drawn().await;
        if !focused.is_connected() {
            focus::first(&container, &[selector]);
        }
    });
    Some(())
}

/// The attributes that every leaf's control has.
pub(super) fn common_attributes(field: FieldHandle) -> impl Attribute {
    let is_required =
        move || field.labels.read().required && !matches!(field.labels.read().widget, Widget::Checkbox(_));
    view! {
        <{..}
            id=field.control_id()
            data-pointer=move || field.labels.read().pointer.clone()
            aria-describedby=format!("e{0} h{0}", field.id)
            aria-required=move || is_required().then_some("true")
            aria-invalid=move || field.view.read().error.is_some().then_some("true")
        />
    }
}

#[component]
fn Checkbox(field: FieldHandle) -> impl IntoView {
    view! { class = "mv",
        <input
            {..common_attributes(field)}
            type="checkbox"
            prop:checked=move || field.view.read().widget == Widget::Checkbox(Some(true))
            prop:indeterminate=move || field.view.read().widget == Widget::Checkbox(None)
            on:input=move |event| field.edit(Edit::Input(event_target_checked(&event).to_string()))
        />
    }
}

#[component]
fn Select(field: FieldHandle, choices: Arc<[Choice]>) -> impl IntoView {
    let unset = move || match &field.labels.read().about.default {
        Some(json) => format!("Not set (default {json})"),
        None => "Not set".to_owned(),
    };
    let null = move || field.labels.read().about.nullable.then(|| option("null".to_owned(), "null".to_owned()));
    let choices = choices.iter().map(|choice| option(choice.label.clone(), choice.json.clone())).collect_view();
    view! { class = "mv",
        <select
            {..common_attributes(field)}
            prop:value=move || field.value()
            on:input=move |event| field.edit(Edit::Input(event_target_value(&event)))
        >
            <option value="">{unset}</option>
            {choices}
            {null}
        </select>
    }
}

#[component]
fn BranchPicker(field: FieldHandle, labels: Vec<String>) -> impl IntoView {
    let unset = move || (!field.labels.read().required).then(|| option("Not set".to_owned(), String::new()));
    let branches = labels.into_iter().enumerate().map(|(index, label)| option(label, index.to_string())).collect_view();
    view! { class = "mv",
        <select
            class="branch-picker"
            data-branch=move || field.labels.read().pointer.clone()
            aria-label=move || format!("Kind of {}", name(&field.labels.read()))
            prop:value=move || field.value()
            on:input=move |event| field.edit(event_target_value(&event).parse().map_or(Edit::Clear, Edit::Pick))
        >
            {unset}
            {branches}
        </select>
    }
}

#[component]
fn Checkboxes(field: FieldHandle, choices: Arc<[Choice]>) -> impl IntoView {
    let checkbox = |Choice { json, label }| {
        let value = json.clone();
        let is_chosen =
            move || matches!(&field.view.read().widget, Widget::Checkboxes { chosen, .. } if chosen.contains(&json));
        view! { class = "mv",
            <label>
                <input
                    type="checkbox"
                    value=value
                    data-pointer=move || field.labels.read().pointer.clone()
                    aria-invalid=move || field.view.read().error.is_some().then_some("true")
                    prop:checked=is_chosen
                    on:input=move |event| field.edit(Edit::Toggle(event_target_value(&event)))
                />
                {label}
            </label>
        }
    };
    view! { class = "mv", <div class="choices">{choices.iter().cloned().map(checkbox).collect_view()}</div> }
}

fn option(label: String, value: String) -> impl IntoView {
    view! { class = "mv", <option value=value>{label}</option> }
}
