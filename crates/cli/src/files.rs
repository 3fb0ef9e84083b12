//! Reads and writes the files that a user names.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use machvive_mask::Cleared;

/// Reads a file of at most `max_bytes`. A byte order mark chooses its encoding.
pub fn read_text_within(path: &Path, max_bytes: u64) -> Result<String> {
    let name = path.display();
    let too_large = || format!("{name} is over the limit of {} MB", max_bytes >> 20);
    ensure!(path.metadata().map_or(0, |file| file.len()) <= max_bytes, too_large());
    // A pipe has no size to ask for.
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= max_bytes, too_large());
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "{name} is not UTF-8 text");
    Ok(text.into_owned())
}

/// Writes a file whole or not at all, and makes its folder.
pub fn write(path: &Path, text: &Cleared<String>) -> Result<()> {
    replace(path, text).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let old = path.metadata().ok();
    // Such as /dev/stdout.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, text);
    }
    // A link stays a link.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // A temporary file would be private to its owner, which an ordinary one is not.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    new.write_all(text.as_bytes())?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}
