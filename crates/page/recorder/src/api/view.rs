//! `CallView`: the calls that matched a filter at one moment.

use js_sys::TypeError;
use machvive_bridge::data::from_js;
use machvive_log::Search;
use machvive_log::query::View;
use machvive_model::query::CallFilter;
use wasm_bindgen::prelude::*;

use super::{Fallible, Recorder};

#[wasm_bindgen]
pub struct CallView(View);

impl From<View> for CallView {
    fn from(view: View) -> Self {
        Self(view)
    }
}

#[wasm_bindgen]
impl Recorder {
    pub fn query(&self, filter: &JsValue) -> Fallible<CallView> {
        let refusal = |problem| TypeError::new(&format!("The filter is not valid: {problem}."));
        let filter: CallFilter = from_js::<Option<_>>(filter).map_err(refusal)?.unwrap_or_default();
        let mut latest = self.search.borrow_mut();
        let search = filter.text.as_deref().filter(|text| !text.is_empty()).map(|text| {
            latest.take_if(|search| search.text() != text);
            &*latest.get_or_insert_with(|| Search::new(text))
        });
        Ok(View::new(self.log.logs().calls.rows(), &filter, search).into())
    }
}

#[wasm_bindgen]
impl CallView {
    #[wasm_bindgen(getter)]
    pub fn size(&self) -> usize {
        self.0.rows().len()
    }

    #[wasm_bindgen(js_name = rowsJson)]
    pub fn rows_json(&self, start: usize, count: usize) -> String {
        serde_json::to_string(&self.0.list(start, count)).unwrap_or_default()
    }

    #[wasm_bindgen(js_name = indexOf)]
    pub fn index_of(&self, id: &str) -> i32 {
        self.0.index_of(id).map_or(-1, |index| index as i32)
    }

    pub fn ids(&self) -> Vec<String> {
        self.0.rows().iter().map(|row| row.id().to_owned()).collect()
    }

    pub fn starts(&self) -> Vec<f64> {
        self.0.rows().iter().map(|row| row.started_at().millis() as f64).collect()
    }

    pub fn durations(&self) -> Vec<f64> {
        self.0.rows().iter().map(|row| row.head.duration_ms).collect()
    }

    pub fn statuses(&self) -> Vec<u8> {
        self.0.rows().iter().map(|row| row.head.status as u8).collect()
    }

    #[wasm_bindgen(js_name = toolNumbers)]
    pub fn tool_numbers(&self) -> Vec<u32> {
        self.0.tools().0
    }

    pub fn tools(&self) -> Vec<String> {
        self.0.tools().1
    }

    #[wasm_bindgen(js_name = facetsJson)]
    pub fn facets_json(&self) -> String {
        serde_json::to_string(&self.0.facets()).unwrap_or_default()
    }
}
