//! Decides which step an observation belongs to.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use machvive_model::query::RecordingOptions;
use machvive_model::{EffectKind, Effects, Landing, Observation, Request, TextChange, Watch};
use serde::{Deserialize, Serialize};

use crate::noise::Noise;
use crate::step::Step;
use crate::{Millis, limits};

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
/// To cross a navigation, serialise the timeline after [`Observation::Leaving`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    options: RecordingOptions,
    quiet_ms: Millis,
    steps: BTreeMap<StepNumber, Step>,
    numbers: HashMap<String, StepNumber>,
    open: BTreeSet<StepNumber>,
    /// The open steps that have ended, in that order.
    settling: VecDeque<StepNumber>,
    closed: VecDeque<StepNumber>,
    last_activity: Millis,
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
    requests_in_flight: HashMap<u32, Vec<StepNumber>>,
    noise: Noise,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            options: RecordingOptions::default(),
            quiet_ms: limits::QUIET_MS,
            steps: BTreeMap::new(),
            numbers: HashMap::new(),
            open: BTreeSet::new(),
            settling: VecDeque::new(),
            closed: VecDeque::new(),
            last_activity: 0.0,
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
        Watch { requests, console, body_bytes, texts: if text { limits::TEXTS } else { 0 } }
    }

    /// Opens a step, and closes those that have ended. The step runs until [`Self::end`].
    pub fn start(&mut self, id: &str, now: Millis) {
        self.close_ended();
        // The document is still in use, so what it asked for may have been a download.
        self.navigating_since.take_if(|_| self.document.is_ready);
        let number = self.steps.last_key_value().map_or(0, |(last, _)| last + 1);
        self.steps.insert(number, Step::new(id));
        self.numbers.insert(id.to_owned(), number);
        self.open.insert(number);
        self.note_cause(now);
    }

    /// A call has answered, or a gesture is done. For a step that had ended, the wait for quiet starts again.
    pub fn end(&mut self, id: &str, now: Millis) {
        if let Some(&number) = self.numbers.get(id) {
            self.end_number(number, now);
        }
    }

    /// Gives an observation to the steps that are open. A person's action is no effect, and is passed over.
    pub fn observe(&mut self, observation: Observation, now: Millis) {
        match observation {
            Observation::Action { .. } => {}
            Observation::Request { id, request, done } => self.observe_request(id, request, done, now),
            Observation::Console { .. } if !self.options.console => {}
            Observation::Console { line } => self.share(|step| step.add_console_line(line.clone())),
            Observation::Error { error } => self.share(|step| step.add_error(error.clone())),
            Observation::Dialog { dialog } => {
                self.share(|step| step.add_dialog(dialog.clone()));
                self.restart_waits(now);
            }
            Observation::Text { change } => self.observe_text(&change, now),
            Observation::Navigating { url, .. } => {
                self.reopen_latest(now);
                self.document.destination = Some(url);
                self.navigating_since = Some(now);
            }
            Observation::Leaving => self.leave_document(now),
            Observation::Arrived { url, .. } => {
                self.leave_document(now);
                self.share(|step| step.effects.landed = Some(Landing { url: url.clone(), ..Landing::default() }));
                self.document.url = url;
            }
            Observation::Landed { landing } => self.observe_landing(&landing, now),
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
        self.steps.get(self.numbers.get(id)?).map(Step::to_effects)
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
        steps.map(|step| (step.id.clone(), step.to_effects())).collect()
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

    fn sharing(&self) -> Vec<StepNumber> {
        self.open.iter().rev().take(limits::SHARING_STEPS).copied().collect()
    }

    fn share(&mut self, change: impl FnMut(&mut Step)) {
        self.change(&self.sharing(), change);
    }

    fn change(&mut self, numbers: &[StepNumber], mut change: impl FnMut(&mut Step)) {
        for number in numbers {
            if let Some(step) = self.steps.get_mut(number) {
                change(step);
                self.changed.insert(*number);
            }
        }
    }

    /// A request stays with the steps in which it started, however late its answer is.
    fn observe_request(&mut self, id: u32, mut request: Request, done: bool, now: Millis) {
        let known = self.document.requests_in_flight.remove(&id);
        let is_new = known.is_none();
        if is_new && (done || request.status.is_some() || !self.options.requests) {
            return;
        }
        if !self.options.bodies {
            request.sent.iter_mut().chain(&mut request.received).for_each(|body| body.text = None);
        }
        let owners = known.unwrap_or_else(|| self.sharing());
        self.change(&owners, |step| {
            step.requests_in_flight = step.requests_in_flight + usize::from(is_new) - usize::from(done);
            step.put_request(id, request.clone());
        });
        if owners.iter().any(|owner| self.open.contains(owner)) {
            self.note_cause(now);
        }
        if !done && !owners.is_empty() {
            self.document.requests_in_flight.insert(id, owners);
        }
    }

    fn observe_text(&mut self, change: &TextChange, now: Millis) {
        let noise = &mut self.document.noise;
        let in_step = !self.open.is_empty();
        let mut found = change.places.clone();
        found.retain(|place| noise.note_change(*place, in_step, now));
        if change.places.iter().any(|place| !noise.is_noise(*place, now)) {
            self.last_activity = now;
        }
        let shown: Vec<_> = change
            .shown
            .iter()
            .filter(|text| self.options.text && !noise.is_noise(text.place, now) && !noise.is_noise(text.element, now))
            .collect();

        let sharing = self.sharing();
        let gone: BTreeSet<_> = change.gone.iter().collect();
        let kept = if found.is_empty() { &[][..] } else { self.closed.make_contiguous() };
        for number in sharing.iter().chain(kept) {
            let Some(step) = self.steps.get_mut(number) else { continue };
            let is_open = self.open.contains(number);
            if step.remove_text(|text| {
                found.contains(&text.place) || found.contains(&text.element) || is_open && gone.contains(&text.id)
            }) {
                self.changed.insert(*number);
            }
        }
        if !shown.is_empty() {
            self.change(&sharing, |step| {
                shown.iter().for_each(|text| step.add_text((*text).clone()));
                if change.cut {
                    step.note_cut(EffectKind::Text);
                }
            });
        }
    }

    fn observe_landing(&mut self, landing: &Landing, now: Millis) {
        let is_loaded = !self.document.is_ready && self.navigating_since.is_some();
        let has_moved = !self.document.url.is_empty() && self.document.url != landing.url;
        self.document.url.clone_from(&landing.url);
        self.document.is_ready = true;
        if is_loaded {
            // The page may have asked for the next one before it was ready itself.
            self.navigating_since.take_if(|_| self.document.destination.is_none());
            self.restart_waits(now);
        }
        let mut landed = self.sharing();
        landed.retain(|number| is_loaded || has_moved || self.steps[number].effects.landed.is_some());
        self.change(&landed, |step| step.land(landing.clone()));
        if has_moved {
            self.note_cause(now);
        }
    }

    fn leave_document(&mut self, now: Millis) {
        if let Some(url) = std::mem::take(&mut self.document).destination {
            self.share(|step| step.effects.landed = Some(Landing { url: url.clone(), ..Landing::default() }));
        }
        for (number, step) in &mut self.steps {
            step.leave_document(!self.open.contains(number));
        }
        self.changed.extend(self.sharing());
        self.navigating_since = Some(now);
    }

    /// Forgets all but the latest `keep` of the closed steps.
    pub(crate) fn forget_closed(&mut self, keep: usize) {
        while self.closed.len() > keep {
            self.forget_oldest();
        }
    }
}
