//! Reads a recording file.

use std::path::Path;

use anyhow::{Context, Result};
use machvive_model::{MAX_FILE_BYTES, Recording};

use crate::files::read_text_within;

/// Another program may have written the file with its secrets in it, so mask what this gives.
pub fn read(path: &Path) -> Result<Recording> {
    Recording::parse(&read_text_within(path, MAX_FILE_BYTES as u64)?).with_context(|| path.display().to_string())
}
