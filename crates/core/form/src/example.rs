//! Valid input, made up from a schema: candidates are proposed here, and the validator picks.

use serde_json::{Map, Value};

use crate::build::{MAX_FIELDS, MAX_ROWS};
use crate::json::{self, MAX_LEVELS};
use crate::schema::{NodeId, Schema};
use crate::shape::{Kind, Shape};
use crate::spec::Spec;
use crate::{Judge, samples};

/// How often an object is completed for the conditions that its own members trigger.
const MAX_PASSES: usize = 4;
/// How many optional members are tried singly, for a schema that wants exactly one of several.
const MAX_SINGLES: usize = 16;

/// `Err` holds the best attempt.
type Attempt = Result<Value, Value>;

pub(crate) fn example(schema: &Schema, judge: &dyn Judge) -> Value {
    let mut maker = Maker { schema, judge, budget: 4 * MAX_FIELDS, trail: Vec::new() };
    maker.make(Spec::root(schema), "", 0).unwrap_or_else(|attempt| attempt)
}

struct Maker<'a> {
    schema: &'a Schema,
    judge: &'a dyn Judge,
    budget: usize,
    trail: Vec<Vec<NodeId>>,
}

impl Maker<'_> {
    /// Each `variant` tries to give another value, for lists of distinct items.
    fn make(&mut self, spec: Spec, name: &str, variant: usize) -> Attempt {
        let shape = Shape::of(self.schema, spec);
        let spec = &shape.spec;
        let visits = self.visits(&shape);
        if self.budget == 0 || self.trail.len() > 2 * MAX_LEVELS || visits > 2 {
            return self.first_valid(spec, vec![Value::Null]);
        }
        self.budget -= 1;

        let examples = spec.keyword(self.schema, "examples").and_then(Value::as_array).into_iter().flatten();
        let default = spec.keyword(self.schema, "default").filter(|default| !default.is_null());
        if let Ok(stated) = self.first_valid(spec, examples.chain(default).skip(variant).cloned().collect()) {
            return Ok(stated);
        }
        self.trail.push(shape.identity(self.schema));
        let mut candidates = self.candidates(&shape, name, variant, visits > 0 || self.budget < 2 * MAX_FIELDS);
        self.trail.pop();
        candidates.extend(shape.about.nullable.then_some(Value::Null));
        self.first_valid(spec, candidates)
    }

    /// How many of the values being made, each inside the other, have this shape.
    fn visits(&self, shape: &Shape) -> usize {
        let identity = shape.identity(self.schema);
        self.trail.iter().filter(|outer| !identity.is_empty() && **outer == identity).count()
    }

    /// A `sparse` value has only what it must, which ends recursion.
    fn candidates(&mut self, shape: &Shape, name: &str, variant: usize, sparse: bool) -> Vec<Value> {
        let spec = &shape.spec;
        let rotated = |mut values: Vec<Value>| {
            let turns = variant.checked_rem(values.len()).unwrap_or(0);
            values.rotate_left(turns);
            values
        };
        match &shape.kind {
            Kind::Text => samples::texts(self.schema, spec, self.judge, name, variant),
            Kind::Number { .. } => samples::numbers(self.schema, spec, variant),
            Kind::Boolean => rotated(vec![true.into(), false.into()]),
            Kind::Choice(choices) => rotated(choices.iter().filter_map(|one| json::parse(&one.json).ok()).collect()),
            Kind::Object => self.objects(spec, variant, sparse),
            Kind::List | Kind::Choices(_) => self.lists(spec, name, sparse),
            Kind::Union(branches) => {
                let mut attempts = Vec::new();
                for branch in branches {
                    match self.make(branch.spec.clone(), name, variant) {
                        Ok(valid) => return vec![valid],
                        Err(attempt) => attempts.push(attempt),
                    }
                }
                attempts
            }
            Kind::Json => {
                let mut anything = samples::texts(self.schema, spec, self.judge, name, variant);
                anything.extend([
                    variant.into(),
                    true.into(),
                    Map::new().into(),
                    Value::Array(Vec::new()),
                    Value::Null,
                ]);
                anything
            }
        }
    }

    fn objects(&mut self, spec: &Spec, variant: usize, sparse: bool) -> Vec<Value> {
        let mut object = Value::Object(Map::new());
        let mut required = Vec::new();
        let mut active = spec.clone();
        for _ in 0..MAX_PASSES {
            let mut members = Map::new();
            required.clear();
            for slot in active.slots(self.schema, self.judge) {
                let inner = Spec::of(self.schema, &slot.nodes);
                if !slot.required && (sparse || self.visits(&Shape::of(self.schema, inner.clone())) > 0) {
                    continue;
                }
                let kept = self.first_valid(&inner, object.get(&slot.name).cloned().into_iter().collect());
                match kept.or_else(|_| self.make(inner, &slot.name, variant)) {
                    Err(_) if !slot.required => continue,
                    Ok(value) | Err(value) => members.insert(slot.name.clone(), value),
                };
                required.extend(slot.required.then_some(slot.name));
            }
            self.add_entries(&active, &mut members, sparse);
            object = members.into();
            let now = spec.given(self.schema, self.judge, &object);
            if std::mem::replace(&mut active, now) == active {
                break;
            }
        }

        let members = || object.as_object().into_iter().flatten();
        let subset = |extra: Option<&String>| -> Value {
            let wanted = members().filter(|(name, _)| required.contains(name) || extra == Some(*name));
            wanted.map(|(name, value)| (name.clone(), value.clone())).collect()
        };
        if self.is_valid(spec, &object) {
            return vec![object];
        }
        let optional = members().map(|(name, _)| name).filter(|name| !required.contains(name));
        [subset(None)].into_iter().chain(optional.take(MAX_SINGLES).map(|name| subset(Some(name)))).collect()
    }

    fn add_entries(&mut self, spec: &Spec, members: &mut Map<String, Value>, sparse: bool) {
        let shows_one = members.is_empty() && !sparse && spec.is_map(self.schema);
        let wanted = spec.count(self.schema, "minProperties").unwrap_or(0).max(shows_one.into()).min(MAX_ROWS);
        let names = spec.keyword(self.schema, "propertyNames").unwrap_or(&Value::Null);
        let first_pattern = spec.nodes(self.schema).find_map(|node| Some(node.patterns.first()?.0.as_str()));
        for index in 0..wanted.saturating_sub(members.len()) {
            let stem = names["pattern"].as_str().or(first_pattern).and_then(|rule| self.judge.sample_pattern(rule));
            let name = names["enum"][index].as_str().map(str::to_owned);
            let name = name.unwrap_or_else(|| samples::vary(stem.as_deref().unwrap_or("key1"), index));
            let inner = Spec::of(self.schema, &spec.undeclared(self.schema, self.judge, &name));
            if let Ok(value) = self.make(inner, "", index) {
                members.insert(name, value);
            }
        }
    }

    fn lists(&mut self, spec: &Spec, name: &str, sparse: bool) -> Vec<Value> {
        let least = spec.count(self.schema, "minItems").unwrap_or(0).min(MAX_ROWS);
        let shown = if sparse { 0 } else { spec.tuple_length(self.schema).max(1) };
        let items = (0..least.max(shown)).map(|index| self.make(spec.item(self.schema, index), name, index));
        let items: Vec<_> = items.map(|item| item.unwrap_or_else(|attempt| attempt)).collect();
        let shortest = items[..least].to_vec();
        vec![items.into(), shortest.into()]
    }

    fn first_valid(&self, spec: &Spec, mut candidates: Vec<Value>) -> Attempt {
        match candidates.iter().position(|candidate| self.is_valid(spec, candidate)) {
            Some(position) => Ok(candidates.swap_remove(position)),
            None => Err(candidates.into_iter().next().unwrap_or_default()),
        }
    }

    fn is_valid(&self, spec: &Spec, value: &Value) -> bool {
        // A `null` branch was dropped from the spec in favour of the other one, so only the outermost part speaks of it.
        let parts = if value.is_null() { 1 } else { spec.parts.len() };
        let mut places = spec.nodes(self.schema).take(parts).filter_map(|node| node.pointer.as_ref());
        places.all(|at| self.judge.violations(at, value).is_none_or(|broken| broken.is_empty()))
    }
}
