//! Follows the page as it is hidden, left, and brought back from the back/forward cache.

use std::cell::{Cell, RefCell};

use gloo_events::EventListener;
use machvive_log::saver::Saver;

use super::{Storage, presence};
use crate::outgoing;

#[derive(Default)]
pub struct Lifecycle {
    /// From `pagehide` until the page is shown again.
    has_left: Cell<bool>,
    before_unload: RefCell<Option<EventListener>>,
}

impl Lifecycle {
    pub fn has_left(&self) -> bool {
        self.has_left.get()
    }
}

pub fn on_window(event: &'static str, listener: impl FnMut(&web_sys::Event) + 'static) -> Option<EventListener> {
    web_sys::window().map(|window| EventListener::new(&window, event, listener))
}

fn is_hidden() -> bool {
    web_sys::window().and_then(|window| window.document()).is_some_and(|document| document.hidden())
}

impl Storage {
    pub(super) fn follow_lifecycle(&'static self) {
        let listeners = [
            on_window("pagehide", |_| self.leave()),
            on_window("pageshow", |_| self.come_back()),
            // A phone may end a hidden page with no further event.
            on_window("visibilitychange", |_| {
                if !self.lifecycle.has_left() && is_hidden() {
                    outgoing::remember_people(self.log);
                }
                let is_waiting = self.saver().is_waiting();
                if is_waiting && !self.lifecycle.has_left() {
                    self.tell(Saver::hurry);
                }
            }),
        ];
        // They last as long as the log does.
        listeners.into_iter().flatten().for_each(EventListener::forget);
    }

    /// An open channel or a held lock would keep the page out of the back/forward cache.
    fn leave(&'static self) {
        self.lifecycle.has_left.set(true);
        self.write_journal();
        outgoing::remember_people(self.log);
        self.channel.take();
        presence::release();
    }

    fn come_back(&'static self) {
        if self.lifecycle.has_left.replace(false) {
            self.open_channel();
            presence::hold_if_running();
            self.saver.borrow_mut().fell_behind();
            self.work_soon();
        }
    }

    /// The next page may start before our `pagehide`, but not before `beforeunload`. Some browsers keep a page that
    /// listens for it out of their cache, so we listen only while something is unsaved.
    pub(super) fn guard_unsaved(&'static self) {
        if self.lifecycle.has_left() {
            self.write_journal();
        }
        let mut listener = self.lifecycle.before_unload.borrow_mut();
        if listener.is_none() {
            *listener = on_window("beforeunload", |_| self.write_journal());
        }
    }

    pub(super) fn stop_guarding(&self) {
        self.lifecycle.before_unload.take();
        self.remove_journals(&self.journals.in_hand());
    }
}
