//! Schemas that a `discriminator` tells apart, and the value that names each.
//!
//! A parent either lists its kinds in `oneOf` or `anyOf`, or they extend it with `allOf`. JSON Schema knows neither the
//! names nor the children, so both are spelled out for it.

use std::collections::HashMap;
use std::ptr;

use indexmap::IndexMap;
use serde_json::Value;

use crate::document::{Document, Id, id, items, members, text};

/// Limits the search for one schema's ancestors.
const MAX_ANCESTORS: usize = 64;

/// The values of one property that name a kind. There are none where the document does not tell.
#[derive(Clone)]
pub(super) struct Tag<'a> {
    pub property: &'a str,
    pub values: Vec<&'a str>,
}

/// A schema that a value may have.
pub(super) struct Kind<'a> {
    pub schema: &'a Value,
    /// The schemas that it extends, which here stand for their own fields alone.
    pub ancestors: Vec<&'a Value>,
    pub tags: Vec<Tag<'a>>,
}

#[derive(Default)]
pub(crate) struct Families<'a> {
    /// For a parent or a child: itself and what extends it.
    kinds: HashMap<Id, Vec<Kind<'a>>>,
    /// For a parent with `oneOf` or `anyOf`: the tag of each branch.
    branches: HashMap<Id, Vec<Tag<'a>>>,
}

impl<'a> Families<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        let mut families = Self::default();
        let parents: Vec<_> = document.discriminated.iter().copied().filter(|it| property(it).is_some()).collect();
        if parents.is_empty() {
            return families;
        }
        let index = Index::new(document, &parents);
        let mut descendants: IndexMap<Id, (&Value, Vec<&Value>)> = IndexMap::new();
        for &(schema, _) in index.names.values() {
            let lineage = index.lineage(schema);
            for &ancestor in lineage.iter().filter(|_| !index.is_wrapper(&lineage)) {
                descendants.entry(id(ancestor)).or_insert((ancestor, Vec::new())).1.push(schema);
            }
        }
        for &parent in &parents {
            if let Some(branches) = branches(parent) {
                families.branches.insert(id(parent), branches.iter().map(|it| index.branch_tag(parent, it)).collect());
            } else {
                // A mapping may name schemas that do not extend the parent.
                let (_, found) = descendants.entry(id(parent)).or_insert((parent, Vec::new()));
                let unrelated = index.mappings[&id(parent)].values().map(|(schema, _)| *schema);
                found.extend(unrelated.filter(|schema| !contains(&index.lineage(schema), parent)));
            }
        }
        for (schema, found) in descendants.into_values().filter(|(schema, _)| !is_union(schema)) {
            let lineage = index.lineage(schema);
            let is_childless = found.iter().all(|&kind| ptr::eq(kind, schema)) && property(schema).is_some();
            if lineage.iter().any(|it| property(it).is_some()) && !(is_childless && lineage.len() == 1) {
                let is_alone = found.len() == 1;
                let kinds = found.into_iter().filter_map(|kind| index.kind(kind, &lineage, is_alone));
                families.kinds.insert(id(schema), kinds.collect());
            }
        }
        families
    }

    pub(super) fn kinds(&self, schema: &Value) -> &[Kind<'a>] {
        self.kinds.get(&id(schema)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn branch_tags(&self, schema: &Value) -> &[Tag<'a>] {
        self.branches.get(&id(schema)).map_or(&[], Vec::as_slice)
    }
}

struct Index<'a> {
    document: &'a Document<'a>,
    names: IndexMap<Id, (&'a Value, &'a str)>,
    /// For each parent: each schema of its `mapping`, with the values that lead there.
    mappings: HashMap<Id, IndexMap<Id, (&'a Value, Vec<&'a str>)>>,
}

impl<'a> Index<'a> {
    fn new(document: &'a Document<'a>, parents: &[&'a Value]) -> Self {
        let mut index = Self { document, names: IndexMap::new(), mappings: HashMap::new() };
        let schemas = document.root().get("definitions").unwrap_or(&document.root()["components"]["schemas"]);
        for (name, written) in members(schemas) {
            let schema = index.resolved(written);
            if ptr::eq(schema, written) || !index.names.contains_key(&id(schema)) {
                index.names.insert(id(schema), (schema, name));
            }
        }
        for &parent in parents {
            let mut mapping = IndexMap::<_, (_, Vec<_>)>::new();
            for (value, to) in members(&parent["discriminator"]["mapping"]) {
                let Some(schema) = document.target(to).ok().flatten().or_else(|| schemas.get(to.as_str()?)) else {
                    continue;
                };
                let schema = index.resolved(schema);
                index.names.entry(id(schema)).or_insert((schema, document.name_of(to)));
                mapping.entry(id(schema)).or_insert((schema, Vec::new())).1.push(value.as_str());
            }
            index.mappings.insert(id(parent), mapping);
        }
        index
    }

    fn resolved(&self, schema: &'a Value) -> &'a Value {
        self.document.follow(schema).unwrap_or(schema)
    }

    /// The schema, then what it extends, nearest first. A union that does not list it is only a part of it.
    fn lineage(&self, schema: &'a Value) -> Vec<&'a Value> {
        let (mut lineage, mut next) = (vec![schema], 0);
        while next < lineage.len().min(MAX_ANCESTORS) {
            for part in items(&lineage[next]["allOf"]).iter().map(|part| self.resolved(part)) {
                let lists = |branches: &'a [Value]| branches.iter().any(|it| contains(&lineage, self.resolved(it)));
                if !contains(&lineage, part) && (!is_union(part) || branches(part).is_some_and(lists)) {
                    lineage.push(part);
                }
            }
            next += 1;
        }
        lineage
    }

    /// Whether a schema only gives another name to a parent whose mapping does not list it.
    fn is_wrapper(&self, lineage: &[&'a Value]) -> bool {
        let schema = lineage[0];
        let mut own_parts = items(&schema["allOf"]).iter().chain([schema]);
        let mut mappings =
            lineage.iter().filter_map(|it| self.mappings.get(&id(it))).filter(|it| !it.is_empty()).peekable();
        lineage.len() > 1
            && mappings.peek().is_some()
            && mappings.all(|mapping| !mapping.contains_key(&id(schema)))
            && items(&schema["allOf"]).iter().filter(|part| part.get("$ref").is_some()).count() == 1
            && own_parts.all(|part| part.get("properties").is_none())
    }

    /// `None` for a parent that has a mapping, and is not in it.
    fn kind(&self, schema: &'a Value, family: &[&'a Value], is_alone: bool) -> Option<Kind<'a>> {
        let lineage = self.lineage(schema);
        let parents: Vec<_> = lineage.iter().chain(family).copied().filter(|it| property(it).is_some()).collect();
        let (mut tags, mut subject) = (Vec::<Tag>::new(), schema);
        for &parent in &parents {
            let property = property(parent)?;
            if tags.iter().any(|tag| tag.property == property) {
                continue;
            }
            let alike = parents.iter().filter(|it| self::property(it) == Some(property));
            let mappings: Vec<_> = alike.map(|it| &self.mappings[&id(it)]).filter(|it| !it.is_empty()).collect();
            let values = match mappings.iter().find_map(|mapping| mapping.get(&id(subject))) {
                Some((_, values)) => values.clone(),
                None if mappings.is_empty() => self.implied(subject, property),
                // Asked for by itself, it may be a request's form of another kind.
                None if is_alone || is_union(subject) => Vec::new(),
                None if ptr::eq(parent, schema) => return None,
                None => self.implied(subject, property),
            };
            tags.push(Tag { property, values });
            // A parent with a property of its own is in turn a kind of the next one.
            subject = parent;
        }
        Some(Kind { schema, ancestors: lineage[1..].to_vec(), tags })
    }

    fn branch_tag(&self, union: &'a Value, branch: &'a Value) -> Tag<'a> {
        let (property, schema) = (property(union).unwrap_or_default(), self.resolved(branch));
        let mut ancestors = self.lineage(schema).into_iter().filter(|it| self::property(it) == Some(property));
        let values = match self.mappings[&id(union)].get(&id(schema)) {
            Some((_, values)) => values.clone(),
            // Its own family or its own branches name it.
            None if ancestors.next().is_some() || branches(schema).is_some() => Vec::new(),
            None => self.implied(schema, property),
        };
        Tag { property, values }
    }

    /// What names a schema that no mapping lists: its name, unless its own keywords say otherwise.
    fn implied(&self, schema: &'a Value, property: &str) -> Vec<&'a str> {
        if let Some(value) = text(&schema["x-discriminator-value"]).or(text(&schema["x-ms-discriminator-value"])) {
            return vec![value];
        }
        let Some(&(_, name)) = self.names.get(&id(schema)) else { return Vec::new() };
        let fields = self.lineage(schema).into_iter().map(|it| self.resolved(&it["properties"][property]));
        let mut choices = fields.filter_map(|field| field.get("const").or(field.get("enum")));
        let Some(choices) = choices.next() else { return vec![name] };
        items(choices).iter().filter_map(Value::as_str).filter(|choice| choice.eq_ignore_ascii_case(name)).collect()
    }
}

pub(super) fn contains(schemas: &[&Value], schema: &Value) -> bool {
    schemas.iter().any(|&other| ptr::eq(other, schema))
}

/// Swagger 2 gives only the property's name.
fn property(schema: &Value) -> Option<&str> {
    let discriminator = &schema["discriminator"];
    text(discriminator).or(text(&discriminator["propertyName"]))
}

fn branches(schema: &Value) -> Option<&[Value]> {
    [&schema["oneOf"], &schema["anyOf"]].map(items).into_iter().find(|branches| !branches.is_empty())
}

fn is_union(schema: &Value) -> bool {
    property(schema).is_some() && branches(schema).is_some()
}
