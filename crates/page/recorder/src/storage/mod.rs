//! Keeps a log in IndexedDB, in step with other tabs. One task does all of a log's reading and writing, in turn.

mod database;
mod leaving;
mod presence;
mod rounds;
mod tabs;

use std::cell::{Cell, RefCell};

use machvive_log::Changes;
use machvive_mask::Scope;
use wasm_bindgen::prelude::*;

use crate::book::{Book, Reason};
use crate::js::{self, Pending};
use database::Database;
pub use tabs::{set_shared_limit, shared_limit};

/// A first change is saved almost at once. Those that follow it are gathered for longer.
const FIRST_DELAY_MS: u32 = 10;
const BUSY_DELAY_MS: u32 = 200;
const MOST_RETRY_DELAY_MS: u32 = 30_000;

/// A `StorageState` of `js/contracts/call-log.ts`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Saving,
    Blocked,
    Full,
    Cleared,
}

impl State {
    pub fn name(self) -> &'static str {
        ["saving", "blocked", "full", "cleared"][self as usize]
    }
}

/// What someone waits for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Saved,
    Newest,
    Loaded,
}

#[derive(Default)]
pub struct Saver {
    pub state: Cell<State>,
    /// Whether the site's storage has been cleared under this page.
    pub was_cleared: Cell<bool>,
    /// Taken out while the task runs.
    database: Cell<Option<Database>>,
    seen: Cell<rounds::Seen>,
    working: Cell<bool>,
    has_had_change: Cell<bool>,
    timer: RefCell<Option<JsValue>>,
    last_round: Cell<f64>,
    failures: Cell<u32>,
    wishes: RefCell<Vec<(Wish, Pending)>>,
    /// Whether another tab may have written since we read.
    stale: Cell<bool>,
    /// Whether the stored log may be over a new limit.
    over_limit: Cell<bool>,
    /// Secrets that stored calls may hold.
    look_back: RefCell<Option<Scope>>,
    /// Goes up when those grow.
    looks_back: Cell<u32>,
    /// What is being written now.
    in_flight: RefCell<Changes>,
    journals: leaving::Journals,
    channel: RefCell<JsValue>,
}

impl Saver {
    /// `follows_limit`: whether the log's own limit is the shared one.
    pub fn start(&'static self, book: &'static Book, follows_limit: bool) {
        self.last_round.set(f64::MIN);
        tabs::listen(self, book, follows_limit);
        leaving::listen(self, book);
        self.start_timer(book, FIRST_DELAY_MS);
    }

    pub fn save_soon(&'static self, book: &'static Book) {
        leaving::on_change(self, book);
        // Opening the database takes a while, which the browser can spend while the page is busy.
        if self.has_had_change.replace(true) { self.schedule(book) } else { self.work_now(book) }
    }

    fn schedule(&'static self, book: &'static Book) {
        if !self.working.get() && self.timer.borrow().is_none() {
            let is_busy = js::elapsed() - self.last_round.get() < BUSY_DELAY_MS.into();
            self.start_timer(book, if is_busy { BUSY_DELAY_MS } else { FIRST_DELAY_MS });
        }
    }

    /// Never rejects. `Saved` gives whether storage took the changes, and `Newest` a view.
    pub fn wish(&'static self, book: &'static Book, wish: Wish) -> JsValue {
        let pending = Pending::new();
        let promise = pending.promise.clone();
        self.wishes.borrow_mut().push((wish, pending));
        self.work_now(book);
        promise
    }

    pub fn look_back(&'static self, book: &'static Book, scope: &Scope) {
        self.look_back.borrow_mut().get_or_insert_default().absorb(scope);
        self.looks_back.set(self.looks_back.get().wrapping_add(1));
        self.schedule(book);
    }

    pub fn limit_changed(&'static self, book: &'static Book) {
        self.over_limit.set(true);
        self.stale.set(true);
        self.save_soon(book);
    }

    /// Takes over what closed pages left, so that a change made next comes after it.
    pub fn adopt_journals(&self, book: &Book) {
        self.journals.adopt(book);
    }

    fn start_timer(&'static self, book: &'static Book, ms: u32) {
        self.timer.replace(Some(js::after(ms, &js::handler(move |_| self.work_now(book)))));
    }

    fn work_now(&'static self, book: &'static Book) {
        if let Some(timer) = self.timer.take() {
            _ = js::call(&js::window(), "clearTimeout", &[&timer]);
        }
        if !self.working.replace(true) {
            _ = js::spawn(self.work(book));
        }
    }

    async fn work(&'static self, book: &'static Book) -> js::Fallible {
        let mut database = self.database.take();
        let mut failed = rounds::run(self, book, &mut database).await;
        while !self.wishes.borrow().is_empty() {
            failed = rounds::run(self, book, &mut database).await;
        }
        self.database.set(database);
        self.working.set(false);
        self.failures.set(if failed { self.failures.get() + 1 } else { 0 });
        if failed {
            self.start_timer(book, (500 << self.failures.get().min(6)).min(MOST_RETRY_DELAY_MS));
        } else if self.has_work(book) {
            self.start_timer(book, BUSY_DELAY_MS);
        } else {
            leaving::on_all_saved(self);
            presence::release_if_idle();
        }
        Ok(JsValue::UNDEFINED)
    }

    fn has_changes(&self, book: &Book) -> bool {
        book.log().unsaved().is_some() || self.look_back.borrow().is_some() || self.over_limit.get()
    }

    fn has_work(&self, book: &Book) -> bool {
        self.has_changes(book) || self.stale.get() && book.loaded.get() || self.journals.may_have_news()
    }

    fn set_state(&self, book: &'static Book, state: State) {
        self.was_cleared.set(self.was_cleared.get() || state == State::Cleared);
        if self.state.replace(state) != state {
            book.announce(Reason::Storage, None);
        }
    }
}
