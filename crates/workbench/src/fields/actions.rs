//! A field's buttons. `events.rs` turns their `data-action` into an edit.

use leptos::prelude::*;
use machvive_form::{FieldId, FieldView, Presence, Role, Widget};
use machvive_ui::{Glyph, Icon};

use super::field::name;

pub(super) fn actions(view: &FieldView) -> Option<impl IntoView + use<>> {
    let id = view.id;
    let literal = |action: &'static str, json: &'static str, pressed: bool| {
        view! { class = "mv",
            <button type="button" class="literal" data-for=id data-action=action aria-pressed=pressed.to_string() title=format!("Send {json} as {}", name(view))>
                {json}
            </button>
        }
        .into_any()
    };
    let icon = |action: &'static str, glyph: Glyph, label: String, disabled: bool| {
        view! { class = "mv",
            <button type="button" class="btn ghost square small" data-for=id data-action=action title=label.clone() aria-label=label disabled=disabled>
                <Icon glyph />
            </button>
        }
        .into_any()
    };

    let mut buttons = Vec::new();
    buttons.extend(view.empty_value.map(|json| literal("empty", json, view.presence == Presence::Empty)));
    if view.about.nullable && !matches!(view.widget, Widget::Select { .. }) && view.role != Role::Branch {
        buttons.push(literal("null", "null", view.presence == Presence::Null));
    }
    if view.clearable {
        buttons.push(icon("clear", Glyph::CLOSE, format!("Clear {}", name(view)), false));
    }
    if let Role::Row { first, last, .. } = view.role {
        buttons.push(icon("up", Glyph::ARROW_UP, format!("Move {} up", name(view)), first));
        buttons.push(icon("down", Glyph::ARROW_DOWN, format!("Move {} down", name(view)), last));
    }
    if matches!(view.role, Role::Row { .. } | Role::Entry(_)) {
        buttons.push(icon("remove", Glyph::TRASH, format!("Remove {}", name(view)), false));
    }
    (!buttons.is_empty()).then(|| view! { class = "mv", <span class="field-actions">{buttons}</span> })
}

/// The button at the foot of a group.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct GroupAction {
    action: &'static str,
    words: &'static str,
}

pub(super) fn group_action(view: &FieldView) -> Option<GroupAction> {
    let (action, words) = match view.widget {
        Widget::List { can_add: true } => ("add", "Add item"),
        Widget::Object { can_add: true } => ("add", "Add property"),
        Widget::Folded => ("open", "Show fields"),
        _ => return None,
    };
    Some(GroupAction { action, words })
}

impl GroupAction {
    pub fn draw(self, id: FieldId) -> impl IntoView {
        view! { class = "mv",
            <button type="button" class="btn small group-action" data-for=id data-action=self.action>
                <Icon glyph=Glyph::PLUS />
                {self.words}
            </button>
        }
    }
}
