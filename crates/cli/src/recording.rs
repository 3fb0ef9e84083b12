//! Reads a recording file, masked.

use std::path::Path;

use anyhow::{Context, Result};
use machvive_mask::Masker;
use machvive_model::{MAX_FILE_BYTES, ReadError, Recording};

use crate::output::read_text;

/// A masker with a key that nobody else has.
pub fn new_masker() -> Result<Masker> {
    let mut key = [0; 16];
    getrandom::fill(&mut key).ok().context("the system gives no random numbers")?;
    Ok(Masker::new(key))
}

/// Another program may have written the file with its secrets in it, so it is masked as our log would have.
pub fn read(path: &Path, masker: &mut Masker) -> Result<Recording> {
    let is_too_large = path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES as u64);
    let parsed = if is_too_large { Err(ReadError::TooLarge) } else { Recording::parse(&read_text(path)?) };
    let mut recording = parsed.with_context(|| path.display().to_string())?;
    machvive_log::mask_recording(&mut recording, masker);
    Ok(recording)
}
