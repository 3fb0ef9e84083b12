//! A document's own file, and the local files that it refers to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use machvive_model::pointer;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::parse::parse;
use super::{DocumentError, MAX_BYTES, items, members};
use crate::Obstacle;

pub(crate) struct Files {
    /// The first is the document itself.
    pub paths: IndexSet<PathBuf>,
    /// A file that cannot be read troubles only the operations that need it.
    pub(super) values: Vec<Result<Value, Obstacle>>,
    /// For each file, the index of the file that each of its addresses names.
    pub(super) links: Vec<HashMap<String, usize>>,
}

impl Files {
    pub fn open(path: &Path) -> Result<Self, DocumentError> {
        let mut allowance = MAX_BYTES;
        let root = parse(path, &mut allowance)?;
        check_version(&root).map_err(|reason| DocumentError::NotOpenApi { path: path.to_owned(), reason })?;

        let mut files = Self { paths: IndexSet::from([real(path)]), values: Vec::new(), links: Vec::new() };
        files.add(Ok(root));
        while let Some(path) = files.paths.get_index(files.values.len()) {
            match parse(path, &mut allowance) {
                Err(error @ DocumentError::TooLarge(_)) => return Err(error),
                parsed => files.add(parsed.map_err(|error| Obstacle(error.to_string()))),
            }
        }
        Ok(files)
    }

    /// Adds the next file of `paths`, and to `paths` the files that it names.
    fn add(&mut self, value: Result<Value, Obstacle>) {
        let (from, mut links) = (self.paths[self.values.len()].clone(), HashMap::new());
        walk(value.as_ref().unwrap_or(&Value::Null), &mut Place::default(), &mut |_, found| {
            let Found::Reference(reference) = found else { return };
            let address = reference.as_str().and_then(|text| text.split('#').next()).unwrap_or_default();
            if !address.is_empty()
                && !links.contains_key(address)
                && let Some(path) = local_file(address)
            {
                links.insert(address.to_owned(), self.paths.insert_full(real(&from.with_file_name(path))).0);
            }
        });
        self.values.push(value);
        self.links.push(links);
    }
}

fn check_version(root: &Value) -> Result<(), String> {
    // YAML reads an unquoted `2.0` as a number.
    let version = |key| root.get(key).map(|version| version.as_str().map_or_else(|| version.to_string(), Into::into));
    let (expected, version) = match (version("openapi"), version("swagger")) {
        (Some(version), _) => ("3", version),
        (None, Some(version)) => ("2", version),
        (None, None) => return Err("it has no \"openapi\" or \"swagger\" field".into()),
    };
    if version.trim().split('.').next() != Some(expected) {
        return Err(format!("its version is {version}"));
    }
    match &root["paths"] {
        Value::Object(_) => Ok(()),
        Value::Null if root.get("webhooks").or(root.get("components")).is_some() => Ok(()),
        _ => Err("it has no \"paths\" object".into()),
    }
}

/// One name for a file, however it was reached.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The path of the JSON or YAML file at an address, unless it is remote.
fn local_file(address: &str) -> Option<String> {
    let path = percent_decode_str(address).decode_utf8_lossy().replace('\\', "/");
    let extension = path.rsplit_once('.')?.1.to_ascii_lowercase();
    // A network share, `//host/file`, is as remote as a URL.
    let is_remote = path.contains(':') || path.starts_with("//");
    (!is_remote && ["json", "yaml", "yml"].contains(&&*extension)).then_some(path)
}

/// What `walk` reports.
pub(super) enum Found<'a> {
    /// The text of a `$ref`, or of a discriminator's mapping.
    Reference(&'a Value),
    /// A schema that has a `discriminator`.
    Discriminated(&'a Value),
}

/// Where `walk` is. A pointer is written out only for a schema that has an `$id`, since few do.
#[derive(Default)]
pub(super) struct Place<'a> {
    steps: Vec<Step<'a>>,
    /// The pointer of the nearest schema with an `$id`, from which references start.
    pub resource: String,
}

enum Step<'a> {
    Member(&'a str),
    Item(usize),
}

pub(super) fn walk<'a>(value: &'a Value, place: &mut Place<'a>, visit: &mut impl FnMut(&Place, Found<'a>)) {
    let Value::Object(keywords) = value else {
        return items(value).iter().enumerate().for_each(|(at, item)| descend(item, Step::Item(at), place, visit));
    };
    let outer = keywords.iter().any(|(key, id)| key == "$id" && id.is_string()).then(|| {
        let at = place.steps.iter().fold(String::new(), |at, step| match step {
            Step::Member(key) => pointer::join(&at, key),
            Step::Item(index) => format!("{at}/{index}"),
        });
        std::mem::replace(&mut place.resource, at)
    });
    for (key, member) in keywords {
        if key == "$ref" && member.is_string() {
            visit(place, Found::Reference(member));
        } else if key == "discriminator" {
            visit(place, Found::Discriminated(value));
            // The others are names of schemas.
            let is_reference = |text: &str| text.contains(['#', '/']) || local_file(text).is_some();
            let targets = members(&member["mapping"]).filter(|(_, to)| to.as_str().is_some_and(is_reference));
            targets.for_each(|(_, to)| visit(place, Found::Reference(to)));
        }
        descend(member, Step::Member(key), place, visit);
    }
    if let Some(outer) = outer {
        place.resource = outer;
    }
}

fn descend<'a>(value: &'a Value, step: Step<'a>, place: &mut Place<'a>, visit: &mut impl FnMut(&Place, Found<'a>)) {
    if value.is_object() || value.is_array() {
        place.steps.push(step);
        walk(value, place, visit);
        place.steps.pop();
    }
}
