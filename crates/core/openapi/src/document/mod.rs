//! An OpenAPI document, with the local files that it refers to.

mod parse;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::Obstacle;
use crate::naming::slug;
use parse::parse;

/// The most that a document and its files may hold together.
pub const MAX_BYTES: u64 = 128 << 20;
const MAX_CHAIN: usize = 64;
/// Starts a reference that has been rewritten as `\0FILE#POINTER`, FILE being an index into `files`.
const LINKED: char = '\0';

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

pub(crate) struct Document {
    pub paths: IndexSet<PathBuf>,
    /// The first is the document itself. A file that cannot be read troubles only the operations that need it.
    files: Vec<Result<Value, Obstacle>>,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self, DocumentError> {
        let mut allowance = MAX_BYTES;
        let mut root = parse(path, &mut allowance)?;
        check_version(&root).map_err(|reason| DocumentError::NotOpenApi { path: path.to_owned(), reason })?;

        let mut paths = IndexSet::from([real(path)]);
        link(&mut root, 0, &mut paths);
        let mut files = vec![Ok(root)];
        while let Some(path) = paths.get_index(files.len()) {
            files.push(match parse(path, &mut allowance) {
                Ok(mut file) => {
                    link(&mut file, files.len(), &mut paths);
                    Ok(file)
                }
                Err(error @ DocumentError::TooLarge(_)) => return Err(error),
                Err(error) => Err(Obstacle(error.to_string())),
            });
        }
        Ok(Self { paths, files })
    }

    pub fn root(&self) -> &Value {
        self.files[0].as_ref().unwrap_or(&Value::Null)
    }

    pub fn is_swagger(&self) -> bool {
        self.root().get("openapi").is_none()
    }

    /// What a `$ref` points at.
    pub fn target(&self, reference: &str) -> Result<&Value, Obstacle> {
        let (file, pointer) = self.split(reference).ok_or_else(|| {
            Obstacle(format!("it refers to {reference}, and only local JSON and YAML files are read"))
        })?;
        let target =
            self.files[file].as_ref().map_err(Clone::clone)?.pointer(&percent_decode_str(pointer).decode_utf8_lossy());
        target.ok_or_else(|| {
            let file = self.paths[file].file_name().unwrap_or_default().display();
            Obstacle(format!("it refers to #{pointer}, which {file} does not have"))
        })
    }

    /// What the document calls a reference's target: `Pet`, for `#/components/schemas/Pet` or `Pet.yaml`.
    pub fn name_of(&self, reference: &str) -> String {
        match self.split(reference) {
            Some((file, "")) => self.paths[file].file_stem().unwrap_or_default().display().to_string(),
            _ => reference.rsplit('/').next().unwrap_or_default().to_owned(),
        }
    }

    /// The value itself, or the end of its chain of references.
    pub fn follow<'a>(&'a self, mut value: &'a Value) -> Result<&'a Value, Obstacle> {
        for _ in 0..MAX_CHAIN {
            match value["$ref"].as_str() {
                Some(reference) => value = self.target(reference)?,
                None => return Ok(value),
            }
        }
        Err(Obstacle("its references point only at one another".into()))
    }

    fn split<'a>(&self, reference: &'a str) -> Option<(usize, &'a str)> {
        let (file, pointer) = reference.split_once('#')?;
        let file = if file.is_empty() { 0 } else { file.strip_prefix(LINKED)?.parse().ok()? };
        (file < self.files.len()).then_some((file, pointer))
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

/// Makes the references in a file independent of where they stand, and adds the files that they name to `paths`.
fn link(value: &mut Value, file: usize, paths: &mut IndexSet<PathBuf>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| link(item, file, paths)),
        Value::Object(members) => {
            for (key, member) in members {
                match member {
                    Value::String(reference) if key == "$ref" => link_reference(reference, file, paths),
                    _ => link(member, file, paths),
                }
            }
        }
        _ => {}
    }
}

fn link_reference(reference: &mut String, file: usize, paths: &mut IndexSet<PathBuf>) {
    let (address, pointer) = reference.split_once('#').unwrap_or((reference, ""));
    let target = match address {
        "" if file == 0 => return,
        "" => file,
        _ => {
            let address = percent_decode_str(address).decode_utf8_lossy().replace('\\', "/");
            let extension = address.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
            // A network share, `//host/file`, is as remote as a URL.
            if address.contains(':') || address.starts_with("//") || !["json", "yaml", "yml"].contains(&&*extension) {
                return;
            }
            let path = real(&paths[file].with_file_name(address));
            paths.insert_full(path).0
        }
    };
    *reference = format!("{LINKED}{target}#{pointer}");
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
