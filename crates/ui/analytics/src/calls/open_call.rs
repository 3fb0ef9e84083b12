use crate::state::Panel;
use leptos::prelude::*;
use machvive_kit::Json;
use machvive_model::{Descriptor, Entry, Status, json};
use serde_json::value::RawValue;

/// An entry whose values keep their exact text.
pub type ExactEntry = Entry<Box<RawValue>>;

/// A call that follows the log, and keeps its last state once the log has let it go.
#[derive(Clone, Copy)]
pub struct OpenCall {
    id: StoredValue<String>,
    /// The entry's JSON text, while the log has it.
    pub stored: Memo<Option<String>>,
    entry: Memo<ExactEntry>,
    pub status: Memo<Status>,
    pub params: Memo<Option<Json>>,
    pub result: Memo<Option<Json>>,
    /// The JSON text of the descriptor that its tool had.
    pub descriptor_json: Memo<Option<String>>,
}

impl OpenCall {
    pub fn new(panel: Panel, id: String) -> Self {
        let id = StoredValue::new(id);
        let stored = Memo::new(move |_| {
            panel.feed.track_log();
            panel.log().entry_json(&id.read_value())
        });
        let read = move |last: Option<&ExactEntry>| {
            stored
                .read()
                .as_deref()
                .and_then(|text| json::read(text).ok())
                .or_else(|| last.cloned())
                .unwrap_or_default()
        };
        let entry = Memo::new_with_compare(read, |_, _| true);
        let key = Memo::new(move |_| entry.read().descriptor.clone());
        Self {
            id,
            stored,
            entry,
            status: Memo::new(move |_| entry.read().status),
            params: Memo::new(move |_| entry.read().params.as_deref().map(Json::from)),
            result: Memo::new(move |_| entry.read().result.as_deref().map(Json::from)),
            descriptor_json: Memo::new(move |_| panel.log().descriptor_json(&key.get()?)),
        }
    }

    pub fn id(self) -> String {
        self.id.get_value()
    }

    pub fn is_gone(self) -> bool {
        self.stored.read().is_none()
    }

    /// Something of the entry as it is now.
    pub fn peek<T>(self, read: impl FnOnce(&ExactEntry) -> T) -> T {
        self.entry.with_untracked(read)
    }

    /// Something of the entry, which tells its readers only of its own changes. So an open tree stays open.
    pub fn watch<T: PartialEq + Send + Sync + 'static>(self, read: fn(&ExactEntry) -> T) -> Memo<T> {
        Memo::new(move |_| read(&self.entry.read()))
    }

    pub fn tool(self) -> String {
        self.peek(|entry| entry.tool.clone())
    }

    pub fn descriptor(self) -> Descriptor {
        self.descriptor_json.read().as_deref().map(Descriptor::from_json).unwrap_or_default()
    }
}
