//! What a driver tells the replay.

use machvive_flow::Millis;
use machvive_model::replay::Outcome;
use machvive_model::{Dialog, DialogKind, Gesture, Miss, Observation};

use super::progress::PageCall;
use super::{Answer, Page, Replay};
use crate::plan::StepKind;

/// How often a gesture is tried while its target cannot be used.
const RETRY_MS: Millis = 40.0;
/// A page gets this long to answer one gesture before the next.
const BETWEEN_GESTURES_MS: Millis = 50.0;
/// A timer that is set this soon after a step or an answer is taken for its doing, and no later one, as of a ticker.
const TIMER_CAUSE_MS: Millis = 100.0;
const MOST_PAGE_CALLS: usize = 100;

impl Replay {
    /// Takes what the probe saw.
    pub fn observe(&mut self, observation: Observation, now: Millis) {
        self.learn_from(&observation);
        if self.is_past_earlier_scripts(&observation) {
            self.state.watch.observe(Observation::RecorderStarted, now);
        }
        let state = &mut self.state;
        match &observation {
            // What an earlier page did is no part of the flow's opening.
            Observation::Arrived { .. } if !state.flow.is_open => state.watch.restart(now),
            Observation::RecorderStarted => state.watch.has_recorder = true,
            Observation::Calling { tool } if state.called.len() < MOST_PAGE_CALLS => {
                state.called.push(tool.clone());
                state.called_at = now;
            }
            Observation::Timer { ms } => {
                let is_in_step = self.trying.is_some() || !state.running.is_empty() || state.watch.has_left;
                if is_in_step || now - state.ended_at.max(state.watch.answered_at) <= TIMER_CAUSE_MS {
                    state.watch.timers_end_at = state.watch.timers_end_at.max(now + Millis::from(*ms));
                }
            }
            _ => {}
        }
        state.watch.observe(observation, now);
    }

    /// The page's thread has had no idle moment, so the wait for its effects starts again, up to the timeout.
    pub fn page_is_busy(&mut self, now: Millis) {
        self.state.busy_at = now;
    }

    /// Takes the answer to a step's call. One that was cancelled is passed over.
    pub fn answered(&mut self, step: usize, answer: Answer, now: Millis) {
        if self.state.running.remove(&step) {
            self.state.ended_at = now;
            let begun = self.begun_mut(step);
            begun.finding.duration_ms = now - begun.began_at;
            self.judge_answer(step, answer, now);
        }
    }

    /// The steps whose calls have no answer yet.
    pub fn unanswered(&self) -> Vec<usize> {
        self.state.running.iter().copied().collect()
    }

    /// The tool went away just before it could be called, so it is looked for again.
    pub fn not_called(&mut self, step: usize, now: Millis) {
        if step + 1 == self.next_index() && self.state.running.remove(&step) {
            self.state.begun.pop();
        } else {
            self.answered(step, Answer::Navigated, now);
        }
    }

    /// The call that has just been started runs in a frame of another origin, where no effect is seen.
    pub fn call_is_unwatched(&mut self, step: usize) {
        let note = "The tool is in a frame of another origin. What it did there could not be judged.";
        let begun = self.begun_mut(step);
        if !begun.finding.notes.iter().any(|known| known == note) {
            begun.finding.notes.insert(0, note.to_owned());
            begun.notes_before += 1;
        }
    }

    /// A call has filled its form, which waits for a person.
    pub fn form_filled(&mut self, now: Millis) {
        for step in self.unanswered() {
            let begun = self.begun_mut(step);
            begun.complete_at = begun.complete_at.min(now + BETWEEN_GESTURES_MS);
        }
    }

    /// Says how [`super::Command::Act`] went. `url` is the page on which it was tried.
    pub fn acted(&mut self, outcome: Result<(), Miss>, url: &str, now: Millis) {
        let Some(index) = self.trying.take().filter(|step| *step >= self.position()) else { return };
        let gesture = match &self.plan.steps[index].kind {
            StepKind::Action(act) => act.gesture.clone(),
            StepKind::Call(call) => call.completion[self.begun(index).completed].gesture.clone(),
        };
        let is_completion = index < self.next_index();
        match outcome {
            Ok(()) if is_completion => {
                self.state.sought_since = None;
                let begun = self.begun_mut(index);
                (begun.completed, begun.complete_at) = (begun.completed + 1, now + BETWEEN_GESTURES_MS);
            }
            Ok(()) => {
                let began_at = self.state.tried_at;
                self.add_begun(index, None, began_at, &Page { url, is_loading: false, tools: &[] });
                self.state.ended_at = now;
                if gesture == Gesture::Reload && self.state.watch.navigating_since.is_none() && !self.has_loaded() {
                    self.state.watch.expect_document(now);
                }
            }
            Err(_) if now < self.state.sought_since.unwrap_or(now) + self.patience() => self.retry_at = now + RETRY_MS,
            Err(miss) => {
                let note =
                    gesture.target().map_or_else(|| format!("{gesture} was not possible."), |it| miss.explain(it));
                let note = self.mask.data(&note);
                if is_completion {
                    self.state.sought_since = None;
                    let begun = self.begun_mut(index);
                    (begun.completed, begun.deadline, begun.finding.ruling) = (usize::MAX, now, Some(Outcome::Missing));
                    begun.finding.notes.push(note);
                } else {
                    _ = self.rule(Outcome::Missing, note, now);
                }
            }
        }
    }

    /// The page itself has begun a call, which the driver knows by `id`.
    pub fn page_call_started(&mut self, id: u64, tool: &str) {
        if self.state.page_calls.len() < MOST_PAGE_CALLS {
            self.state.page_calls.push(PageCall { id, tool: tool.to_owned(), answer: None });
        }
    }

    pub fn page_call_ended(&mut self, id: u64, answer: Answer, now: Millis) {
        if let Some(made) = self.state.page_calls.iter_mut().find(|made| made.id == id && made.answer.is_none()) {
            made.answer = Some(answer);
        } else if let Some(step) = self.unanswered().into_iter().find(|&step| self.begun(step).page_call == Some(id)) {
            self.answered(step, answer, now);
        }
    }

    /// The page has gone, and with it each call that was running. For a driver that gets no answer after that.
    pub fn page_left(&mut self, now: Millis) {
        self.unanswered().into_iter().for_each(|step| self.answered(step, Answer::Navigated, now));
        self.state.page_calls.iter_mut().for_each(|made| _ = made.answer.get_or_insert(Answer::Navigated));
    }

    /// How the page's next dialogs are to be answered, in order. Any other is dismissed.
    pub fn dialogs(&self) -> Vec<Dialog> {
        // A click's dialog may be on record under the call that the click caused.
        let end =
            (self.next_index() + usize::from(self.trying == Some(self.next_index())) + 1).min(self.plan.steps.len());
        let steps = &self.plan.steps[self.position()..end];
        let mut dialogs: Vec<Dialog> = Vec::new();
        for (step, effects) in steps.iter().filter_map(|step| Some((step, step.effects.as_ref()?))) {
            if step.timing.overlap_ms.is_none() || !dialogs.ends_with(&effects.dialogs) {
                dialogs.extend(effects.dialogs.iter().cloned());
            }
        }
        dialogs.drain(..self.state.watch.dialogs.min(dialogs.len()));
        // A placeholder is never sent.
        for answer in dialogs.iter_mut().map(|dialog| &mut dialog.answer) {
            answer.take_if(|text| machvive_mask::placeholders(text).next().is_some());
        }
        dialogs
    }

    /// Answers a dialog that has opened, and counts it as seen. For a driver whose probe does not report dialogs.
    pub fn answer_dialog(&mut self, kind: DialogKind, message: &str, now: Millis) -> Dialog {
        let recorded = self.dialogs().into_iter().next().filter(|dialog| dialog.kind == kind);
        let (accepted, answer) = recorded.map_or((kind == DialogKind::Alert, None), |it| (it.accepted, it.answer));
        let dialog = Dialog { kind, message: message.to_owned(), accepted, answer };
        self.observe(Observation::Dialog { dialog: dialog.clone() }, now);
        dialog
    }
}
