//! The buttons beside a field's label.

use std::sync::Arc;

use leptos::prelude::*;
use machvive_form::{Edit, FieldId, FieldView, Presence, Role, Widget};
use machvive_kit::{Glyph, Icon};

use super::FieldHandle;
use super::labels::name;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Empty,
    Null,
    Clear,
    Up,
    Down,
    Remove,
}

impl Action {
    /// Its `data-action`.
    fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Null => "null",
            Self::Clear => "clear",
            Self::Up => "up",
            Self::Down => "down",
            Self::Remove => "remove",
        }
    }

    fn edit(self) -> Edit {
        match self {
            Self::Empty => Edit::Empty,
            Self::Null => Edit::Null,
            Self::Clear => Edit::Clear,
            Self::Up => Edit::MoveUp,
            Self::Down => Edit::MoveDown,
            Self::Remove => Edit::Remove,
        }
    }

    fn button(self, field: FieldId) -> String {
        format!("[data-field='{field}'] > .field-actions > [data-action={}]:enabled", self.name())
    }

    /// The button may go, move or be disabled by its own edit, so the focus goes to the nearest thing that is left.
    fn press(self, field: FieldHandle) {
        let buttons = |actions: &[Self]| actions.iter().map(|action| action.button(field.id)).collect::<Vec<_>>();
        let next = match self {
            Self::Up | Self::Down => buttons(&[self, Self::Up, Self::Down]),
            Self::Remove => parent(field).map_or_else(Vec::new, |group| {
                vec![format!("[data-field='{group}'] > .members > .group-action"), first_control(group)]
            }),
            _ => [buttons(&[self]), vec![first_control(field.id)]].concat(),
        };
        field.edit_and_focus(self.edit(), next);
    }
}

/// A selector for the first control inside a field.
pub(super) fn first_control(field: FieldId) -> String {
    format!("[data-field='{field}'] :is(input, select, textarea, .group-action)")
}

fn parent(field: FieldHandle) -> Option<FieldId> {
    let session = field.form.session.try_get_value()?;
    session.read(|input| input.fields.iter().find(|group| group.children.contains(&field.id)).map(|group| group.id))
}

#[component]
pub(super) fn Actions(field: FieldHandle, view: Arc<FieldView>) -> impl IntoView {
    let takes_null = view.about.nullable && !matches!(view.widget, Widget::Select { .. }) && view.role != Role::Branch;
    let is_removable = matches!(view.role, Role::Row { .. } | Role::Entry(_));
    if view.empty_value.is_none() && !takes_null && !view.clearable && !is_removable {
        return None;
    }
    let name = name(&view);
    let literal = |action, json: &'static str, presence| {
        let (label, pressed) = (format!("Send {json} as {name}"), view.presence == presence);
        view! { class = "mv", <LiteralButton field action json label pressed /> }
    };
    let icon =
        |action, glyph, label, disabled| view! { class = "mv", <ActionButton field action glyph label disabled /> };
    let moves = match view.role {
        Role::Row { first, last, .. } => Some((
            icon(Action::Up, Glyph::ARROW_UP, format!("Move {name} up"), first),
            icon(Action::Down, Glyph::ARROW_DOWN, format!("Move {name} down"), last),
        )),
        _ => None,
    };
    let buttons = (
        view.empty_value.map(|json| literal(Action::Empty, json, Presence::Empty)),
        takes_null.then(|| literal(Action::Null, "null", Presence::Null)),
        view.clearable.then(|| icon(Action::Clear, Glyph::CLOSE, format!("Clear {name}"), false)),
        moves,
        is_removable.then(|| icon(Action::Remove, Glyph::TRASH, format!("Remove {name}"), false)),
    );
    Some(view! { class = "mv", <span class="field-actions">{buttons}</span> })
}

/// Sends `json`, or stops doing so.
#[component]
fn LiteralButton(
    field: FieldHandle,
    action: Action,
    json: &'static str,
    label: String,
    pressed: bool,
) -> impl IntoView {
    view! { class = "mv",
        <button
            type="button"
            class="literal"
            data-action=action.name()
            title=label
            aria-pressed=pressed.to_string()
            on:click=move |_| action.press(field)
        >
            {json}
        </button>
    }
}

#[component]
fn ActionButton(field: FieldHandle, action: Action, glyph: Glyph, label: String, disabled: bool) -> impl IntoView {
    view! { class = "mv",
        <button
            type="button"
            class="btn ghost square small"
            data-action=action.name()
            title=label.clone()
            aria-label=label
            disabled=disabled
            on:click=move |_| action.press(field)
        >
            <Icon glyph />
        </button>
    }
}
