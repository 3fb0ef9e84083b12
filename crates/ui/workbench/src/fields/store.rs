//! Each field's latest view. One that has not changed stays the same `Rc`, which is how drawing skips it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use machvive_form::{FieldId, FieldView};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct FieldStore {
    views: RefCell<FxHashMap<FieldId, Rc<FieldView>>>,
    root: Cell<FieldId>,
}

impl FieldStore {
    pub fn show(&self, views: Vec<FieldView>) {
        self.root.set(views.first().map_or(0, |root| root.id));
        let mut earlier = self.views.take();
        let keep = |view: FieldView| {
            (view.id, earlier.remove(&view.id).filter(|shown| **shown == view).unwrap_or_else(|| Rc::new(view)))
        };
        self.views.replace(views.into_iter().map(keep).collect());
    }

    /// How many fields have no others inside them.
    pub(super) fn leaves(&self) -> usize {
        self.views.borrow().values().filter(|view| view.children.is_empty()).count()
    }

    pub(super) fn root(&self) -> FieldId {
        self.root.get()
    }

    pub(super) fn view(&self, id: FieldId) -> Option<Rc<FieldView>> {
        self.views.borrow().get(&id).cloned()
    }
}
