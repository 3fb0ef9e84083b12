//! Adding, changing and removing calls by hand.

use std::rc::Rc;

use js_sys::Array;
use machvive_log::{EntryParser, Position, Row};
use machvive_model::json;
use wasm_bindgen::prelude::*;

use super::{Recorder, escaped};
use crate::book::Reason;
use crate::describe::to_json;
use crate::js::{self, Fallible};
use crate::{masking, visit};

#[wasm_bindgen]
impl Recorder {
    /// Checks and masks an entry. `id` and `position` stand in for what it leaves out.
    fn to_row(&self, entry: &JsValue, id: String, position: Position) -> Fallible<Row> {
        let mut parser = EntryParser::default();
        ((parser.started, parser.order), parser.id) = (position, id);
        let refusal = |problem| js::error("TypeError", &["The entry ", problem, "."].concat());
        let row = parser.parse(&to_json(entry)).map_err(refusal)?;
        let mut scope = self.book.log_as_it_is().descriptors.scope(&row.context.descriptor);
        Ok(masking::with_masker(|masker| row.masked(masker, &mut scope)))
    }

    /// Puts `row` in the place of an earlier version of the same call.
    fn replace(&self, earlier: Option<Rc<Row>>, mut row: Row) -> Rc<Row> {
        let mut log = self.book.log_as_it_is();
        if let Some(earlier) = earlier {
            row.head.revision = earlier.revision + 2;
            if earlier.compare(&row).is_ne() {
                log.delete(earlier);
            }
        }
        let row = Rc::new(row);
        log.put(row.clone());
        row
    }

    pub fn add(&self, entry: &JsValue) -> Fallible {
        let new_id = visit::new_id();
        let row = self.to_row(entry, new_id.clone(), visit::next_position())?;
        let earlier = (row.id() != new_id).then(|| self.book.log().get(row.id()).cloned()).flatten();
        let row = self.replace(earlier, row);
        self.book.added(&row);
        Ok(js::parse(&row.to_json()))
    }

    pub fn update(&self, id: &JsValue, patch: &JsValue) -> Fallible {
        let Some(earlier) = self.row(id) else { return Ok(JsValue::NULL) };
        let entry = js::call(&js::global("Object"), "assign", &[&js::parse(&earlier.to_json()), patch])?;
        js::set(&entry, "id", &json::unescape(earlier.id()).as_ref().into());
        let row = self.to_row(&entry, String::new(), earlier.position)?;
        let row = self.replace(Some(earlier), row);
        self.book.changed(Reason::Update, Some(&row));
        Ok(js::parse(&row.to_json()))
    }

    pub fn remove(&self, ids: &JsValue) -> bool {
        let ids: Vec<_> = ids
            .dyn_ref::<Array>()
            .cloned()
            .unwrap_or_else(|| js::array(&[ids]))
            .iter()
            .map(|id| escaped(&id))
            .collect();
        let removed = self.book.log().remove(&ids.iter().map(String::as_str).collect()).to_vec();
        match removed.as_slice() {
            [] => return false,
            [only] => self.book.changed(Reason::Remove, Some(only)),
            _ => self.book.changed(Reason::Remove, None),
        }
        true
    }

    pub fn clear(&self) {
        self.book.saver.as_ref().inspect(|saver| saver.adopt_journals(self.book));
        self.book.log().clear(js::now());
        self.book.changed(Reason::Clear, None);
    }

    pub fn undo(&self) -> usize {
        let count = self.book.log().undo();
        if count > 0 {
            self.book.changed(Reason::Restore, None);
        }
        count
    }
}
