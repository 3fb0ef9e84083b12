//! Brings a folder in line with the generated files, and leaves alone what someone has edited.
//!
//! A generated file's first line marks it as ours, so no list of files is kept.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::emit::{File, Language, TOOLS_FOLDER};
use crate::seal::{Sealed, seal};

/// What becomes of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Create,
    Update,
    Delete,
    Unchanged,
    #[serde(untagged)]
    Keep(Kept),
}

/// Why a file stays although it differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kept {
    /// Edited, and the generator has nothing new for it.
    Edited,
    /// Edited or hand-written, and the generator would write something else now.
    Outdated,
    /// No longer generated, but edited, or imported by an edited file.
    Orphaned,
}

/// A file that stays as it is, although it is not what the generator would write.
pub struct KeptFile<'a> {
    pub path: &'a str,
    pub why: Kept,
    pub found: &'a str,
    /// Empty for a file that is no longer generated.
    pub generated: &'a str,
}

struct Entry {
    path: String,
    change: Change,
    generated: String,
    /// The text in the folder, if that is kept.
    found: String,
}

/// The difference between a folder and the generated files.
pub struct Changes {
    folder: PathBuf,
    entries: Vec<Entry>,
}

impl Changes {
    /// Compares, and writes nothing.
    pub fn plan(folder: &Path, files: Vec<File>) -> io::Result<Self> {
        let mut stale = listing(folder)?;
        let mut entries = Vec::new();
        for File { path, text } in files {
            let found = stale.remove(&path).then(|| read(&folder.join(&path))).transpose()?;
            let change = match found.as_deref().map(|found| Sealed::read(&path, found)) {
                None => Change::Create,
                Some(Some(sealed)) if sealed.is_unedited() => {
                    if sealed.began_as(&text) && sealed.allows_formatting() {
                        Change::Unchanged
                    } else {
                        Change::Update
                    }
                }
                Some(Some(sealed)) if sealed.began_as(&text) => Change::Keep(Kept::Edited),
                Some(_) => Change::Keep(Kept::Outdated),
            };
            let found = found.filter(|_| matches!(change, Change::Keep(_))).unwrap_or_default();
            entries.push(Entry { path, change, generated: text, found });
        }

        let stale = stale.into_iter().map(|path| Ok((read(&folder.join(&path))?, path)));
        let stale: Vec<_> = stale.collect::<io::Result<_>>()?;
        let edited = stale.iter().filter(|(found, path)| !is_unedited(path, found)).map(|(found, _)| found.as_str());
        let edited: String = edited.chain(entries.iter().map(|entry| entry.found.as_str())).collect();
        for (found, path) in stale.into_iter().filter(|(found, path)| Sealed::read(path, found).is_some()) {
            let is_free = is_unedited(&path, &found) && !imports(&edited, &path);
            let change = if is_free { Change::Delete } else { Change::Keep(Kept::Orphaned) };
            entries.push(Entry { path, change, generated: String::new(), found });
        }
        Ok(Self { folder: folder.to_owned(), entries })
    }

    /// Each file's path in the folder, and what becomes of it.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Change)> {
        self.entries.iter().map(|entry| (entry.path.as_str(), entry.change))
    }

    pub fn kept(&self) -> impl Iterator<Item = KeptFile<'_>> {
        self.entries.iter().filter_map(|Entry { path, change, generated, found }| match *change {
            Change::Keep(why) => Some(KeptFile { path, why, found, generated }),
            _ => None,
        })
    }

    pub fn apply(&self) -> io::Result<()> {
        fs::create_dir_all(self.folder.join(TOOLS_FOLDER))?;
        let apply = |Entry { path, change, generated, .. }: &Entry| match change {
            // A half-written file would pass for an edited one ever after.
            Change::Create | Change::Update => replace(&self.folder.join(path), &seal(path, generated), false),
            Change::Delete => fs::remove_file(self.folder.join(path)),
            Change::Unchanged | Change::Keep(_) => Ok(()),
        };
        // Tools' files are independent of one another, but not of the files before and after them.
        for group in self.entries.chunk_by(|one, next| [one, next].iter().all(|it| it.path.starts_with(TOOLS_FOLDER))) {
            let runs = crate::parallel::in_runs(group, |entries| vec![entries.iter().try_for_each(apply)]);
            runs.into_iter().collect::<io::Result<()>>()?;
        }
        Ok(())
    }
}

/// The language of the files that were generated into a folder, if any were. A compiler's copies do not count.
pub fn generated_language(folder: &Path) -> Option<Language> {
    let is_ours = |path: String| read(&folder.join(&path)).is_ok_and(|found| is_unedited(&path, &found));
    let has = |extension| ["register", "index", "request"].iter().any(|stem| is_ours(format!("{stem}.{extension}")));
    has("ts").then_some(Language::TypeScript).or_else(|| has("js").then_some(Language::JavaScript))
}

/// Replaces a file in one step, so that neither a reader nor a crash finds half of it.
pub fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    // Through a link, to the file itself.
    replace(&path.canonicalize().unwrap_or_else(|_| path.to_owned()), text, true)
}

fn replace(path: &Path, text: &str, is_durable: bool) -> io::Result<()> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    let written = fs::File::create(&draft).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        if is_durable { file.sync_all() } else { Ok(()) }
    });
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// The source files where we generate some.
fn listing(folder: &Path) -> io::Result<BTreeSet<String>> {
    let mut paths = BTreeSet::new();
    for prefix in [String::new(), format!("{TOOLS_FOLDER}/")] {
        let entries = match fs::read_dir(folder.join(&prefix)) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            entries => entries?,
        };
        for entry in entries {
            let name = entry?.file_name().display().to_string();
            if [".ts", ".tsx", ".js", ".jsx"].iter().any(|extension| name.ends_with(extension)) {
                paths.insert(format!("{prefix}{name}"));
            }
        }
    }
    Ok(paths)
}

/// What is no plain file reads as one that somebody wrote.
fn read(path: &Path) -> io::Result<String> {
    if !path.symlink_metadata()?.is_file() {
        return Ok(String::new());
    }
    // Git on Windows changes line ends without anyone editing.
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.replace("\r\n", "\n"))
}

fn is_unedited(path: &str, found: &str) -> bool {
    Sealed::read(path, found).is_some_and(|sealed| sealed.is_unedited())
}

fn imports(source: &str, path: &str) -> bool {
    let stem = Path::new(path).file_stem().unwrap_or_default().display();
    let ends = ["'", "\"", ".js", ".ts"];
    [".", TOOLS_FOLDER].iter().any(|folder| ends.iter().any(|end| source.contains(&format!("{folder}/{stem}{end}"))))
}
