//! Accepts what a run did into its recording.

use machvive_mask as mask;
use machvive_model::replay::Outcome;
use machvive_model::{Action, Effects, Entry, Gesture, Reading, Recording, Status};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Finding, Replay};
use crate::address::Address;
use crate::answer::Ending;
use crate::ignore::Ignore;
use crate::plan::{Step, Supply};

impl Replay {
    /// What a step is given, with this run's ids in it. A secret stays a placeholder, and a stand-in a stand-in.
    pub(super) fn given_for_update(&mut self, index: usize) -> Vec<Value> {
        let step = &self.plan.steps[index];
        let mut supply = |from| {
            let Supply::Link(link) = from else { return None };
            let value = self.state.carried.values[link].clone()?;
            let is_secret = mask::is_placeholder(&self.plan.links[link].recorded);
            Some(if is_secret { self.mask.learn(&[value])[0].take() } else { value })
        };
        step.templates().map(|template| template.fill(None, &mut supply)).collect()
    }

    /// The replayed recording, with what each step gave in this run. It needs [`super::Settings::for_update`].
    ///
    /// A step that did not run stays as it was, and so does a recording in which no step differed.
    pub fn updated(&self, recording: &Recording) -> Recording {
        let mut updated = recording.clone();
        if self.summary.different == 0 {
            return updated;
        }
        let ran = self.plan.steps.iter().zip(&self.findings).filter(|(_, finding)| finding.ruling.is_none());
        let ran: FxHashMap<_, _> = ran.map(|(step, finding)| (step.heading.id.as_str(), (step, finding))).collect();
        for entry in &mut updated.entries {
            ran.get(entry.id.as_str()).inspect(|(step, finding)| update_call(entry, step, finding));
        }
        for flow in &mut updated.flows {
            let steps = self.plan.steps.iter().zip(&self.findings);
            let mut own = steps.filter(|(step, _)| step.heading.flow.as_ref() == Some(&flow.id));
            flow.opening = own.next().and_then(|(_, first)| first.opening.clone()).or(flow.opening.take());
            let mut completed: FxHashMap<String, usize> = FxHashMap::default();
            for action in &mut flow.actions {
                let Some((_, finding)) = ran.get(action.call.as_ref().unwrap_or(&action.id).as_str()) else { continue };
                let at =
                    action.call.clone().map_or(0, |call| *completed.entry(call).and_modify(|at| *at += 1).or_insert(1));
                update_action(action, finding, at);
            }
            // The new effects have the tested origin, and the flow's start says which origin is its own.
            let origin = Address::new(&self.settings.url).origin;
            flow.start.url = Address::new(&flow.start.url).on(origin).unwrap_or(flow.start.url.clone());
            for action in &mut flow.actions {
                if let Gesture::Address { to } = &mut action.gesture
                    && ran.contains_key(action.id.as_str())
                {
                    *to = Address::new(to).on(origin).unwrap_or(to.clone());
                }
            }
        }
        updated
    }

    /// A rule for each difference. After a replay of an updated recording, these are what varies from run to run.
    pub fn unstable(&self) -> Vec<Ignore> {
        let mut rules = Vec::new();
        for step in self.results(0).iter().filter(|step| step.outcome == Outcome::Different) {
            for rule in step.differences.iter().map(|difference| Ignore::of(step.heading.tool.as_deref(), difference)) {
                if !rules.contains(&rule) {
                    rules.push(rule);
                }
            }
        }
        rules
    }
}

fn update_call(entry: &mut Entry, step: &Step, finding: &Finding) {
    if step.call().is_some_and(|call| !call.params.inputs.is_empty()) {
        entry.params = finding.given.first().cloned();
    }
    entry.effects.iter_mut().for_each(|effects| update_effects(effects, finding));
    entry.url = entry.url.as_ref().map(|_| finding.url.clone());
    let Some(answer) = finding.answer() else { return };
    let is_as_recorded = step.answer() == Some(answer)
        && finding.threw == step.call().is_some_and(|it| matches!(it.ending, Ending::Threw(_)));
    if is_as_recorded {
        return;
    }
    let reading = if finding.threw {
        Reading::Error(answer["error"].as_str().unwrap_or_default().to_owned())
    } else {
        Reading::of(answer)
    };
    entry.set_thrown(Default::default());
    (entry.result, entry.plain_result) = (Some(answer.clone()).filter(|_| !finding.threw), None);
    (entry.reports_failure, entry.edited) = (reading == Reading::ReportsFailure, false);
    (entry.status, entry.error) = match reading {
        Reading::Error(message) => (Status::Error, Some(message)),
        _ => (Status::Ok, None),
    };
}

/// `at` is the gesture's place among what its step was given.
fn update_action(action: &mut Action, finding: &Finding, at: usize) {
    if let Some(gesture) = finding.given.get(at).and_then(|given| serde_json::from_value(given.clone()).ok()) {
        action.gesture = gesture;
    }
    action.url.clone_from(&finding.url);
    if action.call.is_none() {
        update_effects(&mut action.effects, finding);
    }
}

/// A replay cannot tell whose a call is, and does not time a navigation, so the recorded word on those stays.
fn update_effects(effects: &mut Effects, finding: &Finding) {
    let calls = std::mem::take(&mut effects.calls);
    let delay_ms = effects.landed.as_ref().and_then(|landed| landed.delay_ms);
    *effects = Effects { calls, ..finding.effects.as_deref().cloned().unwrap_or_default() };
    effects.landed.iter_mut().for_each(|landed| landed.delay_ms = delay_ms);
}
