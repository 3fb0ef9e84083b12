//! The folder below which an agent may read and write.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub struct Folder(PathBuf);

impl Folder {
    pub fn working() -> Result<Self> {
        Path::new(".").canonicalize().map(Self).context("cannot read the working folder")
    }

    /// The path from the working folder to a file that lies below it, wherever links lead. The file need not exist.
    pub fn resolve(&self, path: &str) -> Result<PathBuf> {
        let outside = || format!("{path} is not below the working folder, {}", self.0.display());
        let whole = self.0.join(path);
        let existing = whole.ancestors().find(|part| part.symlink_metadata().is_ok()).with_context(outside)?;
        let new = whole.strip_prefix(existing)?;
        ensure!(new.components().all(|part| matches!(part, Component::Normal(_))), outside());
        let mut real = existing.canonicalize().with_context(outside)?;
        real.extend(new);
        real.strip_prefix(&self.0).map(Path::to_owned).ok().with_context(outside)
    }
}
