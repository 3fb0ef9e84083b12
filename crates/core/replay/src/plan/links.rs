//! Finds the values that one recorded step generated and a later step was given.

use machvive_mask as mask;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::Step;
use super::place::{Part, Place, parts};
use super::role::{Role, is_distinctive};
use super::secrets::Secrets;
use super::template::{Input, Slot, Supply, Template};
use crate::expect::counters::id_role;
use crate::values::{for_each_leaf, scalar_text};

/// A longer param is a document: it may be an id's equal as a whole, but it is not searched for ids.
const LONGEST_SEARCHED: usize = 4_000;
/// How many different roles of one value, such as `1`, are kept track of.
const MOST_ROLES: usize = 32;

/// A generated value, and where a step gives it.
#[derive(Clone)]
pub struct Link {
    pub step: usize,
    pub source: Source,
    /// The recorded value's text; a placeholder if it was masked.
    pub recorded: String,
    pub(crate) role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Answer(Place),
    /// The link's gap in the pattern of the address on which the step landed.
    Landing,
    /// The link's gap in the pattern of a text that appeared.
    Text,
}

/// A value that a step gave and that some step is given, which may or may not be a coincidence.
struct Sighting {
    tool: String,
    link: Link,
    /// Its index among the links, once a step has taken it.
    adopted: Option<usize>,
}

#[derive(Default)]
struct Uses {
    sightings: Vec<Sighting>,
    /// The roles in which steps so far were given the value without having got it from another.
    typed: Vec<Role>,
}

/// Goes through the steps in order: first what a step is given, then what it gives.
#[derive(Default)]
pub(super) struct Linker {
    /// For each text that any step is given.
    uses: FxHashMap<String, Uses>,
    /// The texts that the current step is given.
    current: FxHashSet<String>,
    /// The first step that is given each text.
    pub first_given: FxHashMap<String, usize>,
    pub links: Vec<Link>,
    pub secrets: Secrets,
}

fn for_each_text(value: &Value, visit: &mut dyn FnMut(&str, &Value, &str)) {
    for_each_leaf(value, "", &mut |pointer, leaf| {
        if let Some(text) = scalar_text(leaf) {
            visit(pointer, leaf, &text);
        }
    });
}

fn param_parts(text: &str) -> impl Iterator<Item = Part<'_>> {
    parts(text).filter(|part| text.len() <= LONGEST_SEARCHED || part.is_whole() || mask::is_placeholder(part.text()))
}

impl Linker {
    /// Fills in the inputs of every step.
    pub fn link(steps: &mut [Step]) -> Self {
        let mut linker = Self::default();
        for template in steps.iter().flat_map(Step::templates) {
            for_each_text(&template.recorded, &mut |_, _, text| {
                linker.uses.extend(param_parts(text).map(|part| (part.text().to_owned(), Uses::default())));
            });
        }
        for (index, step) in steps.iter_mut().enumerate() {
            linker.current.clear();
            let inputs: Vec<_> = step.templates().map(|template| linker.inputs_of(template, step, index)).collect();
            step.templates_mut().zip(inputs).for_each(|(template, inputs)| template.inputs = inputs);
            linker.watch_step(step, index);
        }
        linker
    }

    /// The values that take a generated value or a secret.
    fn inputs_of(&mut self, template: &Template, step: &Step, index: usize) -> Vec<Input> {
        let mut inputs = Vec::new();
        for_each_text(&template.recorded, &mut |pointer, leaf, text| {
            let Some(field) = template.field(pointer) else { return };
            let mut slots: Vec<Slot> = Vec::new();
            for part in param_parts(text) {
                let value = part.text();
                if field.is_sent {
                    self.current.insert(value.to_owned());
                    self.first_given.entry(value.to_owned()).or_insert(index);
                }
                let at = slots.partition_point(|slot| slot.range.end <= part.range.start);
                let is_taken = slots.get(at).is_some_and(|slot| slot.range.start < part.range.end);
                let is_hidden = mask::is_placeholder(value) || mask::is_stand_in(value);
                // A text around a placeholder is filled in part by part.
                if is_taken || (!is_hidden && mask::placeholders(value).next().is_some()) {
                    continue;
                }
                let link = self.adopt(value, part.role(step.tool(), &field.name), field.is_sent).map(Supply::Link);
                let mut ask = || Supply::Secret(self.secrets.ask(value, step, index, &field.name));
                if let Some(from) = link.or_else(|| (is_hidden && field.is_sent).then(&mut ask)) {
                    slots.insert(at, Slot { range: part.range, from });
                }
            }
            if !slots.is_empty() {
                inputs.push(Input { pointer: pointer.to_owned(), recorded: leaf.clone(), slots });
            }
        });
        inputs
    }

    /// The link that a value comes from: the first step that gave it in a fitting role.
    fn adopt(&mut self, value: &str, role: Role, is_sent: bool) -> Option<usize> {
        let uses = self.uses.get_mut(value)?;
        let Some(sighting) = uses.sightings.iter_mut().find(|seen| seen.link.role.hands_over(value, &role)) else {
            if is_sent && uses.typed.len() < MOST_ROLES && !uses.typed.contains(&role) {
                uses.typed.push(role);
            }
            return None;
        };
        Some(*sighting.adopted.get_or_insert_with(|| {
            self.links.push(sighting.link.clone());
            self.links.len() - 1
        }))
    }

    fn watch_step(&mut self, step: &Step, index: usize) {
        if let Some(answer) = step.answer() {
            for_each_text(answer, &mut |pointer, _, text| {
                parts(text)
                    .for_each(|part| self.watch(&part, step, index, pointer, || Source::Answer(part.place(pointer))));
            });
        }
        for (source, text) in step.shown() {
            // A page shows much that a caller could also know by itself, so only a clear id is taken from there.
            let is_id = |part: &Part| {
                let is_made = || id_role(part, step.tool(), "").is_some_and(|role| role.is_created());
                let is_hidden = mask::is_placeholder(part.text()) || mask::is_stand_in(part.text());
                let is_alone = part.is_whole() && is_hidden;
                !is_alone && !part.text().contains(['/', '?']) && (is_distinctive(part.text()) || is_made())
            };
            for part in parts(&text) {
                if self.uses.contains_key(part.text()) && is_id(&part) {
                    self.watch(&part, step, index, "", || source.clone());
                }
            }
        }
    }

    fn watch(&mut self, part: &Part, step: &Step, index: usize, pointer: &str, source: impl Fn() -> Source) {
        let (value, tool) = (part.text(), step.tool());
        let Some(uses) = self.uses.get_mut(value) else { return };
        let role = part.role(tool, pointer);
        // What repeats a typed value has generated nothing.
        if !role.may_hand_over(value) || uses.typed.iter().any(|typed| role.hands_over(value, typed)) {
            return;
        }
        let is_new = uses.sightings.len() < MOST_ROLES && !uses.sightings.iter().any(|seen| seen.link.role == role);
        let sighting = || Sighting {
            tool: tool.to_owned(),
            link: Link { step: index, source: source(), role: role.clone(), recorded: value.to_owned() },
            adopted: None,
        };
        let is_same_place = |seen: &&mut Sighting| {
            let is_there = matches!(&seen.link.source, Source::Answer(place) if place.pointer == pointer);
            is_there && seen.link.step < index && seen.tool == tool && seen.link.role == role
        };
        match uses.sightings.iter_mut().find(is_same_place) {
            // The same tool has generated it again, as after a delete, and the newer one counts.
            Some(earlier) if !self.current.contains(value) => *earlier = sighting(),
            None if is_new => uses.sightings.push(sighting()),
            _ => {}
        }
    }
}
