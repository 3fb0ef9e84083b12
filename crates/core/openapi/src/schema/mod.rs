//! OpenAPI's schemas as the self-contained JSON Schema 2020-12 of a tool's input or output.

mod dialect;
mod families;
mod integers;
mod merge;
mod purpose;

use std::ptr;

use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use crate::Obstacle;
use crate::document::{Document, Id, id, items, members};
use dialect::{Keyword, classify};
pub(crate) use families::Families;
use families::{Kind, Tag, contains};
pub(crate) use purpose::Purpose;

type Schema = Map<String, Value>;

/// From this depth on, a reference goes to `$defs`.
const INLINE_DEPTH: usize = 12;
const MAX_DEPTH: usize = 48;
/// What a subschema counts for, beside its text.
const SCHEMA_COST: usize = 32;
/// An answer's outline lists no more kinds of a parent than this.
const ANSWER_KINDS: usize = 8;

/// Converts the schemas of one operation's request, or of its answer.
pub(crate) struct Converter<'a> {
    document: &'a Document<'a>,
    families: &'a Families<'a>,
    purpose: Purpose,
    /// The references that are being copied just now.
    open: Vec<&'a Value>,
    /// How many objects are around the schema that is being converted.
    level: usize,
    defs: IndexMap<String, &'a Value>,
    def_names: IndexMap<Id, String>,
    /// About how many bytes the output has.
    pub bytes: usize,
}

impl<'a> Converter<'a> {
    pub fn new(document: &'a Document<'a>, families: &'a Families<'a>, purpose: Purpose) -> Self {
        let (open, defs, def_names) = Default::default();
        Self { document, families, purpose, open, level: 0, defs, def_names, bytes: 0 }
    }

    pub fn is_over_budget(&self) -> bool {
        self.bytes > self.purpose.max_bytes()
    }

    /// Whether every reference goes to `$defs`, and not only the recursive ones.
    pub fn shares_all(&self) -> bool {
        self.purpose != Purpose::Inline
    }

    /// Converts a param's or a body's schema. The result is an object.
    pub fn convert(&mut self, schema: &Value) -> Result<Value, Obstacle> {
        let converted = self.whole(schema, 0)?;
        Ok(if converted.is_object() { converted } else { json!({}) })
    }

    /// The `$defs` that the converted schemas refer to.
    pub fn defs(&mut self) -> Result<Schema, Obstacle> {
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
        dialect::finish(&mut converted, self.purpose);
        Ok(converted.into())
    }

    /// A schema that may yet be merged with others, and so keeps `nullable` and its read-only properties.
    fn part(&mut self, schema: &Value, depth: usize) -> Result<Schema, Obstacle> {
        let kinds = self.families.kinds(schema);
        let lists_kinds = match self.purpose {
            Purpose::Answer { levels } => self.level < levels && kinds.len() <= ANSWER_KINDS,
            purpose => purpose != Purpose::Compact,
        };
        match kinds {
            [] => self.keywords(schema, depth, &[]),
            [only] => {
                let mut converted = self.keywords(only.schema, depth, &only.ancestors)?;
                only.tags.iter().for_each(|tag| self.tag(&mut converted, tag, false));
                Ok(converted)
            }
            _ if lists_kinds => {
                let own = members(schema)
                    .filter(|(keyword, _)| ["description", "nullable", "readOnly"].contains(&&***keyword));
                let own = own.map(|(keyword, value)| (keyword.clone(), value.clone())).collect();
                let mut union = self.keywords(&own, depth, &[])?;
                union.insert(
                    "anyOf".into(),
                    kinds.iter().map(|kind| self.kind(kind, depth + 1)).collect::<Result<_, _>>()?,
                );
                Ok(union)
            }
            [first, ..] => {
                let above: Vec<_> = first.ancestors.iter().copied().filter(|&it| !ptr::eq(it, schema)).collect();
                let mut open = self.keywords(schema, depth, &above)?;
                open.insert("additionalProperties".into(), true.into());
                Ok(open)
            }
        }
    }

    fn kind(&mut self, kind: &Kind, depth: usize) -> Result<Value, Obstacle> {
        let mut converted = self.keywords(kind.schema, depth, &kind.ancestors)?;
        converted.shift_remove("nullable");
        dialect::finish(&mut converted, self.purpose);
        kind.tags.iter().for_each(|tag| self.tag(&mut converted, tag, true));
        Ok(converted.into())
    }

    /// Has the discriminator's property take only the values that name this kind.
    fn tag(&self, schema: &mut Schema, Tag { property, values }: &Tag, is_required: bool) {
        if !values.is_empty() && self.purpose.keeps("properties", self.level) {
            let field = &mut schema.entry("properties").or_insert_with(|| json!({}))[property];
            let mut tagged = field.as_object().cloned().unwrap_or_default();
            tagged.retain(|keyword, _| ["type", "description", "readOnly"].contains(&keyword.as_str()));
            tagged.insert("enum".into(), values.iter().copied().collect());
            dialect::respell(&mut tagged);
            *field = tagged.into();
        }
        if is_required
            && schema.get("properties").is_some_and(|properties| properties.get(property).is_some())
            && let Value::Array(required) = schema.entry("required").or_insert_with(|| json!([]))
            && !required.iter().any(|name| name == property)
        {
            required.push((*property).into());
        }
    }

    /// A schema's own keywords, merged with its parts. Of `ancestors`, it takes their fields and not their kinds.
    fn keywords(&mut self, schema: &Value, depth: usize, ancestors: &[&Value]) -> Result<Schema, Obstacle> {
        self.bytes += SCHEMA_COST;
        if self.is_over_budget() {
            return Err(Obstacle(format!("its input schema is over {} MB", Purpose::Compact.max_bytes() >> 20)));
        }
        if depth > MAX_DEPTH {
            return Err(Obstacle(format!("its input schema is over {MAX_DEPTH} levels deep")));
        }
        let tags = self.families.branch_tags(schema);
        let (mut own, mut parts) = (Map::new(), Vec::new());
        for (keyword, value) in members(schema) {
            match keyword.as_str() {
                "$ref" => parts.splice(..0, self.reference(value, depth, ancestors)?).for_each(drop),
                "allOf" => {
                    for part in items(value) {
                        parts.push(match ancestors {
                            [] => self.part(part, depth + 1)?,
                            _ => self.keywords(part, depth + 1, ancestors)?,
                        });
                    }
                }
                "oneOf" | "anyOf" if !tags.is_empty() && contains(ancestors, schema) => {}
                _ if self.purpose.keeps(keyword, self.level) => {
                    own.extend(self.keyword(keyword, value, depth)?.map(|converted| (keyword.clone(), converted)));
                }
                _ => {}
            }
        }
        dialect::modernise(&mut own, schema, self.purpose);
        self.loosen_union(&mut own, schema, tags);
        Ok(merge::all_of(parts, own, self.purpose))
    }

    fn keyword(&mut self, keyword: &str, value: &Value, depth: usize) -> Result<Option<Value>, Obstacle> {
        let is_field = usize::from(keyword == "properties" || keyword == "additionalProperties");
        self.level += is_field;
        let converted = match classify(keyword, value) {
            None => None,
            Some(Keyword::Data) => {
                self.bytes += weight(value);
                Some(value.clone())
            }
            Some(Keyword::Schema) => Some(self.whole(value, depth + 1)?),
            Some(Keyword::List) => {
                Some(items(value).iter().map(|it| self.whole(it, depth + 1)).collect::<Result<_, _>>()?)
            }
            Some(Keyword::Named) => {
                self.bytes += members(value).map(|(name, _)| name.len()).sum::<usize>();
                let named = members(value).map(|(name, member)| Ok((name.clone(), self.whole(member, depth + 1)?)));
                Some(Value::Object(named.collect::<Result<_, Obstacle>>()?))
            }
        };
        self.level -= is_field;
        Ok(converted)
    }

    /// Tags the branches. Kinds of one family overlap, as do outlines, and `oneOf` would refuse what fits two.
    fn loosen_union(&self, own: &mut Schema, schema: &Value, tags: &[Tag]) {
        let Some(keyword) = ["oneOf", "anyOf"].into_iter().find(|keyword| own.contains_key(*keyword)) else { return };
        for (branch, tag) in own[keyword].as_array_mut().into_iter().flatten().zip(tags) {
            branch.as_object_mut().into_iter().for_each(|branch| self.tag(branch, tag, true));
        }
        let is_kind = |branch| self.document.follow(branch).is_ok_and(|it| !self.families.kinds(it).is_empty());
        if self.purpose.is_answer()
            || !own.contains_key("anyOf") && (!tags.is_empty() || items(&schema["oneOf"]).iter().any(is_kind))
        {
            dialect::rename(own, "oneOf", "anyOf");
        }
    }

    fn reference(&mut self, reference: &Value, depth: usize, ancestors: &[&Value]) -> Result<Option<Schema>, Obstacle> {
        let Some(target) = self.document.target(reference)? else { return Ok(None) };
        // A loop of bare references describes nothing.
        if contains(ancestors, self.document.follow(target)?) {
            return self.keywords(target, depth + 1, ancestors).map(Some);
        }
        let is_recursive = contains(&self.open, target);
        if self.purpose.is_answer() {
            if is_recursive {
                return Ok(None);
            }
        } else if is_recursive
            || depth >= INLINE_DEPTH
            || self.def_names.contains_key(&id(target))
            || (self.shares_all() && depth > 0 && !is_small(target))
        {
            let name = self.define(reference, target);
            return Ok(Some(Map::from_iter([("$ref".to_owned(), format!("#/$defs/{name}").into())])));
        }
        self.open.push(target);
        let copy = self.part(target, depth + 1);
        self.open.pop();
        copy.map(Some)
    }

    fn define(&mut self, reference: &Value, target: &'a Value) -> &str {
        self.def_names.entry(id(target)).or_insert_with(|| {
            let name = percent_decode_str(self.document.name_of(reference)).decode_utf8_lossy();
            let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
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
