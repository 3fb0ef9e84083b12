//! The page's tools as they come and go, and a session for each that is shown or used.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use machvive_bridge::hub::{Hub, UnreachableFrame};
use machvive_kit::browser::next_frame;
use machvive_workbench::{Host, Session};
use wasm_bindgen_futures::spawn_local;

use crate::listing::{Listing, PageTool};
use crate::selection::Selection;
use crate::services::Services;

/// A burst of changes is over after this long without one.
const QUIET_MS: u32 = 100;
/// During a burst, the list rests for one `QUIET_MS` for each this many tools.
const TOOLS_PER_REST: usize = 50;

#[derive(Clone, Copy)]
pub struct Registry {
    services: StoredValue<Services>,
    /// `None` until they are first listed.
    pub tools: RwSignal<Option<Arc<[PageTool]>>>,
    pub unreachable: RwSignal<Vec<UnreachableFrame>>,
    /// The page has said that more tools are coming.
    pub expects_tools: RwSignal<bool>,
    /// More changes are waiting to be listed.
    pub is_changing: RwSignal<bool>,
    pub selection: Selection,
    pub query: RwSignal<String>,
    sessions: StoredValue<HashMap<String, Session>>,
}

impl Registry {
    pub fn new(services: Services) -> Self {
        let hub = services.hub();
        let registry = Self {
            services: StoredValue::new(services),
            tools: RwSignal::new(None),
            unreachable: RwSignal::default(),
            expects_tools: RwSignal::new(false),
            is_changing: RwSignal::new(false),
            selection: Selection::new(),
            query: RwSignal::default(),
            sessions: StoredValue::default(),
        };
        let changes = Rc::new(Cell::new(0));
        StoredValue::new_local(hub.watch_tools(move || {
            changes.update(|count| count + 1);
            if !registry.is_changing.get_untracked() {
                registry.is_changing.set(true);
                let changes = changes.clone();
                spawn_local(async move { _ = registry.follow_changes(&changes).await });
            }
        }));
        registry
    }

    pub fn hub(self) -> Hub {
        self.services.read_value().hub()
    }

    /// `None` once the panel is gone.
    pub fn host(self) -> Option<Rc<dyn Host>> {
        Some(Rc::new(self.services.try_get_value()?))
    }

    /// Lists the tools until they stop changing. A listing takes time in proportion to their number, and so does the
    /// rest between two, which keeps a long burst of registrations linear.
    async fn follow_changes(self, changes: &Cell<u32>) -> Option<()> {
        loop {
            next_frame().await;
            let listed = changes.get();
            self.refresh().await?;
            let rests = self.tools.get_untracked()?.len() / TOOLS_PER_REST;
            for _ in 0..rests {
                let before = changes.get();
                TimeoutFuture::new(QUIET_MS).await;
                if changes.get() == before {
                    break;
                }
            }
            if changes.get() == listed {
                return self.is_changing.try_update(|is_changing| *is_changing = false);
            }
        }
    }

    /// Lists the tools again. `None` once the panel is gone.
    pub async fn refresh(self) -> Option<()> {
        let hub = self.services.try_get_value()?.hub();
        let listed = hub.tools().await;
        let tools = PageTool::read_all(listed, self.tools.try_get_untracked()?.as_deref().unwrap_or_default());
        self.tools.set(Some(tools));
        for (key, session) in self.sessions.get_value() {
            session.update(self.find(|tool| tool.key == key).map(|tool| tool.runnable(hub.clone())));
        }
        self.choose();
        self.expects_tools.set(hub.expects_tools());
        spawn_local(async move { _ = self.unreachable.try_set(hub.unreachable_frames().await) });
        Some(())
    }

    /// Shows the tool that the user picked.
    pub fn select(self, key: &str) -> Option<Session> {
        let tool = self.find(|tool| tool.key == key)?.listing;
        self.selection.pick(tool.clone());
        self.drop_idle_sessions();
        Some(self.session(&tool))
    }

    /// Prefers the page's own tool to a frame's.
    pub fn select_by_name(self, name: &str) -> Option<Session> {
        self.query.set(String::new());
        self.select(name).or_else(|| self.select(&self.find(|tool| tool.name == name)?.listing.key))
    }

    pub fn session(self, listing: &Listing) -> Session {
        let start = || {
            let tool = self.find(|tool| tool.key == listing.key).map(|tool| tool.runnable(self.hub()));
            Session::new(&listing.key, &listing.name, tool, Rc::new(self.services.get_value()))
        };
        self.sessions.write_value().entry(listing.key.clone()).or_insert_with(start).clone()
    }

    fn find(self, wanted: impl Fn(&Listing) -> bool) -> Option<PageTool> {
        self.tools.get_untracked()?.iter().find(|tool| wanted(&tool.listing)).cloned()
    }

    /// Decides which tool to show.
    pub fn choose(self) {
        let Some(tools) = self.tools.get_untracked() else { return };
        self.selection.follow(&tools, |key| self.sessions.read_value().get(key).is_some_and(Session::is_used));
        self.drop_idle_sessions();
    }

    fn drop_idle_sessions(self) {
        let shown = untrack(|| self.selection.key());
        self.sessions.write_value().retain(|key, session| session.is_used() || Some(key) == shown.as_ref());
    }
}
