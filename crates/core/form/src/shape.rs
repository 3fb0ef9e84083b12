//! Which control fits a schema.

use std::sync::Arc;

use serde_json::Value;

use crate::about::{About, plain};
use crate::schema::{NodeId, Schema};
use crate::spec::Spec;
use crate::types::Types;

/// A longer list of distinct choices is built from rows of selects.
const MAX_CHECKBOXES: usize = 40;

/// One value to choose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The value's JSON text.
    pub json: String,
    pub label: String,
}

#[derive(Debug)]
pub(crate) struct Shape {
    pub spec: Spec,
    pub kind: Kind,
    pub about: Arc<About>,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Text,
    Number {
        integer: bool,
    },
    Boolean,
    Choice(Arc<[Choice]>),
    /// A list of distinct choices.
    Choices(Arc<[Choice]>),
    Object,
    List,
    Union(Vec<Branch>),
    Json,
}

#[derive(Debug)]
pub(crate) struct Branch {
    pub label: String,
    pub spec: Spec,
    /// `None` for one of a list of types.
    pub node: Option<NodeId>,
}

impl Shape {
    pub fn of(schema: &Schema, mut spec: Spec) -> Self {
        let mut nullable = false;
        let mut kind = classify(schema, &mut spec, &mut nullable);
        if matches!(kind, Kind::List) && spec.flag(schema, "uniqueItems") && spec.tuple_length(schema) == 0 {
            let mut takes_null = false;
            if let Kind::Choice(choices) = classify(schema, &mut spec.item(schema, 0), &mut takes_null)
                && choices.len() <= MAX_CHECKBOXES
                && !takes_null
            {
                kind = Kind::Choices(choices);
            }
        }
        let about = Arc::new(About::of(schema, &spec, &kind, nullable));
        Self { spec, kind, about }
    }

    /// What two shapes share when one is the other met again through a reference. Empty if it has no members.
    pub fn identity(&self, schema: &Schema) -> Vec<NodeId> {
        match &self.kind {
            // A list of types has the same subschemas as its branches, which are not it met again.
            Kind::Union(branches) if branches[0].node.is_none() => Vec::new(),
            _ => self.spec.structure(schema),
        }
    }
}

/// Settles the unions that need no picker, then picks the control.
fn classify(schema: &Schema, spec: &mut Spec, nullable: &mut bool) -> Kind {
    let declared = spec.types(schema);
    while let Some(union) = spec.open_union(schema) {
        spec.decided.push(union);
        let types = spec.types(schema);
        let mut branches: Vec<_> = schema[union].branches.iter().map(|&id| (id, Spec::of(schema, &[id]))).collect();
        branches.retain(|(_, own)| own.types(schema).overlaps(types));

        if let Some(values) = titled_constants(schema, spec, &branches) {
            return choice(values, nullable);
        }
        if branches.iter().all(|(_, own)| only_constrains(schema, own, types)) {
            continue;
        }
        branches.retain(|(_, own)| {
            let is_null = own.types(schema) == Types::NULL || own.constants(schema) == Some(vec![&Value::Null]);
            *nullable |= is_null;
            !is_null
        });
        match branches.as_slice() {
            [] => return choice(vec![(&Value::Null, None)], nullable),
            [(only, _)] => spec.include(schema, *only),
            _ => return Kind::Union(branches.into_iter().map(|(id, own)| branch(schema, spec, id, own)).collect()),
        }
    }

    if let Some(values) = spec.constants(schema) {
        return choice(values.into_iter().map(|value| (value, None)).collect(), nullable);
    }
    let mut types = spec.types(schema);
    if types == Types::ALL {
        types = implied_type(schema, spec);
    }
    *nullable = (*nullable && declared.overlaps(Types::NULL)) || types.overlaps(Types::NULL);
    match types.without(Types::NULL) {
        Types::NONE if *nullable => choice(vec![(&Value::Null, None)], nullable),
        Types::NONE => Kind::Json,
        Types::STRING => Kind::Text,
        Types::NUMBER => Kind::Number { integer: false },
        Types::INTEGER => Kind::Number { integer: true },
        Types::BOOLEAN => Kind::Boolean,
        Types::OBJECT => Kind::Object,
        Types::ARRAY => Kind::List,
        several => Kind::Union(
            several
                .each()
                .map(|(name, narrowed)| Branch {
                    label: name.into(),
                    spec: Spec { narrowed, ..spec.clone() },
                    node: None,
                })
                .collect(),
        ),
    }
}

type Titled<'a> = (&'a Value, Option<&'a str>);

/// The values of a union whose every branch is `null` or a few constants.
fn titled_constants<'a>(schema: &'a Schema, spec: &Spec, branches: &[(NodeId, Spec)]) -> Option<Vec<Titled<'a>>> {
    let mut titled = Vec::new();
    for (_, own) in branches {
        let is_null = own.types(schema) == Types::NULL;
        let values = if is_null { vec![&Value::Null] } else { own.constants(schema)? };
        let title = own.text(schema, "title").filter(|_| values.len() == 1);
        titled.extend(values.into_iter().map(|value| (value, title)));
    }
    if let Some(allowed) = spec.constants(schema) {
        titled.retain(|(value, _)| allowed.contains(value));
    }
    Some(titled)
}

fn choice(values: Vec<Titled>, nullable: &mut bool) -> Kind {
    if values.is_empty() {
        return Kind::Json;
    }
    *nullable |= values.iter().any(|(value, _)| value.is_null());
    let choices = values.into_iter().filter(|(value, _)| !value.is_null());
    Kind::Choice(
        choices
            .map(|(value, title)| Choice {
                json: value.to_string(),
                label: title.map_or_else(|| plain(value), Into::into),
            })
            .collect(),
    )
}

/// A branch such as `{"required": ["a"]}` changes no control, so it is left to the validator.
fn only_constrains(schema: &Schema, branch: &Spec, outer: Types) -> bool {
    branch.types(schema).and(outer) == outer
        && branch.constants(schema).is_none()
        && branch.structure(schema).is_empty()
        && !branch.is_map(schema)
}

/// The type that a schema without `type` has in mind; `NONE` if it gives no sign.
fn implied_type(schema: &Schema, spec: &Spec) -> Types {
    let has = |keywords: &[&str]| keywords.iter().any(|name| spec.keyword(schema, name).is_some());
    if spec.nodes(schema).any(|node| !node.properties.is_empty() || !node.required.is_empty()) || spec.is_map(schema) {
        Types::OBJECT
    } else if spec.nodes(schema).any(|node| node.items.is_some() || !node.prefix.is_empty()) {
        Types::ARRAY
    } else if has(&["minLength", "maxLength", "pattern", "format"]) {
        Types::STRING
    } else if has(&["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]) {
        Types::NUMBER
    } else {
        Types::NONE
    }
}

fn branch(schema: &Schema, outer: &Spec, node: NodeId, own: Spec) -> Branch {
    let label = branch_label(schema, &own);
    let mut spec = Spec { parts: own.parts, ..outer.clone() };
    outer.parts.iter().for_each(|&part| spec.include(schema, part));
    Branch { label, spec, node: Some(node) }
}

/// The branch's title, else its constant, its definition's name, its properties or its type.
fn branch_label(schema: &Schema, own: &Spec) -> String {
    let constant = |spec: &Spec| match spec.constants(schema)?.as_slice() {
        [only] => Some(plain(only)),
        _ => None,
    };
    let properties = || own.nodes(schema).flat_map(|node| &node.properties);
    let definition = || {
        own.nodes(schema).find_map(|node| {
            let (folder, name) = node.pointer.as_ref()?.rsplit_once('/')?;
            matches!(folder, "/$defs" | "/definitions").then(|| name.to_owned())
        })
    };
    let outline = || {
        let names: Vec<_> = properties().take(3).map(|(name, _)| name.as_str()).collect();
        let more = if properties().nth(3).is_some() { ", …" } else { "" };
        match (own.types(schema), own.text(schema, "format")) {
            _ if !names.is_empty() => format!("{{ {}{more} }}", names.join(", ")),
            _ if own.constants(schema).is_some() => "listed value".to_owned(),
            (_, Some(format)) => format.to_owned(),
            (Types::ALL, _) => "any".to_owned(),
            (types, _) => types.each().map(|(name, _)| name).collect::<Vec<_>>().join(" | "),
        }
    };
    let title = own.text(schema, "title").map(str::to_owned);
    title
        .or_else(|| constant(own))
        .or_else(|| properties().find_map(|&(_, id)| constant(&Spec::of(schema, &[id]))))
        .or_else(definition)
        .unwrap_or_else(outline)
}
