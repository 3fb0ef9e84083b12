//! All the subschemas that apply to one value, read as one.

use std::collections::HashMap;

use serde_json::Value;

use crate::Judge;
use crate::schema::{Node, NodeId, Schema, Test};
use crate::types::Types;

/// Subschemas beyond this many still validate a value, but no longer shape its control.
const MAX_PARTS: usize = 1024;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spec {
    /// Where two give one keyword, the earlier wins.
    pub parts: Vec<NodeId>,
    /// The unions among `parts` whose branch is settled.
    pub decided: Vec<NodeId>,
    /// The types left by a choice among several.
    pub narrowed: Types,
}

/// A property that an object's schema names.
pub(crate) struct Slot {
    pub name: String,
    pub nodes: Vec<NodeId>,
    pub required: bool,
}

impl Spec {
    pub fn of(schema: &Schema, nodes: &[NodeId]) -> Self {
        let mut spec = Self::default();
        nodes.iter().for_each(|&node| spec.include(schema, node));
        spec
    }

    /// A tool's input is an object wherever its schema allows one.
    pub fn root(schema: &Schema) -> Self {
        let mut spec = Self::of(schema, &[Schema::ROOT]);
        if spec.types(schema).overlaps(Types::OBJECT) {
            spec.narrowed = Types::OBJECT;
        }
        spec
    }

    pub fn include(&mut self, schema: &Schema, node: NodeId) {
        let mut pending = vec![node];
        while let Some(next) = pending.pop() {
            if self.parts.len() < MAX_PARTS && !self.parts.contains(&next) {
                self.parts.push(next);
                pending.extend(schema[next].also.iter().rev());
            }
        }
    }

    pub fn nodes<'a>(&self, schema: &'a Schema) -> impl Iterator<Item = &'a Node> {
        self.parts.iter().map(move |&id| &schema[id])
    }

    pub fn keyword<'a>(&self, schema: &'a Schema, name: &str) -> Option<&'a Value> {
        self.nodes(schema).find_map(|node| node.keywords.get(name))
    }

    pub fn text<'a>(&self, schema: &'a Schema, name: &str) -> Option<&'a str> {
        self.keyword(schema, name)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn count(&self, schema: &Schema, name: &str) -> Option<usize> {
        self.keyword(schema, name)?.as_f64().map(|count| count as usize)
    }

    pub fn flag(&self, schema: &Schema, name: &str) -> bool {
        self.keyword(schema, name).is_some_and(|value| value == true)
    }

    pub fn types(&self, schema: &Schema) -> Types {
        self.nodes(schema).fold(self.narrowed, |types, node| types.and(node.types))
    }

    /// The values that `const` and `enum` leave, if either is there.
    pub fn constants<'a>(&self, schema: &'a Schema) -> Option<Vec<&'a Value>> {
        let mut lists = self.nodes(schema).filter_map(|node| match node.keywords.get("const") {
            Some(only) => Some(std::slice::from_ref(only)),
            None => node.keywords.get("enum")?.as_array().map(Vec::as_slice),
        });
        let types = self.types(schema);
        let mut values: Vec<_> = lists.next()?.iter().filter(|value| types.allows(value)).collect();
        lists.for_each(|others| values.retain(|value| others.contains(value)));
        Some(values)
    }

    /// The first union whose branch is still open.
    pub fn open_union(&self, schema: &Schema) -> Option<NodeId> {
        self.parts.iter().copied().find(|id| !schema[*id].branches.is_empty() && !self.decided.contains(id))
    }

    /// The parts that bring properties, items or branches.
    pub fn structure(&self, schema: &Schema) -> Vec<NodeId> {
        let has_members = |&id: &NodeId| {
            let node = &schema[id];
            !node.properties.is_empty()
                || !node.prefix.is_empty()
                || node.items.is_some()
                || (!node.branches.is_empty() && !self.decided.contains(&id))
        };
        self.parts.iter().copied().filter(has_members).collect()
    }

    pub fn has_conditions(&self, schema: &Schema) -> bool {
        self.nodes(schema).any(|node| !node.conditions.is_empty())
    }

    /// This spec, with what its conditions add for `object`.
    pub fn given(&self, schema: &Schema, judge: &dyn Judge, object: &Value) -> Self {
        self.with_conditions(schema, judge, object, false)
    }

    /// As [`Self::given`], with both sides of each condition that the judge cannot decide.
    pub fn possible(&self, schema: &Schema, judge: &dyn Judge, object: &Value) -> Self {
        self.with_conditions(schema, judge, object, true)
    }

    fn with_conditions(&self, schema: &Schema, judge: &dyn Judge, object: &Value, undecided_too: bool) -> Self {
        let mut spec = self.clone();
        let mut index = 0;
        while let Some(&part) = spec.parts.get(index) {
            for condition in &schema[part].conditions {
                let holds = match &condition.test {
                    Test::Has(name) => Some(object.get(name).is_some()),
                    Test::Fits(at) => judge.violations(at, object).map(|broken| broken.is_empty()),
                };
                for (side, node) in [(true, condition.then), (false, condition.otherwise)] {
                    if let Some(node) = node.filter(|_| holds.map_or(undecided_too, |holds| holds == side)) {
                        spec.include(schema, node);
                    }
                }
            }
            index += 1;
        }
        spec
    }

    /// The properties that are declared or required, in the schema's order, but for those that must be absent.
    pub fn slots(&self, schema: &Schema, judge: &dyn Judge) -> Vec<Slot> {
        let mut slots: Vec<Slot> = Vec::new();
        let mut positions: HashMap<String, usize> = HashMap::new();
        for (name, node) in self.nodes(schema).flat_map(|node| &node.properties) {
            let position = *positions.entry(name.clone()).or_insert_with(|| {
                slots.push(Slot { name: name.clone(), nodes: Vec::new(), required: false });
                slots.len() - 1
            });
            slots[position].nodes.push(*node);
        }
        for name in self.nodes(schema).flat_map(|node| &node.required) {
            let position = *positions.entry(name.clone()).or_insert_with(|| {
                slots.push(Slot { name: name.clone(), nodes: self.undeclared(schema, judge, name), required: true });
                slots.len() - 1
            });
            slots[position].required = true;
        }
        slots.retain(|slot| slot.nodes.iter().all(|&node| schema[node].types != Types::NONE));
        slots
    }

    /// The subschemas for a property that `properties` does not name.
    pub fn undeclared(&self, schema: &Schema, judge: &dyn Judge, name: &str) -> Vec<NodeId> {
        let mut found = Vec::new();
        for node in self.nodes(schema) {
            let before = found.len();
            let matching = node.patterns.iter().filter(|(pattern, _)| judge.matches_pattern(pattern, name));
            found.extend(matching.map(|&(_, id)| id));
            if found.len() == before {
                // While a name is being typed, the first pattern's control is the best guess.
                let additional = node.additional.filter(|&id| schema[id].types != Types::NONE);
                found.extend(additional.or(node.patterns.first().map(|&(_, id)| id)));
            }
        }
        found
    }

    /// Whether the schema invites properties of the user's own naming.
    pub fn is_map(&self, schema: &Schema) -> bool {
        self.nodes(schema)
            .any(|node| !node.patterns.is_empty() || node.additional.is_some_and(|id| schema[id].types != Types::NONE))
    }

    /// How many leading items have subschemas of their own.
    pub fn tuple_length(&self, schema: &Schema) -> usize {
        self.nodes(schema).map(|node| node.prefix.len()).max().unwrap_or(0)
    }

    /// The spec of the item at `index`.
    pub fn item(&self, schema: &Schema, index: usize) -> Self {
        let nodes = self.nodes(schema).filter_map(|node| node.prefix.get(index).copied().or(node.items));
        Self::of(schema, &nodes.collect::<Vec<_>>())
    }
}
