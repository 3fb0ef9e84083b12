//! Whether the page still sends the requests by which a step changed data on its server.

use machvive_flow::Millis;
use machvive_model::replay::{Difference, DifferenceKind};
use machvive_model::{EffectKind, Effects, Gesture, Request};
use serde::{Deserialize, Serialize};

use super::Replay;
use super::effects::difference;
use crate::address::Address;
use crate::plan::{StepKind, changes_data};

/// A write may come this many steps earlier than recorded, since a replay waits longer than a person may have.
const MOST_STEPS_EARLY: usize = 3;
/// A part of a path that is this long is taken for an id, even without a digit.
pub const SHORTEST_WORDLIKE_ID: usize = 16;

/// The writes of a flow that have come in another step than the recorded one, or may yet.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct MovedWrites {
    /// What was sent beyond the recording, each with the index of its step.
    spare: Vec<(usize, Request)>,
    /// What the latest steps did not send. Their reports are held back, since the next step may send it.
    owed: Vec<Owed>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Owed {
    step: usize,
    /// Its place among the step's required writes.
    write: usize,
    difference: Difference,
}

impl MovedWrites {
    pub fn first_owing_step(&self) -> Option<usize> {
        self.owed.first().map(|owed| owed.step)
    }
}

impl Replay {
    /// The step's required writes that have not come, each with its place among them.
    pub(super) fn unsent_writes(&self, index: usize, live: &Effects, now: Millis) -> Vec<(usize, Difference)> {
        let step = &self.plan.steps[index];
        let early = || self.state.flow.writes.spare.iter().map(|(_, request)| request);
        let writes = || live.requests.iter().filter(|request| changes_data(request));
        let has_come = |recorded: &Request| {
            // The API may have another path here, or an id in it that we do not know for one.
            let replaces = |it: &Request| {
                (&it.method, subject_of(it)) == (&recorded.method, subject_of(recorded))
                    && self.recorded_request(index, it, now).is_none()
            };
            writes().chain(early()).any(|it| self.is_same_request(index, recorded, it, now)) || writes().any(replaces)
        };
        let unsent = |(at, recorded): (usize, &Request)| {
            let name = self.request_name(recorded, &step.origin);
            (at, difference(DifferenceKind::Request, &name, format!("The page did not send {name}."), [None, None]))
        };
        let required =
            self.plan.required_writes(index).enumerate().filter(|_| !live.cut.contains(&EffectKind::Requests));
        let mut found: Vec<_> = required.filter(|(_, recorded)| !has_come(recorded)).map(unsent).collect();
        found.dedup_by(|later, earlier| later.1 == earlier.1);
        found
    }

    /// Settles what the steps before owe, and notes what the `watched` ones owe or have sent ahead.
    pub(super) fn judge_writes(&mut self, watched: &[usize], live: &Effects, now: Millis) {
        let spare: Vec<_> = live.requests.iter().filter(|it| self.is_spare(it, watched, live, now)).collect();
        let mut owed = std::mem::take(&mut self.state.flow.writes.owed);
        owed.retain(|&Owed { step, write, .. }| {
            let recorded = self.plan.required_writes(step).nth(write);
            !recorded.is_some_and(|recorded| spare.iter().any(|it| self.is_same_request(step, recorded, it, now)))
        });
        self.state.flow.writes.owed = owed;
        self.blame_owed_writes();

        for &step in watched {
            for (write, difference) in self.unsent_writes(step, live, now) {
                let difference = self.mask.data(&difference);
                self.begun_mut(step).lacks_write = true;
                self.state.flow.writes.owed.push(Owed { step, write, difference });
            }
        }
        let (next, kept) = (self.next_index(), &mut self.state.flow.writes.spare);
        kept.retain(|(step, _)| step + MOST_STEPS_EARLY >= next);
        kept.extend(spare.into_iter().map(|request| (next - 1, without_bodies(request))));
    }

    /// A write that a page sends as it loads may have come in the recording's first step.
    pub(super) fn note_opening_writes(&mut self, live: &Effects) {
        let (first, writes) = (self.position(), live.requests.iter().filter(|request| changes_data(request)));
        let recorded = self.plan.flows[self.plan.steps[first].flow].opening.iter().flat_map(|it| &it.requests);
        let is_recorded = |live: &Request| recorded.clone().any(|it| self.is_same_request(first, it, live, 0.0));
        self.state.flow.writes.spare =
            writes.filter(|it| !is_recorded(it)).map(|it| (first, without_bodies(it))).collect();
    }

    /// Whether the page has sent this write more often than these steps did in the recording.
    fn is_spare(&self, write: &Request, steps: &[usize], live: &Effects, now: Millis) -> bool {
        let is_beyond = |&index: &usize| {
            let step = &self.plan.steps[index];
            let count = |effects: &Effects| {
                let alike = effects.requests.iter().filter(|it| self.is_same_request(index, it, write, now));
                alike.filter(|it| changes_data(it)).count()
            };
            // A page may save again and again while a person types, and a replay types all at once.
            matches!(&step.kind, StepKind::Action(act) if matches!(act.gesture, Gesture::Edit { .. }))
                || count(live) > step.effects.as_ref().map_or(0, count)
        };
        changes_data(write) && steps.iter().all(is_beyond)
    }

    /// Makes a difference of each write that is still owed.
    pub(super) fn blame_owed_writes(&mut self) {
        let owed = std::mem::take(&mut self.state.flow.writes.owed);
        if owed.is_empty() {
            return;
        }
        for Owed { step, difference, .. } in owed {
            self.state.flow.has_failed |= self.counts(step, &difference);
            self.findings[step].changes.push(difference);
        }
        self.count_outcomes();
    }
}

/// The last part of a request's path that is no id.
fn subject_of(request: &Request) -> Option<&str> {
    let is_word = |part: &&str| (1..SHORTEST_WORDLIKE_ID).contains(&part.len()) && !part.contains(char::is_numeric);
    Address::new(&request.url).path.rsplit('/').find(is_word)
}

fn without_bodies(request: &Request) -> Request {
    Request { sent: None, received: None, ..request.clone() }
}
