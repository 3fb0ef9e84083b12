//! Whether what a step had removed or emptied is gone in this run too.

use machvive_flow::Millis;
use machvive_model::Target;
use machvive_model::replay::{Difference, DifferenceKind};

use super::carry::Known;
use super::effects::difference;
use super::next::{Turn, wait_until};
use super::{Command, Replay};
use crate::expect::Pattern;

/// A notice that goes by itself may have gone during a recorded step, so text gets this many times as long to go.
pub const REMOVAL_PATIENCE: Millis = 2.0;

impl Replay {
    /// Waits for the removals of the last running step. The page must be at rest, or a list may be only half drawn.
    pub(super) fn await_removals(&mut self, free_at: Millis, now: Millis) -> Turn {
        let index = self.next_index() - 1;
        let fields = self.plan.steps[index].emptied().to_vec();
        let is_on_other_page = self.has_loaded() && !self.plan.steps[index].loads_page();
        if is_on_other_page || (fields.is_empty() && self.unseen_removals(index, now).next().is_none()) {
            self.begun_mut(index).remains = None;
            return Ok(());
        }
        if let Some(remains) = &self.begun(index).remains {
            let patience = |it: &Difference| match it.kind {
                Some(DifferenceKind::Removal) => REMOVAL_PATIENCE * self.patience(),
                _ => self.patience(),
            };
            let longest = remains.iter().filter(|it| self.counts(index, it)).map(patience).reduce(Millis::max);
            let Some(deadline) = longest.map(|ms| free_at + ms).filter(|at| self.state.text_read_at < *at) else {
                return Ok(());
            };
            wait_until(self.retry_at.min(deadline), now)?;
        }
        Err(Command::ReadRemains { fields })
    }

    /// Takes the answer to [`Command::ReadRemains`]: the visible text, and for each field whether it holds something.
    pub fn page_remains(&mut self, texts: &[String], filled: &[bool], now: Millis) {
        let Some(index) = self.state.begun.len().checked_sub(1).map(|last| self.position() + last) else { return };
        let known = Known { replay: self, step: index, now };
        let is_shown = |lines: &[Pattern]| texts.windows(lines.len()).any(|runs| fit_all(lines, runs, &known));
        let stayed = self.unseen_removals(index, now).filter(|(_, lines)| is_shown(lines)).map(|(text, _)| {
            let text = text.replace('\n', " ");
            let message = format!("The text \"{text}\" did not go away.");
            difference(DifferenceKind::Removal, &text, message, [None, None])
        });
        let unemptied = |field: &Target| {
            let message = format!("The page did not empty {field}.");
            difference(DifferenceKind::Field, &field.to_string(), message, [None, None])
        };
        let fields = self.plan.steps[index].emptied().iter().zip(filled).filter(|(_, is_filled)| **is_filled);
        let remains = stayed.chain(fields.map(|(field, _)| unemptied(field))).collect();
        self.begun_mut(index).remains = Some(remains);
        self.note_reading(now);
    }

    /// The recorded removals that the probe has not seen in this run. One that it saw may well stand elsewhere too.
    fn unseen_removals(&self, index: usize, now: Millis) -> impl Iterator<Item = (&str, Vec<Pattern>)> {
        let (watch, known) = (&self.state.watch, Known { replay: self, step: index, now });
        self.plan.removals(index).filter(move |(text, lines)| {
            // The step before may have been quicker than in the recording.
            let was_own = |before: &crate::Step| before.removed().iter().any(|own| own == text);
            let early = watch.removed_before.iter().filter(|_| !self.plan.steps[..index].last().is_some_and(was_own));
            let is_same = |live: &str| fit_all(lines, &Vec::from_iter(live.lines()), &known);
            !watch.removed.iter().chain(early).any(|live| is_same(&live.text))
        })
    }
}

fn fit_all(lines: &[Pattern], runs: &[impl AsRef<str>], known: &Known) -> bool {
    lines.len() <= runs.len() && lines.iter().zip(runs).all(|(line, run)| line.fit(run.as_ref(), known).is_some())
}
