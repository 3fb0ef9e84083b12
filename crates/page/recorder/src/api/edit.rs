//! Adding, changing and removing calls by hand.

use std::rc::Rc;

use js_sys::TypeError;
use machvive_bridge::describe::to_json;
use machvive_log::{Head, Row, TextEntry, Write, mask_and_cut};
use machvive_model::query::ChangeReason;
use wasm_bindgen::prelude::*;

use super::{Fallible, Recorder, parse};
use crate::masking::with_masker;
use crate::{clock, outgoing, visit};

fn refusal(problem: String) -> JsValue {
    TypeError::new(&format!("The entry {problem}.")).into()
}

#[wasm_bindgen]
impl Recorder {
    /// Masks an entry, and puts it in the place of any earlier version.
    fn put(&self, mut entry: TextEntry, turn: u32, earlier: Option<Rc<Row>>) -> Rc<Row> {
        let mut scope = self.log.logs_as_they_are().descriptors.scope(&entry);
        with_masker(|masker| mask_and_cut(&mut entry, masker, &mut scope));
        let mut row = Row::from_entry(entry, turn, Rc::new);
        let calls = &mut self.log.logs_as_they_are().calls;
        if let Some(earlier) = earlier {
            Rc::make_mut(&mut row.head.context).imported_at = earlier.context().imported_at;
            row.head = Head { revision: earlier.head.revised().revision, ..row.head };
            if earlier.compare(&row).is_ne() {
                calls.write(Write::Delete, earlier);
            }
        }
        let row = Rc::new(row);
        calls.write(Write::Put, row.clone());
        row
    }

    pub fn add(&self, entry: &JsValue) -> Fallible {
        let (text, position) = (to_json(entry), visit::next_position());
        let mut entry = TextEntry::from_script(&text).map_err(refusal)?;
        if entry.is_undated_in(&text) {
            entry.started_at = position.started_at;
        }
        let earlier = if entry.id.is_empty() { None } else { self.row(&entry.id) };
        if entry.id.is_empty() {
            entry.id = visit::new_id();
        }
        let row = self.put(entry, position.turn, earlier);
        self.log.added(&row);
        Ok(parse(&row.to_json()))
    }

    pub fn update(&self, id: &str, patch: &JsValue) -> Fallible {
        let patch = to_json(patch);
        let Some(earlier) = self.row(id) else { return Ok(JsValue::NULL) };
        let mut entry = TextEntry::patched(&earlier.to_json(), &patch).map_err(refusal)?;
        id.clone_into(&mut entry.id);
        let row = self.put(entry, earlier.head.position.turn, Some(earlier));
        self.log.changed(ChangeReason::Update, Some(&row));
        Ok(parse(&row.to_json()))
    }

    pub fn remove(&self, ids: Vec<String>) -> bool {
        let removed = self.log.logs().remove(&ids);
        match removed.as_slice() {
            [] => return false,
            [only] => self.log.changed(ChangeReason::Remove, Some(only)),
            _ => self.log.changed(ChangeReason::Remove, None),
        }
        true
    }

    pub fn clear(&self) {
        // What closed pages left must go too, so it has to come first.
        self.log.storage().inspect(|storage| _ = storage.adopt_journals());
        self.log.storage().inspect(|_| outgoing::forget_people());
        self.log.logs().clear(clock::now());
        self.log.changed(ChangeReason::Clear, None);
    }

    pub fn undo(&self) -> usize {
        let count = self.log.logs().undo();
        if count > 0 {
            self.log.changed(ChangeReason::Restore, None);
        }
        count
    }
}
