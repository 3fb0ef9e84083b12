//! `CallLog`, as `js/contracts/call-log.ts` describes it.

mod edit;
mod flows;
mod pace;
mod replay;
mod settings;
mod transfer;
mod view;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use js_sys::{Array, Function, JSON, Promise};
use machvive_bridge::data::to_js;
use machvive_bridge::hub::{CallNumber, Hub};
use machvive_log::saver::Request;
use machvive_log::{Limits, Position, Row, Search};
use machvive_mask::{Cleared, Gate};
use machvive_model::Time;
use machvive_model::query::StorageState;
use wasm_bindgen::prelude::*;

use crate::events::Dispatcher;
use crate::open_log::OpenLog;
use crate::outgoing::with_gate;
use crate::storage::{self, LimitSource};
use crate::{capture, visit};
pub use view::CallView;

/// What a method throws is for the page's script to catch.
type Fallible<T = JsValue> = Result<T, JsValue>;

#[wasm_bindgen]
pub struct Recorder {
    log: &'static OpenLog,
    hub: Hub,
    /// Whether this is the page's `callLog`, whose limit is that of the stored log.
    is_shared: bool,
    ready: OnceCell<Promise>,
    /// The entries as objects, with the version of the log that they show.
    entries: RefCell<Option<(u32, Array)>>,
    /// The latest search, whose verdicts the rows remember.
    search: RefCell<Option<Search>>,
}

fn parse(json: &str) -> JsValue {
    JSON::parse(json).unwrap_or_default()
}

#[wasm_bindgen]
impl Recorder {
    #[wasm_bindgen(constructor)]
    pub fn new(
        dispatcher: Dispatcher,
        hub: Hub,
        limit: &JsValue,
        persist: bool,
        is_shared: bool,
    ) -> Fallible<Recorder> {
        let (rows, source) = match limit.is_undefined() {
            true => (storage::shared_limit(), LimitSource::Site),
            false => (settings::checked_limit(limit)?, LimitSource::Own),
        };
        let log = OpenLog::open(dispatcher, Limits { rows, ..Limits::default() }, persist.then_some(source));
        Ok(Self {
            log,
            hub,
            is_shared,
            ready: OnceCell::new(),
            entries: RefCell::default(),
            search: RefCell::default(),
        })
    }

    /// Logs the page's calls here from now on.
    pub fn capture(&self) {
        self.log.captures.set(true);
        capture::forget_contexts();
    }

    fn request(&self, request: Request, without_storage: JsValue) -> Promise {
        self.log.storage().map_or_else(|| Promise::resolve(&without_storage), |storage| storage.request(request))
    }

    pub fn ready(&self) -> Promise {
        self.ready.get_or_init(|| self.request(Request::Load, JsValue::UNDEFINED)).clone()
    }

    pub fn flush(&self) -> Promise {
        self.request(Request::Flush, JsValue::FALSE)
    }

    pub fn newest(&self) -> Fallible<Promise> {
        Ok(match self.log.is_loaded() {
            true => Promise::resolve(&JsValue::from(self.query(&JsValue::UNDEFINED)?)),
            false => self.request(Request::Newest, JsValue::UNDEFINED),
        })
    }

    #[wasm_bindgen(unchecked_return_type = "import('../../js/generated/model.js').StorageState")]
    pub fn storage(&self) -> JsValue {
        to_js(&self.log.storage().map_or(StorageState::Memory, |storage| storage.saver().storage()))
    }

    #[wasm_bindgen(js_name = storageWasCleared)]
    pub fn storage_was_cleared(&self) -> bool {
        self.log.storage().is_some_and(|storage| storage.saver().was_cleared())
    }

    pub fn size(&self) -> usize {
        self.log.logs_as_they_are().calls.rows().len()
    }

    pub fn evicted(&self) -> f64 {
        self.log.logs_as_they_are().calls.evicted as f64
    }

    pub fn visit(&self) -> String {
        visit::id().to_owned()
    }

    #[wasm_bindgen(js_name = idOfCall)]
    pub fn id_of_call(&self, call: CallNumber) -> String {
        visit::call_id(call)
    }

    pub fn entries(&self) -> Array {
        let calls = &self.log.logs().calls;
        let mut kept = self.entries.borrow_mut();
        kept.take_if(|(version, _)| *version != calls.version);
        let list = || parse(&Row::list_json(calls.rows().iter())).unchecked_into();
        Array::from(&kept.get_or_insert_with(|| (calls.version, list())).1)
    }

    pub fn registrations(&self) -> JsValue {
        to_js(&capture::registrations())
    }

    fn row(&self, id: &str) -> Option<Rc<Row>> {
        self.log.logs().calls.get(id).cloned()
    }

    #[wasm_bindgen(js_name = getJson)]
    pub fn get_json(&self, id: &str) -> Option<String> {
        self.row(id).map(|row| row.to_json())
    }

    pub fn descriptor(&self, key: &str) -> Option<String> {
        self.log.logs().descriptors.get(key).map(str::to_owned)
    }

    /// The entry of an event. Any script of the page can listen, so it passes the gate.
    #[wasm_bindgen(js_name = announcedEntry)]
    pub fn announced_entry(&self, started_at: f64, turn: u32) -> JsValue {
        let position = Position { started_at: Time::from_millis(started_at as i64), turn };
        let row = self.log.events.latest_entry_at(position).or_else(|| self.log.logs().calls.at(position).cloned());
        cleared_entries(self.log, row.as_slice()).get(0)
    }

    /// Every entry, for an event.
    #[wasm_bindgen(js_name = announcedEntries)]
    pub fn announced_entries(&self) -> Array {
        let rows: Vec<_> = self.log.logs().calls.rows().iter().cloned().collect();
        cleared_entries(self.log, &rows)
    }

    pub fn subscribe(&self, listener: Function) {
        self.log.events.subscribe(listener);
    }

    pub fn unsubscribe(&self, listener: &Function) {
        self.log.events.unsubscribe(listener);
    }

    #[wasm_bindgen(js_name = pushToDataLayer)]
    pub fn push_to_data_layer(&self, id: &str) -> bool {
        self.row(id).is_some_and(|row| self.log.push_to_data_layer(&row))
    }

    /// Counts one more, or one less, who wants each call pushed to dataLayer.
    #[wasm_bindgen(js_name = wantDataLayer)]
    pub fn want_data_layer(&self, wants: bool) {
        self.log.data_layer_users.update(|users| if wants { users + 1 } else { users.saturating_sub(1) });
    }
}

fn cleared_entries(log: &OpenLog, rows: &[Rc<Row>]) -> Array {
    let clear = |gate: &mut Gate| rows.iter().map(|row| gate.entry(&row.context().tool, &row.to_json())).collect();
    with_gate::<Cleared<Vec<_>>>(log, rows, clear).iter().map(|entry| parse(entry)).collect()
}
