//! Deleting and clearing, which ask nothing because they can be undone.

use super::Toast;
use crate::state::Panel;
use leptos::prelude::*;
use machvive_kit::format::counted;

impl Panel {
    pub fn delete(self, ids: Vec<String>) {
        let log = self.log();
        let before = log.size();
        self.selection.untick(&ids);
        if self.selection.cursor.get().is_some_and(|cursor| ids.contains(&cursor)) {
            self.selection.reading.set(false);
        }
        log.remove(ids);
        self.offer_undo("Deleted", before - log.size());
    }

    pub fn clear_log(self) {
        let log = self.log();
        let before = log.size();
        log.clear();
        self.selection.untick_all();
        self.selection.reading.set(false);
        self.feed.held.set(0);
        self.offer_undo("Cleared", before);
    }

    fn offer_undo(self, verb: &str, count: usize) {
        self.refresh();
        if count > 0 {
            self.say(Toast::with_undo(format!("{verb} {}.", counted(count, "call")), move || self.undo_removal()));
        }
        self.focus(&["#calls", "#story", ".toast button"]);
    }

    pub fn undo_removal(self) {
        self.say(Toast::News(match self.log().undo() {
            0 => "There is nothing to undo.".to_owned(),
            count => format!("Restored {}.", counted(count, "call")),
        }));
        self.refresh();
        self.focus(&["#calls", "#story"]);
    }
}
