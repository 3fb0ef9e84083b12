//! The dashboard's state. The server's files are the truth: each edit is sent, and then everything is read again.

use std::collections::HashMap;

use leptos::{ev, prelude::*, task::spawn_local};
use machvive_openapi::Risk;
use machvive_openapi::dashboard::{Edit, Overview, ToolRow};

use crate::server::ask;

#[derive(Clone, Copy)]
pub struct Store {
    pub overview: RwSignal<Option<Overview>>,
    /// The key of the tool that is shown, which is also the URL's fragment.
    pub selected: RwSignal<Option<String>>,
    /// A destructive tool that the user has been asked about.
    pub awaiting: RwSignal<Option<ToolRow>>,
    pub problem: RwSignal<Option<String>>,
    /// Counts the reloads that have begun.
    pub revision: RwSignal<u32>,
    /// How many edits are on their way.
    pub saving: RwSignal<u32>,
    /// A signal for each tool, so that an edit redraws one row among thousands.
    rows: StoredValue<HashMap<String, ArcRwSignal<ToolRow>>>,
}

impl Store {
    pub fn open() -> Self {
        let in_url = || location().hash().ok().and_then(|hash| hash.strip_prefix('#').map(str::to_owned));
        let store = Self {
            overview: RwSignal::default(),
            selected: RwSignal::new(in_url()),
            awaiting: RwSignal::default(),
            problem: RwSignal::default(),
            revision: RwSignal::default(),
            saving: RwSignal::default(),
            rows: StoredValue::default(),
        };
        // The store lives as long as the page. The user may have edited the files in another window.
        window_event_listener(ev::focus, move |_| store.reload());
        window_event_listener(ev::hashchange, move |_| store.show(in_url()));
        store.reload();
        store
    }

    pub fn with_overview<T>(self, read: impl FnOnce(&Overview) -> T) -> T {
        read(self.overview.read().as_ref().unwrap_or(&Overview::default()))
    }

    pub fn row(self, key: &str) -> RwSignal<ToolRow> {
        self.rows.write_value().entry(key.to_owned()).or_default().clone().into()
    }

    pub fn select(self, key: Option<String>) {
        _ = location().set_hash(key.as_deref().unwrap_or_default());
        self.show(key);
    }

    /// Switches a tool, after asking if that enables a destructive one.
    pub fn toggle(self, row: ToolRow) {
        if row.risk == Risk::Destructive && !row.enabled {
            self.awaiting.set(Some(row));
        } else {
            self.set_enabled(&row.key, !row.enabled, false);
        }
    }

    pub fn set_enabled(self, key: &str, enabled: bool, acknowledged: bool) {
        self.rows.read_value().get(key).inspect(|row| row.write().enabled = enabled);
        self.edit(key, Edit { enabled: Some(enabled), acknowledged, ..Edit::default() });
    }

    pub fn edit(self, key: &str, edit: Edit) {
        let path = format!("/api/tools/{key}");
        *self.saving.write() += 1;
        spawn_local(async move {
            let saved = ask::<()>(&path, Some(edit)).await;
            *self.saving.write() -= 1;
            self.load().await;
            if let Err(reason) = saved {
                self.problem.set(Some(format!("Not saved: {reason}")));
            }
        });
    }

    pub fn reload(self) {
        spawn_local(self.load());
    }

    fn show(self, key: Option<String>) {
        if self.selected.get_untracked() != key {
            self.selected.set(key);
        }
    }

    async fn load(self) {
        *self.revision.write() += 1;
        let revision = self.revision.get_untracked();
        let answer = ask::<Overview>("/api/tools", None).await;
        // A later load, or the one that follows an edit, will know better.
        if revision != self.revision.get_untracked() || self.saving.get_untracked() > 0 {
            return;
        }
        match answer {
            Ok(overview) => {
                self.show_rows(&overview);
                self.overview.set(Some(overview));
                self.problem.set(None);
            }
            Err(reason) => {
                // Takes back a switch that was not saved.
                untrack(|| self.with_overview(|overview| self.show_rows(overview)));
                self.problem.set(Some(reason));
            }
        }
    }

    fn show_rows(self, overview: &Overview) {
        for row in &overview.tools {
            let signal = self.rows.write_value().entry(row.key.clone()).or_default().clone();
            if *signal.read_untracked() != *row {
                signal.set(row.clone());
            }
        }
    }
}
