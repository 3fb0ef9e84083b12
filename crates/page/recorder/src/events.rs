//! Tells a log's listeners of changes: `change` events one by one, and subscribers at most once a frame.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_timers::future::TimeoutFuture;
use js_sys::Function;
use machvive_bridge::data::to_js;
use machvive_log::{Position, Row};
use machvive_model::query::ChangeReason;
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

const SUBSCRIBER_REST_MS: u32 = 16;

#[wasm_bindgen]
extern "C" {
    /// Fires the `change` event of a `CallLog`.
    pub type Dispatcher;
    /// Most events have no listener, so they carry only the position of their entry.
    #[wasm_bindgen(method)]
    fn change(this: &Dispatcher, reason: &JsValue, started_at: f64, turn: Option<u32>);
}

pub struct Events {
    dispatcher: Dispatcher,
    /// Each reason's name, made once, since every call fires two events.
    reasons: RefCell<FxHashMap<u8, JsValue>>,
    latest_entry: RefCell<Option<Rc<Row>>>,
    subscribers: RefCell<Vec<Function>>,
    are_subscribers_due: Cell<bool>,
}

impl Events {
    pub fn new(dispatcher: Dispatcher) -> Self {
        Self {
            dispatcher,
            reasons: RefCell::default(),
            latest_entry: RefCell::default(),
            subscribers: RefCell::default(),
            are_subscribers_due: Cell::new(false),
        }
    }

    pub fn announce(&'static self, reason: ChangeReason, entry: Option<&Rc<Row>>) {
        self.wake_subscribers();
        self.latest_entry.replace(entry.cloned());
        let name = self.reasons.borrow_mut().entry(reason as u8).or_insert_with(|| to_js(&reason)).clone();
        let position = entry.map(|row| row.head.position);
        let started_at = position.unwrap_or_default().started_at.millis() as f64;
        self.dispatcher.change(&name, started_at, position.map(|position| position.turn));
    }

    /// The call of the latest event, which may have left the log, if it started at this position.
    pub fn latest_entry_at(&self, position: Position) -> Option<Rc<Row>> {
        self.latest_entry.borrow().clone().filter(|row| row.head.position == position)
    }

    pub fn subscribe(&self, subscriber: Function) {
        self.subscribers.borrow_mut().push(subscriber);
    }

    pub fn unsubscribe(&self, subscriber: &Function) {
        self.subscribers.borrow_mut().retain(|other| other != subscriber);
    }

    pub fn wake_subscribers(&'static self) {
        if self.subscribers.borrow().is_empty() || self.are_subscribers_due.replace(true) {
            return;
        }
        spawn_local(async {
            TimeoutFuture::new(SUBSCRIBER_REST_MS).await;
            self.are_subscribers_due.set(false);
            let subscribers = self.subscribers.borrow().clone();
            for subscriber in subscribers {
                _ = subscriber.call0(&JsValue::UNDEFINED);
            }
        });
    }
}
