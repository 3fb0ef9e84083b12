//! This run's generated values and secrets: learned from one step, and put into later ones.

use machvive_flow::Millis;
use machvive_mask as mask;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Replay;
use crate::address::Address;
use crate::expect::{Fit, Gap, Run};
use crate::plan::place::{Leaves, Place, parts};
use crate::plan::{Plan, Source, Supply, Template};
use crate::values::scalar_text;

/// The live values of a plan's links and secrets, at the same indexes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Carried {
    pub values: Vec<Option<Value>>,
    /// Which secrets were given, on this page or an earlier one.
    pub was_given: Vec<bool>,
    #[serde(skip)]
    pub secrets: Vec<Option<String>>,
}

impl Carried {
    pub fn fit_to(&mut self, plan: &Plan) {
        self.values.resize(plan.links.len(), None);
        self.was_given.resize(plan.secrets.len(), false);
        self.secrets.resize(plan.secrets.len(), None);
    }

    /// Takes the values that a step generates from its live answer.
    pub fn learn_from_answer(&mut self, plan: &Plan, step: usize, live: &Leaves) {
        for &index in plan.generated_by(step) {
            let link = &plan.links[index];
            if let Source::Answer(place) = &link.source {
                let value = successor(&link.recorded, place, live);
                self.values[index] = value.filter(|value| !value.as_str().is_some_and(mask::is_placeholder));
            }
        }
    }

    /// The values that a step generates, among those that a live text or address has in its gaps.
    pub fn found_in(fit: &Fit, plan: &Plan, step: usize) -> Vec<(usize, Value)> {
        let is_shown =
            |link: usize| plan.links[link].step == step && !matches!(plan.links[link].source, Source::Answer(_));
        let found = fit.0.iter().filter_map(|(part, now)| match part.gap {
            Some(Gap::Link(link)) if is_shown(link) && !mask::is_placeholder(now) => Some((link, Value::from(*now))),
            _ => None,
        });
        found.collect()
    }

    pub fn supply(&self, plan: &Plan, from: Supply) -> Option<Value> {
        match from {
            Supply::Link(index) => self.values[index].clone(),
            Supply::Secret(index) => self.secrets[index]
                .as_ref()
                .or(plan.secrets[index].request.stand_in.as_ref())
                .cloned()
                .map(Value::String),
        }
    }

    /// The live values that stand for the placeholders in a template.
    pub fn secrets_of(&self, plan: &Plan, template: &Template) -> Vec<Value> {
        let is_secret = |from: &Supply| match *from {
            Supply::Link(index) => mask::is_placeholder(&plan.links[index].recorded),
            Supply::Secret(index) => plan.secrets[index].request.stand_in.is_none(),
        };
        template.supplies().filter(is_secret).filter_map(|from| self.supply(plan, from)).collect()
    }
}

/// What a live answer has in the place of a recorded value.
fn successor(recorded: &str, place: &Place, live: &Leaves) -> Option<Value> {
    let value = place.read(live);
    let is_recorded = |value: &Value| scalar_text(value).is_some_and(|text| text == recorded);
    if value.as_ref().is_some_and(is_recorded) || mask::is_placeholder(recorded) {
        return value;
    }
    // A list that is in another order, or a text that is worded anew, may still hold the very same id.
    let shape = |pointer: &str| pointer.replace(|c: char| c.is_ascii_digit(), "");
    let is_still_there = match place.anchor {
        Some(_) => {
            let text = live.get(&place.pointer).and_then(Value::as_str).unwrap_or_default();
            recorded.len() >= 5 && parts(text).any(|part| part.text() == recorded)
        }
        None => live.iter().any(|(pointer, leaf)| is_recorded(leaf) && shape(pointer) == shape(&place.pointer)),
    };
    if is_still_there { Some(recorded.into()) } else { value }
}

/// What the run knows while it judges one step.
pub(super) struct Known<'a> {
    pub replay: &'a Replay,
    pub step: usize,
    pub now: Millis,
}

impl Run for Known<'_> {
    fn value(&self, gap: Gap) -> Option<String> {
        let from = match gap {
            Gap::Link(index) => Supply::Link(index),
            Gap::Given(index) => Supply::Secret(index),
            _ => return None,
        };
        Some(scalar_text(&self.replay.state.carried.supply(&self.replay.plan, from)?)?.into_owned())
    }

    fn origin(&self) -> &str {
        Address::new(&self.replay.settings.url).origin
    }

    fn clocks(&self) -> (i64, [i64; 2]) {
        let Replay { plan, state, .. } = self.replay;
        let step = &plan.steps[self.step];
        let restored = plan.flows[step.flow].started_at.millis() + (self.now - state.flow.began_at) as i64;
        (step.started_at.millis(), [self.now as i64, restored])
    }
}
