//! Judges a call's answer.

use machvive_flow::Millis;
use machvive_mask as mask;
use machvive_model::replay::{Difference, Outcome, Why};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::carry::Known;
use super::conceal::leaves;
use super::next::{Turn, wait_until};
use super::{Answer, Command, Page, Replay};
use crate::answer::Ending;
use crate::diff::compare;
use crate::expect::{Gap, times};
use crate::values::scalar_text;

/// A read-only tool whose answer differs is asked again after each of these pauses.
const REPEATS_MS: [Millis; 2] = [150.0, 500.0];
/// The last time is no earlier than in the recording, up to this long after the step before.
const LONGEST_REPEAT_MS: Millis = 10_000.0;

impl Replay {
    pub(super) fn judge_answer(&mut self, index: usize, answer: Answer, now: Millis) {
        let (step, at) = (&self.plan.steps[index], index - self.position());
        let Some(call) = step.call() else { return };
        let begun = &mut self.state.begun[at];
        if begun.finding.ruling.is_some() {
            return;
        }
        if answer == Answer::TimedOut
            && call.cancelled_after_ms().is_none()
            && !(call.never_answered() && step.effects.is_some())
        {
            begun.has_hung = true;
            begun.finding.ruling = Some(Outcome::Different);
            return begun
                .finding
                .notes
                .push(format!("The tool did not answer in {} ms.", begun.finding.duration_ms as u64));
        }
        // The next page may yet give the answer.
        begun.has_navigated = answer == Answer::Navigated;
        if !begun.has_navigated {
            self.judge_ending(index, &Ending::live(answer), now);
            self.plan_repeat(index, now);
        }
    }

    /// Whether a tool hung, after which the page's state is unknown.
    pub(super) fn has_hung(&self) -> bool {
        self.state.begun.iter().rev().take(64).any(|begun| begun.has_hung)
    }

    /// For a form that navigates, an agent gets the JSON-LD of the next page.
    pub(super) fn judge_navigation(&mut self, index: usize, json_ld: Option<&[Value]>, now: Millis) {
        let step = &self.plan.steps[index];
        let is_form = step.call().and_then(|call| call.descriptor.as_ref()).is_some_and(|tool| tool.form.is_some());
        let recorded = step.answer().and_then(Value::as_array);
        let landed = step.effects.as_ref().and_then(|effects| effects.landed.as_ref());
        let is_json_ld = recorded.is_some_and(|blocks| is_form || landed.is_some_and(|it| it.json_ld == *blocks));
        let live = json_ld.filter(|_| is_json_ld).map_or(Ending::Unseen, |blocks| Ending::Returned(blocks.into()));
        self.judge_ending(index, &live, now);
    }

    fn judge_ending(&mut self, index: usize, live: &Ending, now: Millis) {
        use Ending::{Returned, Threw, Unseen};
        let (step, at) = (&self.plan.steps[index], index - self.position());
        let Some(call) = step.call() else { return };
        let (recorded, raw) = (&call.ending, live.document());
        let (failed, fails) = (recorded.is_failure(), live.is_failure());
        let masked = raw.as_ref().map(|raw| {
            if failed == fails && !self.plan.generated_by(index).is_empty() {
                self.state.carried.learn_from_answer(&self.plan, index, &leaves(raw));
            }
            let secrets = self.state.carried.secrets_of(&self.plan, &call.params);
            self.mask.result(raw, step.answer(), &self.state.begun[at].params, secrets)
        });

        let whole =
            || vec![Difference { recorded: step.answer().cloned(), now: masked.clone(), ..Difference::default() }];
        let (changes, note) = match (recorded, live) {
            (Returned(_), Returned(_)) | (Threw(_), Threw(_)) => {
                let both = masked.as_ref().zip(raw.as_ref());
                (both.map(|(masked, raw)| self.compare_answers(index, masked, raw, now)), None)
            }
            (Unseen, Unseen) => (call.cancelled_after_ms().map(|_| Vec::new()), None),
            (_, Unseen) if self.plan.navigates(index) && !failed => {
                (None, Some("The page went on, as recorded, before the answer arrived."))
            }
            (_, Unseen) => (Some(whole()), Some("The page went away before the tool answered.")),
            (Unseen, _) if !fails => (None, Some("No result was recorded to compare with.")),
            _ if !failed => (Some(whole()), Some("The call fails now.")),
            _ => (Some(whole()), Some("The recorded error did not come again.")),
        };
        let finding = &mut self.state.begun[at].finding;
        (finding.compared, finding.changes) = (changes.is_some(), changes.unwrap_or_default());
        (finding.answer, finding.reproduced, finding.threw) = (masked.map(|it| [it]), fails, matches!(live, Threw(_)));
        finding.notes.extend(note.map(str::to_owned));
    }

    fn compare_answers(&self, index: usize, masked: &Value, raw: &Value, now: Millis) -> Vec<Difference> {
        let Some(recorded) = self.plan.steps[index].answer() else { return Vec::new() };
        let excuse = |pointer: &str, old: &Value, new: &Value| self.excuse(index, pointer, old, new, now);
        let mut changes = compare(recorded, masked, &excuse);

        // Our masker may hide what the recorder's did not. That is no failure where the value is the same underneath.
        let has_placeholder = |value: &Value| value.as_str().is_some_and(|it| mask::placeholders(it).next().is_some());
        let is_hidden = |change: &Difference| change.why.is_none() && change.now.as_ref().is_some_and(has_placeholder);
        if changes.iter().any(is_hidden) {
            let underneath = compare(recorded, raw, &excuse);
            let failures: FxHashSet<_> =
                underneath.iter().filter(|it| it.why.is_none()).map(|it| &it.pointer).collect();
            let excused = changes.iter_mut().filter(|change| is_hidden(change) && !failures.contains(&change.pointer));
            excused.for_each(|change| change.why = Some(Why::Masked));
        }
        changes
    }

    fn excuse(&self, index: usize, pointer: &str, recorded: &Value, live: &Value, now: Millis) -> Option<Why> {
        let is_cut = |value: &Value| value.as_str().is_some_and(mask::is_cut);
        if is_cut(recorded) || (is_cut(live) && (recorded.is_object() || recorded.is_array())) {
            return Some(Why::Cut);
        }
        let (old, new) = (scalar_text(recorded)?, scalar_text(live)?);
        if recorded.is_string() != live.is_string() && !mask::is_stand_in(&old) {
            return None;
        }
        let (expectation, known) = (self.plan.expectation(index), Known { replay: self, step: index, now });
        if let Some(fit) = expectation.answer(pointer, &old).fit(&new, &known) {
            return fit.why();
        }
        // A random id can look like a word by chance, and an updated recording has the clock of its update.
        if self.plan.first_given(&old).is_some() {
            return None;
        }
        let is_fresh = |pattern: &crate::expect::Pattern| pattern.parts.iter().any(|it| it.gap == Some(Gap::RandomId));
        let reverse = Some(expectation.answer(pointer, &new)).filter(|it| is_fresh(it) && old.len() == new.len());
        let is_clock = old.len() == new.len() && times::is_unix_time_near(&new, now as i64) && new.len() == 13;
        reverse.and_then(|pattern| pattern.fit(&old, &known)?.why()).or(is_clock.then_some(Why::Timestamp))
    }

    /// The page may not have caught up yet, so a read-only tool that answered otherwise is asked again.
    fn plan_repeat(&mut self, index: usize, now: Millis) {
        let (step, is_alone) = (&self.plan.steps[index], self.state.begun.len() == 1);
        let overlaps = self.plan.after(index).is_some_and(|next| next.timing.overlap_ms.is_some());
        let only_reads = step.effects.as_ref().is_some_and(|it| it.landed.is_none() && it.dialogs.is_empty());
        let has_failed = self.state.flow.has_failed;
        let begun = &mut self.state.begun[0];
        if !(is_alone && !overlaps && only_reads && begun.may_repeat) {
            return;
        }
        if begun.finding.outcome(step, &self.ignored) == Outcome::Same {
            let count = begun.attempts.len() + 1;
            begun
                .finding
                .notes
                .extend((count > 1).then(|| format!("It gave the recorded answer when asked {count} times.")));
        } else if let Some(pause) = REPEATS_MS.get(begun.attempts.len()) {
            let is_last = begun.attempts.len() + 1 == REPEATS_MS.len() && !has_failed;
            let as_recorded = begun.first_at + (step.timing.gap_ms - step.timing.pace_ms).min(LONGEST_REPEAT_MS);
            begun.repeat_at = Some((now + pause).max(if is_last { as_recorded } else { 0.0 }));
            begun.attempts.push(begun.finding.clone());
        } else if begun.attempts.last().is_some_and(|last| last.answer != begun.finding.answer)
            && begun.attempts[0].answer != begun.attempts[1].answer
        {
            // An answer that is another each time is best shown as it first was.
            begun.finding = begun.attempts.swap_remove(0);
        }
    }

    pub(super) fn repeat_call(&mut self, now: Millis, page: &Page) -> Turn {
        let index = self.position();
        let Some(repeat_at) = self.begun(index).repeat_at else { return Ok(()) };
        wait_until(repeat_at, now)?;
        self.begun_mut(index).repeat_at = None;
        let found = self.plan.steps[index].call().and_then(|call| call.choose(page.tools));
        let tool = found.filter(|&tool| page.tools[tool].is_read_only() && !self.has_loaded());
        let Some(tool) = tool.filter(|_| !self.begun(index).params.is_null()) else { return Ok(()) };
        let deadline = now + self.settings.timeout_ms;
        self.state.running.insert(index);
        let begun = self.begun_mut(index);
        begun.finding.notes.truncate(begun.notes_before);
        (begun.began_at, begun.deadline) = (now, deadline);
        Err(Command::Call { step: index, tool, params: begun.params.clone() })
    }
}
