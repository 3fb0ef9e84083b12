//! This run's generated values and secrets: learned from live results, and put into later params.

use std::ops::Range;

use machvive_model::Descriptor;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::links::Link;
use super::place::{Leaves, parts};
use super::plan::{Input, Plan, Step, Supply};
use crate::diff::pointer::{self, for_each_leaf};
use crate::diff::{History, scalar_text, volatile};
use machvive_mask as mask;

/// The live values of a plan's links and secrets, at the same indexes.
pub struct Carried {
    pub values: Vec<Option<Value>>,
    pub secrets: Vec<Option<String>>,
    /// The links by their recorded text.
    by_text: FxHashMap<String, Vec<usize>>,
    /// The links by the step that generates them.
    by_step: Vec<Vec<usize>>,
    /// The timestamps and UUIDs that calls have passed or that have been carried.
    fixed: FxHashSet<String>,
}

impl Carried {
    pub fn new(plan: &Plan) -> Self {
        let mut by_text: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut by_step = vec![Vec::new(); plan.steps.len()];
        for (index, link) in plan.links.iter().enumerate() {
            by_text.entry(link.recorded.clone()).or_default().push(index);
            by_step[link.step].push(index);
        }
        let (values, secrets) = (vec![None; plan.links.len()], vec![None; plan.secrets.len()]);
        Self { values, secrets, by_text, by_step, fixed: FxHashSet::default() }
    }

    /// The links that a step generates.
    pub fn generated_by(&self, step: usize) -> &[usize] {
        &self.by_step[step]
    }

    /// Whether a link has another value in this run than in the recording.
    pub fn is_renewed(&self, plan: &Plan, link: usize) -> bool {
        self.values[link].as_ref().and_then(scalar_text).is_some_and(|text| text != plan.links[link].recorded)
    }

    /// Takes the values that a step generates from its live result.
    pub fn learn(&mut self, plan: &Plan, step: usize, live: &Leaves) {
        for index in std::mem::take(&mut self.by_step[step]) {
            let value =
                successor(&plan.links[index], live).filter(|value| !value.as_str().is_some_and(mask::is_placeholder));
            value.iter().for_each(|value| self.fix(value));
            self.values[index] = value;
        }
    }

    /// Notes that a value's timestamps and UUIDs are not fresh.
    pub fn fix(&mut self, value: &Value) {
        for_each_leaf(value, "", &mut |_, leaf| match leaf {
            Value::String(text) => {
                self.fixed.extend(volatile::spans(text).into_iter().map(|it| text[it.range].to_owned()))
            }
            Value::Number(number) if number.as_f64() >= Some(1e9) => self.fixed.extend([number.to_string()]),
            _ => {}
        });
    }

    pub fn supply(&self, from: Supply) -> Option<Value> {
        match from {
            Supply::Link(index) => self.values[index].clone(),
            Supply::Secret(index) => self.secrets[index].clone().map(Value::String),
        }
    }

    /// The live values that stand for the placeholders in a step's params.
    pub fn secrets_of(&self, step: &Step) -> Vec<Value> {
        let mut secrets = Vec::new();
        for input in &step.inputs {
            let text = input.recorded.as_str().unwrap_or_default();
            let masked =
                input.slots.iter().filter(|slot| text.get(slot.range.clone()).is_some_and(mask::is_placeholder));
            secrets.extend(masked.filter_map(|slot| self.supply(slot.from)));
        }
        secrets
    }

    /// A step's params with the live values in them. The machine begins no step that lacks one.
    pub fn params(&self, step: &Step, tool: &Descriptor) -> Value {
        let mut params = step.params.clone();
        for input in &step.inputs {
            pointer::replace(&mut params, &input.pointer, self.fill(input, tool).unwrap_or_default());
        }
        params
    }

    fn fill(&self, input: &Input, tool: &Descriptor) -> Option<Value> {
        let mut text = scalar_text(&input.recorded)?.into_owned();
        let was_masked = mask::is_placeholder(&text);
        let mut is_number = input.recorded.is_number();
        for slot in input.slots.iter().rev() {
            let value = self.supply(slot.from)?;
            // Masking has hidden the param's type.
            if was_masked {
                is_number = wants_number(Some(tool), &input.pointer).unwrap_or(value.is_number());
            }
            text.replace_range(slot.range.clone(), &scalar_text(&value)?);
        }
        Some(
            serde_json::from_str(&text)
                .ok()
                .filter(|value: &Value| is_number && value.is_number())
                .unwrap_or(text.into()),
        )
    }

    pub fn history<'a>(&'a self, plan: &'a Plan, step: &'a Step) -> impl History + 'a {
        StepHistory { carried: self, plan, step }
    }

    /// The newest link, of those that `counts`, for each part of a recorded result's text that is a generated value.
    pub fn links_in(
        &self,
        plan: &Plan,
        (step, pointer, text): (&Step, &str, &str),
        counts: impl Fn(usize) -> bool,
    ) -> Vec<(Range<usize>, usize)> {
        let mut found: Vec<(Range<usize>, usize)> = Vec::new();
        // Inner parts follow the part that holds them.
        for part in parts(text).filter(|part| !mask::is_placeholder(part.text())) {
            let Some(candidates) = self.by_text.get(part.text()) else { continue };
            if found.last().is_some_and(|(outer, _)| part.range.start < outer.end) {
                continue;
            }
            let role = part.role(&step.tool, pointer);
            let is_echo = |index| {
                let has_link = |input: &&Input| input.slots.iter().any(|slot| slot.from == Supply::Link(index));
                let name = |pointer| pointer::field_names(pointer).next();
                part.is_whole()
                    && step.inputs.iter().filter(has_link).any(|input| name(&input.pointer) == name(pointer))
            };
            let fits = |link: &Link| link.role == role || link.role.hands_over(&link.recorded, &role);
            let fitting = candidates
                .iter()
                .copied()
                .filter(|&index| counts(index) && (fits(&plan.links[index]) || is_echo(index)));
            let best = fitting.max_by_key(|&index| (plan.links[index].role == role, plan.links[index].step));
            found.extend(best.map(|index| (part.range, index)));
        }
        found
    }
}

/// What a live result has in the place of a recorded value.
fn successor(link: &Link, live: &Leaves) -> Option<Value> {
    let value = link.place.read(live);
    let is_recorded = |value: &Value| scalar_text(value).is_some_and(|text| text == link.recorded);
    if value.as_ref().is_some_and(is_recorded) {
        return value;
    }
    // A list that is in another order, or a text that is worded anew, may still hold the very same id.
    let shape = |pointer: &str| pointer.replace(|c: char| c.is_ascii_digit(), "");
    let holds_it = |(pointer, leaf): &(&String, &Value)| {
        let in_text = || leaf.as_str().is_some_and(|text| parts(text).any(|part| part.text() == link.recorded));
        if link.place.anchor.is_some() {
            link.recorded.len() >= 5 && **pointer == link.place.pointer && in_text()
        } else {
            is_recorded(leaf) && shape(pointer) == shape(&link.place.pointer)
        }
    };
    if !mask::is_placeholder(&link.recorded) && live.iter().any(|leaf| holds_it(&leaf)) {
        return Some(link.recorded.as_str().into());
    }
    value
}

/// Whether a tool's schema gives a param a numeric type, if it gives it any.
pub fn wants_number(tool: Option<&Descriptor>, pointer: &str) -> Option<bool> {
    let mut schema = tool?.input_schema.as_ref()?;
    for key in pointer::keys(pointer) {
        schema = schema["properties"].get(&key).or_else(|| schema.get("items"))?;
    }
    schema["type"].as_str().map(|kind| matches!(kind, "number" | "integer"))
}

struct StepHistory<'a> {
    carried: &'a Carried,
    plan: &'a Plan,
    step: &'a Step,
}

impl History for StepHistory<'_> {
    fn renew(&self, pointer: &str, text: &str) -> Option<String> {
        let values = &self.carried.values;
        let links = self.carried.links_in(self.plan, (self.step, pointer, text), |index| values[index].is_some());
        let mut renewed = (!links.is_empty()).then(|| text.to_owned())?;
        for (range, index) in links.into_iter().rev() {
            renewed.replace_range(range, &scalar_text(values[index].as_ref()?)?);
        }
        Some(renewed)
    }

    fn is_fixed(&self, text: &str) -> bool {
        self.carried.fixed.contains(text)
    }
}
