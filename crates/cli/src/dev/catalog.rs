//! The tools that the dashboard shows and edits. The files on disk are the truth, so both are read again when they change.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use machvive_audit::Finding;
use machvive_openapi::dashboard::{Detail, Edit, InputPlace, Overview, ToolRow};
use machvive_openapi::{Api, Override, Plan, Risk, SETTINGS_FILE, Settings, Tool, emit};

use super::forward;
use crate::audit::report::Tally;

/// Findings by their tool's name. Those about all the tools have the empty name.
struct ByTool(HashMap<String, Vec<Finding>>);

impl ByTool {
    fn of(&self, name: &str) -> &[Finding] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

pub struct Catalog {
    root: PathBuf,
    document: PathBuf,
    shown: String,
    given_base_url: Option<String>,
    api: Api,
    modified: Vec<Option<SystemTime>>,
    /// The latest audit of the enabled tools, and the settings that it was made under.
    audit: Option<(Settings, ByTool)>,
}

impl Catalog {
    pub fn open(root: PathBuf, document: PathBuf, shown: String, given_base_url: Option<String>) -> Result<Self> {
        let api = Api::open(&document)?;
        Ok(Self { root, document, shown, given_base_url, modified: modified(&api), api, audit: None })
    }

    /// The one place to which requests may be forwarded.
    pub fn base_url(&mut self) -> Result<Option<String>> {
        let settings = self.refresh()?;
        let candidates = [self.given_base_url.as_ref(), settings.base_url.as_ref(), self.api.servers.first()];
        Ok(candidates.into_iter().flatten().next().and_then(|url| forward::base_url(url).ok()))
    }

    pub fn overview(&mut self) -> Result<Overview> {
        let base_url = self.base_url()?;
        let (title, document, skipped) = (self.api.title.clone(), self.shown.clone(), self.api.skipped.clone());
        self.audited(|plan, findings| {
            Ok(Overview {
                title,
                document,
                base_url,
                skipped,
                notes: plan.notes.clone(),
                excluded: plan.excluded.iter().map(ToString::to_string).collect(),
                findings: findings.of("").to_vec(),
                tools: plan.tools.iter().map(|tool| row(tool, Tally::of(findings.of(&tool.name)))).collect(),
            })
        })
    }

    pub fn detail(&mut self, key: &str) -> Result<Detail> {
        self.audited(|plan, findings| {
            let tool = find(plan, key)?;
            Ok(Detail {
                descriptor: serde_json::from_value(tool.descriptor())?,
                route: emit::route(tool, plan),
                inputs: InputPlace::all_of(tool.operation),
                findings: if tool.is_enabled() { findings.of(&tool.name).to_vec() } else { plan.audit([tool]) },
                documented: tool.operation.description_or_route(),
                guarded: tool.operation.is_guarded,
                rules_off: tool.overridden.rules_off.clone(),
            })
        })
    }

    pub fn edit(&mut self, key: &str, edit: Edit) -> Result<()> {
        let mut settings = self.refresh()?;
        let plan = Plan::new(&self.api, &mut settings);
        let tool = find(&plan, key)?;
        let mut changed = tool.overridden.clone();
        if let Some(text) = edit.description.as_deref().map(str::trim) {
            changed.description =
                (!text.is_empty() && text != tool.operation.description_or_route()).then(|| text.to_owned());
        }
        if let Some(enabled) = edit.enabled {
            let is_dangerous = enabled && tool.operation.risk == Risk::Destructive;
            ensure!(edit.acknowledged || !is_dangerous, "{} is destructive, and that must be acknowledged", tool.name);
            changed.enabled = (enabled != tool.is_enabled_by_default()).then_some(enabled);
            changed.acknowledged = is_dangerous;
        }
        changed.rules_off = edit.rules_off.unwrap_or(changed.rules_off);

        if changed == Override::default() {
            settings.overrides.shift_remove(key);
        } else {
            settings.overrides.insert(key.to_owned(), changed);
        }
        settings.save(&self.root).with_context(|| format!("cannot write {SETTINGS_FILE}"))
    }

    fn refresh(&mut self) -> Result<Settings> {
        if modified(&self.api) != self.modified {
            self.api = Api::open(&self.document)?;
            (self.modified, self.audit) = (modified(&self.api), None);
        }
        Ok(Settings::load(&self.root)?)
    }

    /// Calls `view` with today's plan, and its findings.
    fn audited<T>(&mut self, view: impl FnOnce(&Plan, &ByTool) -> Result<T>) -> Result<T> {
        let mut settings = self.refresh()?;
        let plan = Plan::new(&self.api, &mut settings);
        self.audit.take_if(|(audited, _)| *audited != settings);
        let (_, by_tool) = self.audit.get_or_insert_with(|| {
            let mut by_tool = HashMap::<_, Vec<_>>::new();
            for finding in plan.audit(plan.enabled()) {
                by_tool.entry(finding.tool.clone().unwrap_or_default()).or_default().push(finding);
            }
            (settings, ByTool(by_tool))
        });
        view(&plan, by_tool)
    }
}

fn row(tool: &Tool, tally: Tally) -> ToolRow {
    let operation = tool.operation;
    let text = [tool.name.as_str(), &operation.label, &operation.tags.join(" "), &tool.description()].join(" ");
    ToolRow {
        key: tool.stable_key.clone(),
        name: tool.name.clone(),
        method: operation.route.method.clone(),
        path: operation.route.path.clone(),
        risk: operation.risk,
        enabled: tool.is_enabled(),
        errors: tally.errors,
        warnings: tally.warnings,
        text: text.to_lowercase(),
    }
}

fn find<'a>(plan: &'a Plan, key: &str) -> Result<&'a Tool<'a>> {
    plan.tools.iter().find(|tool| tool.stable_key == key).with_context(|| format!("no tool has the key {key}"))
}

fn modified(api: &Api) -> Vec<Option<SystemTime>> {
    api.files.iter().map(|file| file.metadata().and_then(|metadata| metadata.modified()).ok()).collect()
}
