//! The call log of `js/contracts/call-log.ts`.

use super::{list, parsed};
use crate::insights::Columns;
use js_sys::{Array, Float64Array, Function, Promise, Uint8Array, Uint32Array};
use machvive_kit::js;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Log;

    #[wasm_bindgen(method, getter)]
    pub fn ready(this: &Log) -> Promise;
    #[wasm_bindgen(method, getter)]
    pub fn storage(this: &Log) -> String;
    #[wasm_bindgen(method, getter, js_name = storageWasCleared)]
    pub fn storage_was_cleared(this: &Log) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Log) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn limit(this: &Log) -> usize;
    #[wasm_bindgen(method, setter)]
    pub fn set_limit(this: &Log, limit: usize);
    #[wasm_bindgen(method, getter)]
    pub fn evicted(this: &Log) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn visit(this: &Log) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn registrations(this: &Log) -> Array;

    #[wasm_bindgen(method, js_name = getJson)]
    pub fn get_json(this: &Log, id: &JsValue) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn descriptor(this: &Log, key: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = query)]
    fn query_raw(this: &Log, filter: &JsValue) -> RawView;
    #[wasm_bindgen(method)]
    pub fn newest(this: &Log) -> Promise;
    #[wasm_bindgen(method)]
    pub fn subscribe(this: &Log, listener: &JsValue) -> Function;

    #[wasm_bindgen(method, catch)]
    pub fn update(this: &Log, id: &JsValue, patch: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn remove(this: &Log, ids: &Array);
    #[wasm_bindgen(method)]
    pub fn clear(this: &Log);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Log) -> usize;
    #[wasm_bindgen(method, js_name = exportAsync)]
    pub fn export_async(this: &Log, options: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = importAsync)]
    pub fn import_async(this: &Log, source: &JsValue, options: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn replay(this: &Log, id: &JsValue, params: &JsValue) -> Promise;
    #[wasm_bindgen(method, catch, js_name = maskJson)]
    pub fn mask_json(this: &Log, json: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = pushToDataLayer)]
    pub fn push_to_data_layer(this: &Log, id: &JsValue) -> bool;

    pub type RawView;

    #[wasm_bindgen(method, getter, js_name = size)]
    fn length(this: &RawView) -> usize;
    #[wasm_bindgen(method, js_name = rowsJson)]
    fn rows_json(this: &RawView, start: usize, count: usize) -> JsValue;
    #[wasm_bindgen(method, js_name = indexOf)]
    fn index_of(this: &RawView, id: &JsValue) -> i32;
    #[wasm_bindgen(method)]
    fn ids(this: &RawView) -> Array;
    #[wasm_bindgen(method)]
    fn columns(this: &RawView) -> JsValue;
    #[wasm_bindgen(method, js_name = facetsJson)]
    fn facets_json(this: &RawView) -> JsValue;
    #[wasm_bindgen(method)]
    fn free(this: &RawView);
}

impl Log {
    /// The calls that match a `CallFilter`.
    pub fn query(&self, filter: &JsValue) -> Calls {
        Calls(Some(self.query_raw(filter)))
    }
}

/// The calls that matched at one moment. Index 0 is the newest.
#[derive(Default)]
pub struct Calls(pub Option<RawView>);

impl Calls {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, RawView::length)
    }

    /// The JSON text of an array that holds one `CallRow`, or none past the end.
    pub fn row_json(&self, index: usize) -> JsValue {
        self.0.as_ref().filter(|_| index < self.len()).map(|view| view.rows_json(index, 1)).unwrap_or_default()
    }

    /// `undefined` past the end.
    pub fn id(&self, index: usize) -> JsValue {
        js::get(&js::get(&parsed(&self.row_json(index)), "0"), "id")
    }

    pub fn index_of(&self, id: &JsValue) -> Option<usize> {
        self.0.as_ref().filter(|_| id.is_string())?.index_of(id).try_into().ok()
    }

    /// Oldest first.
    pub fn ids(&self) -> Array {
        self.0.as_ref().map(RawView::ids).unwrap_or_default()
    }

    /// `{tools, visits}`.
    pub fn facets(&self) -> JsValue {
        self.0.as_ref().map(|view| parsed(&view.facets_json())).unwrap_or_default()
    }

    pub fn columns(&self) -> Columns {
        let Some(columns) = self.0.as_ref().map(RawView::columns) else { return Columns::default() };
        let column = |name| js::get(&columns, name);
        Columns {
            started_at: column("startedAt").unchecked_into::<Float64Array>().to_vec(),
            duration_ms: column("durationMs").unchecked_into::<Float64Array>().to_vec(),
            status: column("status").unchecked_into::<Uint8Array>().to_vec(),
            tool: column("tool").unchecked_into::<Uint32Array>().to_vec(),
            tools: list(&columns, "tools").iter().map(|tool| tool.as_string().unwrap_or_default()).collect(),
        }
    }
}

impl Drop for Calls {
    fn drop(&mut self) {
        if let Some(view) = &self.0 {
            view.free();
        }
    }
}
