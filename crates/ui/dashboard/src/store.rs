//! The dashboard's state. The server's files are the truth: each edit is sent, and then everything is read again.

use std::collections::HashMap;

use gloo_timers::future::TimeoutFuture;
use leptos::{ev, prelude::*, task::spawn_local};
use machvive_openapi::Risk;
use machvive_openapi::dashboard::{Edit, Overview, State, ToolRow};

use crate::server::ask;

/// How often the server is asked whether a file has been saved.
const POLL_MS: u32 = 400;
/// No tool has this key, since a key has a dot.
const OVERVIEW: &str = "overview";

/// What the main pane shows. The URL's fragment names it.
#[derive(Clone, PartialEq)]
pub enum Page {
    /// The overview, or only the list where there is room for one pane.
    Start,
    Overview,
    Tool(String),
}

impl Page {
    fn in_url() -> Self {
        match location().hash().unwrap_or_default().trim_start_matches('#') {
            "" => Self::Start,
            OVERVIEW => Self::Overview,
            key => Self::Tool(key.to_owned()),
        }
    }

    pub fn tool(&self) -> Option<&String> {
        if let Self::Tool(key) = self { Some(key) } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Store {
    /// The latest that could be read.
    pub overview: RwSignal<Option<Overview>>,
    pub page: RwSignal<Page>,
    /// A destructive tool that the user has been asked about.
    pub awaiting: RwSignal<Option<ToolRow>>,
    /// Why the overview is out of date.
    pub unreadable: RwSignal<Option<String>>,
    /// Why the latest edit was not saved.
    pub unsaved: RwSignal<Option<String>>,
    /// Counts the loads that have succeeded.
    pub loads: RwSignal<u32>,
    /// How many edits are on their way.
    pub saving: RwSignal<u32>,
    /// Counts the loads that have begun.
    attempts: StoredValue<u32>,
    /// A signal for each tool, so that an edit redraws one row among thousands.
    rows: StoredValue<HashMap<String, ArcRwSignal<ToolRow>>>,
}

impl Store {
    /// The store lives as long as the page.
    pub fn open() -> Self {
        let store = Self {
            overview: RwSignal::default(),
            page: RwSignal::new(Page::in_url()),
            awaiting: RwSignal::default(),
            unreadable: RwSignal::default(),
            unsaved: RwSignal::default(),
            loads: RwSignal::default(),
            saving: RwSignal::default(),
            attempts: StoredValue::default(),
            rows: StoredValue::default(),
        };
        window_event_listener(ev::hashchange, move |_| store.show(Page::in_url()));
        spawn_local(store.follow_files());
        store
    }

    pub fn with_overview<T>(self, read: impl FnOnce(&Overview) -> T) -> T {
        read(self.overview.read().as_ref().unwrap_or(&Overview::default()))
    }

    /// The key under which this project keeps something about a tool in web storage.
    pub fn storage_key(self, tool: &str) -> String {
        untrack(|| self.with_overview(|overview| format!("{} {tool}", overview.project)))
    }

    pub fn row(self, key: &str) -> RwSignal<ToolRow> {
        self.rows.write_value().entry(key.to_owned()).or_default().clone().into()
    }

    pub fn go_to(self, page: Page) {
        _ = location().set_hash(match &page {
            Page::Start => "",
            Page::Overview => OVERVIEW,
            Page::Tool(key) => key,
        });
        self.show(page);
    }

    /// Switches a tool, after asking if that enables a destructive one. A blocked tool shows why it stays off.
    pub fn toggle(self, row: ToolRow) {
        match row.state {
            State::Enabled => self.set_enabled(&row.key, false, false),
            _ if row.risk == Risk::Destructive => self.awaiting.set(Some(row)),
            State::Disabled => self.set_enabled(&row.key, true, false),
            _ => self.go_to(Page::Tool(row.key)),
        }
    }

    /// The row changes at once, so that its switch asks the question even before the edit is saved.
    pub fn set_risk(self, key: &str, risk: Risk) {
        self.rows.read_value().get(key).inspect(|row| row.write().risk = risk);
        self.edit(key, Edit { risk: Some(risk), ..Edit::default() });
    }

    pub fn set_enabled(self, key: &str, enabled: bool, acknowledged: bool) {
        self.rows.read_value().get(key).inspect(|row| row.write().state = State::switched(enabled));
        self.edit(key, Edit { enabled: Some(enabled), acknowledged, ..Edit::default() });
    }

    pub fn edit(self, key: &str, edit: Edit) {
        self.edit_then(key, edit, || ());
    }

    /// As [`Self::edit`], and calls `on_saved` if it is saved.
    pub fn edit_then(self, key: &str, edit: Edit, on_saved: impl FnOnce() + 'static) {
        let path = format!("/api/tools/{key}");
        *self.saving.write() += 1;
        spawn_local(async move {
            let saved = ask::<()>(&path, Some(edit)).await;
            *self.saving.write() -= 1;
            self.unsaved.set(saved.map(|()| on_saved()).err());
            self.load().await;
        });
    }

    fn show(self, page: Page) {
        if self.page.get_untracked() != page {
            self.page.set(page);
        }
    }

    async fn follow_files(self) {
        let mut known = None;
        loop {
            let revision = Some(ask::<String>("/api/revision", None).await.ok());
            if revision != known {
                known = revision;
                self.load().await;
            }
            TimeoutFuture::new(POLL_MS).await;
        }
    }

    async fn load(self) {
        *self.attempts.write_value() += 1;
        let attempt = self.attempts.get_value();
        let answer = ask::<Overview>("/api/tools", None).await;
        // A later load, or the one that follows an edit, will know better.
        if attempt != self.attempts.get_value() || self.saving.get_untracked() > 0 {
            return;
        }
        match answer {
            // Another project has taken this port.
            Ok(new) if self.overview.read_untracked().as_ref().is_some_and(|old| old.project != new.project) => {
                _ = location().reload();
            }
            Ok(overview) => {
                self.show_rows(&overview);
                self.overview.set(Some(overview));
                self.unreadable.set(None);
                *self.loads.write() += 1;
            }
            Err(reason) => {
                // Takes back a switch that was not saved.
                untrack(|| self.with_overview(|overview| self.show_rows(overview)));
                self.unreadable.set(Some(reason));
            }
        }
    }

    fn show_rows(self, overview: &Overview) {
        let mut rows: HashMap<_, _> =
            overview.tools.iter().chain(&overview.absent).map(|row| (&row.key, row)).collect();
        let (mut signals, unknown) = (self.rows.write_value(), ToolRow::default());
        for (key, signal) in signals.iter() {
            let row = rows.remove(key).unwrap_or(&unknown);
            if *signal.read_untracked() != *row {
                signal.set(row.clone());
            }
        }
        signals.extend(rows.into_iter().map(|(key, row)| (key.clone(), ArcRwSignal::new(row.clone()))));
    }
}
