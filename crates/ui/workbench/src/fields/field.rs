//! A field's elements, and how they follow its view.

use std::rc::Rc;

use machvive_form::{FieldId, FieldView, Role, Widget};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};

use super::actions::{Action, actions, draw_actions};
use super::members::Members;
use super::stamp::{Stamp, Write};
use super::{control, labels};
use crate::Session;

static LEAF: Stamp = Stamp("div", &[("class", "field leaf")]);
static LABEL: Stamp = Stamp("label", &[("class", "field-head")]);
static GROUP: Stamp = Stamp("div", &[("class", "field group"), ("role", "group")]);
static HEADING: Stamp = Stamp("p", &[("class", "field-head")]);
static ENTRY: Stamp = Stamp("div", &[("class", "entry")]);
static ENTRY_NAME: Stamp = Stamp(
    "input",
    &[
        ("class", "mono"),
        ("data-action", "rename"),
        ("aria-label", "Property name"),
        ("placeholder", "name"),
        ("spellcheck", "false"),
        ("autocapitalize", "off"),
    ],
);

/// A drawn field, with those inside it.
pub(super) struct Field {
    /// Holds the name that the user gives a property. That stays while the frame is drawn anew for each new pointer.
    entry: Option<Element>,
    frame: Frame,
}

struct Frame {
    view: Rc<FieldView>,
    element: Element,
    controls: Vec<Element>,
    members: Option<Members>,
    /// The error and then the buttons come after this.
    before_status: Element,
    error: Option<Element>,
    actions: Vec<Action>,
    buttons: Option<Element>,
}

impl Field {
    pub fn draw(session: &Session, id: FieldId) -> Option<Self> {
        let frame = Frame::draw(session, session.fields.view(id)?);
        let Role::Entry(name) = &frame.view.role else { return Some(Self { entry: None, frame }) };
        let entry = ENTRY.copy();
        let input = entry.add(&ENTRY_NAME);
        input.set("data-for", &id.to_string());
        input.unchecked_ref::<HtmlInputElement>().set_value(name);
        _ = entry.append_child(&frame.element);
        Some(Self { entry: Some(entry), frame })
    }

    pub fn id(&self) -> FieldId {
        self.frame.view.id
    }

    pub fn element(&self) -> &Element {
        self.entry.as_ref().unwrap_or(&self.frame.element)
    }

    /// Changes only the elements whose part of the view has changed.
    pub fn update(&mut self, session: &Session) {
        let Some(view) = session.fields.view(self.id()) else { return };
        if !Rc::ptr_eq(&view, &self.frame.view) {
            if !has_shape_of(&self.frame.view, &view) {
                let earlier = std::mem::replace(&mut self.frame, Frame::draw(session, view));
                _ = earlier.element.replace_with_with_node_1(&self.frame.element);
                return;
            }
            let shown = std::mem::replace(&mut self.frame.view, view);
            self.frame.fill(session, Some(&shown));
        }
        self.frame.members.iter_mut().flat_map(Members::fields).for_each(|field| field.update(session));
    }
}

fn has_shape_of(shown: &FieldView, view: &FieldView) -> bool {
    (&shown.pointer, &shown.role, &shown.about, shown.required)
        == (&view.pointer, &view.role, &view.about, view.required)
        && control::fits(shown, view)
}

impl Frame {
    fn draw(session: &Session, view: Rc<FieldView>) -> Self {
        let id = view.id.to_string();
        let is_leaf = matches!(
            view.widget,
            Widget::Text(_) | Widget::Number(_) | Widget::Json(_) | Widget::Checkbox(_) | Widget::Select { .. }
        );
        let element = if is_leaf { LEAF.copy() } else { GROUP.copy() };
        element.set("data-field", &id);
        element.set("data-kind", kind(&view.role));
        let head = element.add(if is_leaf { &LABEL } else { &HEADING });
        labels::fill_heading(&head, &view);
        let (before_status, controls, members) = if is_leaf {
            head.set("for", &["f", &id].concat());
            let (added, control) = control::add_leaf(&element, &view, &session.input.borrow().secrets);
            labels::add_help(&element, &view);
            (added, vec![control], None)
        } else {
            let head_id = ["l", &id].concat();
            head.set_id(&head_id);
            element.set("aria-labelledby", &head_id);
            labels::add_help(&element, &view);
            let controls = control::add_to_group(&element, &view);
            let members = Members::add(&element);
            (members.element.clone(), controls, Some(members))
        };
        let mut frame =
            Self { view, element, controls, members, before_status, error: None, actions: Vec::new(), buttons: None };
        frame.fill(session, None);
        frame
    }

    /// Draws what may differ between views of one shape. `shown` is the earlier view, if there was one.
    fn fill(&mut self, session: &Session, shown: Option<&FieldView>) {
        let view = &*self.view;
        control::fill(&self.controls, shown, view);
        if let Some(members) = &mut self.members {
            members.fill(session, shown, view);
        }
        if shown.and_then(|shown| shown.error.as_ref()) != view.error.as_ref() {
            put_after(&self.before_status, &mut self.error, labels::draw_error(view));
            if self.members.is_some() {
                _ = self.element.class_list().toggle_with_force("refused", view.error.is_some());
            }
        }
        let actions = actions(view);
        if actions != self.actions {
            let before = self.error.as_ref().unwrap_or(&self.before_status);
            put_after(before, &mut self.buttons, draw_actions(view, &actions));
            self.actions = actions;
        }
    }
}

fn put_after(before: &Element, slot: &mut Option<Element>, element: Option<Element>) {
    slot.take().inspect(Element::remove);
    *slot = element.inspect(|element| _ = before.after_with_node_1(element));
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
