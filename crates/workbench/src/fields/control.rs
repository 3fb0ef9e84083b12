//! The native controls. Each leaf has `data-pointer`, and an option's value is its JSON text.

use leptos::prelude::*;
use machvive_form::{Choice, FieldView, Role, Widget};

use super::field::{has_help, name};

/// Properties with these names usually hold several lines.
const LONG_NAMES: [&str; 9] =
    ["body", "comment", "content", "description", "details", "markdown", "message", "notes", "prompt"];

pub(super) fn control(view: RwSignal<FieldView>, now: &FieldView, concealed: bool) -> AnyView {
    let (id, pointer) = (now.id, now.pointer.clone());
    let invalid = move || view.read().error.is_some().then_some("true");
    let value = move || match &view.read().widget {
        Widget::Text(text) | Widget::Number(text) | Widget::Json(text) | Widget::Select { chosen: text, .. } => {
            text.clone()
        }
        _ => String::new(),
    };
    let element_id = format!("f{id}");
    let described_by = if has_help(now) { format!("e{id} h{id}") } else { format!("e{id}") };
    let required = now.required.then_some("true");
    let placeholder = now.about.default.clone();

    match &now.widget {
        Widget::Checkbox(_) => view! { class = "mv",
            <input
                type="checkbox" id=element_id data-for=id data-pointer=pointer aria-describedby=described_by aria-invalid=invalid
                prop:checked=move || view.read().widget == Widget::Checkbox(Some(true))
                prop:indeterminate=move || view.read().widget == Widget::Checkbox(None)
            />
        }
        .into_any(),
        Widget::Select { choices, .. } => {
            let unset = now.about.default.as_ref().map_or("Not set".to_owned(), |default| format!("Not set (default {default})"));
            let null = now.about.nullable.then(|| ("null".to_owned(), "null".to_owned()));
            let listed = choices.iter().map(|choice| (choice.json.clone(), choice.label.clone()));
            let options = [(String::new(), unset)].into_iter().chain(listed).chain(null).map(option).collect_view();
            view! { class = "mv",
                <select id=element_id data-for=id data-pointer=pointer aria-describedby=described_by aria-required=required aria-invalid=invalid prop:value=value>
                    {options}
                </select>
            }
            .into_any()
        }
        Widget::Checkboxes { choices, .. } => {
            let boxes = choices.iter().map(|choice| checkbox(view, now, choice.clone())).collect_view();
            view! { class = "mv", <div class="choices">{boxes}</div> }.into_any()
        }
        widget if matches!(widget, Widget::Json(_)) || (is_long(now) && !concealed) => view! { class = "mv",
            <textarea
                id=element_id data-for=id data-pointer=pointer aria-describedby=described_by aria-required=required aria-invalid=invalid
                class:mono=matches!(widget, Widget::Json(_)) rows="2" spellcheck="false" autocapitalize="off" placeholder=placeholder prop:value=value
            />
        }
        .into_any(),
        widget => {
            let is_text = matches!(widget, Widget::Text(_));
            // Not `type="number"`, which hides from us whatever it cannot read, nor `inputmode`, whose keypads lack a minus.
            let input = view! { class = "mv",
                <input
                    type=if concealed && is_text { "password" } else { "text" } autocomplete=concealed.then_some("new-password")
                    id=element_id data-for=id data-pointer=pointer aria-describedby=described_by aria-required=required aria-invalid=invalid
                    spellcheck="false" autocapitalize="off" placeholder=placeholder prop:value=value
                />
            };
            if !is_text || now.about.format.as_deref() != Some("date") {
                return input.into_any();
            }
            view! { class = "mv",
                <div class="with-picker">
                    {input}
                    <input type="date" data-for=id tabindex="-1" aria-label=format!("Pick a date for {}", name(now)) />
                </div>
            }
            .into_any()
        }
    }
}

/// Whether a text field gets several lines.
pub(super) fn is_long(view: &FieldView) -> bool {
    let has_long_name = matches!(&view.role, Role::Member(name) if LONG_NAMES.contains(&name.as_str()));
    matches!(&view.widget, Widget::Text(text) if view.about.long || has_long_name || text.contains(['\n', '\r']))
}

pub(super) fn branch_picker(view: RwSignal<FieldView>, now: &FieldView) -> AnyView {
    let Widget::Union { labels, .. } = &now.widget else { return ().into_any() };
    let chosen = move || match view.read().widget {
        Widget::Union { chosen, .. } => chosen.to_string(),
        _ => String::new(),
    };
    let options =
        labels.iter().enumerate().map(|(index, label)| option((index.to_string(), label.clone()))).collect_view();
    view! { class = "mv",
        <select class="branch-picker" data-for=now.id data-action="pick" data-branch=now.pointer.clone() aria-label=format!("Kind of {}", name(now)) prop:value=chosen>
            {options}
        </select>
    }
    .into_any()
}

fn option((value, label): (String, String)) -> impl IntoView {
    view! { class = "mv", <option value=value>{label}</option> }
}

fn checkbox(view: RwSignal<FieldView>, now: &FieldView, Choice { json, label }: Choice) -> impl IntoView + use<> {
    let value = json.clone();
    let is_chosen = move || matches!(&view.read().widget, Widget::Checkboxes { chosen, .. } if chosen.contains(&json));
    view! { class = "mv",
        <label>
            <input
                type="checkbox" data-for=now.id data-action="toggle" data-pointer=now.pointer.clone() value=value
                aria-invalid=move || view.read().error.is_some().then_some("true") prop:checked=is_chosen
            />
            {label}
        </label>
    }
}
