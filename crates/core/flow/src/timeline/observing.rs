//! Which steps an observation belongs to.

use std::collections::BTreeSet;

use machvive_model::{EffectKind, Landing, NavigationKind, Observation, RemovedText, Request, TextChange};

use super::{Opening, StepNumber, Timeline};
use crate::step::Step;
use crate::{Millis, limits};

impl Timeline {
    /// Gives an observation to the steps that are open. A person's action is no effect, and is passed over.
    pub fn observe(&mut self, observation: Observation, now: Millis) {
        match observation {
            Observation::Action { .. } | Observation::Timer { .. } | Observation::Parsing { .. } => {}
            Observation::Driven => self.takes_late_effects = false,
            Observation::Failure { .. } if !self.options.requests => {}
            Observation::Failure { request } => {
                self.document.opening.add_failure(&request);
                self.change(&self.sharing_or_latest(now), |step| step.add_failure(request.clone()));
            }
            Observation::Calling { tool } => {
                let latest = Vec::from_iter(self.sharing_or_latest(now).into_iter().next());
                self.change(&latest, |step| step.add_call(&tool));
            }
            Observation::Request { id, request, done } => self.observe_request(id, request, done, now),
            Observation::SocketMessage if !self.options.requests => {}
            Observation::SocketMessage => self.share(|step| step.effects.socket = true),
            Observation::Console { .. } if !self.options.console => {}
            Observation::Console { line } => self.share(|step| step.add_console_line(line.clone())),
            Observation::Error { error } => {
                self.document.opening.add_error(&error);
                let mut owners = self.sharing_or_latest(now);
                // An error that keeps coming between steps is kept once.
                let is_known = |step: &Step| step.effects.errors.iter().any(|known| known.message == error.message);
                owners.retain(|number| self.open.contains(number) || !is_known(&self.steps[number]));
                self.change(&owners, |step| step.add_error(error.clone()));
            }
            Observation::Dialog { dialog } => {
                self.share(|step| step.add_dialog(dialog.clone()));
                self.restart_waits(now);
            }
            Observation::Text { change } => self.observe_text(&change, now),
            Observation::Emptied { .. } if !self.options.text => {}
            Observation::Emptied { id, field } => self.share(|step| step.add_emptied(id, &field)),
            Observation::Refilled { id } => self.share(|step| step.drop_emptied(id)),
            Observation::Navigating { url, unprompted, .. } => {
                if self.open.is_empty() {
                    self.reopen_for_navigation(unprompted, now);
                }
                self.document.destination = Some(url);
                self.navigating_since = Some(now);
            }
            Observation::Leaving => self.leave_document(now),
            Observation::Arrived { kind, url, .. } => {
                self.leave_document(now);
                // Back and Forward may restore a page, which then does not load.
                if matches!(kind, NavigationKind::Navigate | NavigationKind::Reload) {
                    self.document.opening = Opening::begin();
                }
                self.share(|step| step.effects.landed = Some(Landing { url: url.clone(), ..Landing::default() }));
                self.document.url = url;
            }
            Observation::RecorderStarted => {
                let open = self.sharing();
                self.document.requests_in_flight.clear();
                self.document.opening.forget();
                self.change(&open, Step::forget_document);
            }
            Observation::Landed { landing } => self.observe_landing(&landing, now),
        }
    }

    fn sharing(&self) -> Vec<StepNumber> {
        self.open.iter().rev().take(limits::SHARING_STEPS).copied().collect()
    }

    /// The open steps, newest first. Between steps, the one that ended a while ago.
    fn sharing_or_latest(&self, now: Millis) -> Vec<StepNumber> {
        let is_recent = |step: &Step| step.ended_at.is_some_and(|ended| now - ended <= limits::LATE_EFFECT_MS);
        match self.steps.last_key_value() {
            Some((&number, step)) if self.open.is_empty() && self.takes_late_effects && is_recent(step) => vec![number],
            _ => self.sharing(),
        }
    }

    /// A navigation that nobody prompted is the doing of the latest step, as a redirect after a countdown is.
    fn reopen_for_navigation(&mut self, is_unprompted: bool, now: Millis) {
        let (latest, ended_at) = (self.sharing_or_latest(now), self.steps.values().last().and_then(|it| it.ended_at));
        latest.iter().filter(|_| is_unprompted).for_each(|&number| self.end_number(number, now));
        if self.reopen_latest(now) {
            let delay_ms = ended_at.map(|ended| (now - ended).round()).filter(|ms| *ms > limits::AFTER_END_MS);
            self.share(|step| step.landing_delay_ms = delay_ms);
        }
    }

    fn share(&mut self, change: impl FnMut(&mut Step)) {
        self.change(&self.sharing(), change);
    }

    /// A request stays with the steps in which it started, however late its answer is.
    fn observe_request(&mut self, id: u32, mut request: Request, done: bool, now: Millis) {
        let known = self.document.requests_in_flight.remove(&id);
        let is_new = known.is_none();
        if !self.options.bodies {
            request.sent.iter_mut().chain(&mut request.received).for_each(|body| body.text = None);
        }
        if self.options.requests {
            self.document.opening.put_request(id, &request, done);
        }
        if is_new && (done || request.status.is_some() || request.failure.is_some() || !self.options.requests) {
            return;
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
        self.observe_removals(change, now);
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
            let had_text = step.remove_text(|text| {
                found.contains(&text.place) || found.contains(&text.element) || is_open && gone.contains(&text.id)
            });
            if step.drop_removals(|removed| found.contains(&removed.place)) || had_text {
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

    fn observe_removals(&mut self, change: &TextChange, now: Millis) {
        // Between steps no text is read, so whatever a place gets then may be what it had lost.
        let is_late = self.open.is_empty();
        let is_back = |removed: &RemovedText| {
            change.back.contains(&removed.id) || is_late && change.places.contains(&removed.place)
        };
        for number in self.sharing_or_latest(now) {
            if self.steps.get_mut(&number).is_some_and(|step| step.drop_removals(is_back)) {
                self.changed.insert(number);
            }
        }
        for removed in &change.removed {
            if self.options.text && !self.document.noise.is_noise(removed.place, now) {
                self.last_activity = now;
                self.share(|step| step.add_removal(removed));
            }
        }
    }

    fn observe_landing(&mut self, landing: &Landing, now: Millis) {
        let is_loaded = !self.document.is_ready && self.navigating_since.is_some();
        let has_moved = !self.document.url.is_empty() && self.document.url != landing.url;
        self.document.url.clone_from(&landing.url);
        self.document.is_ready = true;
        self.document.opening.land(landing);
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
}
