//! A page that goes away or freezes cannot wait for IndexedDB. It leaves its unsaved changes in a journal, which the
//! next page adopts: it saves them as its own, and only then removes the journal.

use std::cell::RefCell;
use std::rc::Rc;
use std::task::{Context, Waker};

use machvive_log::journal::{self, Journal, WriteAhead};
use machvive_log::{Row, Write};
use wasm_bindgen_futures::spawn_local;

use super::{Storage, presence};
use crate::local::Area;
use crate::{capture, masking, visit};

/// How the key of a journal starts that a page wrote as it left. It carries on [`machvive_model::JOURNAL_KEY`].
pub const LEFT: &str = "machvive-webmcp-journal:";
/// The same for one that a page wrote just before it ran a tool.
pub const AHEAD: &str = "machvive-webmcp-journal-ahead:";

/// With less room than this, a journal would hold nothing.
const LEAST_BYTES: usize = 256;

#[derive(Default)]
pub struct Journals {
    /// The keys of the journals, ours and others', whose changes are among our unsaved ones.
    in_hand: RefCell<Vec<String>>,
    write_ahead: RefCell<WriteAhead>,
}

impl Journals {
    pub fn in_hand(&self) -> Vec<String> {
        self.in_hand.borrow().clone()
    }
}

impl Storage {
    /// Adopts the journals in web storage, and says whether there were any.
    pub fn adopt_journals(&self) -> bool {
        let mut found = false;
        // Where both have one key, the site's copy is the one that had too little room.
        for area in [Area::Tab, Area::Site] {
            for key in area.keys().into_iter().filter(|key| self.is_to_adopt(key)) {
                found |= area.get(&key).is_some_and(|text| self.adopt(key, &text));
            }
        }
        found
    }

    fn is_to_adopt(&self, key: &str) -> bool {
        let writer = key.strip_prefix(LEFT).or_else(|| key.strip_prefix(AHEAD));
        writer.is_some_and(|writer| !writer.starts_with(visit::id()))
            && !self.journals.in_hand.borrow().iter().any(|held| held == key)
    }

    /// Says whether the journal was new to us, and readable.
    pub(super) fn adopt(&self, key: String, text: &str) -> bool {
        // Its visit may have left secrets that are still to be masked in the stored calls.
        masking::with(|_| ());
        let is_adopted = self.is_to_adopt(&key) && journal::adopt(text, &mut self.log.logs());
        if is_adopted {
            self.journals.in_hand.borrow_mut().push(key);
            self.saver.borrow_mut().fell_behind();
        }
        is_adopted
    }

    /// Removes journals whose changes are saved. A page that has left keeps its own, which marks its running calls.
    pub(super) fn remove_journals(&self, keys: &[String]) {
        if !self.lifecycle.has_left() {
            self.remove_now(keys);
        }
    }

    fn remove_now(&self, keys: &[String]) {
        self.journals.in_hand.borrow_mut().retain(|key| !keys.contains(key));
        keys.iter().for_each(|key| [Area::Site, Area::Tab].into_iter().for_each(|area| area.remove(key)));
    }

    /// Writes the call that is about to run where it outlives a tool that freezes the tab. Says whether
    /// localStorage has it.
    pub fn write_ahead(&self, now_ms: f64) -> bool {
        if !self.journals.write_ahead.borrow_mut().allows(now_ms) {
            return false;
        }
        presence::hold_if_running();
        let logs = self.log.logs_as_they_are();
        let text = Journal::ahead(&logs).encode(&logs.descriptors, journal::AHEAD_BYTES);
        let earlier: Vec<_> = self.journals.in_hand().into_iter().filter(|key| is_own(key, AHEAD)).collect();
        // A key is never used again, so a tab that has read one may remove it.
        let key = [AHEAD, &visit::new_id()].concat();
        let is_written = Area::Site.set(&key, &text);
        if is_written {
            self.remove_now(&earlier);
        } else if !self.put_in_database(&key, &text) {
            Area::Tab.set(&key, &text);
        }
        self.journals.in_hand.borrow_mut().push(key);
        is_written
    }

    /// Writes all that is unsaved, in the place of the journals in hand.
    pub(super) fn write_journal(&self) {
        // Those of earlier pages may have taken all the room.
        self.adopt_journals();
        let logs = self.log.logs();
        let running = if self.lifecycle.has_left() { capture::running() } else { Vec::new() };
        let interrupted =
            running.iter().filter_map(|row| logs.calls.current(row)).map(|row| Rc::new(Row::interrupted(row)));
        let journal = Journal::of(&logs, interrupted.map(|row| (Write::Update, row)).collect());
        if masking::is_in_use() {
            masking::with(|masking| masking.remember(logs.calls.awaits_rescan()));
        }
        if journal.is_empty() {
            return;
        }
        let (key, replaced) = ([LEFT, &visit::new_id()].concat(), self.journals.in_hand());
        let text = journal.encode(&logs.descriptors, journal::MAX_BYTES);
        // The new one first, so that another tab always finds one of them.
        let is_written = Area::Site.set(&key, &text);
        self.remove_now(&replaced);
        self.journals.in_hand.borrow_mut().push(key.clone());
        if is_written || Area::Site.set(&key, &text) {
            return;
        }
        let squeeze_into = |area: Area| {
            let rooms = std::iter::successors(Some(text.len().max(LEAST_BYTES)), |room| Some(room / 2));
            rooms
                .take_while(|room| *room >= LEAST_BYTES)
                .any(|room| area.set(&key, &journal.encode(&logs.descriptors, room)))
        };
        // The tab's own storage serves a navigation, and the others a tab that closes.
        squeeze_into(Area::Tab);
        if !self.put_in_database(&key, &text) {
            squeeze_into(Area::Site);
        }
    }

    /// Says whether the database is open. If so, the journal has left the tab when this returns.
    fn put_in_database(&self, key: &str, text: &str) -> bool {
        let Some(database) = self.database.borrow().clone() else { return false };
        let (key, text) = (key.to_owned(), text.to_owned());
        let mut put = Box::pin(async move { _ = database.put_journal(&key, &text).await });
        // A spawned future would start only after the tool has run.
        if put.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            spawn_local(put);
        }
        true
    }
}

fn is_own(key: &str, kind: &str) -> bool {
    key.strip_prefix(kind).is_some_and(|writer| writer.starts_with(visit::id()))
}
