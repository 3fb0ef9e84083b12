//! Making fields, empty or from a value.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use crate::field::{Control, Field, FieldId, Member, Object};
use crate::json::{self, MAX_LEVELS};
use crate::schema::{NodeId, Schema};
use crate::shape::{Branch, Choice, Kind, Shape};
use crate::spec::{Slot, Spec};

use crate::{Judge, number};

/// How many fields are built at once. Objects past it open on demand, and values past it are edited as JSON.
pub const MAX_FIELDS: usize = 5_000;
/// A longer list or map is edited as JSON.
pub const MAX_ROWS: usize = 500;
/// How many blank rows a required list starts with, to meet its `minItems`.
const MAX_STARTER_ROWS: usize = 5;

/// What a new field starts with.
#[derive(Clone, Copy)]
pub(crate) enum Seed<'a> {
    /// Its default, if it is required.
    Fresh,
    /// Nothing at all, because the value that is being loaded lacks it.
    Absent,
    Value(&'a Value),
}

pub(crate) struct Builder<'a> {
    pub schema: &'a Schema,
    pub judge: &'a dyn Judge,
    /// What a value lacks starts fresh, and its `null` items are blank rows.
    pub lenient: bool,
    last_id: &'a mut FieldId,
    budget: usize,
    prefilling: bool,
    /// The groups being built, outermost first.
    trail: Vec<Vec<NodeId>>,
}

impl<'a> Builder<'a> {
    pub fn new(schema: &'a Schema, judge: &'a dyn Judge, last_id: &'a mut FieldId) -> Self {
        Self { schema, judge, last_id, lenient: false, budget: MAX_FIELDS, prefilling: false, trail: Vec::new() }
    }

    pub fn field(&mut self, spec: Spec, required: bool, seed: Seed) -> Field {
        self.shaped(Arc::new(Shape::of(self.schema, spec)), required, seed)
    }

    pub fn member(&mut self, slot: Slot, seed: Seed) -> Member {
        let field = self.field(Spec::of(self.schema, &slot.nodes), slot.required, seed);
        Member { name: Some(slot.name), nodes: slot.nodes, field }
    }

    /// A property that the user names, with no value yet.
    pub fn blank_entry(&mut self, object: &Spec, name: Option<String>) -> Member {
        let nodes = object.undeclared(self.schema, self.judge, name.as_deref().unwrap_or_default());
        let field = self.field(Spec::of(self.schema, &nodes), true, Seed::Fresh);
        Member { name, nodes, field }
    }

    pub fn shaped(&mut self, shape: Arc<Shape>, required: bool, seed: Seed) -> Field {
        *self.last_id += 1;
        self.budget = self.budget.saturating_sub(1);
        let mut field = Field {
            id: *self.last_id,
            shape: shape.clone(),
            required,
            implied: self.prefilling || !matches!(seed, Seed::Value(_)),
            kept: false,
            null: false,
            edited: false,
            control: Control::Folded,
        };
        if !matches!(shape.kind, Kind::Object | Kind::List | Kind::Union(_)) {
            self.fill(&mut field, seed, false);
            return field;
        }

        let identity = shape.identity(self.schema);
        let recursive = !identity.is_empty() && self.trail.contains(&identity);
        let exhausted = self.budget == 0 || self.trail.len() > 2 * MAX_LEVELS;
        let only_rows = matches!(shape.kind, Kind::List) && shape.spec.tuple_length(self.schema) == 0;
        match seed {
            Seed::Value(Value::Null) if shape.about.nullable && (recursive || exhausted) => field.null = true,
            Seed::Value(value) if exhausted => field.control = Control::Json(json::pretty(value)),
            Seed::Fresh | Seed::Absent if (recursive || exhausted) && !only_rows => {
                field.kept = required && matches!((seed, &shape.kind), (Seed::Fresh, Kind::Object));
            }
            _ => {
                self.trail.push(identity);
                self.fill(&mut field, seed, recursive || exhausted);
                self.trail.pop();
            }
        }
        field
    }

    fn fill(&mut self, field: &mut Field, seed: Seed, shallow: bool) {
        match seed {
            Seed::Value(value) => {
                if !self.load(field, value) {
                    field.control = Control::Json(json::pretty(value));
                }
            }
            Seed::Fresh if field.required && !shallow && self.prefill(field) => {}
            _ => self.blank(field, field.required && !shallow && matches!(seed, Seed::Fresh)),
        }
    }

    /// Starts a required field at its default or its only value.
    fn prefill(&mut self, field: &mut Field) -> bool {
        let only = match &field.shape.kind {
            Kind::Boolean => Some(false.into()),
            Kind::Choice(choices) if choices.is_empty() => Some(Value::Null),
            Kind::Choice(choices) if choices.len() == 1 && !field.shape.about.nullable => {
                json::parse(&choices[0].json).ok()
            }
            _ => None,
        };
        let default = field.shape.spec.keyword(self.schema, "default");
        let before = (self.prefilling, self.lenient);
        (self.prefilling, self.lenient) = (true, true);
        let filled = default.into_iter().chain(&only).any(|value| self.load(field, value));
        (self.prefilling, self.lenient) = before;
        filled
    }

    /// `due` says that the field is required and new, rather than missing from a loaded value.
    fn blank(&mut self, field: &mut Field, due: bool) {
        let shape = field.shape.clone();
        let inner = if due || !field.required { Seed::Fresh } else { Seed::Absent };
        field.control = match &shape.kind {
            Kind::Text => Control::Text(String::new()),
            Kind::Number { .. } => Control::Number(String::new()),
            Kind::Json => Control::Json(String::new()),
            Kind::Boolean | Kind::Choice(_) => Control::Choice(String::new()),
            Kind::Choices(_) => Control::Choices(Vec::new()),
            Kind::Object => {
                let object = self.object(&shape.spec, &Value::Object(Default::default()), Seed::Fresh);
                field.kept = due && object.is_some();
                object.map_or(Control::Json(if due { "{}" } else { "" }.into()), Control::Object)
            }
            Kind::List => {
                let least = shape.spec.count(self.schema, "minItems").unwrap_or(0);
                let rows = if due { least.min(MAX_STARTER_ROWS) } else { 0 };
                self.list(&shape.spec, &vec![Seed::Fresh; rows], inner)
            }
            Kind::Union(branches) => self.union(branches, 0, field.required, inner),
        };
    }

    /// Puts `value` in the field's own control, unless that could not give it back unchanged.
    fn load(&mut self, field: &mut Field, value: &Value) -> bool {
        let shape = field.shape.clone();
        let offers = |choices: &[Choice], text: &String| choices.iter().any(|choice| choice.json == *text);
        let lacking = if self.lenient { Seed::Fresh } else { Seed::Absent };
        field.control = match (&shape.kind, value) {
            (Kind::Json, _) => Control::Json(json::pretty(value)),
            (_, Value::Null) if shape.about.nullable => {
                self.blank(field, false);
                field.null = true;
                return true;
            }
            (Kind::Text, Value::String(text)) => Control::Text(text.clone()),
            // Only in a draft is text a mistyped number.
            (Kind::Number { .. }, Value::String(_)) if !self.lenient => return false,
            (Kind::Number { integer }, Value::Number(_) | Value::String(_)) => {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                if text.trim().is_empty() || number::read(&text, *integer).0 != *value {
                    return false;
                }
                Control::Number(text)
            }
            (Kind::Boolean, Value::Bool(_)) => Control::Choice(value.to_string()),
            (Kind::Choice(choices), _) if offers(choices, &value.to_string()) => Control::Choice(value.to_string()),
            (Kind::Choices(choices), Value::Array(items)) => {
                let chosen: Vec<_> = items.iter().map(Value::to_string).collect();
                if !chosen.iter().enumerate().all(|(at, text)| offers(choices, text) && !chosen[..at].contains(text)) {
                    return false;
                }
                Control::Choices(chosen)
            }
            (Kind::Object, Value::Object(_)) => match self.object(&shape.spec, value, lacking) {
                Some(object) => Control::Object(object),
                None => return false,
            },
            (Kind::List, Value::Array(items)) if items.len() <= MAX_ROWS => {
                let seeds: Vec<_> = items.iter().map(Seed::Value).collect();
                self.list(&shape.spec, &seeds, Seed::Absent)
            }
            (Kind::Union(branches), _) => {
                self.union(branches, self.likeliest(branches, value), field.required, Seed::Value(value))
            }
            _ => return false,
        };
        field.kept = match (&field.control, value) {
            (Control::Text(text), _) => text.is_empty(),
            (Control::Choices(_) | Control::List { .. }, Value::Array(items)) => items.is_empty(),
            (Control::Object(_), Value::Object(map)) => map.is_empty() || field.required,
            _ => false,
        };
        true
    }

    fn object(&mut self, spec: &Spec, value: &Value, lacking: Seed) -> Option<Object> {
        let active = spec.given(self.schema, self.judge, value);
        let slots = active.slots(self.schema, self.judge);
        let declared: HashSet<&str> = slots.iter().map(|slot| slot.name.as_str()).collect();
        let others: Vec<_> = value.as_object()?.iter().filter(|(name, _)| !declared.contains(name.as_str())).collect();
        if slots.len() > MAX_FIELDS || others.len() > MAX_ROWS {
            return None;
        }
        let members = slots.into_iter().map(|slot| {
            let seed = value.get(&slot.name).map_or(lacking, Seed::Value);
            self.member(slot, seed)
        });
        let members = members.collect();
        let entries = others.into_iter().map(|(name, value)| {
            let nodes = active.undeclared(self.schema, self.judge, name);
            self.member(Slot { name: name.clone(), nodes, required: true }, Seed::Value(value))
        });
        let entries = entries.collect();
        Some(Object { active, members, entries, shelved: Vec::new() })
    }

    fn list(&mut self, spec: &Spec, seeds: &[Seed], lacking: Seed) -> Control {
        let fixed = spec.tuple_length(self.schema).min(MAX_ROWS);
        let least = spec.count(self.schema, "minItems").unwrap_or(0);
        let items = (0..fixed.max(seeds.len())).map(|index| {
            let shape = Arc::new(Shape::of(self.schema, spec.item(self.schema, index)));
            let takes_null = shape.about.nullable || matches!(shape.kind, Kind::Json);
            let seed = match seeds.get(index) {
                Some(Seed::Value(Value::Null)) if self.lenient && !takes_null => Seed::Fresh,
                seed => seed.copied().unwrap_or(lacking),
            };
            self.shaped(shape, index >= fixed || index < least, seed)
        });
        Control::List { fixed, items: items.collect() }
    }

    pub fn union(&mut self, branches: &[Branch], chosen: usize, required: bool, seed: Seed) -> Control {
        let mut fields: Vec<_> = branches.iter().map(|_| None).collect();
        fields[chosen] = Some(self.field(branches[chosen].spec.clone(), required, seed));
        Control::Union { chosen, fields }
    }

    /// The index of the branch that suits `value` best.
    pub fn likeliest(&self, branches: &[Branch], value: &Value) -> usize {
        (0..branches.len()).rev().max_by_key(|&index| self.likeness(&branches[index], value)).unwrap_or(0)
    }

    /// Ranks a branch for a value that may be unfinished: by type, by constants, by validity, by property names.
    fn likeness(&self, branch: &Branch, value: &Value) -> (bool, bool, bool, isize) {
        let admits = |spec: &Spec, value| spec.constants(self.schema).is_none_or(|values| values.contains(&value));
        let mut agrees = admits(&branch.spec, value);
        let mut shared = 0;
        for slot in value.as_object().map(|_| branch.spec.slots(self.schema, self.judge)).unwrap_or_default() {
            match value.get(&slot.name) {
                Some(member) => {
                    agrees &= admits(&Spec::of(self.schema, &slot.nodes), member);
                    shared += 2;
                }
                None => shared -= isize::from(slot.required),
            }
        }
        let at = branch.node.and_then(|node| self.schema[node].pointer.as_ref());
        let valid = at.and_then(|at| self.judge.violations(at, value)).is_some_and(|broken| broken.is_empty());
        (branch.spec.types(self.schema).allows(value), agrees, valid, shared)
    }
}
