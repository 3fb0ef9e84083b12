//! The tools that the dashboard shows and edits. The files on disk are the truth, so they are read again when they change.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use machvive_openapi::dashboard::{Detail, Edit, Overview, ToolRow};
use machvive_openapi::{Api, Override, Risk, SETTINGS_FILE, Settings, Tool};

use super::snapshot::{Snapshot, absent_rows, detail, row};

/// What the command line says.
pub struct Setup {
    pub root: PathBuf,
    pub document: PathBuf,
    /// The document's path from the root.
    pub shown: String,
    pub base_url: Option<String>,
    pub auth: Vec<(String, String)>,
}

pub struct Catalog {
    setup: Setup,
    /// The document and the files that it refers to, as of the last time that it could be read.
    files: Vec<PathBuf>,
    /// Each with the stamp that its files had just before they were read.
    api: Option<(u64, Result<Arc<Api>>)>,
    snapshot: Option<(u64, Snapshot)>,
    /// Every tool that has been shown, so that one that goes can be accounted for.
    shown_rows: Vec<ToolRow>,
}

impl Catalog {
    pub fn open(setup: Setup) -> Result<Self> {
        let files = vec![setup.document.clone()];
        let mut catalog = Self { setup, files, api: None, snapshot: None, shown_rows: Vec::new() };
        catalog.current()?;
        Ok(catalog)
    }

    /// A text that changes when a file is saved, and when the command is started again.
    pub fn revision(&self) -> String {
        format!("{} {} {}", std::process::id(), stamp(&self.files), self.settings_stamp())
    }

    /// Where Run sends the requests of an operation that has no server of its own.
    pub fn base_url(&mut self) -> Result<Option<String>> {
        Ok(self.current()?.server(None))
    }

    /// The only places to which requests may be forwarded.
    pub fn servers(&mut self) -> Result<Vec<String>> {
        let snapshot = self.current()?;
        Ok(snapshot.plan().tools.iter().filter_map(|tool| snapshot.server(Some(tool.operation))).collect())
    }

    pub fn overview(&mut self) -> Result<Overview> {
        let (project, document) = (self.setup.document.display().to_string(), self.setup.shown.clone());
        let (project, auth) = (format!("{} {project}", self.setup.root.display()), self.setup.auth.clone());
        let shown_rows = self.shown_rows.clone();
        let snapshot = self.current()?;
        let (api, plan) = (snapshot.api(), snapshot.plan());
        let tools: Vec<_> =
            plan.tools.iter().enumerate().map(|(at, tool)| row(tool, snapshot.findings(Some(at)))).collect();
        let overview = Overview {
            project,
            document,
            auth: auth.into_iter().collect(),
            title: api.title.clone(),
            base_url: snapshot.server(None),
            absent: absent_rows(snapshot, shown_rows),
            tools,
            findings: snapshot.findings(None).to_vec(),
            skipped: api.skipped.clone(),
            excluded: plan.excluded.iter().map(ToString::to_string).collect(),
            notes: plan.notes.clone(),
            unmet: plan.unmet.clone(),
        };
        self.shown_rows = [overview.tools.as_slice(), &overview.absent].concat();
        Ok(overview)
    }

    pub fn detail(&mut self, key: &str) -> Result<Detail> {
        let snapshot = self.current()?;
        detail(snapshot, snapshot.index_of(key)?)
    }

    pub fn edit(&mut self, key: &str, edit: Edit) -> Result<()> {
        let snapshot = self.current()?;
        let changed = edited(&snapshot.plan().tools[snapshot.index_of(key)?], edit)?;
        let mut settings = snapshot.settings.clone();
        if changed == Override::default() {
            settings.overrides.shift_remove(key);
        } else {
            settings.overrides.insert(key.to_owned(), changed);
        }
        // Two saves may fall within one tick of the file's clock.
        self.snapshot = None;
        settings.save(&self.setup.root).with_context(|| format!("cannot write {SETTINGS_FILE}"))
    }

    fn settings_stamp(&self) -> u64 {
        stamp(&[self.setup.root.join(SETTINGS_FILE)])
    }

    /// What the files say now.
    fn current(&mut self) -> Result<&Snapshot> {
        let (api, now) = (self.current_api()?, self.settings_stamp());
        let kept = self.snapshot.take().filter(|(stamp, _)| *stamp == now);
        let snapshot = match kept {
            Some((_, snapshot)) => snapshot,
            None => Snapshot::new(api, Settings::load(&self.setup.root)?, self.setup.base_url.clone()),
        };
        Ok(&self.snapshot.insert((now, snapshot)).1)
    }

    fn current_api(&mut self) -> Result<Arc<Api>> {
        let before = stamp(&self.files);
        self.api.take_if(|(stamp, _)| *stamp != before);
        let (_, api) = self.api.get_or_insert_with(|| {
            self.snapshot = None;
            let api = Api::open(&self.setup.document);
            let other_files = api.as_ref().ok().map(|api| &api.files).filter(|files| **files != self.files);
            let read_at = other_files.map_or(before, |files| stamp(files));
            other_files.inspect(|files| self.files.clone_from(files));
            (read_at, api.map(Arc::new).map_err(Into::into))
        });
        api.as_ref().cloned().map_err(|error| anyhow!("{error:#}"))
    }
}

/// The tool's override after an edit.
fn edited(tool: &Tool, edit: Edit) -> Result<Override> {
    let mut changed = tool.overridden.clone();
    if let Some(text) = edit.description.as_deref().map(str::trim) {
        changed.description =
            (!text.is_empty() && text != tool.operation.description_or_route()).then(|| text.to_owned());
    }
    if let Some(enabled) = edit.enabled {
        let is_dangerous = enabled && tool.risk() == Risk::Destructive;
        ensure!(edit.acknowledged || !is_dangerous, "{} is destructive, and that must be acknowledged", tool.name);
        changed.enabled = (enabled != tool.is_enabled_by_default()).then_some(enabled);
        changed.acknowledged = is_dangerous;
    }
    if let Some(risk) = edit.risk {
        changed.risk = (risk != tool.operation.risk).then_some(risk);
        changed.acknowledged &= risk == Risk::Destructive;
        // A read is on by default, and only the switch may switch a tool on.
        if risk == Risk::Read && !changed.enabled.unwrap_or(tool.is_enabled_by_default()) {
            changed.enabled = Some(false);
        }
    }
    changed.rules_off = edit.rules_off.unwrap_or(changed.rules_off);
    Ok(changed)
}

/// A number that changes when one of the files is written, made or deleted.
fn stamp(files: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    files.iter().for_each(|file| file.metadata().ok().map(|it| (it.modified().ok(), it.len())).hash(&mut hasher));
    hasher.finish()
}
