//! Drives the replayer, and mirrors its state in signals.

use super::Consent;
use crate::contracts::replayer::{Replay, Replayer};
use crate::contracts::{list, number, object, text};
use crate::state::{Panel, Tab};
use crate::task::settled;
use crate::widgets::Scroller;
use js_sys::{Array, Set as JsSet};
use leptos::prelude::*;
use machvive_kit::{browser::next_frame, hub::Subscription, js};
use std::sync::Arc;
use wasm_bindgen::prelude::*;

type Listening = Subscription<Closure<dyn Fn()>>;

/// The replay that the Replay tab shows.
#[derive(Clone, Copy)]
pub struct Session {
    /// A [`Replay`], or `undefined`.
    pub current: RwSignal<JsValue>,
    /// Its `ReplayStatus`.
    pub status: RwSignal<JsValue>,
    /// Its `{id, tool}` for each step.
    steps: RwSignal<JsValue>,
    /// Its `StepReport` for each finished step.
    results: RwSignal<JsValue>,
    /// The step that the user chose, who is then no longer taken to the step that matters.
    pub chosen: RwSignal<Option<usize>>,
    /// The first step that is different or missing.
    pub first_fault: RwSignal<Option<usize>>,
    /// The ids of the latest import's calls, or `undefined`.
    pub imported: RwSignal<JsValue>,
    pub scroller: Scroller,
    confirmed: RwSignal<bool>,
    is_stale: RwSignal<bool>,
    listening: StoredValue<Option<Listening>, LocalStorage>,
}

impl Session {
    pub fn new() -> Self {
        let [current, status, imported] = [(); 3].map(|()| RwSignal::new(JsValue::UNDEFINED));
        let [steps, results] = [(); 2].map(|()| RwSignal::new(Array::new().into()));
        Self {
            current,
            status,
            steps,
            results,
            imported,
            chosen: RwSignal::new(None),
            first_fault: RwSignal::new(None),
            scroller: Scroller::new(),
            confirmed: RwSignal::new(false),
            is_stale: RwSignal::new(false),
            listening: StoredValue::new_local(None),
        }
    }

    pub fn replay(self) -> Option<Replay> {
        Some(self.current.get()).filter(JsValue::is_object).map(JsCast::unchecked_into)
    }

    pub fn state(self) -> String {
        text(&self.status.get(), "state")
    }

    pub fn is_playing(self) -> bool {
        matches!(self.state().as_str(), "running" | "waiting")
    }

    pub fn done(self) -> usize {
        number(&self.status.get(), "done") as usize
    }

    pub fn steps(self) -> Array {
        self.steps.get().unchecked_into()
    }

    /// `undefined` until the step has finished.
    pub fn result(self, step: usize) -> JsValue {
        self.results.get().unchecked_into::<Array>().get(step as u32)
    }

    /// The step to show: the user's, else the first fault at the end, else the latest.
    pub fn shown_step(self) -> Option<usize> {
        let at_end = self.first_fault.get().filter(|_| self.state() == "done");
        self.chosen.get().or(at_end).or(self.done().checked_sub(1))
    }

    /// Reads the status, and the reports that are new.
    fn read(self) {
        let Some(replay) = self.replay() else { return };
        let results: Array = self.results.get().unchecked_into();
        for report in replay.results(results.length()) {
            if self.first_fault.get().is_none() && matches!(text(&report, "outcome").as_str(), "different" | "missing")
            {
                self.first_fault.set(Some(results.length() as usize));
            }
            results.push(&report);
        }
        self.results.set(results.into());
        self.status.set(replay.status());
    }

    /// Reads every report again, as after a change to what is ignored.
    pub fn reread(self) {
        self.results.set(Array::new().into());
        self.first_fault.set(None);
        self.read();
    }

    pub fn close(self) {
        self.listening.set_value(None);
        self.replay().iter().for_each(Replay::close);
        self.current.set(JsValue::UNDEFINED);
        self.status.set(JsValue::UNDEFINED);
    }
}

impl Panel {
    /// Sets up a replay of these calls, and waits for Play or Step.
    pub fn replay(self, ids: Array) {
        self.attempt(async move { self.prepare(&ids, &Array::new()).await });
    }

    /// Sets up a replay of these calls, and plays it.
    pub fn replay_now(self, ids: Array, ignore: Array) {
        self.attempt(async move { self.prepare(&ids, &ignore).await.map(|()| self.proceed(Replay::play)) });
    }

    pub fn replay_imported(self) {
        self.replay(self.session().imported.get().unchecked_into());
    }

    /// Leaves out the visit's own replays, unless it has nothing else.
    pub fn replay_visit(self, visit: &JsValue) {
        let log = self.log();
        let all = log.query(&object(&[("visit", visit.clone())])).ids();
        let replayed = JsSet::new(&log.query(&object(&[("visit", visit.clone()), ("caller", "replay".into())])).ids());
        let own: Array = all.iter().filter(|id| !replayed.has(id)).collect();
        self.replay(if own.length() > 0 { own } else { all });
    }

    pub fn replay_again(self) {
        let Some(replay) = self.session().replay() else { return };
        self.replay_now(replay.steps().iter().map(|step| js::get(&step, "id")).collect(), replay.ignored());
    }

    /// Shows a replay that crossed a navigation or that a script started, if there is one.
    pub async fn pick_up_replay(self) {
        let services = self.state().services.clone();
        if !services.may_have_replay() {
            return;
        }
        let Ok(replayer) = self.part::<Replayer>("replayer").await else { return };
        let current: JsValue = settled(replayer.current(&services.replay_services())).await.unwrap_or_default();
        if current.is_object() && current != self.session().current.get() {
            self.follow(current.unchecked_into());
        }
    }

    async fn prepare(self, ids: &Array, ignore: &Array) -> Result<(), JsValue> {
        let replayer: Replayer = self.part("replayer").await?;
        let recording = self.recording_of(ids).await?;
        if !self.session().is_playing() {
            self.session().close();
        }
        let services = self.state().services.replay_services();
        self.follow(replayer.prepare(&recording, &services, &object(&[("ignore", ignore.into())]))?);
        self.hush();
        self.focus(&[".play"]);
        Ok(())
    }

    fn follow(self, replay: Replay) {
        let session = self.session();
        let listener = Closure::<dyn Fn()>::new(move || untrack(|| self.replay_changed()));
        session.listening.set_value(Some(Subscription::new(replay.subscribe(listener.as_ref()), listener)));
        session.steps.set(replay.steps().into());
        session.current.set(replay.into());
        session.chosen.set(None);
        session.scroller.reveal(0);
        session.reread();
        session.confirmed.set(session.state() != "ready");
        self.go_to(Tab::Replay);
        if session.state() == "asking" {
            self.proceed(Replay::play);
        }
    }

    /// Draws at most once a frame, however fast the steps are.
    fn replay_changed(self) {
        let session = self.session();
        if session.is_stale.get() {
            return;
        }
        session.is_stale.set(true);
        self.spawn(async move {
            next_frame().await;
            session.is_stale.set(false);
            let was_asking = session.state() == "asking";
            session.read();
            if session.state() == "asking" && !was_asking {
                self.proceed(Replay::play);
            }
        });
    }

    /// Plays or steps, after one question for whatever needs the user's say.
    pub(super) fn proceed(self, act: fn(&Replay)) {
        let session = self.session();
        let Some(replay) = session.replay() else { return };
        self.attempt(async move {
            let confirmed = session.confirmed.get();
            let writing = if confirmed { Array::new() } else { settled(replay.writing_tools()).await? };
            let status = replay.status();
            let asks = !confirmed || text(&status, "state") == "asking";
            let secrets = if asks { list(&status, "secrets") } else { Array::new() };
            let go_on = move |typed: Vec<(String, String)>| {
                typed.iter().for_each(|(name, value)| replay.provide(name, value));
                session.confirmed.set(true);
                session.chosen.set(None);
                act(&replay);
                session.read();
            };
            Consent { writing, secrets, go_on: Arc::new(go_on) }.ask(self);
            Ok(())
        });
    }
}
