//! Waits for what the recording expects of the steps that have run, then judges them.

use machvive_flow::Millis;
use machvive_model::Effects;
use machvive_model::replay::Outcome;

use super::next::{Turn, wait_until};
use super::{Command, Finding, Page, Replay};
use crate::plan::{Call, Step};

/// How long the page must be still before the next step.
pub(super) const QUIET_MS: Millis = 40.0;
/// The longest wait for what the recording does not promise, such as a request that it lacks.
pub(super) const UNRECORDED_MS: Millis = machvive_flow::limits::AFTER_END_MS;
/// No later step would notice a late error, so a flow's last is watched for as long as the recorder watches.
const LAST_QUIET_MS: Millis = machvive_flow::limits::QUIET_MS;
/// A form's submission begins in a later task.
const SUBMISSION_MS: Millis = 200.0;
/// A framework shows a change before it has done its work on it, and that work can undo a step that comes too soon.
const REST_MS: Millis = 100.0;
const NEEDS_PERSON: &str = "It could not be judged here: the browser refused something that needs a person's own click, \
    such as the clipboard. The command `machvive replay` can judge it.";

fn needs_person(live: &Effects) -> bool {
    const REFUSAL: &str = "NotAllowedError";
    live.errors.iter().any(|error| error.name.as_deref() == Some(REFUSAL))
        || live.console.iter().any(|line| line.text.contains(REFUSAL))
}

impl Replay {
    /// Whether a document has loaded since the latest step began.
    pub(super) fn has_loaded(&self) -> bool {
        let first = self.state.begun.first().map_or(self.state.began_at, |begun| begun.first_at);
        self.state.watch.loaded_at.is_some_and(|at| at > first)
    }

    /// Whether only the last step is left to watch, and it has had the answers to as many requests as it recorded.
    pub fn is_done_with_server(&self) -> bool {
        let (watch, is_last) = (&self.state.watch, self.position() + 1 == self.plan.steps.len());
        let [step] = self.running_steps() else { return false };
        let is_waiting = !self.state.running.is_empty() || !watch.in_flight.is_empty() || step.loads_page();
        let has_all =
            |recorded: &Effects| !recorded.socket && watch.effects().requests.len() >= recorded.requests.len();
        is_last && !is_waiting && step.effects.as_ref().is_some_and(has_all)
    }

    pub(super) fn settle(&mut self, now: Millis, page: &Page) -> Turn {
        self.repeat_call(now, page)?;
        let (first, end) = (self.position(), self.next_index());
        let ended_at = self.state.ended_at.max(self.state.watch.loaded_at.unwrap_or_default());
        if self.state.begun.iter().any(|begun| begun.has_navigated) && !self.has_loaded() {
            wait_until(ended_at + SUBMISSION_MS, now)?;
        }
        let is_watched =
            |&index: &usize| self.plan.steps[index].effects.is_some() && self.begun(index).finding.ruling.is_none();
        let watched: Vec<_> = (first..end).filter(is_watched).collect();
        if !watched.is_empty() {
            self.await_quiet(ended_at, now)?;
        }
        let live = self.state.watch.effects();
        self.await_expected(&watched, &live, ended_at, now, page)?;
        if !watched.is_empty() {
            self.await_late_effects(ended_at, now)?;
        }
        if watched.last() == Some(&(end - 1)) {
            self.await_removals(self.free_at(ended_at), now)?;
        }

        for index in first..end {
            if self.begun(index).has_navigated {
                let landed = live.landed.as_ref().filter(|_| self.has_loaded());
                self.judge_navigation(index, landed.map(|landed| landed.json_ld.as_slice()), now);
            }
            if watched.binary_search(&index).is_ok() {
                self.judge_effects(index, &live, watched.last() == Some(&index), now, page);
            }
        }
        self.judge_writes(&watched, &live, now);
        self.conclude_begun(&live, now);
        if self.plan.after(end - 1).is_none() {
            self.blame_owed_writes();
        }
        Err(Command::Judged)
    }

    /// From when the wait for an effect counts: time in which the page was busy does not.
    fn free_at(&self, ended_at: Millis) -> Millis {
        self.state.busy_at.clamp(ended_at, ended_at + self.settings.timeout_ms)
    }

    fn await_quiet(&self, ended_at: Millis, now: Millis) -> Turn {
        let (watch, last) = (&self.state.watch, self.next_index() - 1);
        let quiet_ms = match self.plan.after(last) {
            None => LAST_QUIET_MS,
            Some(_) if watch.active_at >= self.state.begun[0].first_at => QUIET_MS,
            Some(next) => next.timing.gap_ms.min(QUIET_MS),
        };
        // A page that is never still, as with an animation, is not waited for long.
        let still_at = (watch.active_at + QUIET_MS).min(ended_at + LAST_QUIET_MS);
        wait_until(still_at.max(ended_at + quiet_ms), now)
    }

    /// Spends the pause before the next step while these are still watched, so that what they set off is their own.
    fn await_late_effects(&mut self, ended_at: Millis, now: Millis) -> Turn {
        let settled_at = *self.state.settled_at.get_or_insert(now);
        let may_write = |step: &Step| !step.call().is_some_and(Call::is_read_only);
        let (watch, next) = (&self.state.watch, self.plan.after(self.next_index() - 1));
        let linger_ms = if self.running_steps().iter().any(may_write) { self.settings.linger_ms } else { 0.0 };
        let busy_until = (watch.timers_end_at + QUIET_MS).max(ended_at + linger_ms);
        let gap_ms = next.map_or(Millis::INFINITY, |next| next.timing.gap_ms);
        let mut until = busy_until.min(ended_at + gap_ms.min(UNRECORDED_MS));
        if let Some(next) = next {
            let rests = may_write(next) && watch.active_at >= self.state.begun[0].first_at;
            let rested_at = settled_at + if rests { gap_ms.min(REST_MS) } else { 0.0 };
            until = until.max(rested_at).max(ended_at + next.timing.pace_ms.min(UNRECORDED_MS));
        }
        wait_until(until, now)?;
        self.state.watch.await_idle()
    }

    fn await_expected(
        &mut self,
        watched: &[usize],
        live: &Effects,
        ended_at: Millis,
        now: Millis,
        page: &Page,
    ) -> Turn {
        let has_differed =
            |&index: &usize| self.begun(index).finding.outcome(&self.plan.steps[index], &self.ignored) != Outcome::Same;
        let has_trouble = watched
            .last()
            .is_some_and(|&last| self.new_troubles(last, live, now).iter().any(|it| self.counts(last, it)));
        self.state.flow.has_failed |= has_trouble || watched.iter().any(has_differed);
        let (deadline, soon) =
            (self.free_at(ended_at) + self.patience(), ended_at + self.patience().min(UNRECORDED_MS));

        let (mut until, mut lacks_text) = (now, false);
        for &index in watched {
            let lacking = self
                .landing_difference(index, live, page.url, now)
                .into_iter()
                .chain(self.lacking_dialogs(index, live, now))
                .chain(self.unsent_writes(index, live, now).into_iter().map(|(_, difference)| difference));
            let is_lacking = lacking.into_iter().any(|it| self.counts(index, &it));
            let awaits_load = self.plan.steps[index].loads_page() && !self.has_loaded();
            // A recorded request may be slow, but one that the recording lacks may never end.
            let requests =
                self.state.watch.in_flight.values().map(|request| match self.recorded_request(index, request, now) {
                    Some(recorded) if recorded.status.is_none() && recorded.failure.is_none() => now,
                    Some(_) => deadline,
                    None => soon,
                });
            let delay_ms = if awaits_load { self.plan.steps[index].landing_delay_ms() } else { 0.0 };
            let is_unfinished = awaits_load || !self.unmade_requests(index, live, now).is_empty();
            let waits = [(is_lacking, deadline + delay_ms), (is_unfinished, soon + delay_ms)];
            until = requests
                .chain(waits.into_iter().filter_map(|(is_due, until)| is_due.then_some(until)))
                .fold(until, Millis::max);
            lacks_text |= self.lacks_text(index, now);
        }
        if lacks_text && (now < deadline.max(until) || self.state.text_read_at < ended_at) {
            wait_until(self.retry_at.min(deadline.max(until)), now)?;
            return Err(Command::ReadText);
        }
        wait_until(until, now)
    }

    fn conclude_begun(&mut self, live: &Effects, now: Millis) {
        let hung = self.state.begun.iter().position(|begun| begun.has_hung).map(|at| self.position() + at + 1);
        self.state.settled_at = None;
        let mut masked = None;
        for begun in std::mem::take(&mut self.state.begun) {
            let mut finding = begun.finding;
            let differs = self.current().is_some_and(|step| finding.outcome(step, &self.ignored) == Outcome::Different);
            if differs && self.settings.is_synthetic && needs_person(live) {
                finding = Finding::ruled(Outcome::Skipped, NEEDS_PERSON.to_owned());
            }
            let is_evidence = finding.changes.iter().any(|change| change.kind.is_some() && change.why.is_none());
            if self.settings.for_update || is_evidence || begun.lacks_write {
                finding.effects = Some(Box::new(masked.get_or_insert_with(|| self.mask.data(live)).clone()));
            }
            self.state.flow.opening_finding.take().into_iter().for_each(|opening| finding.add_opening(opening));
            if self.current().is_some_and(|step| finding.is_unchecked_call(step))
                && finding.notes.last().is_none_or(|note| !note.contains("compare"))
            {
                finding.notes.push("It ran, but nothing was recorded to compare it with.".to_owned());
            }
            self.conclude(finding);
        }
        self.retry_at = 0.0;
        self.state.watch.restart(now);
        if let Some(number) = hung {
            self.stop(&format!("Step {number} hung."));
        }
    }
}
