//! Finds the values that a recorded result generated and a later call passed in.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::place::{Part, Place, parts};
use super::plan::{Input, Slot, Step, Supply};
use super::role::Role;
use crate::diff::pointer::for_each_leaf;
use crate::diff::scalar_text;
use machvive_mask as mask;

/// A longer param is a document: it may be an id's equal as a whole, but it is not searched for ids.
const LONGEST_SEARCHED: usize = 4_000;
/// How many different roles of one value, such as `1`, are kept track of.
const MOST_ROLES: usize = 32;

/// A generated value, and where a result holds it.
#[derive(Clone)]
pub struct Link {
    pub step: usize,
    pub place: Place,
    pub role: Role,
    /// The recorded value's text; a placeholder if it was masked.
    pub recorded: String,
}

/// A value in a result that some call passes in, which may or may not be a coincidence.
struct Sighting {
    tool: String,
    link: Link,
    /// Its index among the links, once a param has taken it.
    adopted: Option<usize>,
}

#[derive(Default)]
struct Trail {
    sightings: Vec<Sighting>,
    /// The roles in which calls so far have passed the value without having got it from a result.
    typed: Vec<Role>,
}

/// Goes through the steps in order: first a step's params, then its result.
pub struct Linker {
    /// For each text that any call passes.
    trails: FxHashMap<String, Trail>,
    /// The texts that the current call passes.
    current: FxHashSet<String>,
    pub links: Vec<Link>,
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
    pub fn new(steps: &[Step]) -> Self {
        let mut trails = FxHashMap::default();
        for step in steps {
            for_each_text(&step.params, &mut |_, _, text| {
                trails.extend(param_parts(text).map(|part| (part.text().to_owned(), Trail::default())));
            });
        }
        Self { trails, current: FxHashSet::default(), links: Vec::new() }
    }

    /// The params that take a generated value or a secret. `ask` gives the index of a placeholder's secret.
    pub fn inputs_of(&mut self, step: &Step, ask: &mut dyn FnMut(&str, &str) -> usize) -> Vec<Input> {
        let mut inputs = Vec::new();
        self.current.clear();
        for_each_text(&step.params, &mut |pointer, leaf, text| {
            let mut slots: Vec<Slot> = Vec::new();
            for part in param_parts(text) {
                self.current.insert(part.text().to_owned());
                let at = slots.partition_point(|slot| slot.range.end <= part.range.start);
                if slots.get(at).is_some_and(|slot| slot.range.start < part.range.end) {
                    continue;
                }
                let is_secret = mask::is_placeholder(part.text());
                // A text around a placeholder is filled in part by part.
                if !is_secret && mask::placeholders(part.text()).next().is_some() {
                    continue;
                }
                let link = self.adopt(part.text(), part.role(&step.tool, pointer)).map(Supply::Link);
                let from = link.or_else(|| is_secret.then(|| Supply::Secret(ask(part.text(), pointer))));
                if let Some(from) = from {
                    slots.insert(at, Slot { range: part.range, from });
                }
            }
            if !slots.is_empty() {
                inputs.push(Input { pointer: pointer.to_owned(), recorded: leaf.clone(), slots });
            }
        });
        inputs
    }

    /// The link that a param takes its value from: the first result that held it in a fitting role.
    fn adopt(&mut self, value: &str, role: Role) -> Option<usize> {
        let trail = self.trails.get_mut(value)?;
        let Some(sighting) = trail.sightings.iter_mut().find(|seen| seen.link.role.hands_over(value, &role)) else {
            if trail.typed.len() < MOST_ROLES && !trail.typed.contains(&role) {
                trail.typed.push(role);
            }
            return None;
        };
        Some(*sighting.adopted.get_or_insert_with(|| {
            self.links.push(sighting.link.clone());
            self.links.len() - 1
        }))
    }

    pub fn watch_result(&mut self, step: &Step, index: usize) {
        let Some(result) = step.ending.document() else { return };
        for_each_text(&result, &mut |pointer, _, text| {
            for part in parts(text) {
                self.watch(&part, &step.tool, index, pointer);
            }
        });
    }

    fn watch(&mut self, part: &Part, tool: &str, step: usize, pointer: &str) {
        let value = part.text();
        let Some(trail) = self.trails.get_mut(value) else { return };
        let role = part.role(tool, pointer);
        // A result that repeats what a caller typed has generated nothing.
        if !role.may_hand_over(value) || trail.typed.iter().any(|typed| role.hands_over(value, typed)) {
            return;
        }
        let is_new = trail.sightings.len() < MOST_ROLES && !trail.sightings.iter().any(|seen| seen.link.role == role);
        let sighting = || Sighting {
            tool: tool.to_owned(),
            link: Link { step, place: part.place(pointer), role: role.clone(), recorded: value.to_owned() },
            adopted: None,
        };
        let is_same_place = |seen: &&mut Sighting| {
            seen.link.step < step && seen.tool == tool && seen.link.place.pointer == pointer && seen.link.role == role
        };
        match trail.sightings.iter_mut().find(is_same_place) {
            // The same tool has generated it again, as after a delete, and the newer one counts.
            Some(earlier) if !self.current.contains(value) => *earlier = sighting(),
            None if is_new => trail.sightings.push(sighting()),
            _ => {}
        }
    }
}
