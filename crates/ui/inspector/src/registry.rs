//! The page's tools as they come and go, and which of them is shown.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use leptos::prelude::*;
use machvive_kit::browser::{next_frame, recall, remember};
use machvive_kit::hub::Subscription;
use machvive_workbench::{Services, Session};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::listing::Entry;

const SELECTED_KEY: &str = "selected-tool";

#[derive(Clone, Copy)]
pub struct Registry {
    pub services: StoredValue<Services>,
    /// `None` until they are first listed.
    pub tools: RwSignal<Option<Vec<Entry>>>,
    /// It outlasts its registration once it has been used, since a tool may remove itself when it runs.
    pub selected: RwSignal<Option<Entry>>,
    pub query: RwSignal<String>,
    sessions: StoredValue<HashMap<String, Session>>,
    /// The key of a tool to return to when it is registered, unless the user moves on first.
    awaited: StoredValue<Option<String>>,
}

impl Registry {
    pub fn new(services: Services) -> Self {
        let hub = services.hub();
        let registry = Self {
            services: StoredValue::new(services),
            tools: RwSignal::new(None),
            selected: RwSignal::new(None),
            query: RwSignal::new(String::new()),
            sessions: StoredValue::new(HashMap::new()),
            awaited: StoredValue::new(recall(SELECTED_KEY)),
        };
        let (stale, busy) = (Rc::new(Cell::new(false)), Rc::new(Cell::new(false)));
        let on_change = Closure::<dyn Fn()>::new(move || {
            stale.set(true);
            if !busy.replace(true) {
                let (stale, busy) = (stale.clone(), busy.clone());
                // However many tools change, they are listed and drawn once a frame at most.
                spawn_local(async move {
                    while stale.get() {
                        next_frame().await;
                        stale.set(false);
                        registry.refresh().await;
                    }
                    busy.set(false);
                });
            }
        });
        StoredValue::new_local(Subscription::new(hub.on_tools_changed(on_change.as_ref()), on_change));
        registry
    }

    /// Lists the tools again. `None` once the panel is gone.
    pub async fn refresh(self) -> Option<()> {
        let listed = JsFuture::from(self.services.try_get_value()?.hub().list_tools()).await;
        let tools = listed.map(|listed| Entry::read_all(&listed)).unwrap_or_default();
        let find = |key: &str| tools.iter().find(|entry| entry.tool.key == key);
        for (key, session) in self.sessions.try_get_value()? {
            session.update(find(&key).map(|entry| entry.tool.clone()));
        }

        let shown = self.selected.get_untracked();
        let in_use = shown.as_ref().is_some_and(|shown| self.session(shown).is_used());
        let awaited = self.awaited.get_value().filter(|_| !in_use).and_then(|key| find(&key));
        let still_there = shown.as_ref().and_then(|shown| find(&shown.tool.key));
        if let (Some(gone), None, None) = (&shown, still_there, self.awaited.get_value()) {
            self.awaited.set_value(Some(gone.tool.key.clone()));
        }
        let next = awaited.or(still_there).or(shown.as_ref().filter(|_| in_use)).or(tools.first());
        self.show(next.cloned());
        self.tools.set(Some(tools));
        Some(())
    }

    /// Shows the tool that the user picked.
    pub fn select(self, key: &str) -> Option<()> {
        let entry = self.tools.read_untracked().iter().flatten().find(|entry| entry.tool.key == key)?.clone();
        self.awaited.set_value(None);
        remember(SELECTED_KEY, Some(key));
        self.show(Some(entry));
        Some(())
    }

    /// Prefers the page's own tool to a frame's.
    pub fn select_by_name(self, name: &str) -> Option<()> {
        self.query.set(String::new());
        self.select(name).or_else(|| {
            let key =
                self.tools.read_untracked().iter().flatten().find(|entry| entry.tool.name == name)?.tool.key.clone();
            self.select(&key)
        })
    }

    pub fn session(self, entry: &Entry) -> Session {
        let mut sessions = self.sessions.write_value();
        let start = || Session::new(entry.tool.clone(), self.services.get_value());
        sessions.entry(entry.tool.key.clone()).or_insert_with(start).clone()
    }

    fn show(self, entry: Option<Entry>) {
        let key = entry.as_ref().map(|entry| &entry.tool.key);
        self.sessions.write_value().retain(|other, session| session.is_used() || Some(other) == key);
        self.selected.set(entry);
    }
}
