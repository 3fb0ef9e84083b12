//! Keeps the panel in step with the log, at a pace that the page does not feel.

use super::Panel;
use crate::{insights::Dataset, widgets::Scroller};
use futures::channel::oneshot;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use leptos::{prelude::*, task::tick};
use machvive_bridge::call_log::CallView;
use machvive_kit::browser::{after_paint, next_frame};
use machvive_model::ImportedReport;
use machvive_model::query::{CallFilter, Facets, Order};
use std::sync::Arc;

const LEAST_REST_MS: f64 = 120.0;
/// After each update the panel rests this many times as long as it worked, so its share of time is bounded.
const REST_PER_WORK: f64 = 12.0;
const MOST_REST_MS: f64 = 3000.0;

/// What the panel shows of the log.
#[derive(Clone, Copy)]
pub struct Feed {
    /// The calls that pass the filter.
    calls: RwSignal<Arc<CallView>>,
    /// Of the whole log. It is set at each change of the log, even while paused.
    pub facets: RwSignal<Facets>,
    /// What the imported files said about themselves.
    pub imports: RwSignal<Vec<ImportedReport>>,
    /// Whether the stored calls have been read.
    pub loaded: RwSignal<bool>,
    pub paused_at: RwSignal<Option<f64>>,
    /// How many of the newest calls the list leaves out, because the user has scrolled away from its top.
    pub held: RwSignal<usize>,
    pub scroller: Scroller,
    pace: StoredValue<Pace>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Idle,
    /// Between two updates.
    Resting,
    /// The log has changed since the latest update.
    Behind,
}

impl Feed {
    pub fn new() -> Self {
        Self {
            calls: RwSignal::default(),
            facets: RwSignal::default(),
            imports: RwSignal::default(),
            loaded: RwSignal::new(false),
            paused_at: RwSignal::new(None),
            held: RwSignal::new(0),
            scroller: Scroller::new(),
            pace: StoredValue::new(Pace::Idle),
        }
    }

    pub fn calls(self) -> Arc<CallView> {
        self.calls.get()
    }

    /// Of [`Self::calls`], oldest first.
    pub fn ids(self) -> Vec<String> {
        self.calls().ids()
    }

    pub fn dataset(self) -> Dataset {
        self.calls().columns().into()
    }

    /// Has the caller run again whenever the view is brought up to date. A paused view is not.
    pub fn track(self) {
        self.calls.track();
    }

    /// Has the caller run again whenever the log has changed, even while the view is paused.
    pub fn track_log(self) {
        self.facets.track();
    }

    /// Scrolls the list to a call, given by its index in [`Self::calls`].
    pub fn reveal(self, index: usize) {
        if index < self.held.get() {
            self.held.set(0);
        }
        self.scroller.reveal(index - self.held.get());
    }

    /// How many of `newer` to hold back, so that the rows on screen stay where they are.
    fn to_hold(self, newer: &CallView) -> usize {
        let (older, held) = (self.calls(), self.held.get());
        let mut on_screen = self.scroller.on_screen().filter(|_| !self.scroller.is_at_top());
        on_screen.find_map(|row| Some(newer.index_of(&older.row(row + held)?.id)?.saturating_sub(row))).unwrap_or(0)
    }
}

impl Panel {
    /// Draws the newest calls, then reads the rest, then follows every change.
    pub fn follow_log(self, on_drawn: oneshot::Sender<()>) {
        let (feed, log) = (self.feed, self.log());
        StoredValue::new_local(log.subscribe(move || untrack(|| self.log_changed())));
        Effect::new(move || {
            self.filter.to_query(None);
            untrack(|| {
                feed.held.set(0);
                feed.scroller.reveal(0);
                self.refresh();
            });
        });
        self.spawn(async move {
            feed.calls.set(Arc::new(log.newest().await));
            // Reading the rest would hold that paint up.
            after_paint().await;
            log.ready().await;
            feed.loaded.set(true);
            self.refresh();
            self.pick_up_replay().await;
            next_frame().await;
            _ = on_drawn.send(());
        });
    }

    /// Shows the log as it is now. For the user's own actions, which show even while paused.
    pub fn refresh(self) {
        if self.feed.loaded.get() {
            self.feed.calls.set(Arc::new(self.query()));
            self.refresh_facets();
        }
    }

    pub fn set_paused(self, paused: bool) {
        self.feed.paused_at.set(paused.then(Date::now));
        self.log_changed();
    }

    /// Lifts the filters and the pause, if they hide this call.
    pub async fn bring_into_list(self, id: &str) {
        self.refresh();
        if self.feed.calls().index_of(id).is_none() {
            self.filter.reset();
            self.feed.paused_at.set(None);
            tick().await;
        }
    }

    fn query(self) -> CallView {
        self.log().query(&self.filter.to_query(self.feed.paused_at.get()))
    }

    fn refresh_facets(self) {
        let log = self.log();
        self.feed.facets.set(log.query(&CallFilter::default()).facets());
        self.feed.imports.set(log.imports());
    }

    fn log_changed(self) {
        let was = self.feed.pace.get_value();
        self.feed.pace.set_value(Pace::Behind);
        if was == Pace::Idle {
            self.spawn(self.catch_up());
        }
    }

    async fn catch_up(self) {
        let feed = self.feed;
        while feed.pace.get_value() == Pace::Behind {
            feed.pace.set_value(Pace::Resting);
            let began = Date::now();
            if feed.loaded.get() {
                self.take_changes();
            }
            tick().await;
            let rest = (Date::now() - began) * REST_PER_WORK;
            TimeoutFuture::new(rest.clamp(LEAST_REST_MS, MOST_REST_MS) as u32).await;
        }
        feed.pace.set_value(Pace::Idle);
    }

    fn take_changes(self) {
        let feed = self.feed;
        if feed.paused_at.get().is_none() {
            let calls = self.query();
            // In any other order, new calls do not gather at the top.
            if self.filter.order.get() == Order::Newest {
                feed.held.set(feed.to_hold(&calls));
            }
            feed.calls.set(Arc::new(calls));
        }
        self.refresh_facets();
    }
}
