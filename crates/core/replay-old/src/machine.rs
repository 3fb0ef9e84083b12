//! The state of one replay.

use std::time::Duration;

use machvive_model::Descriptor;
use serde_json::Value;

use super::answer::{Answer, Ending};
use super::carry::Carried;
use super::conceal::{Mask, leaves};
use super::plan::{Plan, Secret, Step, Supply};
use super::progress::Progress;
use super::verdict::{Finding, Outcome, Report, StepReport, Summary};
use crate::diff::{self, Ignore, Row};
use machvive_mask as mask;
use machvive_model::Recording;

/// How long a step waits for a navigation that the recording shows but that has not begun.
const NAVIGATION_GRACE: Duration = Duration::from_secs(2);

/// A replay in progress. See the [module](super) for how to drive it.
pub struct Replay {
    plan: Plan,
    carried: Carried,
    mask: Mask,
    findings: Vec<Finding>,
    summary: Summary,
    ignored: Vec<Ignore>,
    may_write: bool,
    /// The tools that were waited for in vain.
    missed: Vec<String>,
    /// The call that has begun: its live params, and what is known of it so far.
    running: Option<(Value, Finding)>,
}

impl Replay {
    /// Plans the replay of a masked recording. `mask` masks the live results.
    pub fn new(recording: &Recording, mask: Mask) -> Self {
        let plan = Plan::new(recording);
        Self {
            carried: Carried::new(&plan),
            plan,
            mask,
            findings: Vec::new(),
            summary: Summary::default(),
            ignored: Vec::new(),
            may_write: false,
            missed: Vec::new(),
            running: None,
        }
    }

    pub fn steps(&self) -> &[Step] {
        &self.plan.steps
    }

    /// How many steps have finished.
    pub fn position(&self) -> usize {
        self.findings.len()
    }

    /// The step that is running or comes next.
    pub fn current(&self) -> Option<&Step> {
        self.plan.steps.get(self.position())
    }

    /// The recorded tools that need a confirmation: those that are not read-only on the page or, if absent, as recorded.
    pub fn writing_tools(&self, live: &[Descriptor]) -> Vec<&str> {
        let mut names = Vec::new();
        for step in self.plan.steps.iter().filter(|step| step.obstacle.is_none()) {
            let known = step.choose(live, |tool| tool).or(step.descriptor.as_ref());
            if !known.is_some_and(Descriptor::is_read_only) && !names.contains(&step.tool.as_str()) {
                names.push(step.tool.as_str());
            }
        }
        names
    }

    /// Without this, a step is skipped if its tool on the page is not read-only, whatever the recording claims.
    pub fn allow_writes(&mut self) {
        self.may_write = true;
    }

    /// The secrets that the remaining steps need and that nobody has given.
    pub fn lacking_secrets(&self) -> impl Iterator<Item = &Secret> {
        let secrets = self.plan.secrets.iter().zip(&self.carried.secrets);
        secrets
            .filter(|(secret, given)| given.is_none() && secret.last_step >= self.position())
            .map(|(secret, _)| secret)
    }

    /// Whether the current step needs one of [`Self::lacking_secrets`].
    pub fn needs_secret(&self) -> bool {
        matches!(self.lacking(), Some(Supply::Secret(_)))
    }

    /// Gives the secret of that name. A placeholder is no value for it.
    pub fn provide(&mut self, name: &str, value: &str) {
        let index = self.plan.secrets.iter().position(|secret| secret.name == name);
        if let Some(index) = index.filter(|_| mask::placeholders(value).next().is_none()) {
            self.mask.learn(&[value.into()]);
            self.carried.secrets[index] = Some(value.to_owned());
        }
    }

    pub fn ignored(&self) -> &[Ignore] {
        &self.ignored
    }

    /// Sets what is ignored, for the finished steps too.
    pub fn set_ignored(&mut self, ignored: Vec<Ignore>) {
        self.ignored = ignored;
        self.summary = Summary::default();
        for (finding, step) in self.findings.iter().zip(&self.plan.steps) {
            self.summary.count(finding.outcome(step, &self.ignored));
        }
    }

    /// Skips the current step if it cannot be run whatever the page offers, and says whether it did.
    pub fn skip_if_blocked(&mut self) -> bool {
        let lack = self.lacking().map(|supply| match supply {
            Supply::Secret(index) => format!("The secret {} was not given.", self.plan.secrets[index].name),
            Supply::Link(index) => {
                let link = &self.plan.links[index];
                let (number, tool) = (link.step + 1, &self.plan.steps[link.step].tool);
                let pointer = if link.place.pointer.is_empty() { "its result" } else { &link.place.pointer };
                format!("It needs a value that step {number} ({tool}) did not return in {pointer}.")
            }
        });
        let reason = self.current().and_then(|step| step.obstacle.clone()).or(lack);
        reason.map(|reason| self.conclude(Finding::ruled(Outcome::Skipped, reason))).is_some()
    }

    fn lacking(&self) -> Option<Supply> {
        let slots = self.current()?.inputs.iter().flat_map(|input| &input.slots);
        slots.map(|slot| slot.from).find(|&from| self.carried.supply(from).is_none())
    }

    /// How long to wait for a navigation to begin before the current step, unless one has happened since the last.
    pub fn navigation_grace(&self, wait: Duration) -> Duration {
        let follows = self.current().is_some_and(|step| step.follows_navigation);
        if follows { wait.min(NAVIGATION_GRACE) } else { Duration::ZERO }
    }

    /// How long to wait for the current step's tool. One that was missing before gets a tenth of `wait`.
    pub fn patience(&self, wait: Duration) -> Duration {
        if self.current().is_some_and(|step| self.missed.contains(&step.tool)) { wait / 10 } else { wait }
    }

    /// Ends the current step, whose tool the page does not have.
    pub fn miss(&mut self) {
        let Some(tool) = self.current().map(|step| step.tool.clone()) else { return };
        self.conclude(Finding::ruled(Outcome::Missing, format!("The page registered no tool named {tool}.")));
        if !self.missed.contains(&tool) {
            self.missed.push(tool);
        }
    }

    /// The params to call `tool` with for the current step. On `None` the step has been skipped.
    pub fn begin(&mut self, tool: &Descriptor) -> Option<Value> {
        if self.skip_if_blocked() {
            return None;
        }
        if !self.may_write && !tool.is_read_only() {
            let reason = format!("{} is not read-only on this page, and that was not confirmed.", tool.name);
            self.conclude(Finding::ruled(Outcome::Skipped, reason));
            return None;
        }
        let step = self.plan.steps.get(self.position())?;
        let params = self.carried.params(step, tool);
        self.carried.fix(&params);
        self.running = Some((params.clone(), self.preface(step, tool)));
        Some(params)
    }

    /// What can be said of a step before its call.
    fn preface(&self, step: &Step, tool: &Descriptor) -> Finding {
        let mut finding = Finding::default();
        if tool.name != step.tool {
            finding.notes.push(format!("The tool is now named {}; its stableKey is the same.", tool.name));
        }
        if let Some(recorded) = &step.descriptor {
            finding.schema_changes = super::schema::changes(recorded, tool, &self.mask);
        }
        for input in &step.inputs {
            let renewed = input.slots.iter().find_map(|slot| match slot.from {
                Supply::Link(index) if self.carried.is_renewed(&self.plan, index) => Some(&self.plan.links[index]),
                _ => None,
            });
            let note = |step: usize| format!("{} has the new value from step {}.", input.pointer, step + 1);
            finding.notes.extend(renewed.map(|link| note(link.step)));
        }
        finding
    }

    /// Whether a call has begun and not finished.
    pub fn is_calling(&self) -> bool {
        self.running.is_some()
    }

    /// Judges the answer to the call that has begun. A hung tool ends the replay, as the page's state is then unknown.
    pub fn finish(&mut self, answer: Answer, duration_ms: f64) {
        let Some((params, mut finding)) = self.running.take() else { return };
        let index = self.position();
        let step = &self.plan.steps[index];
        finding.duration_ms = duration_ms;
        let is_hung = answer == Answer::TimedOut && step.cancelled_after_ms.is_none();
        let live = Ending::live(answer);

        if let Some(raw) = live.document() {
            if live.is_failure() == step.ending.is_failure() && !self.carried.generated_by(index).is_empty() {
                self.carried.learn(&self.plan, index, &leaves(&raw));
            }
            let secrets = self.carried.secrets_of(step);
            finding.now = Some(self.mask.result(&raw, step.ending.document().as_ref(), &params, secrets));
        }
        if is_hung {
            finding.ruling = Some(Outcome::Different);
            finding.notes.push(format!("The tool did not answer in {} ms.", duration_ms as u64));
        } else if live == Ending::Unseen && self.plan.navigates(index) && !step.ending.is_failure() {
            finding.notes.push("The page went on, as recorded, before the answer arrived.".to_owned());
        } else {
            finding.judge(&step.ending, &live, &self.carried.history(&self.plan, step));
        }
        self.conclude(finding);
        if is_hung {
            self.stop(&format!("Step {} hung.", index + 1));
        }
    }

    /// Skips the current step and all after it.
    pub fn stop(&mut self, reason: &str) {
        self.running = None;
        while self.current().is_some() {
            self.conclude(Finding::ruled(Outcome::Skipped, reason.to_owned()));
        }
    }

    fn conclude(&mut self, finding: Finding) {
        let Some(step) = self.plan.steps.get(self.position()) else { return };
        self.summary.count(finding.outcome(step, &self.ignored));
        self.findings.push(finding);
        if self.current().is_none() {
            self.carried.values.fill(None);
            self.carried.secrets.fill(None);
        }
    }

    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// The finished steps from index `from` on.
    pub fn results(&self, from: usize) -> Vec<StepReport<'_>> {
        let finished = self.findings.iter().zip(&self.plan.steps).skip(from);
        finished.map(|(finding, step)| finding.report(step, &self.ignored)).collect()
    }

    pub fn report(&self) -> Report<'_> {
        Report { ok: self.summary.same == self.plan.steps.len(), summary: self.summary, steps: self.results(0) }
    }

    /// A finished step's recorded and live results, line by line.
    pub fn side_by_side(&self, index: usize) -> Vec<Row> {
        let Some((finding, step)) = self.findings.get(index).zip(self.plan.steps.get(index)) else { return Vec::new() };
        let changes = finding.judged_changes(step, &self.ignored);
        diff::side_by_side(step.ending.document().as_ref(), finding.now.as_ref(), &changes)
    }

    /// The replay's progress, for [`Self::resume`] on the next page.
    pub fn progress(&self) -> Progress {
        Progress {
            findings: self.findings.clone(),
            carried: self.carried.values.clone(),
            ignored: self.ignored.iter().map(|rule| rule.as_str().to_owned()).collect(),
            may_write: self.may_write,
        }
    }

    /// Takes up where a replay of the same recording left off.
    pub fn resume(&mut self, mut progress: Progress) {
        progress.findings.truncate(self.plan.steps.len());
        progress.carried.resize(self.plan.links.len(), None);
        for (link, value) in self.plan.links.iter().zip(&progress.carried) {
            let Some(value) = value else { continue };
            self.carried.fix(value);
            if mask::is_placeholder(&link.recorded) {
                self.mask.learn(std::slice::from_ref(value));
            }
        }
        self.plan.steps[..progress.findings.len()].iter().for_each(|step| self.carried.fix(&step.params));
        (self.findings, self.carried.values, self.may_write) =
            (progress.findings, progress.carried, progress.may_write);
        self.set_ignored(progress.ignored.iter().filter_map(|rule| rule.parse().ok()).collect());
    }
}
