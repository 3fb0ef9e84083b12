use crate::contracts::log::Calls;
use js_sys::{Array, Set as JsSet};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

/// The call under the list's cursor, and the calls that are ticked. Both go by id, so new calls move neither.
#[derive(Clone, Copy)]
pub struct Selection {
    /// An id, or `undefined`.
    pub cursor: RwSignal<JsValue>,
    /// Whether the detail of the cursor's call is on show.
    pub reading: RwSignal<bool>,
    /// A `Set` of ids.
    ticked: RwSignal<JsValue>,
}

impl Selection {
    pub fn new() -> Self {
        let ticked = RwSignal::new(JsSet::default().into());
        Self { cursor: RwSignal::new(JsValue::UNDEFINED), reading: RwSignal::new(false), ticked }
    }

    pub fn open(self, id: JsValue) {
        self.cursor.set(id);
        self.reading.set(true);
    }

    fn set(self) -> JsSet {
        self.ticked.get().unchecked_into()
    }

    pub fn count(self) -> usize {
        self.set().size() as usize
    }

    pub fn is_ticked(self, id: &JsValue) -> bool {
        self.set().has(id)
    }

    pub fn ids(self) -> Array {
        Array::from(&self.set())
    }

    pub fn toggle(self, id: &JsValue) {
        let set = self.set();
        if !set.delete(id) {
            set.add(id);
        }
        self.ticked.set(set.into());
    }

    /// Ticks the calls from the cursor to `index`.
    pub fn extend_to(self, calls: &Calls, index: usize) {
        let cursor = calls.index_of(&self.cursor.get()).unwrap_or(index);
        let past = |index: usize| calls.len().saturating_sub(index) as u32;
        let set = self.set();
        for id in calls.ids().slice(past(cursor.max(index) + 1), past(cursor.min(index))) {
            set.add(&id);
        }
        self.ticked.set(set.into());
    }

    pub fn tick_only(self, ids: &Array) {
        self.ticked.set(JsSet::new(ids).into());
    }

    pub fn untick(self, ids: &Array) {
        let set = self.set();
        for id in ids.iter() {
            set.delete(&id);
        }
        self.ticked.set(set.into());
    }
}
