//! The name that an operation's tool would like to have.

use std::collections::{HashMap, HashSet};

use machvive_audit::words;

use crate::Operation;

/// Leaves room for a method and a counter within the 128 characters of a name.
const MAX_LENGTH: usize = 110;
/// "Nearly every path", in percent.
const SHARED_BY: usize = 80;

/// A name that may yet collide with another.
pub(crate) struct WantedName {
    pub name: String,
    /// What the name would have been, and why it is not.
    pub changed_from: Option<(String, String)>,
}

pub(crate) fn wanted_names(operations: &[Operation]) -> Vec<WantedName> {
    let prefix = shared_version_prefix(operations);
    let wanted = |operation: &Operation| {
        let Operation { route, .. } = operation;
        let from_id = operation.id.as_deref().map(slug).filter(|name| !name.is_empty());
        let from_route = |path: &str| slug(&format!("{} {path}", route.method));
        let whole = from_id.clone().unwrap_or_else(|| from_route(&route.path));
        let shared = prefix.filter(|&prefix| from_id.is_none() && version_prefix(&route.path) == Some(prefix));
        let (name, reason) = match shared {
            Some(prefix) => {
                (from_route(&route.path[prefix.len()..]), format!("nearly every path starts with {prefix}"))
            }
            None => (whole.clone(), "it was too long".to_owned()),
        };
        let name = name[..name.len().min(MAX_LENGTH)].trim_end_matches('-').to_owned();
        WantedName { changed_from: (name != whole).then_some((whole, reason)), name }
    };
    operations.iter().map(wanted).collect()
}

/// Lower-case ASCII words with hyphens between them, which also makes a file name on any system.
pub(crate) fn slug(text: &str) -> String {
    words(&deunicode::deunicode_with_tofu(text, " ")).join("-")
}

fn shared_version_prefix(operations: &[Operation]) -> Option<&str> {
    let paths: HashSet<_> = operations.iter().map(|operation| operation.route.path.as_str()).collect();
    let mut counts = HashMap::<_, usize>::new();
    for prefix in paths.iter().filter_map(|path| version_prefix(path)) {
        *counts.entry(prefix).or_default() += 1;
    }
    counts.into_iter().find(|(_, count)| count * 100 >= paths.len() * SHARED_BY).map(|(prefix, _)| prefix)
}

/// `/v1` or `/api/v2.1`, where a path starts so.
pub(crate) fn version_prefix(path: &str) -> Option<&str> {
    let start = if path.starts_with("/api/") { "/api/".len() } else { "/".len() };
    let segment = path.get(start..)?.split('/').next()?;
    let is_version = segment.strip_prefix(['v', 'V'])?.starts_with(|first: char| first.is_ascii_digit());
    is_version.then(|| &path[..start + segment.len()])
}
