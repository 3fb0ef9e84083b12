//! The dashboard's state. The server's files are the truth: each edit is sent, and then everything is read again.

use std::collections::HashMap;

use leptos::{ev, prelude::*, task::spawn_local};
use serde_json::{Value, json};

use crate::model::{Line, Overview, Risk};
use crate::server::ask;

#[derive(Clone, Copy)]
pub struct Store {
    pub overview: RwSignal<Option<Overview>>,
    /// The key of the tool that is shown, which is also the URL's fragment.
    pub selected: RwSignal<Option<String>>,
    /// A destructive tool that the user has been asked about.
    pub awaiting: RwSignal<Option<Line>>,
    pub problem: RwSignal<Option<String>>,
    /// Counts the reloads that have begun.
    pub revision: RwSignal<u32>,
    /// How many edits are on their way.
    pub saving: RwSignal<u32>,
    /// A signal for each tool, so that an edit redraws one row among thousands.
    lines: StoredValue<HashMap<String, ArcRwSignal<Line>>>,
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
            lines: StoredValue::default(),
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

    pub fn line(self, key: &str) -> RwSignal<Line> {
        self.lines.write_value().entry(key.to_owned()).or_default().clone().into()
    }

    pub fn select(self, key: Option<String>) {
        _ = location().set_hash(key.as_deref().unwrap_or_default());
        self.show(key);
    }

    /// Switches a tool, after asking if that enables a destructive one.
    pub fn toggle(self, line: Line) {
        if line.risk == Risk::Destructive && !line.enabled {
            self.awaiting.set(Some(line));
        } else {
            self.set_enabled(&line.key, !line.enabled, false);
        }
    }

    pub fn set_enabled(self, key: &str, enabled: bool, acknowledged: bool) {
        self.lines.read_value().get(key).inspect(|line| line.write().enabled = enabled);
        self.edit(key, json!({ "enabled": enabled, "acknowledged": acknowledged }));
    }

    pub fn edit(self, key: &str, edit: Value) {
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
                self.show_lines(&overview);
                self.overview.set(Some(overview));
                self.problem.set(None);
            }
            Err(reason) => {
                // Takes back a switch that was not saved.
                untrack(|| self.with_overview(|overview| self.show_lines(overview)));
                self.problem.set(Some(reason));
            }
        }
    }

    fn show_lines(self, overview: &Overview) {
        for line in &overview.tools {
            let signal = self.lines.write_value().entry(line.key.clone()).or_default().clone();
            if *signal.read_untracked() != *line {
                signal.set(line.clone());
            }
        }
    }
}
