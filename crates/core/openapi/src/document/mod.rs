//! An OpenAPI document, with each of its references resolved.

mod files;
mod parse;
mod yaml;

use std::collections::HashMap;
use std::path::PathBuf;
use std::ptr;

use machvive_schema::References;
use serde_json::Value;

use crate::Obstacle;
use crate::naming::slug;
pub(crate) use files::Files;
use files::{Found, Place, walk};

/// The most that a document and its files may hold together.
pub const MAX_BYTES: u64 = 128 << 20;
const MAX_CHAIN: usize = 64;

/// Why a document gives no tools at all.
#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("cannot read {}: {reason}", path.display())]
    Unreadable { path: PathBuf, reason: String },
    #[error("{} takes the document past the limit of {} MB", .0.display(), MAX_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{} is not an OpenAPI 3 or Swagger 2 document: {reason}", path.display())]
    NotOpenApi { path: PathBuf, reason: String },
    #[error("the references in {} expand too far: its tools' schemas would take over {} MB", .0.display(), MAX_BYTES >> 20)]
    ExpandsTooFar(PathBuf),
}

pub(crate) struct Document<'a> {
    root: &'a Value,
    /// What each reference leads to, by the address of its text.
    targets: HashMap<Id, Result<&'a Value, Obstacle>>,
    /// Each file's name without its extension, by the address of its value.
    file_names: HashMap<Id, &'a str>,
    /// The schemas that have a `discriminator`.
    pub discriminated: Vec<&'a Value>,
}

impl<'a> Document<'a> {
    pub fn new(files: &'a Files) -> Self {
        let resolvers: Vec<_> = files.values.iter().map(|file| file.as_ref().map(References::new)).collect();
        let resolve = |file: usize, from: &str, reference: &str| {
            let in_file = |file: usize, from: &str, reference: &str| {
                let target = resolvers[file].as_ref().map_err(|&obstacle| obstacle.clone())?.resolve(from, reference);
                target.map(|(_, target)| target).ok_or_else(|| {
                    let name = files.paths[file].file_name().unwrap_or_default().display();
                    Obstacle(format!("it refers to {reference}, which {name} does not have"))
                })
            };
            let (address, fragment) = reference.split_at(reference.find('#').unwrap_or(reference.len()));
            in_file(file, from, reference).or_else(|missing| match files.links[file].get(address) {
                Some(&other) => in_file(other, "", fragment),
                None if address.is_empty() => Err(missing),
                None => Err(Obstacle(format!("it refers to {reference}, and only local JSON and YAML files are read"))),
            })
        };
        let root = files.values[0].as_ref().unwrap_or(&Value::Null);
        let (mut targets, mut discriminated) = (HashMap::new(), Vec::new());
        for (file, value) in files.values.iter().enumerate() {
            walk(value.as_ref().unwrap_or(&Value::Null), &mut Place::default(), &mut |place, found| match found {
                Found::Reference(reference) => {
                    let target = resolve(file, &place.resource, reference.as_str().unwrap_or_default());
                    targets.insert(id(reference), target);
                }
                Found::Discriminated(schema) => discriminated.push(schema),
            });
        }
        let named = files.values.iter().zip(&files.paths);
        let named = named.filter_map(|(value, path)| Some((id(value.as_ref().ok()?), path.file_stem()?.to_str()?)));
        Self { root, targets, file_names: named.collect(), discriminated }
    }

    pub fn root(&self) -> &'a Value {
        self.root
    }

    pub fn is_swagger(&self) -> bool {
        self.root.get("openapi").is_none()
    }

    /// Whether its schemas are JSON Schema's own, as they are from OpenAPI 3.1 on.
    pub fn has_json_schemas(&self) -> bool {
        self.root["openapi"].as_str().is_some_and(|version| !version.trim().starts_with("3.0"))
    }

    /// What the document's own text of a reference points at. `None` for any other value.
    pub fn target(&self, reference: &Value) -> Result<Option<&'a Value>, Obstacle> {
        if reference.is_string() { self.targets.get(&id(reference)).cloned().transpose() } else { Ok(None) }
    }

    /// The value itself, or the end of its chain of references.
    pub fn follow<'v>(&self, mut value: &'v Value) -> Result<&'v Value, Obstacle>
    where
        'a: 'v,
    {
        for _ in 0..MAX_CHAIN {
            match self.target(&value["$ref"])? {
                Some(target) => value = target,
                None => return Ok(value),
            }
        }
        Err(Obstacle("its references point only at one another".into()))
    }

    /// What the document calls a reference's target: `Pet`, for `#/components/schemas/Pet` or `Pet.yaml`.
    pub fn name_of<'v>(&self, reference: &'v Value) -> &'v str
    where
        'a: 'v,
    {
        let file = self.target(reference).ok().flatten().and_then(|target| self.file_names.get(&id(target)));
        file.copied().or_else(|| reference.as_str()?.rsplit(['/', '#']).next()).unwrap_or_default()
    }
}

/// Tells one value of a document from its equals elsewhere.
pub(crate) type Id = usize;

pub(crate) fn id(value: &Value) -> Id {
    ptr::from_ref(value).addr()
}

/// Whether a schema's `type` is or lists this one.
pub(crate) fn has_type(schema: &Value, name: &str) -> bool {
    let types = &schema["type"];
    items(types).iter().chain([types]).filter_map(Value::as_str).any(|one| one.eq_ignore_ascii_case(name))
}

/// A yes-or-no field, also as YAML 1.1 and hand-written JSON spell it.
pub(crate) fn flag(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| match value.as_str()?.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    })
}

/// Which of OpenAPI's `choices` a field names, whatever its case and punctuation. `None` if the field is absent.
pub(crate) fn choice(holder: &Value, field: &str, choices: &[&'static str]) -> Result<Option<&'static str>, Obstacle> {
    let Some(written) = holder.get(field).filter(|written| !written.is_null()) else { return Ok(None) };
    let letters = slug(written.as_str().unwrap_or_default()).replace('-', "");
    let found = choices.iter().find(|choice| choice.eq_ignore_ascii_case(&letters));
    found
        .map(|&choice| Some(choice))
        .ok_or_else(|| Obstacle(format!("its \"{field}\": {written} is none of {}", choices.join(", "))))
}

/// A text field without the white space around it, unless that leaves nothing.
pub(crate) fn text(value: &Value) -> Option<&str> {
    value.as_str().map(str::trim).filter(|text| !text.is_empty())
}

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
