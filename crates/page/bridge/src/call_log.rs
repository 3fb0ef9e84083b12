//! The page's call log, which lives in the recorder's module. `js/contracts/call-log.ts` describes it.

use js_sys::{Function, JsString, Promise};
use machvive_mask::{Cleared, People};
use machvive_model::query::{
    CallColumns, CallFilter, CallRow, ExportChoices, Facets, FlowSummary, ImportPlan, RegistrationEvent, StorageState,
};
use machvive_model::{Entry, Flow, ImportedReport, Status, Thrown, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use crate::data::{from_js, to_js};
use crate::hub::Subscription;
use crate::thrown;

#[wasm_bindgen]
extern "C" {
    /// The page's tool calls, masked, with the flows around them.
    #[derive(Clone)]
    pub type CallLog;

    #[wasm_bindgen(method, getter, js_name = storageWasCleared)]
    pub fn storage_was_cleared(this: &CallLog) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &CallLog) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn limit(this: &CallLog) -> usize;
    #[wasm_bindgen(method, setter)]
    pub fn set_limit(this: &CallLog, limit: usize);
    #[wasm_bindgen(method, getter)]
    pub fn evicted(this: &CallLog) -> usize;
    /// The id of this page load.
    #[wasm_bindgen(method, getter)]
    pub fn visit(this: &CallLog) -> String;
    /// An entry's JSON text, in which numbers are exact.
    #[wasm_bindgen(method, js_name = getJson)]
    pub fn entry_json(this: &CallLog, id: &str) -> Option<String>;
    /// The JSON text of the descriptor that an entry names.
    #[wasm_bindgen(method, js_name = descriptor)]
    pub fn descriptor_json(this: &CallLog, key: &str) -> Option<String>;
    /// The id of the entry for the call that the hub knows by this number.
    #[wasm_bindgen(method, js_name = idOfCall)]
    pub fn id_of_call(this: &CallLog, call: u32) -> String;
    /// The id of this tab's flow, once it has a call.
    #[wasm_bindgen(method, getter, js_name = currentFlow)]
    pub fn current_flow(this: &CallLog) -> Option<String>;
    /// Ends this tab's flow and starts another.
    #[wasm_bindgen(method, js_name = startFlow)]
    pub fn start_flow(this: &CallLog, name: Option<&str>);
    /// An empty name takes the name away.
    #[wasm_bindgen(method, js_name = renameFlow)]
    pub fn rename_flow(this: &CallLog, id: &str, name: &str) -> bool;
    #[wasm_bindgen(method)]
    pub fn remove(this: &CallLog, ids: Vec<String>) -> bool;
    #[wasm_bindgen(method)]
    pub fn clear(this: &CallLog);
    /// Puts back what the latest removal took, and says how many calls that was.
    #[wasm_bindgen(method)]
    pub fn undo(this: &CallLog) -> usize;
    /// Masks JSON text as the log would. With a descriptor's JSON text, its schema counts too.
    #[wasm_bindgen(method, js_name = maskJson)]
    pub fn mask_json(this: &CallLog, json: &str, descriptor: Option<&str>) -> String;
    #[wasm_bindgen(method, js_name = maskDescriptor)]
    pub fn mask_descriptor(this: &CallLog, descriptor: &str) -> String;
    /// The text that [`CallLog::seal`] sealed on this site.
    #[wasm_bindgen(method)]
    pub fn unseal(this: &CallLog, sealed: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = pushToDataLayer)]
    pub fn push_to_data_layer(this: &CallLog, id: &str) -> bool;

    #[wasm_bindgen(method, getter, js_name = ready)]
    fn js_ready(this: &CallLog) -> Promise;
    #[wasm_bindgen(method, getter, js_name = storage)]
    fn js_storage(this: &CallLog) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = registrations)]
    fn js_registrations(this: &CallLog) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = flows)]
    fn js_flows(this: &CallLog) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = imports)]
    fn js_imports(this: &CallLog) -> JsValue;
    #[wasm_bindgen(method, js_name = clearJson)]
    fn js_clear_json(this: &CallLog, json: &str, descriptor: Option<&str>) -> String;
    #[wasm_bindgen(method, js_name = people)]
    fn js_people(this: &CallLog) -> JsValue;
    #[wasm_bindgen(method, js_name = learnPeople)]
    fn js_learn_people(this: &CallLog, people: &JsValue);
    #[wasm_bindgen(method, js_name = seal)]
    fn js_seal(this: &CallLog, text: &str) -> String;
    #[wasm_bindgen(method, js_name = getFlow)]
    fn js_flow(this: &CallLog, id: &str) -> JsValue;
    #[wasm_bindgen(method, js_name = query)]
    fn js_query(this: &CallLog, filter: &JsValue) -> JsView;
    #[wasm_bindgen(method, js_name = newest)]
    fn js_newest(this: &CallLog) -> Promise;
    #[wasm_bindgen(method, js_name = subscribe)]
    fn js_subscribe(this: &CallLog, listener: &Closure<dyn FnMut()>) -> Function;
    #[wasm_bindgen(method, catch, js_name = update)]
    fn js_update(this: &CallLog, id: &str, patch: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = exportAsync)]
    fn js_export(this: &CallLog, options: &TransferOptions) -> Promise;
    #[wasm_bindgen(method, js_name = importAsync)]
    fn js_import(this: &CallLog, source: &JsValue, options: &TransferOptions) -> Promise;
    #[wasm_bindgen(method, js_name = replay)]
    fn js_replay(this: &CallLog, id: &str, params: &JsValue) -> Promise;

    /// The callbacks among the options of `exportAsync` and `importAsync`.
    pub type TransferOptions;
    #[wasm_bindgen(method, getter, js_name = onProgress)]
    pub fn on_progress(this: &TransferOptions) -> Option<Function>;
    #[wasm_bindgen(method, getter)]
    pub fn confirm(this: &TransferOptions) -> Option<Function>;
    #[wasm_bindgen(method, setter, js_name = onProgress)]
    fn set_on_progress(this: &TransferOptions, callback: &Closure<dyn FnMut(f64)>);
    #[wasm_bindgen(method, setter)]
    fn set_confirm(this: &TransferOptions, callback: &Closure<dyn FnMut(JsValue) -> Promise>);

    type JsView;
    #[wasm_bindgen(method, getter)]
    fn size(this: &JsView) -> usize;
    #[wasm_bindgen(method, js_name = rowsJson)]
    fn rows_json(this: &JsView, start: usize, count: usize) -> String;
    #[wasm_bindgen(method, js_name = indexOf)]
    fn index_of(this: &JsView, id: &str) -> i32;
    #[wasm_bindgen(method)]
    fn ids(this: &JsView) -> Vec<String>;
    #[wasm_bindgen(method, js_name = facetsJson)]
    fn facets_json(this: &JsView) -> String;
    #[wasm_bindgen(method)]
    fn starts(this: &JsView) -> Vec<f64>;
    #[wasm_bindgen(method)]
    fn durations(this: &JsView) -> Vec<f64>;
    #[wasm_bindgen(method)]
    fn statuses(this: &JsView) -> Vec<u8>;
    #[wasm_bindgen(method, js_name = toolNumbers)]
    fn tool_numbers(this: &JsView) -> Vec<u32>;
    #[wasm_bindgen(method)]
    fn tools(this: &JsView) -> Vec<String>;
    #[wasm_bindgen(method)]
    fn free(this: &JsView);
}

/// A change to a logged call. What is `None` stays as it is.
#[derive(Default, Serialize)]
pub struct EntryPatch<'a> {
    /// Other params mark the call as edited, unless `edited` says otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub params: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edited: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'a str>,
}

impl CallLog {
    /// Resolves once the stored calls are read. The reading starts when this is called.
    pub fn ready(&self) -> impl Future<Output = ()> + use<> {
        let ready = JsFuture::from(self.js_ready());
        async move { _ = ready.await }
    }

    pub fn storage(&self) -> StorageState {
        from_js(&self.js_storage()).unwrap_or_default()
    }

    /// The latest of this visit, oldest first.
    pub fn registrations(&self) -> Vec<RegistrationEvent> {
        from_js(&self.js_registrations()).unwrap_or_default()
    }

    /// `Json` is `Value`, or `Box<RawValue>` for the values' exact text.
    pub fn entry<Json: DeserializeOwned>(&self, id: &str) -> Option<Entry<Json>> {
        json::read(&self.entry_json(id)?).ok()
    }

    /// The flows that have a call in the log, oldest first.
    pub fn flows(&self) -> Vec<FlowSummary> {
        from_js(&self.js_flows()).unwrap_or_default()
    }

    /// A flow with its actions. A query by `flow` gives its calls.
    pub fn flow(&self, id: &str) -> Option<Flow> {
        from_js(&self.js_flow(id)).ok()
    }

    /// What the imported files said about themselves, while any of their calls is in the log.
    pub fn imports(&self) -> Vec<ImportedReport> {
        from_js(&self.js_imports()).unwrap_or_default()
    }

    pub fn query(&self, filter: &CallFilter) -> CallView {
        CallView(Some(self.js_query(&to_js(filter))))
    }

    /// The newest calls, a screenful or more, without reading the rest. Call it before [`Self::ready`].
    pub fn newest(&self) -> impl Future<Output = CallView> + use<> {
        let newest = JsFuture::from(self.js_newest());
        async move { CallView(newest.await.ok().map(JsCast::unchecked_into)) }
    }

    /// Calls back at most once for each 16 ms in which anything changed.
    pub fn subscribe(&self, listener: impl FnMut() + 'static) -> Subscription {
        let listener = Closure::new(listener);
        Subscription::new(self.js_subscribe(&listener), Box::new(listener))
    }

    pub fn update(&self, id: &str, patch: &EntryPatch) -> Result<(), Box<Thrown>> {
        self.js_update(id, &to_js(patch)).map(drop).map_err(refusal)
    }

    /// A recording's text, which stays in JavaScript's memory. Progress goes from 0 to 1.
    pub async fn export(
        &self,
        choices: &ExportChoices,
        on_progress: impl FnMut(f64) + 'static,
    ) -> Result<Cleared<JsString>, Box<Thrown>> {
        let (options, on_progress) = (to_js(choices).unchecked_into::<TransferOptions>(), Closure::new(on_progress));
        options.set_on_progress(&on_progress);
        finish(self.js_export(&options), on_progress).await.map(|text| cleared(text.unchecked_into()))
    }

    /// Clears JSON text to leave. With a descriptor's JSON text, its schema counts too.
    pub fn clear_json(&self, json: &str, descriptor: Option<&str>) -> Cleared<String> {
        cleared(self.js_clear_json(json, descriptor))
    }

    /// The personal values in the newest steps, which a report of other steps may mention.
    pub fn people(&self) -> People {
        from_js(&self.js_people()).unwrap_or_default()
    }

    /// Has [`Self::clear_json`] replace these too.
    pub fn learn_people(&self, people: &People) {
        self.js_learn_people(&to_js(people));
    }

    /// Encrypts a text under the site's masking key, so that it can wait in web storage for the next page.
    pub fn seal(&self, text: &str) -> Cleared<String> {
        cleared(self.js_seal(text))
    }

    /// Adds a `File` or a text, and says how many calls were new. `confirm` is asked before anything changes.
    pub async fn import<Answer: Future<Output = bool> + 'static>(
        &self,
        source: &JsValue,
        on_progress: impl FnMut(f64) + 'static,
        mut confirm: impl FnMut(ImportPlan) -> Answer + 'static,
    ) -> Result<usize, Box<Thrown>> {
        let on_progress = Closure::new(on_progress);
        let confirm = Closure::new(move |plan: JsValue| {
            let answer = confirm(from_js(&plan).unwrap_or_default());
            future_to_promise(async move { Ok(answer.await.into()) })
        });
        let options = js_sys::Object::new().unchecked_into::<TransferOptions>();
        options.set_on_progress(&on_progress);
        options.set_confirm(&confirm);
        let added = finish(self.js_import(source, &options), (on_progress, confirm)).await?;
        Ok(added.as_f64().unwrap_or_default() as usize)
    }

    /// Makes one call again, with other params if any are given. The answer is the JSON text of a `callTool` result.
    pub async fn replay(&self, id: &str, params: Option<&RawValue>) -> String {
        let result = JsFuture::from(self.js_replay(id, &params.map(|params| to_js(&params)).unwrap_or_default())).await;
        crate::describe::to_json(&result.unwrap_or_default())
    }
}

/// For what another module's gate has cleared. The type itself cannot cross between modules.
#[expect(clippy::disallowed_methods)]
pub(crate) fn cleared<T>(value: T) -> Cleared<T> {
    Cleared::from_another_module(value)
}

fn refusal(thrown: JsValue) -> Box<Thrown> {
    Box::new(thrown::read(&thrown))
}

/// Keeps `callbacks` alive until the work is done, even if whoever waits for it is dropped first.
async fn finish(work: Promise, callbacks: impl Sized + 'static) -> Result<JsValue, Box<Thrown>> {
    let work = JsFuture::from(work);
    let guarded = future_to_promise(async move {
        let _callbacks = callbacks;
        work.await
    });
    JsFuture::from(guarded).await.map_err(refusal)
}

/// The calls that matched at one moment. Index 0 is the first in the filter's order. The default is empty.
#[derive(Default)]
pub struct CallView(Option<JsView>);

impl CallView {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, JsView::size)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// At most `count` rows from `start` on.
    pub fn rows(&self, start: usize, count: usize) -> Vec<CallRow> {
        self.0.as_ref().and_then(|view| json::read(&view.rows_json(start, count)).ok()).unwrap_or_default()
    }

    pub fn row(&self, index: usize) -> Option<CallRow> {
        self.rows(index, 1).pop()
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.0.as_ref()?.index_of(id).try_into().ok()
    }

    /// Oldest first, whatever the filter's order.
    pub fn ids(&self) -> Vec<String> {
        self.0.as_ref().map(JsView::ids).unwrap_or_default()
    }

    pub fn facets(&self) -> Facets {
        self.0.as_ref().and_then(|view| json::read(&view.facets_json()).ok()).unwrap_or_default()
    }

    /// Oldest first, whatever the filter's order.
    pub fn columns(&self) -> CallColumns {
        let columns = |view: &JsView| CallColumns {
            started_at: view.starts(),
            duration_ms: view.durations(),
            status: view.statuses().into_iter().map(|index| Status::ALL[usize::from(index)]).collect(),
            tool: view.tool_numbers(),
            tools: view.tools(),
        };
        self.0.as_ref().map(columns).unwrap_or_default()
    }
}

impl Drop for CallView {
    fn drop(&mut self) {
        if let Some(view) = &self.0 {
            view.free();
        }
    }
}
