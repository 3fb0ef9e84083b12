//! Keeps a log in IndexedDB, in step with other tabs. [`Saver`] decides when; this module does what it says.

mod database;
mod journals;
mod lifecycle;
mod presence;
mod round;
mod tabs;

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use js_sys::{Function, Promise};
use machvive_log::saver::{Backlog, Next, Request, Saver};
use machvive_log::{Changes, Limits, Section};
use machvive_model::query::ChangeReason;
use wasm_bindgen_futures::spawn_local;

use crate::clock;
use crate::open_log::OpenLog;
use database::Database;
pub use tabs::{set_shared_limit, shared_limit};

/// Where a stored log gets the number of calls that it shows.
#[derive(Clone, Copy, PartialEq)]
pub enum LimitSource {
    Site,
    Own,
}

/// Someone's request, and the function that answers it.
type Waiter = (Request, Function);

pub struct Storage {
    log: &'static OpenLog,
    limit_source: LimitSource,
    saver: RefCell<Saver>,
    timer: Cell<Option<Timeout>>,
    waiters: RefCell<Vec<Waiter>>,
    database: RefCell<Option<Rc<Database>>>,
    /// Taken out while a round runs.
    snapshots: Cell<round::Snapshots>,
    journals: journals::Journals,
    lifecycle: lifecycle::Lifecycle,
    channel: RefCell<Option<tabs::Channel>>,
}

impl Storage {
    /// It lives as long as its log.
    pub fn start(log: &'static OpenLog, limit_source: LimitSource) -> &'static Self {
        let storage = &*Box::leak(Box::new(Self {
            log,
            limit_source,
            saver: RefCell::default(),
            timer: Cell::default(),
            waiters: RefCell::default(),
            database: RefCell::default(),
            snapshots: Cell::default(),
            journals: journals::Journals::default(),
            lifecycle: lifecycle::Lifecycle::default(),
            channel: RefCell::default(),
        }));
        storage.follow_other_tabs();
        storage.follow_lifecycle();
        // An earlier page may have left a journal.
        storage.work_soon();
        storage
    }

    pub fn saver(&self) -> Ref<'_, Saver> {
        self.saver.borrow()
    }

    /// The log has changed.
    pub fn changed(&'static self) {
        self.guard_unsaved();
        // Reading the clock takes longer than the rest of this.
        if !self.saver().is_due() {
            self.tell(|saver| saver.changed(clock::elapsed_ms()));
        }
    }

    /// The log has a change that can wait for the next write.
    pub fn changed_lazily(&'static self) {
        self.guard_unsaved();
        self.tell(Saver::changed_lazily);
    }

    pub fn work_soon(&'static self) {
        self.tell(|saver| saver.soon(clock::elapsed_ms()));
    }

    /// Never rejects. A flush gives whether storage took the changes, and `Newest` a view.
    pub fn request(&'static self, request: Request) -> Promise {
        let promise = Promise::new(&mut |resolve, _| self.waiters.borrow_mut().push((request, resolve)));
        self.tell(Saver::hurry);
        promise
    }

    /// Applies new limits to the stored log too.
    pub fn set_limits(&'static self, limits: Limits) {
        let mut logs = self.log.logs();
        logs.set_limits(limits);
        for section in Section::ALL {
            logs[section].defer(Changes { has_new_limits: true, ..Changes::default() });
        }
        drop(logs);
        self.saver.borrow_mut().fell_behind();
        self.changed();
    }

    /// Tells the saver what happened, and does what it answers.
    fn tell(&'static self, event: impl FnOnce(&mut Saver) -> Next) {
        let next = event(&mut self.saver.borrow_mut());
        match next {
            Next::Nothing => {}
            Next::SetTimer(ms) => self.timer.set(Some(Timeout::new(ms, || self.tell(Saver::hurry)))),
            Next::RunRound => {
                self.timer.set(None);
                spawn_local(self.run_round());
            }
            Next::Rest => {
                self.stop_guarding();
                presence::release_if_idle();
            }
        }
    }

    async fn run_round(&'static self) {
        round::run(self, self.waiters.take()).await;
        let backlog = match () {
            () if !self.waiters.borrow().is_empty() => Backlog::Requests,
            () if self.log.logs().has_unsaved() || self.adopt_journals() => Backlog::Changes,
            () => Backlog::Empty,
        };
        self.tell(|saver| saver.round_ended(backlog));
    }

    /// Changes the saver, and announces it if that changes the state of storage.
    fn report(&self, change: impl FnOnce(&mut Saver)) {
        let before = self.saver().storage();
        change(&mut self.saver.borrow_mut());
        let after = self.saver().storage();
        if after != before {
            self.log.events.announce(ChangeReason::Storage, None);
        }
    }
}
