//! What is written around a field: its heading, its help, and what is wrong with it.

use std::sync::Arc;

use leptos::prelude::*;
use machvive_form::{FieldView, Role};

/// What a field is called, for its label and its buttons.
pub(super) fn name(view: &FieldView) -> String {
    match &view.role {
        Role::Root => "Input".to_owned(),
        Role::Member(name) if name.trim().is_empty() => format!("\"{name}\""),
        Role::Member(name) => name.clone(),
        Role::Entry(name) if !name.is_empty() => name.clone(),
        Role::Item(index) | Role::Row { index, .. } => format!("Item {}", index + 1),
        Role::Entry(_) | Role::Branch => "Value".to_owned(),
    }
}

#[component]
pub(super) fn Heading(view: Arc<FieldView>) -> impl IntoView {
    let name = name(&view);
    let title = view.about.title.as_ref().filter(|title| !title.eq_ignore_ascii_case(&name));
    let title = title.map(|title| view! { class = "mv", <span class="field-title">{format!("{title} ")}</span> });
    let is_marked = view.required && matches!(view.role, Role::Member(_) | Role::Item(_));
    let kind = format!(" {}{}", view.about.type_name, if is_marked { " · required" } else { "" });
    view! { class = "mv", {title} <span class="field-name">{name}</span> <span class="field-type">{kind}</span> }
}

#[component]
pub(super) fn Help(view: Arc<FieldView>) -> impl IntoView {
    let description = view.about.description.as_ref().filter(|_| view.shows_description).map(|text| format!("{text} "));
    let hints = Some(view.about.hints.clone()).filter(|hints| !hints.is_empty());
    (description.is_some() || hints.is_some()).then(|| {
        let hints = hints.map(|hints| view! { class = "mv", <span class="field-hints">{hints}</span> });
        view! { class = "mv", <p class="field-help" id=format!("h{}", view.id)>{description} {hints}</p> }
    })
}

/// The field's error, or else its warning.
#[component]
pub(super) fn Messages(view: Arc<FieldView>) -> impl IntoView {
    let message = view.error.clone().or_else(|| view.warning.clone())?;
    let id = format!("e{}", view.id);
    Some(match view.error {
        Some(_) => view! { class = "mv", <p class="field-error" id=id>{message}</p> }.into_any(),
        None => view! { class = "mv", <p class="field-warning" id=id>{message}</p> }.into_any(),
    })
}
