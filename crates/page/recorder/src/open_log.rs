//! One `CallLog` of the page: its calls and flows, its storage and its listeners.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::Rc;

use machvive_log::{Limits, Logs, Row, Section};
use machvive_model::Caller;
use machvive_model::query::ChangeReason;

use crate::events::{Dispatcher, Events};
use crate::storage::{LimitSource, Storage};
use crate::{capture, data_layer, masking};

pub struct OpenLog {
    logs: RefCell<Logs>,
    /// Empty for a log that stays in memory.
    storage: OnceCell<&'static Storage>,
    pub events: Events,
    pub captures: Cell<bool>,
    /// How many have asked for each call to go to dataLayer.
    pub data_layer_users: Cell<u32>,
}

thread_local! {
    static OPEN: Cell<&'static [&'static OpenLog]> = const { Cell::new(&[]) };
}

pub fn all() -> impl Iterator<Item = &'static OpenLog> {
    OPEN.get().iter().copied()
}

pub fn capturing() -> impl Iterator<Item = &'static OpenLog> {
    all().filter(|log| log.captures.get())
}

/// Masks the latest secrets in earlier calls. It waits until those are read or stored, since it reads thousands.
fn rescan_for_new_secrets() {
    if !masking::is_in_use() || !masking::with_masker(|masker| masker.set_wants_rescan(false)) {
        return;
    }
    for log in all() {
        for section in Section::ALL {
            masking::with_masker(|masker| log.logs.borrow_mut()[section].rescan(masker));
        }
        log.storage().inspect(|storage| storage.work_soon());
    }
}

impl OpenLog {
    /// A log lives as long as its page, since its listeners and its unsaved calls may outlive every reference to it.
    /// With no `stored`, it stays in memory.
    pub fn open(dispatcher: Dispatcher, limits: Limits, stored: Option<LimitSource>) -> &'static Self {
        let log = &*Box::leak(Box::new(Self {
            logs: RefCell::new(Logs::new(limits, stored.is_some())),
            storage: OnceCell::new(),
            events: Events::new(dispatcher),
            captures: Cell::new(false),
            data_layer_users: Cell::new(0),
        }));
        OPEN.set(all().chain([log]).collect::<Vec<_>>().leak());
        if let Some(limit_source) = stored {
            log.storage.get_or_init(|| Storage::start(log, limit_source));
        }
        log
    }

    pub fn storage(&self) -> Option<&'static Storage> {
        self.storage.get().copied()
    }

    /// Whether it has the stored calls, or as many as could be read.
    pub fn is_loaded(&self) -> bool {
        self.storage().is_none_or(|storage| storage.saver().is_loaded())
    }

    /// The calls and flows, with every known secret masked.
    pub fn logs(&self) -> RefMut<'_, Logs> {
        rescan_for_new_secrets();
        self.logs.borrow_mut()
    }

    /// As [`Self::logs`], for one who gives out no earlier call.
    pub fn logs_as_they_are(&self) -> RefMut<'_, Logs> {
        self.logs.borrow_mut()
    }

    /// Has a change saved, and tells subscribers. `change` events are for calls alone, so it fires none.
    pub fn changed_quietly(&'static self) {
        self.storage().inspect(|storage| storage.changed_lazily());
        self.events.wake_subscribers();
    }

    /// Has a change saved, and announces it.
    pub fn changed(&'static self, reason: ChangeReason, entry: Option<&Rc<Row>>) {
        self.storage().inspect(|storage| storage.changed());
        self.events.announce(reason, entry);
    }

    /// For a call that is about to run.
    pub fn started(&'static self, row: &Rc<Row>, now_ms: f64) {
        if let Some(storage) = self.storage() {
            // The next journal takes the place of this one, so calls that overlap cannot count on it.
            let is_safe = storage.write_ahead(now_ms) && capture::running_count() == 1;
            if is_safe { storage.changed_lazily() } else { storage.changed() }
        }
        self.events.announce(ChangeReason::Start, Some(row));
    }

    /// For a call that has ended.
    pub fn added(&'static self, row: &Rc<Row>) {
        if self.data_layer_users.get() > 0 && row.head.caller != Some(Caller::Replay) {
            self.push_to_data_layer(row);
        }
        self.changed(ChangeReason::Add, Some(row));
    }

    /// Says whether the page's `dataLayer` took the call.
    pub fn push_to_data_layer(&self, row: &Row) -> bool {
        row.entry().is_some_and(|call| data_layer::push(self, call))
    }
}
