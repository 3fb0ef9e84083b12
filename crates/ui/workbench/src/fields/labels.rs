//! What is written around a field: its heading, its help and its error.

use machvive_form::{FieldView, Role};
use web_sys::Element;

use super::stamp::{Stamp, Write};

static TITLE: Stamp = Stamp("span", &[("class", "field-title")]);
static NAME: Stamp = Stamp("span", &[("class", "field-name")]);
static TYPE: Stamp = Stamp("span", &[("class", "field-type")]);
static HELP: Stamp = Stamp("p", &[("class", "field-help")]);
static HINTS: Stamp = Stamp("span", &[("class", "field-hints")]);
static ERROR: Stamp = Stamp("p", &[("class", "field-error")]);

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

pub(super) fn fill_heading(head: &Element, view: &FieldView) {
    let name = name(view);
    if let Some(title) = view.about.title.as_ref().filter(|title| !title.eq_ignore_ascii_case(&name)) {
        head.add_with_text(&TITLE, &[title, " "].concat());
    }
    let name = head.add_with_text(&NAME, &name);
    let is_marked = view.required && matches!(view.role, Role::Member(_) | Role::Item(_));
    if is_marked {
        name.set_class_name("field-name required");
    }
    head.add_with_text(&TYPE, &[" ", &view.about.type_name, if is_marked { " · required" } else { "" }].concat());
}

/// The ids of the field's error and help.
pub(super) fn described_by(view: &FieldView) -> String {
    if has_help(view) { format!("e{0} h{0}", view.id) } else { format!("e{}", view.id) }
}

fn has_help(view: &FieldView) -> bool {
    view.shows_description || !view.about.hints.is_empty()
}

pub(super) fn add_help(frame: &Element, view: &FieldView) {
    if !has_help(view) {
        return;
    }
    let description = view.about.description.as_ref().filter(|_| view.shows_description);
    let help = frame.add_with_text(&HELP, &description.map(|text| [text, " "].concat()).unwrap_or_default());
    help.set_id(&format!("h{}", view.id));
    if !view.about.hints.is_empty() {
        help.add_with_text(&HINTS, &view.about.hints);
    }
}

pub(super) fn draw_error(view: &FieldView) -> Option<Element> {
    let message = view.error.as_ref()?;
    let error = ERROR.copy();
    error.set_id(&format!("e{}", view.id));
    error.set_text_content(Some(message));
    Some(error)
}
