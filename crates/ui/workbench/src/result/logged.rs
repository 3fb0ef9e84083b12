//! A call's entry in the log. Its effects arrive a little after its answer, or on the next page.

use std::sync::Arc;

use leptos::prelude::*;
use machvive_model::{Effects, Entry, json};
use serde_json::value::RawValue;

use crate::workbench::Current;

/// The entry's JSON text, for as long as the log has one with this id.
#[derive(Clone, Copy)]
pub(super) struct LoggedCall {
    pub id: Signal<Option<String>>,
    json: Memo<Option<Arc<str>>>,
}

impl LoggedCall {
    pub fn follow(session: Current, id: Signal<Option<String>>) -> Self {
        let log = session.read_value().host.log();
        let changed = ArcTrigger::new();
        StoredValue::new_local(log.map(|log| {
            let changed = changed.clone();
            log.subscribe(move || changed.notify())
        }));
        let json = Memo::new(move |_| {
            changed.track();
            Some(session.read_value().host.log()?.entry_json(&id.get()?)?.into())
        });
        Self { id, json }
    }

    pub fn exists(self) -> bool {
        self.json.read().is_some()
    }

    pub fn entry(self) -> Option<Entry<Box<RawValue>>> {
        json::read(&self.json.get()?).ok()
    }

    pub fn effects(self) -> Option<Effects> {
        self.entry()?.effects.map(|effects| *effects)
    }
}
