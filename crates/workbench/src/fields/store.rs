//! A signal for each field, set only when that field changes.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::mem::discriminant;

use leptos::prelude::*;
use machvive_form::{FieldId, FieldView, Widget};

#[derive(Default)]
pub(crate) struct FieldStore {
    slots: RefCell<HashMap<FieldId, Slot>>,
    root: Cell<FieldId>,
}

#[derive(Clone)]
pub(super) struct Slot {
    pub view: ArcRwSignal<FieldView>,
    /// Notified when the field needs other elements. Typing never does that, so the caret stays.
    pub reshaped: ArcTrigger,
}

impl FieldStore {
    pub fn show(&self, views: Vec<FieldView>) {
        self.root.set(views.first().map_or(0, |root| root.id));
        let mut earlier = self.slots.take();
        let slots = views.into_iter().map(|view| {
            let id = view.id;
            let Some(slot) = earlier.remove(&id) else {
                return (id, Slot { view: ArcRwSignal::new(view), reshaped: ArcTrigger::new() });
            };
            let (same, same_shape) = slot.view.with_untracked(|shown| (*shown == view, has_shape_of(shown, &view)));
            if !same_shape {
                slot.reshaped.notify();
            }
            if !same {
                slot.view.set(view);
            }
            (id, slot)
        });
        self.slots.replace(slots.collect());
    }

    /// How many fields have no others inside them.
    pub(super) fn leaves(&self) -> usize {
        self.slots.borrow().values().filter(|slot| slot.view.read_untracked().children.is_empty()).count()
    }

    pub(super) fn root(&self) -> FieldId {
        self.root.get()
    }

    pub(super) fn slot(&self, id: FieldId) -> Option<Slot> {
        self.slots.borrow().get(&id).cloned()
    }
}

fn has_shape_of(shown: &FieldView, next: &FieldView) -> bool {
    let gains_lines = match (&shown.widget, &next.widget) {
        (Widget::Text(before), Widget::Text(now)) => now.contains('\n') && !before.contains('\n'),
        _ => false,
    };
    (&shown.pointer, &shown.role, &shown.about, shown.required)
        == (&next.pointer, &next.role, &next.about, next.required)
        && discriminant(&shown.widget) == discriminant(&next.widget)
        && (!gains_lines || super::control::is_long(shown))
}

impl Slot {
    pub fn newest_child(&self) -> Option<FieldId> {
        self.view.read_untracked().children.last().copied()
    }
}
