//! What a document offers, before anyone's settings apply.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::document::{Document, Files, members, text};
use crate::operation::{Shared, Source, servers};
use crate::{DocumentError, MAX_BYTES, Operation};

pub(crate) const METHODS: [&str; 9] = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

/// The operations of an OpenAPI document.
#[derive(Debug)]
pub struct Api {
    pub title: String,
    /// The servers as the document lists them, local ones included.
    pub servers: Vec<String>,
    pub operations: Vec<Operation>,
    pub skipped: Vec<Skipped>,
    /// The document, and the files that it refers to.
    pub files: Vec<PathBuf>,
}

/// An operation that no tool can perform.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skipped {
    pub route: String,
    pub reason: String,
}

impl Api {
    /// Reads an OpenAPI 3 or Swagger 2 document, in JSON or YAML.
    pub fn open(path: &Path) -> Result<Self, DocumentError> {
        let files = Files::open(path)?;
        let document = Document::new(&files);
        let root = document.root();
        let (mut operations, mut skipped) = (Vec::new(), Vec::new());
        let mut skip =
            |route: String, reason: &dyn ToString| skipped.push(Skipped { route, reason: reason.to_string() });
        let mut shared = Shared::new(&document);

        // Azure lists here the paths that differ only in their query.
        let paths = members(&root["paths"]).chain(members(&root["x-ms-paths"]));
        for (route, written) in paths.filter(|(route, _)| !route.starts_with("x-")) {
            let item = match document.follow(written) {
                Ok(item) => item,
                Err(obstacle) => {
                    skip(route.clone(), &obstacle);
                    continue;
                }
            };
            // A path may add operations beside its reference.
            let beside = members(written).filter(|(key, _)| item.get(key).is_none());
            let fixed = members(item).chain(beside).filter(|(key, _)| !is_path_field(key));
            let additional = members(&item["additionalOperations"]).map(|member| (member, true));
            for ((key, operation), is_additional) in fixed.map(|member| (member, false)).chain(additional) {
                let label = || format!("{} {route}", key.to_ascii_uppercase());
                let method = key.to_ascii_lowercase();
                if !is_additional && !METHODS.contains(&method.as_str()) {
                    skip(label(), &"its method is not supported");
                    continue;
                }
                let read = document.follow(operation).and_then(|operation| {
                    Operation::read(&Source { document: &document, path: route, method, item, operation }, &mut shared)
                });
                match read {
                    Ok(operation) => operations.push(operation),
                    Err(obstacle) => skip(label(), &obstacle),
                }
                if shared.bytes as u64 > MAX_BYTES {
                    return Err(DocumentError::ExpandsTooFar(path.to_owned()));
                }
            }
        }
        for (name, _) in members(&root["webhooks"]) {
            skip(format!("webhook {name}"), &"the server sends it, not the page");
        }

        Ok(Self {
            title: text(&root["info"]["title"]).unwrap_or("API").to_owned(),
            servers: if document.is_swagger() {
                vec![servers::of_swagger(root)]
            } else {
                servers::listed(&root["servers"])
            },
            operations,
            skipped,
            files: files.paths.iter().cloned().collect(),
        })
    }
}

fn is_path_field(key: &str) -> bool {
    key.starts_with("x-")
        || ["$ref", "summary", "description", "servers", "parameters", "additionalOperations"].contains(&key)
}
