//! The files of a run, and their flows.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use machvive_mask::Masker;
use machvive_model::{ReadError, Recording};
use machvive_replay::{leave_out_replays, split};
use walkdir::{DirEntry, WalkDir};

use crate::output::warn;
use crate::recording;

#[derive(Default)]
pub struct Suite {
    pub files: Vec<File>,
    /// The flows of each file in turn.
    pub flows: Vec<Flow>,
}

pub struct File {
    pub path: PathBuf,
    /// Masked, as our log would have done.
    pub recording: Recording,
}

#[derive(Clone)]
pub struct Flow {
    /// An index into [`Suite::files`].
    pub file: usize,
    pub file_name: String,
    /// Its own name, or its number where its file has several.
    pub name: Option<String>,
    /// This flow alone.
    pub recording: Recording,
}

impl Suite {
    pub fn read(paths: &[PathBuf], masker: &mut Masker) -> Result<Self> {
        let mut suite = Self::default();
        for path in paths {
            if path.is_dir() {
                suite.add_folder(path, masker)?;
            } else {
                suite.add(path, recording::read(path)?, masker)?;
            }
        }
        Ok(suite)
    }

    /// Passes over a file that is something else, such as a storage state, but never over a damaged recording.
    fn add_folder(&mut self, folder: &Path, masker: &mut Masker) -> Result<()> {
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
        };
        let before = self.files.len();
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_searched) {
            let path = entry?.into_path();
            if !path.is_file() || !path.extension().is_some_and(|ending| ending == "json" || ending == "html") {
                continue;
            }
            match recording::read(&path) {
                Err(error) if matches!(error.downcast_ref(), Some(ReadError::NoEntries | ReadError::OtherPage)) => {
                    warn(&format!("{} is not a recording, and is left out", path.display()));
                }
                read => self.add(&path, read?, masker)?,
            }
        }
        ensure!(self.files.len() > before, "{} has no recordings", folder.display());
        Ok(())
    }

    pub fn add(&mut self, path: &Path, mut recording: Recording, masker: &mut Masker) -> Result<()> {
        if self.files.iter().any(|file| file.path == path) {
            return Ok(());
        }
        masker.mask_recording(&mut recording);
        let mut replayed = recording.clone();
        leave_out_replays(&mut replayed);
        let parts = split(&replayed);
        ensure!(!parts.is_empty(), "{} has no calls or actions to replay", path.display());

        let has_several = parts.len() > 1;
        self.flows.extend(parts.into_iter().zip(1..).map(|(recording, number)| {
            let own_name = recording.flows.first().and_then(|flow| flow.name.clone());
            let name = own_name.or_else(|| has_several.then(|| format!("flow {number}")));
            Flow { file: self.files.len(), file_name: path.display().to_string(), name, recording }
        }));
        self.files.push(File { path: path.to_owned(), recording });
        Ok(())
    }
}
