//! One run of a plan.

mod answers;
mod begin;
mod carry;
mod conceal;
mod effects;
mod events;
mod finding;
mod next;
mod opening;
mod page_calls;
mod progress;
mod remains;
mod schema;
mod settle;
mod texts;
mod update;
mod watch;
mod writes;

pub use conceal::{Mask, Masking};
pub use finding::Finding;
use machvive_flow::Millis;
use machvive_mask as mask;
use machvive_model::replay::{DiffRow, Outcome, Report, SecretRequest, StepReport, Summary, Why, Writes};
use machvive_model::{Descriptor, Recording};
pub use next::{Command, Page};
pub use progress::Progress;
pub use remains::REMOVAL_PATIENCE;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
pub use texts::{LONGEST_TICK_MS, TICKS};
pub use writes::SHORTEST_WORDLIKE_ID;

use crate::address::{self, Address, param_name};
use crate::answer::Answer;
use crate::diff;
use crate::ignore::Ignore;
use crate::plan::{Plan, Step};

const MOST_NAMED_SECRETS: usize = 10;

/// Where a replay runs, and how patient it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// A page of the site that is tested. Only paths on its origin are opened.
    pub url: String,
    /// How long a tool, an element or a recorded effect may take to appear.
    pub wait_ms: Millis,
    /// How long a call or a page load may take.
    pub timeout_ms: Millis,
    /// For a driver that cannot see the page's timers: how much of the recorded pause to keep after a step that may write.
    pub linger_ms: Millis,
    /// The driver's input is not real, so the browser refuses what needs a person, such as the clipboard.
    pub is_synthetic: bool,
    /// The tested page has been in use, so the first flow loads its start again, unless its earliest steps are left out.
    pub reloads: bool,
    /// Keep all that each step did, for [`Replay::updated`].
    pub for_update: bool,
}

impl Settings {
    /// With the default limits.
    pub fn new(url: &str) -> Self {
        Self {
            url: url.to_owned(),
            wait_ms: 5_000.0,
            timeout_ms: 30_000.0,
            linger_ms: 0.0,
            is_synthetic: false,
            reloads: false,
            for_update: false,
        }
    }
}

/// A replay in progress. The [crate's page](crate) shows how to drive it.
///
/// Each `now` is the real time, in milliseconds since 1970.
pub struct Replay {
    plan: Plan,
    settings: Settings,
    mask: Mask,
    traffic: Vec<String>,
    given_people: mask::People,
    ignored: Vec<Ignore>,
    /// What the tested address has in its query, and no recorded address has, such as `variant=b`.
    added_params: Vec<String>,
    state: Progress,
    findings: Vec<Finding>,
    summary: Summary,
    /// Whether to ask again for a secret that a navigation has dropped.
    asks: bool,
    /// The gesture that a driver is trying, by its step.
    trying: Option<usize>,
    /// When to try a gesture again, or to read the page's text again.
    retry_at: Millis,
}

impl Replay {
    /// Plans the replay of a masked recording. `mask` masks what the page gives.
    pub fn new(recording: &Recording, mask: Mask, settings: Settings) -> Self {
        let plan = Plan::new(recording);
        let rules = recording.ignore.iter().chain(recording.imports.iter().flat_map(|report| &report.ignore));
        let mut replay = Self {
            added_params: added_params(&plan, &settings.url),
            plan,
            settings,
            mask,
            traffic: Vec::new(),
            given_people: mask::People::default(),
            ignored: Vec::new(),
            state: Progress::default(),
            findings: Vec::new(),
            summary: Summary::default(),
            asks: true,
            trying: None,
            retry_at: 0.0,
        };
        replay.state.carried.fit_to(&replay.plan);
        rules.filter_map(|rule| rule.parse().ok()).for_each(|rule| replay.ignore(rule));
        replay
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The page on which the first flow starts.
    pub fn start_url(&self) -> String {
        self.start_of(0).unwrap_or_else(|| self.settings.url.clone())
    }

    fn start_of(&self, flow: usize) -> Option<String> {
        address::start(&self.plan.flows.get(flow)?.start.as_ref()?.url, &self.settings.url, &self.added_params)
    }

    /// What the probe must read, all through the replay.
    pub fn watch(&self) -> machvive_model::Watch {
        self.state.watch.reading()
    }

    /// How many steps have a report.
    pub fn position(&self) -> usize {
        self.findings.len()
    }

    /// The first step that has no report.
    pub fn current(&self) -> Option<&Step> {
        self.plan.steps.get(self.position())
    }

    /// The steps that have begun and have no report.
    pub fn running_steps(&self) -> &[Step] {
        &self.plan.steps[self.position()..self.next_index()]
    }

    fn next_index(&self) -> usize {
        self.position() + self.state.begun.len()
    }

    /// What needs consent: the actions, and the tools that are not read-only on the page or, if absent, as recorded.
    pub fn writes(&self, live: &[Descriptor]) -> Writes {
        let mut writes = Writes::default();
        for step in self.plan.steps.iter().filter(|step| step.obstacle.is_none()) {
            writes.actions += step.call().map_or(1, |call| call.completion.len());
            let Some(call) = step.call() else { continue };
            let is_read_only = call.choose(live).map_or(call.is_read_only(), |index| live[index].is_read_only());
            if !is_read_only && !writes.tools.contains(&call.tool) {
                writes.tools.push(call.tool.clone());
            }
        }
        writes
    }

    /// Without this, actions are skipped, and so is a tool that is not read-only on the page, whatever the recording says.
    pub fn allow_writes(&mut self) {
        self.state.may_write = true;
    }

    /// What the remaining steps could be given and have not been. One that has a stand-in is not needed.
    pub fn lacking_secrets(&self) -> impl Iterator<Item = &SecretRequest> {
        let secrets = self.plan.secrets.iter().zip(&self.state.carried.secrets);
        let lacking = secrets.filter(|(secret, given)| given.is_none() && secret.last_step >= self.position());
        lacking.map(|(secret, _)| &secret.request)
    }

    /// Whether the page is yet to be loaded again before the first step. That drops any secret that is given now.
    pub fn will_reload(&self) -> bool {
        let has_whole_start = self.plan.flows.first().is_some_and(|flow| flow.start.is_some() && !flow.is_cut);
        self.settings.reloads && has_whole_start && self.state.flow.index.is_none()
    }

    /// Gives the secret or the personal data of that name. A placeholder is no value for it.
    pub fn provide(&mut self, name: &str, value: &str) {
        let index = self.plan.secrets.iter().position(|secret| secret.request.name == name);
        let Some(index) = index.filter(|_| mask::placeholders(value).next().is_none()) else { return };
        match &self.plan.secrets[index].request.stand_in {
            Some(stand_in) => self.given_people.add(stand_in, value),
            None => drop(self.mask.learn(&[value.into()])),
        }
        self.state.carried.secrets[index] = Some(value.to_owned());
        self.state.carried.was_given[index] = true;
    }

    /// Goes on without the secrets that [`Command::Ask`] asks for.
    pub fn stop_asking(&mut self) {
        (self.asks, self.state.has_unasked_secrets) = (false, false);
    }

    /// The recording's rules, and those added since.
    pub fn ignored(&self) -> &[Ignore] {
        &self.ignored
    }

    /// Ignores one more place, in the finished steps too.
    pub fn ignore(&mut self, rule: Ignore) {
        if !self.ignored.contains(&rule) {
            let rules = std::mem::take(&mut self.ignored).into_iter().chain([rule]).collect();
            self.set_ignored(rules);
        }
    }

    pub fn unignore(&mut self, rule: &Ignore) {
        self.set_ignored(self.ignored.iter().filter(|other| *other != rule).cloned().collect());
    }

    fn set_ignored(&mut self, ignored: Vec<Ignore>) {
        self.ignored = ignored;
        self.count_outcomes();
    }

    fn count_outcomes(&mut self) {
        self.summary = Summary::default();
        for (finding, step) in self.findings.iter().zip(&self.plan.steps) {
            self.summary.count(finding.outcome(step, &self.ignored));
        }
    }

    /// Skips every step that has no report. The driver cancels the calls that are running.
    pub fn stop(&mut self, reason: &str) {
        self.state.begun.clear();
        self.state.running.clear();
        self.blame_owed_writes();
        while self.current().is_some() {
            self.conclude(Finding::ruled(Outcome::Skipped, reason.to_owned()));
        }
    }

    fn conclude(&mut self, finding: Finding) {
        let Some(step) = self.plan.steps.get(self.position()) else { return };
        let outcome = finding.outcome(step, &self.ignored);
        self.state.flow.has_failed |= matches!(outcome, Outcome::Different | Outcome::Missing);
        self.summary.count(outcome);
        self.findings.push(finding);
        if self.current().is_none() {
            self.state.carried.values.fill(None);
            self.state.carried.secrets.fill(None);
        }
    }

    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// The finished steps from index `from` on. One whose write may yet come in the next step is not finished.
    pub fn results(&self, from: usize) -> Vec<StepReport> {
        let end = self.state.flow.writes.first_owing_step().unwrap_or(usize::MAX);
        let finished = self.findings.iter().zip(&self.plan.steps).take(end).skip(from);
        finished.map(|(finding, step)| finding.report(step, &self.ignored)).collect()
    }

    pub fn report(&self) -> Report {
        Report { steps: self.results(0), ..self.verdict() }
    }

    /// Adds a sentence on what else may explain a difference. The report has it only if there is one.
    pub fn set_doubt(&mut self, doubt: Option<&str>) {
        self.state.doubt = doubt.map(str::to_owned);
    }

    /// The report without its steps.
    pub fn verdict(&self) -> Report {
        let total = self.plan.steps.len();
        let ran = || self.findings.iter().filter(|finding| finding.ruling.is_none());
        let unchecked = ran().filter(|finding| !finding.compared).count();
        let is_uncompared =
            |finding: &&Finding| finding.changes.iter().any(|it| it.why.is_some_and(Why::is_uncompared));
        let partly = ran().filter(is_uncompared).count();
        let steps = |count: usize| if count == 1 { "1 step".to_owned() } else { format!("{count} steps") };

        let mut notes = Vec::new();
        match self.findings.iter().zip(&self.plan.steps).filter(|(it, step)| it.is_unchecked_call(step)).count() {
            _ if total == 0 => notes.push("There was nothing to replay.".to_owned()),
            _ if unchecked == total => notes.push("No step had anything to compare.".to_owned()),
            0 => {}
            some => notes.push(format!("{} had nothing to compare.", steps(some))),
        }
        notes.extend((partly > 0).then(|| format!("{} had values that could not be compared.", steps(partly))));
        notes.extend(self.stand_ins_note());
        notes.extend(self.state.doubt.clone().filter(|_| self.summary.different + self.summary.missing > 0));
        // Calls without a flow may have no answer on record, and then pass by running.
        let has_evidence = unchecked < total || self.plan.steps.iter().any(|step| step.effects.is_none());
        Report { ok: self.summary.same == total && has_evidence, summary: self.summary, notes, steps: Vec::new() }
    }

    /// Names the personal data for which the replay has only stand-ins.
    fn stand_ins_note(&self) -> Option<String> {
        let secrets = self.plan.secrets.iter().zip(&self.state.carried.was_given);
        let unreplaced = secrets.filter(|(_, was_given)| !**was_given).map(|(secret, _)| &secret.request);
        let used =
            unreplaced.filter_map(|request| Some(format!("{} for {}", request.stand_in.as_ref()?, request.name)));
        let names: Vec<_> = used.take(MOST_NAMED_SECRETS).collect();
        let advice = "To send a real value, give it under that name, as you would a secret.";
        (!names.is_empty()).then(|| format!("Stand-ins were sent for personal data: {}. {advice}", names.join(", ")))
    }

    /// A finished call's recorded and live answers, line by line.
    pub fn side_by_side(&self, index: usize) -> Vec<DiffRow> {
        let Some((finding, step)) = self.findings.get(index).zip(self.plan.steps.get(index)) else { return Vec::new() };
        diff::side_by_side(step.answer(), finding.answer(), &finding.judged_changes(step, &self.ignored))
    }
}

/// The tested page's own params count if it is the start page, or the root of the site.
fn added_params(plan: &Plan, tested: &str) -> Vec<String> {
    let tested = Address::new(tested);
    let starts = || plan.flows.iter().filter_map(|flow| Some(flow.start.as_ref()?.url.as_str()));
    if tested.path != "/" && starts().all(|start| Address::new(start).path != tested.path) {
        return Vec::new();
    }
    let addresses =
        plan.steps.iter().flat_map(|step| step.landing().into_iter().chain([step.url.as_str()])).chain(starts());
    let recorded: FxHashSet<_> = addresses.flat_map(|url| Address::new(url).params()).map(param_name).collect();
    tested.params().filter(|param| !recorded.contains(param_name(param))).map(str::to_owned).collect()
}
