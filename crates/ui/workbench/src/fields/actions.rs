//! A field's buttons. `events.rs` turns their `data-action` into an edit.

use machvive_form::{FieldView, Presence, Role, Widget};
use machvive_kit::Glyph;
use web_sys::Element;

use super::labels::name;
use super::stamp::{Stamp, Write};

static ROW: Stamp = Stamp("span", &[("class", "field-actions")]);
static LITERAL: Stamp = Stamp("button", &[("type", "button"), ("class", "literal")]);
static ICON: Stamp = Stamp("button", &[("type", "button"), ("class", "btn ghost square small")]);
static FOOTER: Stamp = Stamp("button", &[("type", "button"), ("class", "btn small group-action")]);

/// A button beside a field's label, by its `data-action`.
#[derive(PartialEq)]
pub(super) enum Action {
    /// Sends `json`.
    Literal { action: &'static str, json: &'static str, pressed: bool },
    /// Its label has the field's name between the two `words`.
    Icon { action: &'static str, glyph: Glyph, words: [&'static str; 2], disabled: bool },
}

pub(super) fn actions(view: &FieldView) -> Vec<Action> {
    let literal = |action, json, presence| Action::Literal { action, json, pressed: view.presence == presence };
    let icon = |action, glyph, words, disabled| Action::Icon { action, glyph, words, disabled };
    let mut actions = Vec::new();
    actions.extend(view.empty_value.map(|json| literal("empty", json, Presence::Empty)));
    if view.about.nullable && !matches!(view.widget, Widget::Select { .. }) && view.role != Role::Branch {
        actions.push(literal("null", "null", Presence::Null));
    }
    if view.clearable {
        actions.push(icon("clear", Glyph::CLOSE, ["Clear ", ""], false));
    }
    if let Role::Row { first, last, .. } = view.role {
        actions.push(icon("up", Glyph::ARROW_UP, ["Move ", " up"], first));
        actions.push(icon("down", Glyph::ARROW_DOWN, ["Move ", " down"], last));
    }
    if matches!(view.role, Role::Row { .. } | Role::Entry(_)) {
        actions.push(icon("remove", Glyph::TRASH, ["Remove ", ""], false));
    }
    actions
}

pub(super) fn draw_actions(view: &FieldView, actions: &[Action]) -> Option<Element> {
    let row = (!actions.is_empty()).then(|| ROW.copy())?;
    for action in actions {
        let (button, action, label) = match *action {
            Action::Literal { action, json, pressed } => {
                let button = row.add_with_text(&LITERAL, json);
                button.set("aria-pressed", if pressed { "true" } else { "false" });
                (button, action, ["Send ", json, " as ", &name(view)].concat())
            }
            Action::Icon { action, glyph, words: [before, after], disabled } => {
                let (button, label) = (row.add(&ICON), [before, &name(view), after].concat());
                button.set("aria-label", &label);
                button.set_or_remove("disabled", disabled.then_some(""));
                button.add_icon(glyph);
                (button, action, label)
            }
        };
        button.set("data-for", &view.id.to_string());
        button.set("data-action", action);
        button.set("title", &label);
    }
    Some(row)
}

/// The `data-action` and the words of the button at the foot of a group.
pub(super) fn footer(view: &FieldView) -> Option<(&'static str, &'static str)> {
    match view.widget {
        Widget::List { can_add: true } => Some(("add", "Add item")),
        Widget::Object { can_add: true } => Some(("add", "Add property")),
        Widget::Folded => Some(("open", "Show fields")),
        _ => None,
    }
}

pub(super) fn add_footer(members: &Element, view: &FieldView) -> Option<Element> {
    let (action, words) = footer(view)?;
    let button = members.add(&FOOTER);
    button.set("data-for", &view.id.to_string());
    button.set("data-action", action);
    button.add_icon(Glyph::PLUS);
    _ = button.append_with_str_1(words);
    Some(button)
}
