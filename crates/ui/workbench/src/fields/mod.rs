//! The form's fields. Each draws its [`FieldView`], so a keystroke redraws only the fields that it changed.

mod actions;
mod control;
mod field;
mod file;
mod labels;
mod members;
mod text;
mod undrawn;

use std::sync::Arc;

use leptos::ev::FocusEvent;
use leptos::{html, prelude::*};
use machvive_form::{Edit, FieldId, FieldView, Widget};
use web_sys::Element;

use crate::focus;
use crate::workbench::Current;
use field::{Field, FieldKey};
use undrawn::UndrawnFields;

/// The id of an empty form beside the real one.
pub(crate) const TYPING_FORM: &str = "typing";

/// What all the fields of a form share.
#[derive(Clone, Copy)]
struct FormHandle {
    session: Current,
    container: NodeRef<html::Div>,
}

/// One field, for its view and its listeners.
#[derive(Clone, Copy)]
struct FieldHandle {
    form: FormHandle,
    id: FieldId,
    view: Memo<Arc<FieldView>>,
    /// `view`, for its name, place and help, which do not depend on the value. A keystroke does not notify it.
    labels: Memo<Arc<FieldView>>,
}

impl FieldHandle {
    fn edit(self, edit: Edit) {
        self.form.session.try_get_value().inspect(|session| session.edit(self.id, edit));
    }

    /// Edits the field, and then focuses what the first of `selectors` that finds anything finds.
    fn edit_and_focus(self, edit: Edit, selectors: Vec<String>) {
        self.edit(edit);
        self.form.focus_when_drawn(selectors);
    }

    /// The `value` of its control.
    fn value(self) -> String {
        match &self.view.read().widget {
            Widget::Text(text) | Widget::Number(text) | Widget::Json(text) | Widget::Select { chosen: text, .. } => {
                text.clone()
            }
            Widget::Union { chosen: Some(index), .. } => index.to_string(),
            _ => String::new(),
        }
    }

    fn control_id(self) -> String {
        format!("f{}", self.id)
    }
}

impl FormHandle {
    fn element(self) -> Option<Element> {
        self.container.try_get_untracked().flatten().map(Into::into)
    }

    fn focus_when_drawn(self, selectors: Vec<String>) {
        if let Some(container) = self.element() {
            focus::first_when_drawn(container, selectors);
        }
    }
}

#[component]
pub(crate) fn Fields(session: Current) -> impl IntoView {
    let form = FormHandle { session, container: NodeRef::new() };
    let root =
        Memo::new(move |_| session.read_value().watch(|input| input.fields.first().map(|root| FieldKey::of(root))));
    view! { class = "mv",
        <div class="fields" node_ref=form.container on:focusin=move_to_typing_form>
            <For each=move || root.get() key=|key| *key children=move |key| view! { class = "mv", <Field form key /> } />
            <UndrawnFields form />
        </div>
    }
}

/// At each key, Chromium's autofill reads every control of the focused one's form. So that one gets another form.
fn move_to_typing_form(event: FocusEvent) {
    let element = event_target::<Element>(&event);
    if element.matches("input, textarea") == Ok(true) {
        _ = element.set_attribute("form", TYPING_FORM);
    }
}
