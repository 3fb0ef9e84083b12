//! Drives the replayer, and mirrors its state in signals.

use super::Consent;
use crate::services::Failure;
use crate::state::{Panel, Tab};
use crate::widgets::Scroller;
use leptos::prelude::*;
use machvive_bridge::{hub::Subscription, replayer::ReplayHandle};
use machvive_kit::browser::next_frame;
use machvive_model::Caller;
use machvive_model::query::{CallFilter, ExportChoices, Personal};
use machvive_model::replay::{Options, Outcome, State, Status, StepHeading, StepReport, Writes};
use std::collections::HashSet;

/// The replay that the Replay tab shows.
#[derive(Clone, Copy)]
pub struct Session {
    pub current: RwSignal<Option<ReplayHandle>>,
    pub status: RwSignal<Status>,
    pub steps: RwSignal<Vec<StepHeading>>,
    /// One for each finished step.
    results: RwSignal<Vec<StepReport>>,
    /// The step that the user chose, who is then no longer taken to the step that matters.
    pub chosen: RwSignal<Option<usize>>,
    /// The first step that is different or missing.
    pub first_fault: RwSignal<Option<usize>>,
    /// The places that the user has ignored. They outlive the replay, to go into exported files.
    pub(super) ignored: RwSignal<Vec<String>>,
    pub scroller: Scroller,
    /// The user has agreed to what the replay changes.
    confirmed: RwSignal<bool>,
    /// The replayer has told of a change that is not read yet.
    is_stale: StoredValue<bool>,
    subscription: StoredValue<Option<Subscription>, LocalStorage>,
}

impl Session {
    pub fn new() -> Self {
        Self {
            current: RwSignal::default(),
            status: RwSignal::default(),
            steps: RwSignal::default(),
            results: RwSignal::default(),
            chosen: RwSignal::default(),
            first_fault: RwSignal::default(),
            ignored: RwSignal::default(),
            scroller: Scroller::new(),
            confirmed: RwSignal::default(),
            is_stale: StoredValue::new(false),
            subscription: StoredValue::new_local(None),
        }
    }

    pub fn state(self) -> State {
        self.status.read().state
    }

    /// For the `ignore` of an exported file.
    pub fn ignored_rules(self) -> Option<Vec<String>> {
        Some(self.ignored.get_untracked()).filter(|rules| !rules.is_empty())
    }

    pub fn done(self) -> usize {
        self.status.read().done
    }

    pub fn title(self, step: usize) -> String {
        self.steps.read().get(step).map(|step| step.title.clone()).unwrap_or_default()
    }

    /// `None` until the step has finished.
    pub fn result(self, step: usize) -> Option<StepReport> {
        self.results.read().get(step).cloned()
    }

    /// The step to show: the user's, else the first fault at the end, else the latest.
    pub fn shown_step(self) -> Option<usize> {
        let at_end = self.first_fault.get().filter(|_| self.state() == State::Done);
        self.chosen.get().or(at_end).or(self.done().checked_sub(1))
    }

    /// Reads the status, and the reports that are new.
    fn read(self) {
        let Some(replay) = self.current.get() else { return };
        let known = self.results.read().len();
        let new = replay.results(known);
        let fault = new.iter().position(|report| matches!(report.outcome, Outcome::Different | Outcome::Missing));
        self.first_fault.set(self.first_fault.get().or(fault.map(|fault| known + fault)));
        self.results.write().extend(new);
        self.status.set(replay.status());
    }

    /// Reads every report again, as after a change to what is ignored.
    pub fn reread(self) {
        self.results.write().clear();
        self.first_fault.set(None);
        self.read();
    }

    pub fn close(self) {
        self.subscription.set_value(None);
        self.current.get().iter().for_each(ReplayHandle::close);
        self.current.set(None);
        self.status.set(Status::default());
    }
}

fn calls(ids: Vec<String>) -> ExportChoices {
    ExportChoices { ids: Some(ids), ..ExportChoices::default() }
}

impl Panel {
    /// Sets up a replay of these calls. Those that are replays themselves are left out, unless there is nothing else.
    pub fn replay_calls(self, ids: Vec<String>) {
        let replayed = CallFilter { caller: Some(Caller::Replay), ..CallFilter::default() };
        let replayed: HashSet<_> = self.log().query(&replayed).ids().into_iter().collect();
        let original: Vec<_> = ids.iter().filter(|id| !replayed.contains(*id)).cloned().collect();
        self.set_up_replay(calls(if original.is_empty() { ids } else { original }));
    }

    pub fn replay_flow(self, id: String) {
        self.set_up_replay(ExportChoices { flows: Some(vec![id]), ..calls(Vec::new()) });
    }

    pub fn replay_visit(self, visit: String) {
        self.replay_calls(self.log().query(&CallFilter { visit: Some(visit), ..CallFilter::default() }).ids());
    }

    pub fn replay_imported(self) {
        self.replay_calls(self.imported.get());
    }

    /// Replays one call at once.
    pub fn replay_call_now(self, id: String) {
        self.play_now(calls(vec![id]), 1);
    }

    pub fn replay_again(self) {
        if let Some(replay) = self.session.current.get() {
            let steps = ExportChoices { ignore: Some(replay.ignored()), ..calls(replay.call_ids()) };
            self.play_now(steps, replay.status().total);
        }
    }

    /// Shows a replay that crossed a navigation or that a script started, if there is one.
    pub async fn pick_up_replay(self) {
        let services = self.services();
        if !services.may_have_replay() {
            return;
        }
        let Ok(replayer) = services.replayer().await else { return };
        let current = replayer.current(&services.replay_services()).await.ok().flatten();
        if let Some(replay) = current.filter(|current| self.session.current.read().as_ref() != Some(current)) {
            self.follow(replay);
        }
    }

    /// The replay then waits for Play or Step.
    fn set_up_replay(self, steps: ExportChoices) {
        self.attempt(self.prepare(steps, Some(true)));
    }

    /// A lone call is made again on the page as it is.
    fn play_now(self, steps: ExportChoices, count: usize) {
        let reload = (count > 1).then_some(true);
        self.attempt(async move { self.prepare(steps, reload).await.map(|()| self.proceed(ReplayHandle::play)) });
    }

    /// The recording stays in the page, so it keeps its real personal data.
    async fn prepare(self, steps: ExportChoices, reload: Option<bool>) -> Result<(), Failure> {
        let replayer = self.services().replayer().await?;
        let steps = ExportChoices { ignore: steps.ignore.or(self.session.ignored_rules()), ..steps };
        let steps = ExportChoices { personal: Some(Personal::Keep), space: Some(0.0), ..steps };
        let recording = self.log().export(&steps, |_| {}).await?;
        if !self.session.state().is_playing() {
            self.session.close();
        }
        let options = Options { reload, ..Options::default() };
        self.follow(replayer.prepare(&recording, &self.services().replay_services(), &options)?);
        self.clear_toast();
        self.focus(&[".play"]);
        Ok(())
    }

    fn follow(self, replay: ReplayHandle) {
        let session = self.session;
        session.subscription.set_value(Some(replay.subscribe(move || untrack(|| self.replay_changed()))));
        session.steps.set(replay.steps());
        session.current.set(Some(replay));
        session.chosen.set(None);
        session.scroller.reveal(0);
        session.reread();
        session.confirmed.set(session.state() != State::Ready);
        self.go_to(Tab::Replay);
        if session.state() == State::Asking {
            self.proceed(ReplayHandle::play);
        }
    }

    /// Draws at most once a frame, however fast the steps are.
    fn replay_changed(self) {
        let session = self.session;
        if session.is_stale.get_value() {
            return;
        }
        session.is_stale.set_value(true);
        self.spawn(async move {
            next_frame().await;
            session.is_stale.set_value(false);
            let was_asking = session.state() == State::Asking;
            session.read();
            if session.state() == State::Asking && !was_asking {
                self.proceed(ReplayHandle::play);
            }
        });
    }

    /// Plays or steps, after one question for whatever needs the user's say.
    pub(super) fn proceed(self, act: fn(&ReplayHandle)) {
        let session = self.session;
        let Some(replay) = session.current.get() else { return };
        self.attempt(async move {
            let confirmed = session.confirmed.get();
            let writes = if confirmed { Writes::default() } else { replay.writes().await? };
            let status = replay.status();
            let secrets = if !confirmed || status.state == State::Asking { status.secrets } else { Vec::new() };
            Consent { writes, secrets }.ask(self, move |typed| {
                typed.iter().for_each(|(name, value)| replay.provide(name, value));
                session.confirmed.set(true);
                session.chosen.set(None);
                act(&replay);
                session.read();
            });
            Ok(())
        });
    }
}
