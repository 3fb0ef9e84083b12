//! `CallLog`, as `js/contracts/call-log.ts` describes it.

mod edit;
mod replay;
mod settings;
mod transfer;
mod view;

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Array;
use machvive_log::query::{Search, json_list};
use machvive_log::{Limits, Row};
use machvive_model::json;
use wasm_bindgen::prelude::*;

use crate::book::{Book, Events};
use crate::js::{self, Fallible};
use crate::storage::{self, Saver, Wish};
use crate::{capture, data_layer, visit};
pub use view::View;

#[wasm_bindgen]
pub struct Recorder {
    book: &'static Book,
    hub: JsValue,
    /// Whether this is the page's `callLog`, whose limit is that of the stored log.
    shared: bool,
    ready: RefCell<Option<JsValue>>,
    /// The entries as objects, with the version of the log that they show.
    entries: RefCell<Option<(u32, Array)>>,
    /// The latest search, whose verdicts the rows remember.
    search: RefCell<Option<Search>>,
}

/// An id as rows hold it.
fn escaped(id: &JsValue) -> String {
    json::escape(&js::display(id))
}

#[wasm_bindgen]
impl Recorder {
    #[wasm_bindgen(constructor)]
    pub fn new(events: Events, hub: JsValue, options: &JsValue, shared: bool) -> Fallible<Recorder> {
        let (limit, persist) = (js::get(options, "limit"), js::get(options, "persist"));
        let calls = if limit.is_undefined() { storage::shared_limit() } else { settings::checked_limit(&limit)? };
        let saver = (persist.is_undefined() || persist.is_truthy()).then(Saver::default);
        let book = Book::open(events, Limits { calls, ..Limits::default() }, saver);
        book.saver.as_ref().inspect(|saver| saver.start(book, limit.is_undefined()));
        Ok(Self {
            book,
            hub,
            shared,
            ready: RefCell::default(),
            entries: RefCell::default(),
            search: RefCell::default(),
        })
    }

    /// Logs the page's calls here from now on.
    pub fn capture(&self) {
        self.book.captures.set(true);
        capture::forget_contexts();
    }

    fn wish(&self, wish: Wish, without_storage: JsValue) -> JsValue {
        match &self.book.saver {
            Some(saver) => saver.wish(self.book, wish),
            None => js_sys::Promise::resolve(&without_storage).into(),
        }
    }

    pub fn ready(&self) -> JsValue {
        self.ready.borrow_mut().get_or_insert_with(|| self.wish(Wish::Loaded, JsValue::UNDEFINED)).clone()
    }

    pub fn flush(&self) -> JsValue {
        self.wish(Wish::Saved, JsValue::FALSE)
    }

    pub fn newest(&self) -> JsValue {
        if !self.book.loaded.get() {
            return self.wish(Wish::Newest, JsValue::UNDEFINED);
        }
        js_sys::Promise::resolve(&JsValue::from(self.query(&JsValue::UNDEFINED))).into()
    }

    pub fn storage(&self) -> String {
        self.book.saver.as_ref().map_or("memory", |saver| saver.state.get().name()).to_owned()
    }

    #[wasm_bindgen(js_name = storageWasCleared)]
    pub fn storage_was_cleared(&self) -> bool {
        self.book.saver.as_ref().is_some_and(|saver| saver.was_cleared.get())
    }

    pub fn size(&self) -> usize {
        self.book.log_as_it_is().rows().len()
    }

    pub fn evicted(&self) -> f64 {
        self.book.log_as_it_is().evicted as f64
    }

    pub fn visit(&self) -> String {
        visit::id().to_owned()
    }

    pub fn entries(&self) -> Array {
        let log = self.book.log();
        let mut kept = self.entries.borrow_mut();
        kept.take_if(|(version, _)| *version != log.version);
        let parse = || js::parse(&json_list(log.rows().iter(), |row, out| row.push_json(out))).unchecked_into();
        Array::from(&kept.get_or_insert_with(|| (log.version, parse())).1)
    }

    pub fn registrations(&self) -> Array {
        let event = |(tool, kind, at): capture::RegistrationEvent| {
            js::object(&[("tool", tool), ("kind", kind.into()), ("at", at.into())])
        };
        capture::registrations().into_iter().map(event).collect()
    }

    fn row(&self, id: &JsValue) -> Option<Rc<Row>> {
        let id = escaped(id);
        self.book.log().get(&id).cloned()
    }

    #[wasm_bindgen(js_name = getJson)]
    pub fn get_json(&self, id: &JsValue) -> Option<String> {
        self.row(id).map(|row| row.to_json())
    }

    /// The entry of an event.
    pub fn announced(&self, started: f64, turn: u32) -> JsValue {
        self.book.announced_at((started as i64, turn)).map(|row| js::parse(&row.to_json())).unwrap_or_default()
    }

    pub fn descriptor(&self, key: &JsValue) -> Option<String> {
        let key = escaped(key);
        self.book.log().descriptors.get(&key).map(str::to_owned)
    }

    pub fn subscribe(&self, listener: JsValue) -> JsValue {
        let subscribers = &self.book.subscribers;
        subscribers.borrow_mut().push(listener.clone());
        js::handler(move |_| subscribers.borrow_mut().retain(|other| *other != listener))
    }

    #[wasm_bindgen(js_name = pushToDataLayer)]
    pub fn push_to_data_layer(&self, id: &JsValue) -> bool {
        self.row(id).is_some_and(|row| data_layer::push(&row))
    }

    #[wasm_bindgen(js_name = autoPushToDataLayer)]
    pub fn auto_push_to_data_layer(&self) -> JsValue {
        let (users, active) = (&self.book.data_layer_users, std::cell::Cell::new(true));
        users.set(users.get() + 1);
        js::handler(move |_| users.set(users.get() - u32::from(active.replace(false))))
    }
}
