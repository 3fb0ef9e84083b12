//! The tools that a document and the user's settings give together, and their audit.

use std::collections::HashSet;

use machvive_audit::{Finding, Rule, RulesOff, audit_tools};
use serde_json::{Value, json};

use crate::identity::identify;
use crate::operation::servers;
use crate::{Api, Operation, Override, Rename, Risk, SETTINGS_FILE, Settings, exclude};

/// One operation as a tool.
#[derive(Debug)]
pub struct Tool<'a> {
    pub name: String,
    pub stable_key: String,
    pub operation: &'a Operation,
    /// What the settings say of it.
    pub overridden: Override,
}

impl Tool<'_> {
    pub fn is_enabled_by_default(&self) -> bool {
        self.operation.risk == Risk::Read && !self.operation.is_guarded
    }

    pub fn is_enabled(&self) -> bool {
        self.overridden.enabled.unwrap_or_else(|| self.is_enabled_by_default())
    }

    pub fn description(&self) -> String {
        self.overridden.description.clone().unwrap_or_else(|| self.operation.description_or_route())
    }

    /// What `defineTool` gets, but for `execute`.
    pub fn descriptor(&self) -> Value {
        let Operation { risk, title, input_schema, .. } = self.operation;
        let mut descriptor = json!({ "stableKey": self.stable_key, "name": self.name });
        if let Some(title) = title {
            descriptor["title"] = title.as_str().into();
        }
        descriptor["description"] = self.description().into();
        descriptor["inputSchema"] = input_schema.clone();
        // An API's answers hold what its users wrote.
        descriptor["annotations"] = json!({ "readOnlyHint": *risk == Risk::Read, "untrustedContentHint": true });
        if *risk == Risk::Destructive {
            descriptor["annotations"]["consequentialHint"] = true.into();
        }
        descriptor
    }

    /// The findings that only a generated tool can have.
    fn findings(&self) -> Vec<Finding> {
        let Operation { label, risk, description, exposure, .. } = self.operation;
        let mut findings: Vec<_> = exposure.findings().collect();
        if *risk == Risk::Destructive && self.is_enabled() && !self.overridden.acknowledged {
            let fix = format!("Add \"acknowledged\": true to its override in {SETTINGS_FILE}, or switch it off.");
            let message = format!("{label} is destructive and enabled, and nobody has acknowledged that.");
            findings.push(Finding::new(Rule::UnacknowledgedDestructive, "/annotations", message, fix));
        }
        if description.is_none() && self.overridden.description.is_none() {
            let fix = "Give the operation a summary, or write a description in `machvive dev`.";
            let message = format!("The document does not describe {label}, so the agent sees only its route.");
            findings.push(Finding::new(Rule::UndescribedOperation, "/description", message, fix));
        }
        findings
    }
}

/// Everything that generation decides.
#[derive(Debug)]
pub struct Plan<'a> {
    /// In the document's order, enabled or not.
    pub tools: Vec<Tool<'a>>,
    /// The routes that `safety.exclude` drops.
    pub excluded: Vec<&'a str>,
    pub renames: Vec<Rename>,
    /// Settings that have no effect, as sentences.
    pub notes: Vec<String>,
    /// Where the generated code sends requests; empty for the page's own origin.
    pub base_url: String,
    /// Whether the user chose `base_url`, which then stands for an operation's own server too.
    pub is_base_url_chosen: bool,
    off: RulesOff,
}

impl<'a> Plan<'a> {
    /// Names the operations and applies the settings, which gain the keys of new operations.
    pub fn new(api: &'a Api, settings: &mut Settings) -> Self {
        let identities = identify(&api.operations, &mut settings.keys);
        let (mut tools, mut excluded, mut renames) = (Vec::new(), Vec::new(), Vec::new());
        let mut off = RulesOff::default();
        let mut used = HashSet::from([RulesOff::EVERY_TOOL.to_owned()]);
        let mut used_patterns = HashSet::new();

        for (operation, identity) in api.operations.iter().zip(identities) {
            let (name, stable_key) = (identity.name, identity.key);
            let earlier_name = identity.earlier_name.as_ref().unwrap_or(&name);
            let overridden = take_override(settings, &stable_key, [earlier_name, &name]);
            used.insert(stable_key.clone());
            let patterns = settings.safety.exclude.iter().filter(|pattern| exclude::covers(pattern, operation, &name));
            let patterns: Vec<_> = patterns.cloned().collect();
            if patterns.is_empty() {
                overridden.rules_off.iter().for_each(|&rule| off.insert(&name, rule));
                renames.extend(identity.rename);
                tools.push(Tool { name, stable_key, operation, overridden });
            } else {
                excluded.push(operation.label.as_str());
                used_patterns.extend(patterns);
            }
        }
        let everywhere = settings.overrides.get(RulesOff::EVERY_TOOL).into_iter().flat_map(|all| &all.rules_off);
        everywhere.for_each(|&rule| off.insert(RulesOff::EVERY_TOOL, rule));

        let idle_overrides = settings.overrides.keys().filter(|key| !used.contains(*key));
        let idle_patterns = settings.safety.exclude.iter().filter(|pattern| !used_patterns.contains(*pattern));
        let notes = (idle_overrides.map(|key| format!("The override {key:?} matches no tool; it is kept.")))
            .chain(idle_patterns.map(|pattern| format!("The exclusion {pattern:?} matches no operation.")));
        let base_url = settings.base_url.clone().or_else(|| servers::for_visitors(&api.servers)).unwrap_or_default();
        Self {
            tools,
            excluded,
            renames,
            notes: notes.collect(),
            base_url,
            is_base_url_chosen: settings.base_url.is_some(),
            off,
        }
    }

    pub fn enabled(&self) -> impl Iterator<Item = &Tool<'a>> {
        self.tools.iter().filter(|tool| tool.is_enabled())
    }

    /// Audits these tools as one page's. A finding's `index` counts among them.
    pub fn audit<'t>(&self, tools: impl IntoIterator<Item = &'t Tool<'t>>) -> Vec<Finding> {
        let tools: Vec<_> = tools.into_iter().collect();
        let descriptors: Vec<_> = tools.iter().map(|tool| tool.descriptor()).collect();
        let mut findings = audit_tools(&descriptors, &self.off);
        for (index, tool) in tools.iter().enumerate() {
            let own = tool.findings().into_iter().map(|finding| finding.about(&tool.name, Some(index)));
            findings.extend(own.filter(|finding| !self.off.silences(finding)));
        }
        findings.sort_by_key(|finding| (finding.index, finding.severity));
        findings
    }
}

/// A tool's override. One that the user filed under its name moves to its key, where a rename cannot orphan it.
fn take_override(settings: &mut Settings, key: &str, names: [&String; 2]) -> Override {
    for name in names {
        if let Some(named) = settings.overrides.shift_remove(name) {
            let held = settings.overrides.entry(key.to_owned()).or_default();
            held.description = named.description.or(held.description.take());
            held.enabled = named.enabled.or(held.enabled);
            held.acknowledged |= named.acknowledged;
            held.rules_off.extend(named.rules_off);
        }
    }
    settings.overrides.get(key).cloned().unwrap_or_default()
}
