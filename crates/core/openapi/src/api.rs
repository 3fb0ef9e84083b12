//! What a document offers, before anyone's settings apply.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use crate::document::{Document, Files, members, text};
use crate::operation::{Source, servers};
use crate::response::Scanner;
use crate::schema::Families;
use crate::{DocumentError, MAX_BYTES, Operation, parallel};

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

impl Skipped {
    fn new(route: String, reason: impl Display) -> Self {
        Self { route, reason: reason.to_string() }
    }
}

impl Api {
    /// Reads an OpenAPI 3 or Swagger 2 document, in JSON or YAML.
    pub fn open(path: &Path) -> Result<Self, DocumentError> {
        let files = Files::open(path)?;
        let document = Document::new(&files);
        let root = document.root();
        let (families, bytes) = (Families::new(&document), AtomicUsize::new(0));
        let is_too_large = || bytes.load(Relaxed) as u64 > MAX_BYTES;
        let read = parallel::in_runs(&sources(&document), |sources| {
            let (mut scanner, mut outlines) = (Scanner::new(&document), HashMap::new());
            let read = sources.iter().take_while(|_| !is_too_large()).map(|source| {
                let source = source.as_ref().map_err(Clone::clone)?;
                Operation::read(source, &families, &mut scanner, &mut outlines, &bytes)
                    .map_err(|why| Skipped::new(source.label(), why))
            });
            read.collect()
        });
        if is_too_large() {
            return Err(DocumentError::ExpandsTooFar(path.to_owned()));
        }
        let (mut operations, mut skipped) = (Vec::new(), Vec::new());
        for result in read {
            result.map_or_else(|left_out| skipped.push(left_out), |operation| operations.push(operation));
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

/// Each operation of the document, in its order.
fn sources<'a>(document: &'a Document<'a>) -> Vec<Result<Source<'a>, Skipped>> {
    let root = document.root();
    let mut sources = Vec::new();
    // Azure lists here the paths that differ only in their query.
    let paths = members(&root["paths"]).chain(members(&root["x-ms-paths"]));
    for (path, written) in paths.filter(|(path, _)| !path.starts_with("x-")) {
        let item = match document.follow(written) {
            Ok(item) => item,
            Err(obstacle) => {
                sources.push(Err(Skipped::new(path.clone(), obstacle)));
                continue;
            }
        };
        // A path may add operations beside its reference.
        let beside = members(written).filter(|(key, _)| item.get(key).is_none());
        let fixed = members(item).chain(beside).filter(|(key, _)| !is_path_field(key));
        let additional = members(&item["additionalOperations"]).map(|member| (member, true));
        for ((key, operation), is_additional) in fixed.map(|member| (member, false)).chain(additional) {
            let source = Source { document, path, method: key.to_ascii_lowercase(), item, operation };
            sources.push(match document.follow(operation) {
                _ if !is_additional && !METHODS.contains(&&*source.method) => {
                    Err(Skipped::new(source.label(), "its method is not supported"))
                }
                Ok(operation) => Ok(Source { operation, ..source }),
                Err(obstacle) => Err(Skipped::new(source.label(), obstacle)),
            });
        }
    }
    let webhook = |(name, _)| Err(Skipped::new(format!("webhook {name}"), "the server sends it, not the page"));
    sources.extend(members(&root["webhooks"]).map(webhook));
    sources
}

fn is_path_field(key: &str) -> bool {
    key.starts_with("x-")
        || ["$ref", "summary", "description", "servers", "parameters", "additionalOperations"].contains(&key)
}
