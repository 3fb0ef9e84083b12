//! A schema, seen as the places of its input: each with all the subschemas that describe it.

use std::collections::{HashSet, VecDeque};
use std::ptr;

use indexmap::IndexMap;
use machvive_model::pointer;
use machvive_schema::References;
use serde_json::Value;

/// A subschema, and its JSON Pointer in the descriptor.
pub(crate) type Placed<'a> = (String, &'a Value);

/// One place of the input: the whole, a property, or the items of a list.
pub(crate) struct Site<'a> {
    /// The property's name.
    pub name: Option<&'a str>,
    pub depth: usize,
    /// Every subschema that applies here, through references, branches and conditions. Never empty.
    pub schemas: Vec<Placed<'a>>,
    /// Whether every reference could be followed.
    pub is_complete: bool,
    /// Whether every call has a value here. It is exact only with [`Branches::Apart`].
    pub is_required: bool,
}

/// How the branches of a union or a condition are listed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Branches {
    /// In the site of their value: it has all that may apply.
    Together,
    /// Each as a site of its own: a site has only what always applies.
    Apart,
}

impl<'a> Site<'a> {
    pub fn place(&self) -> &str {
        &self.schemas[0].0
    }

    /// The values of a keyword, each with the place of its schema.
    pub fn keyword(&self, keyword: &str) -> impl Iterator<Item = (&str, &'a Value)> {
        self.schemas.iter().filter_map(move |&(ref place, schema)| Some((place.as_str(), schema.get(keyword)?)))
    }

    /// The names of its required properties.
    pub fn required(&self) -> impl Iterator<Item = &'a str> {
        self.keyword("required").filter_map(|(_, names)| names.as_array()).flatten().filter_map(Value::as_str)
    }
}

pub(crate) const ROOT: &str = "/inputSchema";

/// Lists the sites from the outside in. A shared or recursive definition's members are listed once.
pub(crate) fn sites(root: &Value, branches: Branches) -> Vec<Site<'_>> {
    let (mut sites, references) = (Vec::new(), References::new(root));
    let mut listed = HashSet::new();
    let mut queue = VecDeque::from([(None, 0, true, vec![(ROOT.to_owned(), root)])]);
    while let Some((name, depth, is_required, schemas)) = queue.pop_front() {
        let (schemas, is_complete) = in_place(&references, schemas, branches);
        let site = Site { name, depth, schemas, is_complete, is_required };
        let required: HashSet<_> = site.required().filter(|_| is_required).collect();
        let apart = site.schemas.iter().filter(|_| branches == Branches::Apart).flat_map(branches_of);
        for (name, schemas) in children(&site).into_iter().chain(apart.map(|branch| (None, vec![branch]))) {
            let is_required = name.is_some_and(|name| required.contains(name));
            // A definition that an optional param has shown first may be a required one's too.
            let is_needed = is_required && branches == Branches::Apart;
            let unlisted = schemas.iter().filter(|(_, schema)| listed.insert((ptr::from_ref(*schema), is_needed)));
            if unlisted.count() > 0 {
                queue.push_back((name, depth + 1, is_required, schemas));
            }
        }
        sites.push(site);
    }
    sites
}

fn branches_of<'a>((place, schema): &Placed<'a>) -> Vec<Placed<'a>> {
    let branches = |(keyword, value): (&String, &'a Value)| match keyword.as_str() {
        "anyOf" | "oneOf" | "dependentSchemas" => listed(place, keyword, value),
        "if" | "then" | "else" => vec![(pointer::join(place, keyword), value)],
        _ => Vec::new(),
    };
    schema.as_object().into_iter().flatten().flat_map(branches).collect()
}

/// The subschemas with all that they bring in, and whether every reference led somewhere.
fn in_place<'a>(
    references: &References<'a>,
    mut schemas: Vec<Placed<'a>>,
    branches: Branches,
) -> (Vec<Placed<'a>>, bool) {
    let mut is_complete = true;
    let mut followed = HashSet::new();
    let mut next = 0;
    while let Some((place, schema)) = schemas.get(next).cloned() {
        next += 1;
        if branches == Branches::Together {
            schemas.extend(branches_of(&(place.clone(), schema)));
        }
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match keyword.as_str() {
                "allOf" => schemas.extend(listed(&place, keyword, value)),
                "$ref" => {
                    let target = value.as_str().and_then(|to| references.resolve(&place[ROOT.len()..], to));
                    is_complete &= target.is_some();
                    let unfollowed = target.filter(|(to, _)| followed.insert(to.clone()));
                    schemas.extend(unfollowed.map(|(to, schema)| (format!("{ROOT}{to}"), schema)));
                }
                _ => {}
            }
        }
    }
    (schemas, is_complete)
}

fn children<'a>(site: &Site<'a>) -> IndexMap<Option<&'a str>, Vec<Placed<'a>>> {
    let mut children = IndexMap::<_, Vec<_>>::new();
    for (place, properties) in site.keyword("properties") {
        for (name, schema) in properties.as_object().into_iter().flatten() {
            let place = pointer::join(&pointer::join(place, "properties"), name);
            children.entry(Some(name.as_str())).or_default().push((place, schema));
        }
    }
    for keyword in ["items", "prefixItems", "additionalProperties"] {
        for (place, value) in site.keyword(keyword) {
            match value {
                Value::Object(_) => children.entry(None).or_default().push((pointer::join(place, keyword), value)),
                Value::Array(items) if !items.is_empty() => {
                    children.entry(None).or_default().extend(listed(place, keyword, value));
                }
                _ => {}
            }
        }
    }
    children
}

/// The subschemas in a keyword's array or object.
fn listed<'a>(place: &str, keyword: &str, value: &'a Value) -> Vec<Placed<'a>> {
    let place = pointer::join(place, keyword);
    match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (format!("{place}/{at}"), item)).collect(),
        Value::Object(members) => members.iter().map(|(key, value)| (pointer::join(&place, key), value)).collect(),
        _ => Vec::new(),
    }
}
