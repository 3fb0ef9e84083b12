//! When each step opens and closes.

mod observing;
mod opening;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use machvive_model::query::RecordingOptions;
use machvive_model::{Effects, Watch};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::noise::Noise;
use crate::step::Step;
use crate::{Millis, limits};
use opening::Opening;

/// Closed steps are kept for a while, since a request's answer or the finding of noise can still change them.
const KEPT_CLOSED_STEPS: usize = 64;

/// Steps are numbered in the order in which they start.
type StepNumber = u64;

/// The steps of one tab, and what the page did around each.
///
/// A browser cannot say which code caused what, so effects belong to a step by time. A step is *open* from its start
/// until the page is quiet after its end, the next step starts, or [`limits::AFTER_END_MS`] have passed since its end.
///
/// Call the probe's `flush` before [`Self::start`] and [`Self::advance`], so that it holds no change back.
/// To cross a navigation, serialise the timeline after the document has left.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    options: RecordingOptions,
    quiet_ms: Millis,
    steps: BTreeMap<StepNumber, Box<Step>>,
    numbers: FxHashMap<SmolStr, StepNumber>,
    open: BTreeSet<StepNumber>,
    /// The open steps that have ended, in that order.
    settling: VecDeque<StepNumber>,
    closed: VecDeque<StepNumber>,
    last_activity: Millis,
    /// Nothing else has begun since the latest step, so what goes wrong after it is still its doing.
    takes_late_effects: bool,
    /// Since when the tab has been on its way to another document.
    navigating_since: Option<Millis>,
    #[serde(skip)]
    changed: BTreeSet<StepNumber>,
    #[serde(skip)]
    document: Document,
}

/// What holds only until the next navigation.
#[derive(Clone, Debug, Default)]
struct Document {
    url: String,
    /// Where the page asked to go.
    destination: Option<String>,
    is_ready: bool,
    requests_in_flight: FxHashMap<u32, Vec<StepNumber>>,
    noise: Noise,
    opening: Opening,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            options: RecordingOptions::default(),
            quiet_ms: limits::QUIET_MS,
            steps: BTreeMap::new(),
            numbers: FxHashMap::default(),
            open: BTreeSet::new(),
            settling: VecDeque::new(),
            closed: VecDeque::new(),
            last_activity: 0.0,
            takes_late_effects: false,
            navigating_since: None,
            changed: BTreeSet::new(),
            document: Document::default(),
        }
    }
}

impl Timeline {
    /// Sets how long the page must be still to be quiet. A replay knows what to wait for, so it can take less.
    #[must_use]
    pub fn with_quiet(self, quiet_ms: Millis) -> Self {
        Self { quiet_ms, ..self }
    }

    /// Sets what is kept from now on.
    pub fn configure(&mut self, options: RecordingOptions) {
        self.options = options;
    }

    pub fn options(&self) -> RecordingOptions {
        self.options
    }

    /// What the probe must read while a step is open.
    pub fn watch(&self) -> Watch {
        let RecordingOptions { requests, bodies, console, text, .. } = self.options;
        let body_bytes = if bodies { limits::BODY_BYTES } else { 0 };
        Watch { requests, console, body_bytes, texts: if text { limits::TEXTS } else { 0 }, opening: false }
    }

    /// What the probe must read at this moment: all in a step, and requests while the document opens.
    pub fn watch_now(&self) -> Option<Watch> {
        let watch = Watch { opening: self.document.opening.has_room(), ..self.watch() };
        if self.is_any_open() {
            Some(watch)
        } else {
            watch.opening.then_some(Watch { console: false, texts: 0, ..watch })
        }
    }

    /// The requests and errors of this document before its first step. `landed` is where it was by then.
    pub fn opening(&self) -> Option<&Effects> {
        self.document.opening.effects()
    }

    /// Whether [`Self::opening`] has changed since the first step began, or since [`Self::take_opening_change`].
    pub fn has_opening_changed(&self) -> bool {
        self.document.opening.has_late_answer
    }

    pub fn take_opening_change(&mut self) -> bool {
        std::mem::take(&mut self.document.opening.has_late_answer)
    }

    /// Opens a step, and closes those that have ended. The step runs until [`Self::end`].
    pub fn start(&mut self, id: &str, now: Millis) {
        self.close_ended();
        self.document.opening.close();
        self.takes_late_effects = true;
        // The document is still in use, so what it asked for may have been a download.
        self.navigating_since.take_if(|_| self.document.is_ready);
        let number = self.steps.last_key_value().map_or(0, |(last, _)| last + 1);
        let step = Box::new(Step::new(id));
        self.numbers.insert(step.id.clone(), number);
        self.steps.insert(number, step);
        self.open.insert(number);
        self.note_cause(now);
    }

    /// A call has answered, or a gesture is done. For a step that had ended, the wait for quiet starts again.
    pub fn end(&mut self, id: &str, now: Millis) {
        if let Some(&number) = self.numbers.get(id) {
            self.end_number(number, now);
        }
    }

    /// Closes the steps whose time is up. Only this does, so a page that is busy or shows a dialog loses no effect.
    pub fn advance(&mut self, now: Millis) {
        while let Some(&due) = self.settling.iter().find(|number| self.deadline(**number) <= now) {
            self.close(due);
        }
    }

    /// When to call [`Self::advance`], unless an observation comes first.
    pub fn next_deadline(&self) -> Option<Millis> {
        self.settling.iter().map(|number| self.deadline(*number)).min_by(Millis::total_cmp)
    }

    /// Closes the steps that have ended, without waiting for quiet.
    pub fn close_ended(&mut self) {
        self.takes_late_effects = false;
        while let Some(&number) = self.settling.front() {
            self.close(number);
        }
    }

    pub fn is_open(&self, id: &str) -> bool {
        self.numbers.get(id).is_some_and(|number| self.open.contains(number))
    }

    /// Whether the step is open, or closed so lately that its effects can still change.
    pub fn has_step(&self, id: &str) -> bool {
        self.numbers.contains_key(id)
    }

    pub fn is_any_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether the tab is between asking for a document and having it ready.
    pub fn is_navigating(&self) -> bool {
        self.navigating_since.is_some()
    }

    /// The document's address.
    pub fn url(&self) -> &str {
        &self.document.url
    }

    /// A step's effects so far. Only the latest of the closed steps are kept.
    pub fn effects(&self, id: &str) -> Option<Effects> {
        self.steps.get(self.numbers.get(id)?).map(|step| step.to_effects())
    }

    /// Whether [`Self::take_changed`] has anything to give.
    pub fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Whether the next step to close would push out one whose change has not been taken.
    pub fn is_backlogged(&self) -> bool {
        self.closed.len() >= KEPT_CLOSED_STEPS && self.closed.front().is_some_and(|next| self.changed.contains(next))
    }

    /// The id and the effects of each step whose effects have changed since this was last asked.
    pub fn take_changed(&mut self) -> Vec<(String, Effects)> {
        let steps = std::mem::take(&mut self.changed).into_iter().filter_map(|number| self.steps.get(&number));
        steps.map(|step| (step.id.to_string(), step.to_effects())).collect()
    }

    /// All that a serialised timeline holds of the page, so that it can be masked first.
    pub fn effects_mut(&mut self) -> impl Iterator<Item = (&str, &mut Effects)> {
        self.steps.values_mut().map(|step| (step.id.as_str(), &mut step.effects))
    }

    /// Drops a step's effects so far, and the answers that they still wait for.
    pub(crate) fn clear(&mut self, id: &str) {
        let Some(&number) = self.numbers.get(id) else { return };
        self.document.requests_in_flight.values_mut().for_each(|owners| owners.retain(|owner| *owner != number));
        self.change(&[number], |step| *step = Step::new(id));
    }

    fn end_number(&mut self, number: StepNumber, now: Millis) {
        let Some(step) = self.steps.get_mut(&number) else { return };
        step.ended_at = Some(now);
        if self.open.insert(number) {
            self.closed.retain(|closed| *closed != number);
        }
        self.settling.retain(|settling| *settling != number);
        self.settling.push_back(number);
        if self.settling.len() > limits::SHARING_STEPS {
            self.close(self.settling[0]);
        }
        self.note_cause(now);
    }

    /// Ends the steps that are running, as when their document has gone.
    pub fn end_all(&mut self, now: Millis) {
        self.open.clone().into_iter().for_each(|number| self.end_number(number, now));
    }

    /// Opens the latest step again if it ended a moment ago. Says whether a step is open.
    pub fn reopen_latest(&mut self, now: Millis) -> bool {
        let is_recent = |step: &Step| step.ended_at.is_some_and(|ended| now - ended <= limits::LATE_NAVIGATION_MS);
        match self.steps.last_key_value() {
            Some((&number, step)) if self.open.is_empty() && is_recent(step) => self.end_number(number, now),
            _ => {}
        }
        self.is_any_open()
    }

    fn close(&mut self, number: StepNumber) {
        self.open.remove(&number);
        self.settling.retain(|settling| *settling != number);
        self.closed.push_back(number);
        if self.closed.len() > KEPT_CLOSED_STEPS {
            self.forget_oldest();
        }
    }

    fn forget_oldest(&mut self) {
        let Some((number, step)) = self.closed.pop_front().and_then(|oldest| self.steps.remove_entry(&oldest)) else {
            return;
        };
        self.changed.remove(&number);
        if self.numbers.get(&step.id) == Some(&number) {
            self.numbers.remove(&step.id);
        }
    }

    fn deadline(&self, number: StepNumber) -> Millis {
        let step = &self.steps[&number];
        let ended_at = step.ended_at.unwrap_or_default();
        match self.navigating_since {
            Some(since) if ended_at < since + limits::NAVIGATION_MS => since + limits::NAVIGATION_MS,
            _ if step.requests_in_flight > 0 => ended_at + limits::AFTER_END_MS,
            _ => (self.last_activity.max(ended_at) + self.quiet_ms).min(ended_at + limits::AFTER_END_MS),
        }
    }

    fn note_cause(&mut self, now: Millis) {
        self.last_activity = now;
        self.document.noise.note_cause();
    }

    /// For time that was not the page's own: a person read a dialog, or a document loaded.
    fn restart_waits(&mut self, now: Millis) {
        self.settling.clone().into_iter().for_each(|number| self.end_number(number, now));
    }

    fn change(&mut self, numbers: &[StepNumber], mut change: impl FnMut(&mut Step)) {
        for number in numbers {
            if let Some(step) = self.steps.get_mut(number) {
                change(step);
                self.changed.insert(*number);
            }
        }
    }

    /// Forgets all but the latest `keep` of the closed steps.
    pub(crate) fn forget_closed(&mut self, keep: usize) {
        while self.closed.len() > keep {
            self.forget_oldest();
        }
    }
}
