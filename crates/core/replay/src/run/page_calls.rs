//! The calls that the page makes by itself, which a replay judges and does not make again.

use machvive_flow::Millis;
use machvive_model::replay::Outcome;

use super::next::{Turn, wait_until};
use super::{Page, Replay};

/// How long after a script has asked for a tool the driver may learn that it runs.
const STARTING_MS: Millis = 500.0;

impl Replay {
    /// Takes a call that the page has made by itself for this step, which is then not made again.
    pub(super) fn claim_page_call(&mut self, index: usize, now: Millis, page: &Page) -> bool {
        let step = &self.plan.steps[index];
        let Some(call) = step.call().filter(|call| call.is_by_script && step.effects.is_some()) else { return false };
        let Some(at) = self.state.page_calls.iter().position(|made| made.tool == call.tool) else { return false };
        let (made, deadline) = (self.state.page_calls.remove(at), now + self.settings.timeout_ms);
        if let Some(at) = self.state.called.iter().position(|tool| *tool == call.tool) {
            self.state.called.remove(at);
        }
        let tool = call.choose(page.tools).map(|found| &page.tools[found]);
        let begun = self.add_begun(index, tool, now, page);
        (begun.page_call, begun.deadline) = (Some(made.id), deadline);
        begun.finding.notes.push("The page made this call by itself.".to_owned());
        self.state.follows_page_call = true;
        self.state.running.insert(index);
        if let Some(answer) = made.answer {
            self.answered(index, answer, now);
        }
        true
    }

    /// For a call that the page must make, and that could not be claimed so far.
    pub(super) fn await_page_call(&mut self, index: usize, now: Millis, page: &Page) -> Turn {
        let since = *self.state.sought_since.get_or_insert(now);
        let tool = self.plan.steps[index].tool();
        let Some(at) = self.state.called.iter().position(|called| called == tool) else {
            let note = format!("The page did not call {tool}, which it did by itself in the recording.");
            wait_until(since + self.patience(), now)?;
            return self.rule(Outcome::Missing, note, now);
        };
        wait_until(since.max(self.state.called_at) + STARTING_MS, now)?;
        self.state.called.remove(at);
        let note = "The page made this call by itself, and its answer could not be seen.";
        self.add_begun(index, None, now, page).finding.notes.push(note.to_owned());
        self.state.follows_page_call = true;
        Ok(())
    }
}
