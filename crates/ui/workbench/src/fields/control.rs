//! The native controls. Each leaf has `data-pointer`, and an option's value is its JSON text.

use machvive_form::{FieldView, Role, Widget};
use machvive_kit::js;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlInputElement};

use super::labels::{described_by, name};
use super::stamp::{Stamp, Write};
use crate::secrets::Secrets;

/// Properties with these names usually hold several lines.
const LONG_NAMES: [&str; 9] =
    ["body", "comment", "content", "description", "details", "markdown", "message", "notes", "prompt"];

// Not `type="number"`, which hides from us whatever it cannot read, nor `inputmode`, whose keypads lack a minus.
static LINE: Stamp = Stamp("input", &[("type", "text"), ("spellcheck", "false"), ("autocapitalize", "off")]);
static LINES: Stamp = Stamp("textarea", &[("rows", "2"), ("spellcheck", "false"), ("autocapitalize", "off")]);
static CHECKBOX: Stamp = Stamp("input", &[("type", "checkbox")]);
static SELECT: Stamp = Stamp("select", &[]);
static BRANCH_PICKER: Stamp = Stamp("select", &[("class", "branch-picker"), ("data-action", "pick")]);
static CHOICES: Stamp = Stamp("div", &[("class", "choices")]);
static CHOICE: Stamp = Stamp("label", &[]);
static TOGGLE: Stamp = Stamp("input", &[("type", "checkbox"), ("data-action", "toggle")]);
static WITH_PICKER: Stamp = Stamp("div", &[("class", "with-picker")]);
static DATE_PICKER: Stamp = Stamp("input", &[("type", "date"), ("tabindex", "-1")]);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = web_sys::Node, js_name = Option)]
    type SelectOption;
    #[wasm_bindgen(constructor, js_class = Option)]
    fn new(label: &str, value: &str) -> SelectOption;
}

/// Appends a leaf's control, still blank. Gives the element that was appended, and the control in it.
pub(super) fn add_leaf(frame: &Element, view: &FieldView, secrets: &Secrets) -> (Element, Element) {
    let control = match &view.widget {
        Widget::Checkbox(_) => CHECKBOX.copy(),
        Widget::Select { choices, .. } => {
            let (select, default) = (SELECT.copy(), view.about.default.as_ref());
            add_option(&select, &default.map_or("Not set".into(), |json| format!("Not set (default {json})")), "");
            choices.iter().for_each(|choice| add_option(&select, &choice.label, &choice.json));
            if view.about.nullable {
                add_option(&select, "null", "null");
            }
            select
        }
        _ => text_control(view, secrets.conceals(view)),
    };
    let id = view.id.to_string();
    control.set_id(&["f", &id].concat());
    control.set("data-for", &id);
    control.set("data-pointer", &view.pointer);
    control.set("aria-describedby", &described_by(view));
    if view.required && !matches!(view.widget, Widget::Checkbox(_)) {
        control.set("aria-required", "true");
    }
    let is_date = matches!(view.widget, Widget::Text(_)) && view.about.format.as_deref() == Some("date");
    if !is_date || is_long(view) {
        _ = frame.append_child(&control);
        return (control.clone(), control);
    }
    let both = frame.add(&WITH_PICKER);
    _ = both.append_child(&control);
    let picker = both.add(&DATE_PICKER);
    picker.set("data-for", &id);
    picker.set("aria-label", &["Pick a date for ", &name(view)].concat());
    (both, control)
}

fn text_control(view: &FieldView, concealed: bool) -> Element {
    let is_json = matches!(view.widget, Widget::Json(_));
    let control = if is_json || (is_long(view) && !concealed) { LINES.copy() } else { LINE.copy() };
    if is_json {
        control.set_class_name("mono");
    } else if concealed {
        control.set("autocomplete", "new-password");
        if matches!(view.widget, Widget::Text(_)) {
            control.set("type", "password");
        }
    }
    view.about.default.as_ref().inspect(|default| control.set("placeholder", default));
    control
}

/// Appends the controls that a group has of its own, still blank.
pub(super) fn add_to_group(frame: &Element, view: &FieldView) -> Vec<Element> {
    let id = view.id.to_string();
    match &view.widget {
        Widget::Union { labels, .. } => {
            let picker = frame.add(&BRANCH_PICKER);
            picker.set("data-for", &id);
            picker.set("data-branch", &view.pointer);
            picker.set("aria-label", &["Kind of ", &name(view)].concat());
            labels.iter().enumerate().for_each(|(index, label)| add_option(&picker, label, &index.to_string()));
            vec![picker]
        }
        Widget::Checkboxes { choices, .. } => {
            let list = frame.add(&CHOICES);
            let boxes = choices.iter().map(|choice| {
                let label = list.add(&CHOICE);
                let checkbox = label.add(&TOGGLE);
                checkbox.set("data-for", &id);
                checkbox.set("data-pointer", &view.pointer);
                checkbox.set("value", &choice.json);
                _ = label.append_with_str_1(&choice.label);
                checkbox
            });
            boxes.collect()
        }
        _ => Vec::new(),
    }
}

fn add_option(select: &Element, label: &str, value: &str) {
    _ = select.append_child(&SelectOption::new(label, value));
}

/// Has `controls` hold what `view` does. `shown` is what they hold now, unless they are blank.
pub(super) fn fill(controls: &[Element], shown: Option<&FieldView>, view: &FieldView) {
    let has_new_value = shown.is_none_or(|shown| shown.widget != view.widget);
    let has_new_verdict = shown.is_some_and(|shown| shown.error.is_some()) != view.error.is_some();
    for (index, control) in controls.iter().enumerate() {
        if has_new_verdict && !matches!(view.widget, Widget::Union { .. }) {
            control.set_or_remove("aria-invalid", view.error.is_some().then_some("true"));
        }
        let checkbox = control.unchecked_ref::<HtmlInputElement>();
        match &view.widget {
            _ if !has_new_value => {}
            Widget::Text(text) | Widget::Number(text) | Widget::Json(text) | Widget::Select { chosen: text, .. }
                if shown.is_some() || !text.is_empty() =>
            {
                js::set(control, "value", &text.into());
            }
            Widget::Union { chosen, .. } => js::set(control, "value", &chosen.to_string().into()),
            Widget::Checkbox(checked) if shown.is_some() || *checked != Some(false) => {
                checkbox.set_checked(*checked == Some(true));
                checkbox.set_indeterminate(checked.is_none());
            }
            Widget::Checkboxes { choices, chosen } => checkbox.set_checked(chosen.contains(&choices[index].json)),
            _ => {}
        }
    }
}

/// Whether the controls that were drawn for `shown` serve `view` too. Typing keeps them, and so the caret.
pub(super) fn fits(shown: &FieldView, view: &FieldView) -> bool {
    match (&shown.widget, &view.widget) {
        (Widget::Text(_), Widget::Text(now)) => !now.contains('\n') || is_long(shown),
        (Widget::Select { choices: before, .. }, Widget::Select { choices: now, .. })
        | (Widget::Checkboxes { choices: before, .. }, Widget::Checkboxes { choices: now, .. }) => before == now,
        (Widget::Union { labels: before, .. }, Widget::Union { labels: now, .. }) => before == now,
        (before, now) => std::mem::discriminant(before) == std::mem::discriminant(now),
    }
}

/// Whether a text field gets several lines.
fn is_long(view: &FieldView) -> bool {
    let has_long_name = matches!(&view.role, Role::Member(name) if LONG_NAMES.contains(&name.as_str()));
    matches!(&view.widget, Widget::Text(text) if view.about.long || has_long_name || text.contains(['\n', '\r']))
}
