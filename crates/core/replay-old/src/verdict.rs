//! What a replay found.

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::answer::Ending;
use super::plan::Step;
use crate::diff::{Change, History, Ignore, Why, compare};
use machvive_mask::placeholders;

/// How a step turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Same,
    Different,
    /// The page has no such tool.
    Missing,
    Skipped,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Same, Self::Different, Self::Missing, Self::Skipped];

    /// The spelling in a report.
    pub fn as_str(self) -> &'static str {
        ["same", "different", "missing", "skipped"][self as usize]
    }
}

/// One step of a [`Report`]. Its values are masked.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StepReport<'a> {
    pub id: &'a str,
    pub tool: &'a str,
    pub outcome: Outcome,
    pub differences: Vec<Change>,
    /// The changes that are no failures.
    pub volatile: Vec<Change>,
    /// The same error came again.
    pub reproduced: bool,
    pub notes: &'a [String],
    pub schema_changes: &'a [Change],
    pub duration_ms: f64,
}

impl StepReport<'_> {
    /// The outcome as people read it.
    pub fn label(&self) -> &'static str {
        if self.reproduced { "reproduced" } else { self.outcome.as_str() }
    }
}

/// How many steps had each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub same: usize,
    pub different: usize,
    pub missing: usize,
    pub skipped: usize,
}

impl Summary {
    pub(super) fn count(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Same => &mut self.same,
            Outcome::Different => &mut self.different,
            Outcome::Missing => &mut self.missing,
            Outcome::Skipped => &mut self.skipped,
        } += 1;
    }
}

/// A whole replay's findings.
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    /// Every step ran and is the same.
    pub ok: bool,
    pub summary: Summary,
    pub steps: Vec<StepReport<'a>>,
}

/// What is kept of a finished step. Its report follows from this and from what the user ignores.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Finding {
    /// The outcome, where it does not follow from `changes`.
    pub ruling: Option<Outcome>,
    /// The masked live result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<Value>,
    pub failed: bool,
    pub changes: Vec<Change>,
    pub schema_changes: Vec<Change>,
    pub notes: Vec<String>,
    pub duration_ms: f64,
}

impl Finding {
    pub fn ruled(outcome: Outcome, note: String) -> Self {
        Self { ruling: Some(outcome), notes: vec![note], ..Self::default() }
    }

    /// Compares the endings. `self.now` is the live one, masked.
    pub fn judge(&mut self, recorded: &Ending, live: &Ending, history: &dyn History) {
        use Ending::{Returned, Threw, Unseen};
        self.failed = live.is_failure();
        let (differs, note) = match (recorded, live) {
            (Returned(_), Returned(_)) | (Threw(_), Threw(_)) => return self.compare(recorded, live, history),
            (Unseen, Unseen) => return,
            (_, Unseen) => (true, "The page went away before the tool answered."),
            (Unseen, _) if !self.failed => (false, "No result was recorded to compare with."),
            _ if !recorded.is_failure() => (true, "The call fails now."),
            _ => (true, "The recorded error did not come again."),
        };
        let whole =
            || Change { pointer: String::new(), recorded: recorded.document(), now: self.now.clone(), why: None };
        self.changes = differs.then(whole).into_iter().collect();
        self.notes.push(note.to_owned());
    }

    fn compare(&mut self, recorded: &Ending, live: &Ending, history: &dyn History) {
        let Some((old, masked)) = recorded.document().zip(self.now.as_ref()) else { return };
        self.changes = compare(&old, masked, Some(history));

        // Our masker may hide what the recorder's did not. That is no failure where the value is the same underneath.
        let is_hidden = |change: &Change| {
            change.why.is_none()
                && change.now.as_ref().and_then(Value::as_str).is_some_and(|it| placeholders(it).next().is_some())
        };
        if self.changes.iter().any(is_hidden) {
            let underneath = compare(&old, &live.document().unwrap_or_default(), Some(history));
            let failures: FxHashSet<_> =
                underneath.iter().filter(|it| it.why.is_none()).map(|it| &it.pointer).collect();
            let excused =
                self.changes.iter_mut().filter(|change| is_hidden(change) && !failures.contains(&change.pointer));
            excused.for_each(|change| change.why = Some(Why::Masked));
        }
        if self.changes.iter().any(|change| change.why == Some(Why::Cut)) {
            self.notes.push("What was too large to record is not compared.".to_owned());
        }
    }

    pub fn outcome(&self, step: &Step, ignored: &[Ignore]) -> Outcome {
        let differs = || self.changes.iter().any(|change| excuse(change, step, ignored).is_none());
        self.ruling.unwrap_or_else(|| if differs() { Outcome::Different } else { Outcome::Same })
    }

    pub fn judged_changes(&self, step: &Step, ignored: &[Ignore]) -> Vec<Change> {
        self.changes.iter().map(|change| Change { why: excuse(change, step, ignored), ..change.clone() }).collect()
    }

    pub fn report<'a>(&'a self, step: &'a Step, ignored: &[Ignore]) -> StepReport<'a> {
        let outcome = self.outcome(step, ignored);
        let (differences, volatile) = self.judged_changes(step, ignored).into_iter().partition(|it| it.why.is_none());
        StepReport {
            id: &step.id,
            tool: &step.tool,
            outcome,
            differences,
            volatile,
            reproduced: outcome == Outcome::Same && self.failed,
            notes: &self.notes,
            schema_changes: &self.schema_changes,
            duration_ms: self.duration_ms,
        }
    }
}

fn excuse(change: &Change, step: &Step, ignored: &[Ignore]) -> Option<Why> {
    change.why.or_else(|| ignored.iter().any(|rule| rule.covers(&step.tool, &change.pointer)).then_some(Why::Ignored))
}
