//! OpenAPI's schemas as the self-contained JSON Schema 2020-12 of a tool's input.

mod dialect;
mod merge;

use std::ptr;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use crate::Obstacle;
use crate::document::{Document, items, members};
use dialect::{Keyword, classify};

/// From this depth on, a reference goes to `$defs`.
const INLINE_DEPTH: usize = 12;
const MAX_DEPTH: usize = 48;
/// What a subschema counts for, beside its text.
const SCHEMA_COST: usize = 32;

/// How a reference is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// As a copy, which agents read best. Only recursive ones go to `$defs`.
    Inline,
    /// Through `$defs`, so that the output is no larger than the document.
    Defs,
}

impl Sharing {
    fn max_bytes(self) -> usize {
        match self {
            Self::Inline => 64 << 10,
            Self::Defs => 4 << 20,
        }
    }
}

/// Converts the schemas of one operation.
pub(crate) struct Converter<'a> {
    document: &'a Document,
    sharing: Sharing,
    /// The references that are being copied just now.
    open: Vec<&'a Value>,
    defs: IndexMap<String, &'a Value>,
    def_names: IndexMap<*const Value, String>,
    /// About how many bytes the output has.
    pub bytes: usize,
}

impl<'a> Converter<'a> {
    pub fn new(document: &'a Document, sharing: Sharing) -> Self {
        Self { document, sharing, open: Vec::new(), defs: IndexMap::new(), def_names: IndexMap::new(), bytes: 0 }
    }

    pub fn is_over_budget(&self) -> bool {
        self.bytes > self.sharing.max_bytes()
    }

    /// Converts a param's or a body's schema. The result is an object.
    pub fn convert(&mut self, schema: &Value) -> Result<Value, Obstacle> {
        let converted = self.whole(schema, 0)?;
        Ok(if converted.is_object() { converted } else { json!({}) })
    }

    /// The `$defs` that the converted schemas refer to.
    pub fn defs(&mut self) -> Result<Map<String, Value>, Obstacle> {
        let mut defs = Map::new();
        while let Some((name, &target)) = self.defs.get_index(defs.len()) {
            let name = name.clone();
            defs.insert(name, self.whole(target, 1)?);
        }
        Ok(defs)
    }

    fn whole(&mut self, schema: &Value, depth: usize) -> Result<Value, Obstacle> {
        if let Value::Bool(_) = schema {
            return Ok(schema.clone());
        }
        let mut converted = self.part(schema, depth)?;
        dialect::finish(&mut converted);
        Ok(converted.into())
    }

    /// A schema that may yet be merged with others, and so keeps `nullable` and its read-only properties.
    fn part(&mut self, schema: &Value, depth: usize) -> Result<Map<String, Value>, Obstacle> {
        self.bytes += SCHEMA_COST;
        if self.is_over_budget() {
            return Err(Obstacle(format!("its input schema is over {} MB", Sharing::Defs.max_bytes() >> 20)));
        }
        if depth > MAX_DEPTH {
            return Err(Obstacle(format!("its input schema is over {MAX_DEPTH} levels deep")));
        }
        let mut own = Map::new();
        for (keyword, value) in members(schema) {
            let converted = match classify(keyword, value) {
                None => continue,
                Some(Keyword::Data) => {
                    self.bytes += weight(value);
                    value.clone()
                }
                Some(Keyword::Schema) => self.whole(value, depth + 1)?,
                Some(Keyword::List) => {
                    items(value).iter().map(|item| self.whole(item, depth + 1)).collect::<Result<_, _>>()?
                }
                Some(Keyword::Named) => {
                    self.bytes += members(value).map(|(name, _)| name.len()).sum::<usize>();
                    let named = members(value).map(|(name, member)| Ok((name.clone(), self.whole(member, depth + 1)?)));
                    Value::Object(named.collect::<Result<_, Obstacle>>()?)
                }
            };
            own.insert(keyword.clone(), converted);
        }
        dialect::modernise(&mut own, schema);

        let mut parts = Vec::new();
        if let Some(reference) = schema["$ref"].as_str() {
            parts.push(self.reference(reference, depth)?);
        }
        for part in items(&schema["allOf"]) {
            parts.push(self.part(part, depth + 1)?);
        }
        Ok(merge::all_of(parts, own))
    }

    fn reference(&mut self, reference: &str, depth: usize) -> Result<Map<String, Value>, Obstacle> {
        let target = self.document.target(reference)?;
        // A loop of bare references describes nothing.
        self.document.follow(target)?;
        let is_recursive = self.open.iter().any(|&open| ptr::eq(open, target));
        let is_shared = self.def_names.contains_key(&ptr::from_ref(target))
            || (self.sharing == Sharing::Defs && depth > 0 && !is_small(target));
        if is_recursive || is_shared || depth >= INLINE_DEPTH {
            let name = self.define(reference, target);
            return Ok(Map::from_iter([("$ref".to_owned(), format!("#/$defs/{name}").into())]));
        }
        self.open.push(target);
        let copy = self.part(target, depth + 1);
        self.open.pop();
        copy
    }

    fn define(&mut self, reference: &str, target: &'a Value) -> &str {
        self.def_names.entry(ptr::from_ref(target)).or_insert_with(|| {
            let mut name = self.document.name_of(reference).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            while name.is_empty() || self.defs.contains_key(&name) {
                name = format!("{name}_{}", self.defs.len());
            }
            self.defs.insert(name.clone(), target);
            name
        })
    }
}

fn is_small(schema: &Value) -> bool {
    schema.as_object().is_some_and(|keywords| keywords.values().all(|value| !value.is_object() && !value.is_array()))
        && weight(schema) < 256
}

/// About the length of a value's JSON text.
fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 4,
        Value::Array(items) => items.iter().map(weight).sum::<usize>() + 4,
        Value::Object(members) => members.iter().map(|(key, value)| key.len() + weight(value)).sum::<usize>() + 4,
        _ => 8,
    }
}
