//! Keeps the panel in step with the log, at a pace that the page does not feel.

use super::Panel;
use crate::contracts::{log::Calls, object};
use crate::reactive::effect;
use crate::task::{Answer, settled};
use crate::widgets::Scroller;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use leptos::{prelude::*, task::tick};
use machvive_kit::{
    browser::{after_paint, next_frame},
    hub::Subscription,
};
use std::sync::Arc;
use wasm_bindgen::prelude::*;

const LEAST_REST_MS: f64 = 120.0;
/// After each update the panel rests this many times as long as it worked, so its share of time is bounded.
const REST_PER_WORK: f64 = 12.0;
const MOST_REST_MS: f64 = 3000.0;

/// What the panel shows of the log.
#[derive(Clone, Copy)]
pub struct Feed {
    /// The calls that pass the filter.
    calls: RwSignal<Arc<Calls>>,
    /// `{tools, visits}` of the whole log. It is set at each update, even while paused.
    pub facets: RwSignal<JsValue>,
    /// Whether the stored calls have been read.
    pub loaded: RwSignal<bool>,
    pub paused_at: RwSignal<Option<f64>>,
    /// How many of the newest calls the list leaves out, because the user has scrolled away from its top.
    pub held: RwSignal<usize>,
    pub scroller: Scroller,
    pace: StoredValue<Pace>,
}

#[derive(Clone, Copy, Default)]
struct Pace {
    stale: bool,
    updating: bool,
}

impl Feed {
    pub fn new() -> Self {
        Self {
            calls: RwSignal::new(Arc::default()),
            facets: RwSignal::new(JsValue::UNDEFINED),
            loaded: RwSignal::new(false),
            paused_at: RwSignal::new(None),
            held: RwSignal::new(0),
            scroller: Scroller::new(),
            pace: StoredValue::new(Pace::default()),
        }
    }

    pub fn calls(self) -> Arc<Calls> {
        self.calls.get()
    }

    /// Scrolls the list to a call, given by its index in [`Self::calls`].
    pub fn reveal(self, index: usize) {
        if index < self.held.get() {
            self.held.set(0);
        }
        self.scroller.reveal(index - self.held.get());
    }

    /// How many of `newer` to hold back, so that the rows on screen stay where they are.
    fn to_hold(self, newer: &Calls) -> usize {
        let (older, held) = (self.calls(), self.held.get());
        let mut on_screen = self.scroller.on_screen().filter(|_| !self.scroller.is_at_top());
        on_screen.find_map(|row| Some(newer.index_of(&older.id(row + held))?.saturating_sub(row))).unwrap_or(0)
    }
}

impl Panel {
    /// Draws the newest calls, then reads the rest, then follows every change.
    pub fn follow_log(self, drawn: Answer) {
        let (feed, log) = (self.feed(), self.log());
        let listener = Closure::<dyn Fn()>::new(move || untrack(|| self.log_changed()));
        StoredValue::new_local(Subscription::new(log.subscribe(listener.as_ref()), listener));
        effect(move || {
            self.filter().to_query(None);
            untrack(|| {
                feed.held.set(0);
                feed.scroller.reveal(0);
                self.refresh();
            });
        });
        self.spawn(async move {
            feed.calls.set(Arc::new(Calls(settled(log.newest()).await.ok())));
            // Reading the rest would hold that paint up.
            after_paint().await;
            _ = settled::<JsValue>(log.ready()).await;
            feed.loaded.set(true);
            self.refresh();
            self.pick_up_replay().await;
            next_frame().await;
            drawn.give(true);
        });
    }

    /// Shows the log as it is now. For the user's own actions, which show even while paused.
    pub fn refresh(self) {
        let feed = self.feed();
        if feed.loaded.get() {
            feed.calls.set(Arc::new(self.query()));
            self.refresh_facets();
        }
    }

    pub fn set_paused(self, paused: bool) {
        self.feed().paused_at.set(paused.then(Date::now));
        self.log_changed();
    }

    fn query(self) -> Calls {
        self.log().query(&self.filter().to_query(self.feed().paused_at.get()))
    }

    fn refresh_facets(self) {
        self.feed().facets.set(self.log().query(&object(&[])).facets());
    }

    fn log_changed(self) {
        let pace = self.feed().pace;
        let was = pace.get_value();
        pace.set_value(Pace { stale: true, updating: true });
        if !was.updating {
            self.spawn(self.catch_up());
        }
    }

    async fn catch_up(self) {
        let feed = self.feed();
        while feed.pace.get_value().stale {
            feed.pace.set_value(Pace { stale: false, updating: true });
            let began = Date::now();
            if feed.loaded.get() {
                self.take_changes();
            }
            tick().await;
            let rest = ((Date::now() - began) * REST_PER_WORK).max(LEAST_REST_MS);
            TimeoutFuture::new(rest.min(MOST_REST_MS) as u32).await;
        }
        feed.pace.set_value(Pace::default());
    }

    fn take_changes(self) {
        let feed = self.feed();
        if feed.paused_at.get().is_none() {
            let calls = self.query();
            feed.held.set(feed.to_hold(&calls));
            feed.calls.set(Arc::new(calls));
        }
        self.refresh_facets();
    }
}
