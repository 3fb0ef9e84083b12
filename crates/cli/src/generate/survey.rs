//! Looks through a repository for OpenAPI documents, web apps and generated folders.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::LazyLock;

use machvive_openapi::emit::Framework;
use machvive_openapi::generated_language;
use regex::bytes::Regex;
use walkdir::{DirEntry, WalkDir};

use super::app::App;

const MAX_DEPTH: usize = 8;
/// What is in these is a copy, or somebody else's.
const NOT_SOURCES: [&str; 8] = ["node_modules", "target", "dist", "build", "out", "vendor", "coverage", "venv"];
/// How much of each end of a file is searched for the version field.
const PEEK: u64 = 4096;

static VERSION_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m-u)(?:^(?:\xEF\xBB\xBF)?|[{,]\s*)["']?(?:openapi["']?\s*:\s*["']?3|swagger["']?\s*:\s*["']?2)\."#)
        .expect("the pattern is valid")
});

/// The candidates, as sorted paths from the root with forward slashes.
#[derive(Default)]
pub struct Survey {
    pub documents: Vec<String>,
    pub apps: Vec<String>,
    pub outputs: Vec<String>,
}

impl Survey {
    pub fn of(root: &Path) -> Self {
        let is_source = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || name == ".well-known" || !(name.starts_with('.') || NOT_SOURCES.contains(&&*name))
        };
        let walk = WalkDir::new(root).max_depth(MAX_DEPTH).sort_by_file_name().into_iter().filter_entry(is_source);
        let mut survey = Self::default();
        for entry in walk.flatten().filter(|entry| entry.path().is_file()) {
            let path = entry.path();
            if entry.file_name() == "package.json" {
                let app = path.parent().filter(|folder| App::at(folder).framework() != Framework::None);
                survey.apps.extend(app.map(|folder| shown(folder, root)));
            } else if ["register.ts", "register.js"].iter().any(|name| entry.file_name() == *name) {
                let output = path.parent().filter(|folder| generated_language(folder).is_some());
                survey.outputs.extend(output.map(|folder| shown(folder, root)));
            } else if is_document(path) {
                survey.documents.push(shown(path, root));
            }
        }
        survey.outputs.dedup();
        survey
    }
}

/// A path as the user would type it in `root`.
pub fn shown(path: &Path, root: &Path) -> String {
    let relative = path.strip_prefix(root).unwrap_or(path).display().to_string().replace('\\', "/");
    if relative.is_empty() { ".".into() } else { relative }
}

fn is_document(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let Some((stem, "json" | "yaml" | "yml")) = name.rsplit_once('.') else { return false };
    let ends = || {
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        (&file).take(PEEK).read_to_end(&mut bytes).ok()?;
        if file.seek(SeekFrom::End(-(PEEK as i64))).is_ok() {
            file.read_to_end(&mut bytes).ok()?;
        }
        Some(bytes)
    };
    let is_named_so = ["openapi", "swagger"].iter().any(|word| stem.rsplit(['.', '-', '_']).next() == Some(word));
    is_named_so || (!stem.contains("lock") && ends().is_some_and(|bytes| VERSION_FIELD.is_match(&bytes)))
}
