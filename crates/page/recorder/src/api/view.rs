//! `CallView`: the calls that matched a filter at one moment.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Float64Array, JsString, Uint8Array, Uint32Array};
use machvive_log::Row;
use machvive_log::query::{self, Filter, Search, json_list};
use machvive_model::{Caller, Status, json};
use wasm_bindgen::prelude::*;

use super::{Recorder, escaped};
use crate::js;

thread_local! {
    static SEARCHES: Cell<u32> = const { Cell::new(0) };
}

#[wasm_bindgen]
pub struct View(Vec<Rc<Row>>);

impl View {
    /// `rows` are oldest first.
    pub fn new(rows: Vec<Rc<Row>>) -> Self {
        Self(rows)
    }
}

#[wasm_bindgen]
impl Recorder {
    pub fn query(&self, filter: &JsValue) -> View {
        let member = |key| js::get(filter, key);
        let text = |key| member(key).as_string().filter(|text| !text.is_empty());
        let time = |key| member(key).as_f64().map(|ms| ms as i64);
        // The browser knows the cases of every script, so the module need not carry their tables.
        let sought = member("text").dyn_into::<JsString>().ok().filter(|text| text.length() > 0);
        let cases = sought.map(|text| (js::display(&text.to_lower_case()), js::display(&text.to_upper_case())));
        let mut filter = Filter {
            tool: text("tool").map(|tool| json::escape(&tool)),
            status: text("status").and_then(|name| Status::from_name(&name)),
            caller: text("caller").and_then(|name| Caller::from_name(&name)),
            visit: text("visit").map(|visit| json::escape(&visit)),
            from: time("from"),
            to: time("to"),
            search: None,
        };
        let mut search = self.search.borrow_mut();
        if let Some((lower, upper)) = cases {
            search.take_if(|search| search.text != lower);
            filter.search = Some(search.get_or_insert_with(|| {
                SEARCHES.set(SEARCHES.get() + 1);
                Search::new(&lower, &upper, SEARCHES.get())
            }));
        }
        View(self.book.log().rows().iter().filter(|row| filter.matches(row)).cloned().collect())
    }
}

#[wasm_bindgen]
impl View {
    #[wasm_bindgen(getter)]
    pub fn size(&self) -> usize {
        self.0.len()
    }

    #[wasm_bindgen(js_name = rowsJson)]
    pub fn rows_json(&self, start: usize, count: usize) -> String {
        json_list(self.0.iter().rev().skip(start).take(count), |row, out| query::push_list_row(row, out))
    }

    #[wasm_bindgen(js_name = indexOf)]
    pub fn index_of(&self, id: &JsValue) -> i32 {
        let id = escaped(id);
        self.0.iter().rev().position(|row| row.id() == id).map_or(-1, |index| index as i32)
    }

    pub fn ids(&self) -> JsValue {
        js::parse(&json_list(self.0.iter(), |row, out| out.extend(["\"", row.id(), "\""])))
    }

    pub fn columns(&self) -> JsValue {
        let numbers =
            |read: fn(&Row) -> f64| Float64Array::from(&*self.0.iter().map(|row| read(row)).collect::<Vec<_>>());
        let (tool, tools) = query::distinct(&self.0, |context| &context.tool);
        js::object(&[
            ("startedAt", numbers(|row| row.position.0 as f64).into()),
            ("durationMs", numbers(|row| query::approximate(row.duration())).into()),
            ("status", Uint8Array::from(&*self.0.iter().map(|row| row.status as u8).collect::<Vec<_>>()).into()),
            ("tool", Uint32Array::from(&*tool).into()),
            ("tools", js::parse(&query::tools_json(&tools))),
        ])
    }

    #[wasm_bindgen(js_name = facetsJson)]
    pub fn facets_json(&self) -> String {
        query::facets_json(&self.0)
    }
}
