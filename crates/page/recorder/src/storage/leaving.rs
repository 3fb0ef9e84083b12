//! A page that goes away cannot wait for IndexedDB. It leaves its unsaved changes in localStorage, for the next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use machvive_log::{Action, journal};
use wasm_bindgen::prelude::*;

use super::Saver;
use crate::book::Book;
use crate::{capture, js, local, masking, visit};

/// With less room than this, a journal would hold nothing.
const LEAST_BYTES: usize = 256;

#[derive(Default)]
pub struct Journals {
    /// Whether localStorage has been searched since a journal last appeared.
    searched: Cell<bool>,
    /// The keys of those whose changes are among our unsaved ones.
    adopted: RefCell<Vec<String>>,
    /// How many of those have gone into the write that is under way.
    being_saved: Cell<usize>,
    own: Cell<Option<String>>,
    /// From `pagehide` until the page is shown again.
    hidden: Cell<bool>,
    on_unload: RefCell<JsValue>,
    guarding: Cell<bool>,
}

impl Journals {
    pub fn may_have_news(&self) -> bool {
        !self.searched.get()
    }

    pub fn expect_news(&self) {
        self.searched.set(false);
    }

    pub fn adopt(&self, book: &Book) {
        if self.searched.replace(true) {
            return;
        }
        let mut adopted = self.adopted.borrow_mut();
        for key in local::journal_keys() {
            if adopted.contains(&key) || key[local::JOURNAL.len()..].starts_with(visit::id()) {
                continue;
            }
            // Its visit may have left secrets to be masked in the stored calls.
            masking::with(|_| ());
            let mut log = book.log();
            if let Some(changes) = local::get(&key).and_then(|text| journal::decode(&text, &mut log.descriptors)) {
                log.defer(changes);
                adopted.push(key);
                book.saver.as_ref().inspect(|saver| saver.stale.set(true));
            }
        }
    }

    pub fn begin_write(&self) {
        self.being_saved.set(self.adopted.borrow().len());
    }

    pub fn remove_saved(&self) {
        let mut adopted = self.adopted.borrow_mut();
        let saved = self.being_saved.take().min(adopted.len());
        adopted.drain(..saved).for_each(|key| local::remove(&key));
    }
}

pub fn listen(saver: &'static Saver, book: &'static Book) {
    let journals = &saver.journals;
    journals.on_unload.replace(js::handler(move |_| write(saver, book)));
    let on_hide = js::handler(move |_| {
        journals.hidden.set(true);
        write(saver, book);
    });
    let on_show = js::handler(move |_| {
        if journals.hidden.replace(false) {
            journals.expect_news();
            saver.stale.set(true);
            saver.save_soon(book);
        }
    });
    // A phone may end a hidden page with no event at all.
    let on_visibility = js::handler(move |_| {
        if saver.timer.borrow().is_some() && !journals.hidden.get() {
            saver.work_now(book);
        }
    });
    js::listen("pagehide", &on_hide);
    js::listen("pageshow", &on_show);
    js::listen("visibilitychange", &on_visibility);
}

/// The next page may start before our `pagehide`, but not before `beforeunload`. Some browsers keep a page that
/// listens for it out of their cache, so we listen only while something is unsaved.
pub fn on_change(saver: &Saver, book: &Book) {
    let journals = &saver.journals;
    if !journals.guarding.replace(true) {
        js::listen("beforeunload", &journals.on_unload.borrow());
    }
    if journals.hidden.get() {
        write(saver, book);
    }
}

pub fn on_all_saved(saver: &Saver) {
    let journals = &saver.journals;
    if journals.hidden.get() {
        return;
    }
    if journals.guarding.replace(false) {
        _ = js::call(&js::window(), "removeEventListener", &[&"beforeunload".into(), &journals.on_unload.borrow()]);
    }
    journals.own.take().inspect(|key| local::remove(key));
    journals.adopted.take().iter().for_each(|key| local::remove(key));
}

fn write(saver: &Saver, book: &Book) {
    let journals = &saver.journals;
    // Those of earlier pages may have taken all the room.
    journals.adopt(book);
    let log = book.log();
    let mut changes = saver.in_flight.borrow().clone();
    // Earlier calls may hold a secret that was passed since they were taken for writing.
    if let Some(mut scope) = saver.look_back.borrow().clone() {
        for (_, row) in &mut changes.list {
            if let Some(masked) = masking::with_masker(|masker| row.without_echoes(masker, &mut scope)) {
                *row = Rc::new(masked);
            }
        }
    }
    changes.append(log.unsaved().cloned().unwrap_or_default());
    if journals.hidden.get() {
        let running = capture::running();
        let logged = running.iter().filter_map(|row| log.current(row));
        changes.list.extend(logged.map(|row| (Action::Offer, Rc::new(row.interrupted()))));
    }
    if masking::is_in_use() {
        masking::with(|masking| masking.remember(saver.look_back.borrow().is_some()));
    }
    if changes.is_empty() {
        return;
    }
    changes.consolidate();
    // This one holds their changes too. A key is never used again, so a tab that has read one may remove it.
    journals.adopted.take().into_iter().chain(journals.own.take()).for_each(|key| local::remove(&key));
    let taken: usize = local::journal_keys().iter().filter_map(|key| Some(local::get(key)?.len())).sum();
    let (key, mut room) = ([local::JOURNAL, &visit::new_id()].concat(), journal::MAX_BYTES.saturating_sub(taken));
    while room >= LEAST_BYTES {
        let text = journal::encode(&changes, &log.descriptors, room);
        if local::set(&key, &text) {
            return journals.own.set(Some(key));
        }
        room = text.len().min(room) / 2;
    }
}
