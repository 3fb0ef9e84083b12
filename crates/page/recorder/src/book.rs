//! One `CallLog`: its calls, and who is told when they change.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use machvive_log::{Limits, Log, Position, Row};
use machvive_mask::Masker;
use wasm_bindgen::prelude::*;

use crate::storage::Saver;
use crate::{data_layer, js, masking};

#[wasm_bindgen]
extern "C" {
    /// Fires the `change` event of a `CallLog`.
    pub type Events;
    #[wasm_bindgen(method)]
    fn change(this: &Events, reason: u8, started: f64, turn: i32);
}

/// In the order of `REASONS` in `js/recorder/events.ts`.
#[derive(Clone, Copy)]
pub enum Reason {
    Start,
    Add,
    Update,
    Remove,
    Clear,
    Import,
    Restore,
    Sync,
    Storage,
}

const SUBSCRIBER_REST_MS: u32 = 16;

pub struct Book {
    log: RefCell<Log>,
    /// `None` for a log that stays in memory.
    pub saver: Option<Saver>,
    /// Whether it has the stored calls, or as many as could be read.
    pub loaded: Cell<bool>,
    pub captures: Cell<bool>,
    /// How many have asked for each call to go to dataLayer.
    pub data_layer_users: Cell<u32>,
    pub subscribers: RefCell<Vec<JsValue>>,
    subscribers_due: Cell<bool>,
    events: Events,
    announced: RefCell<Option<Rc<Row>>>,
}

thread_local! {
    static BOOKS: Cell<&'static [&'static Book]> = const { Cell::new(&[]) };
}

pub fn all() -> impl Iterator<Item = &'static Book> {
    BOOKS.get().iter().copied()
}

pub fn capturing() -> impl Iterator<Item = &'static Book> {
    all().filter(|book| book.captures.get())
}

/// Masks the latest secrets in earlier calls. It waits until those are read or stored, since it reads thousands.
fn look_back() {
    if !masking::is_in_use() {
        return;
    }
    let Some(mut scope) = masking::with_masker(Masker::take_look_back) else { return };
    for book in all() {
        masking::with_masker(|masker| {
            book.log.borrow_mut().look_back(&mut |row| row.without_echoes(masker, &mut scope))
        });
        book.saver.as_ref().inspect(|saver| saver.look_back(book, &scope));
    }
}

impl Book {
    /// A log lives as long as its page, since its listeners and its unsaved calls may outlive every reference to it.
    pub fn open(events: Events, limits: Limits, saver: Option<Saver>) -> &'static Self {
        let book = &*Box::leak(Box::new(Self {
            log: RefCell::new(Log::new(limits, saver.is_some())),
            loaded: Cell::new(saver.is_none()),
            saver,
            captures: Cell::new(false),
            data_layer_users: Cell::new(0),
            subscribers: RefCell::default(),
            subscribers_due: Cell::new(false),
            events,
            announced: RefCell::default(),
        }));
        BOOKS.set(all().chain([book]).collect::<Vec<_>>().leak());
        book
    }

    /// The calls, with every known secret masked.
    pub fn log(&self) -> RefMut<'_, Log> {
        look_back();
        self.log.borrow_mut()
    }

    /// For capture, which gives out no earlier call.
    pub fn log_as_it_is(&self) -> RefMut<'_, Log> {
        self.log.borrow_mut()
    }

    /// Has a change saved, and announces it.
    pub fn changed(&'static self, reason: Reason, entry: Option<&Rc<Row>>) {
        if let Some(saver) = &self.saver {
            saver.save_soon(self);
        }
        self.announce(reason, entry);
    }

    /// For a call that has ended.
    pub fn added(&'static self, row: &Rc<Row>) {
        if self.data_layer_users.get() > 0 && row.caller != Some(machvive_model::Caller::Replay) {
            data_layer::push(row);
        }
        self.changed(Reason::Add, Some(row));
    }

    pub fn announce(&'static self, reason: Reason, entry: Option<&Rc<Row>>) {
        self.wake_subscribers();
        // Most events have no listener, so they carry only the entry's position.
        let (started, turn) = entry.map_or((0.0, -1), |row| (row.position.0 as f64, row.position.1 as i32));
        self.announced.replace(entry.cloned());
        self.events.change(reason as u8, started, turn);
    }

    /// The call of the latest event, or else the logged call at that position.
    pub fn announced_at(&self, position: Position) -> Option<Rc<Row>> {
        let latest = self.announced.borrow().clone().filter(|row| row.position == position);
        latest.or_else(|| self.log().at(position).cloned())
    }

    pub fn wake_subscribers(&'static self) {
        if self.subscribers.borrow().is_empty() || self.subscribers_due.replace(true) {
            return;
        }
        let wake = js::handler(|_| {
            self.subscribers_due.set(false);
            let subscribers = self.subscribers.borrow().clone();
            for subscriber in subscribers {
                _ = js::apply(&subscriber, &JsValue::UNDEFINED, &[]);
            }
        });
        js::after(SUBSCRIBER_REST_MS, &wake);
    }
}
