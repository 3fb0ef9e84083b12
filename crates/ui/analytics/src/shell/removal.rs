//! Deleting and clearing, which ask nothing because they can be undone.

use super::Toast;
use crate::state::Panel;
use js_sys::Array;
use leptos::prelude::*;
use machvive_kit::{Glyph, format::counted};

impl Panel {
    pub fn delete(self, ids: &Array) {
        let (log, selection) = (self.log(), self.selection());
        let before = log.size();
        log.remove(ids);
        selection.untick(ids);
        if ids.includes(&selection.cursor.get(), 0) {
            selection.reading.set(false);
        }
        self.offer_undo("Deleted", before - log.size());
    }

    pub fn clear_log(self) {
        let (log, selection) = (self.log(), self.selection());
        let before = log.size();
        log.clear();
        selection.tick_only(&Array::new());
        selection.reading.set(false);
        self.feed().held.set(0);
        self.offer_undo("Cleared", before);
    }

    fn offer_undo(self, verb: &str, count: usize) {
        self.refresh();
        if count > 0 {
            self.say(Toast::Offer(format!("{verb} {}.", counted(count, "call")), Glyph::UNDO, "Undo", Self::undo));
        }
        self.focus(&["#calls", ".toast button"]);
    }

    pub fn undo(self) {
        self.say(Toast::News(match self.log().undo() {
            0 => "There is nothing to undo.".to_owned(),
            count => format!("Restored {}.", counted(count, "call")),
        }));
        self.refresh();
        self.focus(&["#calls"]);
    }
}
