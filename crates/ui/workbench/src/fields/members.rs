//! The fields inside a group, and what follows them.

use machvive_form::{FieldId, FieldView, Role, Widget};
use rustc_hash::FxHashMap;
use web_sys::Element;

use super::actions::{add_footer, footer};
use super::field::Field;
use super::stamp::{Stamp, Write};
use crate::Session;

static MEMBERS: Stamp = Stamp("div", &[("class", "members")]);
static NO_INPUT: Stamp = Stamp("p", &[("class", "field-none")]);

pub(super) struct Members {
    pub element: Element,
    fields: Vec<Field>,
    /// The group's button, or the words for a form with nothing in it.
    last: Option<Element>,
}

impl Members {
    pub fn add(frame: &Element) -> Self {
        Self { element: frame.add(&MEMBERS), fields: Vec::new(), last: None }
    }

    pub fn fields(&mut self) -> &mut [Field] {
        &mut self.fields
    }

    pub fn fill(&mut self, session: &Session, shown: Option<&FieldView>, view: &FieldView) {
        if shown.is_none_or(|shown| shown.children != view.children) {
            self.arrange(session, &view.children);
        }
        if shown.is_none_or(|shown| (footer(shown), takes_nothing(shown)) != (footer(view), takes_nothing(view))) {
            self.last.take().inspect(Element::remove);
            let words = || self.element.add_with_text(&NO_INPUT, "This tool takes no input.");
            self.last = add_footer(&self.element, view).or_else(|| takes_nothing(view).then(words));
        }
    }

    /// Leaves each field that stays where it is, since moving one takes its focus.
    fn arrange(&mut self, session: &Session, ids: &[FieldId]) {
        let mut earlier: FxHashMap<_, _> = self.fields.drain(..).map(|field| (field.id(), field)).collect();
        self.fields.extend(ids.iter().filter_map(|id| earlier.remove(id).or_else(|| Field::draw(session, *id))));
        earlier.values().for_each(|gone| gone.element().remove());
        let mut next = self.element.first_element_child();
        for field in &self.fields {
            match &next {
                Some(element) if element == field.element() => next = element.next_element_sibling(),
                _ => _ = self.element.insert_before(field.element(), next.as_deref()),
            }
        }
    }
}

fn takes_nothing(view: &FieldView) -> bool {
    view.role == Role::Root && view.widget == Widget::Object { can_add: false } && view.children.is_empty()
}
