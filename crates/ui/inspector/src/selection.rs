//! Which tool is shown. It stays the same while the page removes and registers tools, and across a reload.

use std::sync::Arc;

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use machvive_kit::browser::{recall, recall_in_tab, remember, remember_in_tab};
use machvive_workbench::last_called_tool;

use crate::listing::{Listing, PageTool};

/// In sessionStorage it is the tool that this tab shows; in localStorage, the one that was last picked in any tab.
const KEY: &str = "selected-tool";
/// How long a tool that nobody has used keeps its place while it is not registered.
const PATIENCE_MS: u32 = 3_000;

#[derive(Clone, Copy)]
pub struct Selection {
    /// It may be a tool that is not registered.
    pub shown: RwSignal<Option<Arc<Listing>>>,
    /// The key of a tool to return to when it is registered, unless the user moves on first.
    awaited: StoredValue<Option<String>>,
    /// Runs while the wanted tool is away.
    timer: StoredValue<Option<Timeout>, LocalStorage>,
    has_waited: RwSignal<bool>,
}

impl Selection {
    pub fn new() -> Self {
        let awaited = recall_in_tab(KEY).or_else(|| recall(KEY));
        // A tool's last result is shown even on a page that lacks the tool, such as the one to which it navigated.
        let called = last_called_tool().filter(|(key, _)| Some(key) == awaited.as_ref());
        Self {
            shown: RwSignal::new(called.map(|(key, name)| Arc::new(Listing { key, name, ..Listing::default() }))),
            awaited: StoredValue::new(awaited),
            timer: StoredValue::new_local(None),
            has_waited: RwSignal::new(false),
        }
    }

    pub fn key(self) -> Option<String> {
        self.shown.read().as_ref().map(|tool| tool.key.clone())
    }

    /// Whether the wanted tool has been away for too long.
    pub fn has_waited(self) -> bool {
        self.has_waited.get()
    }

    /// The user has chosen this tool.
    pub fn pick(self, tool: Arc<Listing>) {
        remember(KEY, Some(&tool.key));
        self.settle_on(tool);
    }

    /// The user has started to work with the shown tool, whichever it is.
    pub fn keep_shown(self) {
        if let Some(tool) = self.shown.get_untracked().filter(|_| self.awaited.read_value().is_some()) {
            self.settle_on(tool);
        }
    }

    /// Chooses among the tools that are registered now. `is_used` says whether the user has worked with a tool.
    pub fn follow(self, tools: &[PageTool], is_used: impl Fn(&str) -> bool) {
        let find = |key: &str| tools.iter().find(|tool| tool.listing.key == key).map(|tool| tool.listing.clone());
        let first = || tools.first().map(|tool| tool.listing.clone());
        let shown = self.shown.get_untracked();
        let wanted = self.awaited.get_value().or_else(|| Some(shown.as_ref()?.key.clone()));
        let Some(wanted) = wanted else { return first().into_iter().for_each(|tool| self.settle_on(tool)) };
        if let Some(tool) = find(&wanted) {
            return self.settle_on(tool);
        }

        self.await_tool(wanted);
        let has_waited = self.has_waited.get_untracked();
        let has_result = |key: &str| last_called_tool().is_some_and(|(called, _)| called == key);
        let keeps_its_place = |tool: &Arc<Listing>| !has_waited || is_used(&tool.key) || has_result(&tool.key);
        let next = shown.and_then(|shown| find(&shown.key).or(Some(shown).filter(keeps_its_place))).or_else(first);
        if let Some(next) = next.as_ref().filter(|_| has_waited) {
            remember_in_tab(KEY, Some(&next.key));
        }
        self.shown.set(next);
    }

    fn await_tool(self, key: String) {
        self.awaited.set_value(Some(key));
        let start = || Timeout::new(PATIENCE_MS, move || self.has_waited.set(true));
        self.timer.write_value().get_or_insert_with(start);
    }

    fn settle_on(self, tool: Arc<Listing>) {
        remember_in_tab(KEY, Some(&tool.key));
        self.awaited.set_value(None);
        self.timer.set_value(None);
        self.has_waited.set(false);
        self.shown.set(Some(tool));
    }
}
