//! What is kept of a finished step.

use machvive_model::Effects;
use machvive_model::replay::{Difference, Outcome, StepReport, Why};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ignore::Ignore;
use crate::plan::Step;

/// How many places a note names.
const MOST_NAMED: usize = 5;

/// What one step found, masked. Its report follows from this and from what the user ignores.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finding {
    /// The outcome, where it does not follow from `changes`.
    pub(super) ruling: Option<Outcome>,
    /// The live answer. It is in a list, since it may be `null`.
    pub(super) answer: Option<[Value; 1]>,
    pub(super) threw: bool,
    pub(super) reproduced: bool,
    pub(super) compared: bool,
    pub(super) changes: Vec<Difference>,
    pub(super) schema_changes: Vec<Difference>,
    pub(super) notes: Vec<String>,
    pub(super) duration_ms: f64,
    pub(super) effects: Option<Box<Effects>>,
    /// For an update: what the step was given, and the page that it began on.
    pub(super) given: Vec<Value>,
    pub(super) url: String,
    /// For an update, in a flow's first step: what the page did before it.
    pub(super) opening: Option<Box<Effects>>,
}

impl Finding {
    pub(super) fn ruled(outcome: Outcome, note: String) -> Self {
        Self { ruling: Some(outcome), notes: vec![note], ..Self::default() }
    }

    /// An action, such as typing, often has no effect of its own, so only a call's lack of one is worth a note.
    pub(super) fn is_unchecked_call(&self, step: &Step) -> bool {
        self.ruling.is_none() && !self.compared && step.call().is_some()
    }

    pub(super) fn answer(&self) -> Option<&Value> {
        self.answer.as_ref().map(|[answer]| answer)
    }

    /// Lets go of a live answer that was the same, for where there is no room for it.
    pub fn lighten(&mut self) {
        if self.changes.iter().all(|change| change.why.is_some()) {
            self.answer = None;
            self.changes.retain(|change| change.why.is_some_and(Why::is_uncompared));
            self.changes.iter_mut().for_each(|change| (change.recorded, change.now) = (None, None));
        }
    }

    pub(super) fn outcome(&self, step: &Step, ignored: &[Ignore]) -> Outcome {
        let differs = || self.changes.iter().any(|change| excuse(change, step, ignored).is_none());
        self.ruling.unwrap_or_else(|| if differs() { Outcome::Different } else { Outcome::Same })
    }

    pub(super) fn judged_changes(&self, step: &Step, ignored: &[Ignore]) -> Vec<Difference> {
        self.changes.iter().map(|change| Difference { why: excuse(change, step, ignored), ..change.clone() }).collect()
    }

    pub(super) fn report(&self, step: &Step, ignored: &[Ignore]) -> StepReport {
        let outcome = self.outcome(step, ignored);
        let (differences, volatile): (Vec<_>, Vec<_>) =
            self.judged_changes(step, ignored).into_iter().partition(|change| change.why.is_none());
        let shows_effects = outcome == Outcome::Missing || differences.iter().any(|change| change.kind.is_some());
        StepReport {
            heading: step.heading.clone(),
            outcome,
            reproduced: outcome == Outcome::Same && self.reproduced,
            compared: self.compared,
            notes: self.notes.iter().cloned().chain(uncompared(&volatile)).collect(),
            differences,
            volatile,
            schema_changes: self.schema_changes.clone(),
            duration_ms: self.duration_ms,
            effects: self.effects.clone().filter(|_| shows_effects),
        }
    }
}

pub(super) fn is_ignored(place: &str, step: &Step, ignored: &[Ignore]) -> bool {
    ignored.iter().any(|rule| rule.covers(step.heading.tool.as_deref(), place))
}

fn excuse(change: &Difference, step: &Step, ignored: &[Ignore]) -> Option<Why> {
    change.why.or_else(|| is_ignored(&change.pointer, step, ignored).then_some(Why::Ignored))
}

/// A sentence for each reason for which values could not be compared.
fn uncompared(volatile: &[Difference]) -> impl Iterator<Item = String> {
    let reasons =
        [(Why::Masked, "masked"), (Why::Personal, "replaced by a stand-in"), (Why::Cut, "too large to record")];
    reasons.into_iter().filter_map(move |(why, reason)| {
        let places = volatile.iter().filter(|change| change.why == Some(why));
        let mut places: Vec<_> =
            places.map(|it| if it.pointer.is_empty() { "the answer" } else { &it.pointer }).collect();
        let more = places.len().checked_sub(MOST_NAMED).filter(|more| *more > 0);
        places.truncate(MOST_NAMED);
        let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
        (!places.is_empty()).then(|| format!("Could not be compared, as it was {reason}: {}{more}.", places.join(", ")))
    })
}
