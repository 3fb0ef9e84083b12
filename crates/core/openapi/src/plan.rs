//! The tools that a document and the user's settings give together, and their audit.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use machvive_audit::{Finding, RulesOff, Severity, audit_checked, check_tool};
use machvive_model::ToolName;
use serde::{Deserialize, Serialize};

use crate::identity::{Identity, identify};
use crate::ledger::{Given, State, shape};
use crate::operation::servers;
use crate::{Api, Credential, Override, Rename, Risk, Settings, Tool, exclude, parallel, risk, tool};

/// A tool that was enabled, and whose operation the document still lists but can no longer express.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lost {
    pub name: String,
    #[serde(rename = "stableKey")]
    pub key: String,
    pub route: String,
    pub reason: String,
}

/// Everything that generation decides.
#[derive(Debug, Default)]
pub struct Plan<'a> {
    /// In the document's order, enabled or not.
    pub tools: Vec<Tool<'a>>,
    /// The audit of the enabled tools, and the errors of the blocked ones. A finding's `index` counts in `tools`.
    pub findings: Vec<Finding>,
    /// The routes that `safety.exclude` drops.
    pub excluded: Vec<&'a str>,
    pub renames: Vec<Rename>,
    pub lost: Vec<Lost>,
    /// Settings that are idle and do no harm, as sentences.
    pub notes: Vec<String>,
    /// Settings that ask for something which does not happen, as sentences.
    pub unmet: Vec<String>,
    /// Where the generated code sends requests; empty for the page's own origin.
    pub base_url: String,
    /// Whether the user chose `base_url`, which then stands for an operation's own server too.
    pub is_base_url_chosen: bool,
    off: RulesOff,
}

impl<'a> Plan<'a> {
    /// Names the operations, applies the settings, and switches off each tool in which the audit finds an error.
    /// The settings gain the keys of new operations.
    pub fn new(api: &'a Api, settings: &mut Settings) -> Self {
        let mut plan = Self::audited(api, settings);
        plan.block_faulty_tools();
        plan.record(settings);
        plan
    }

    /// As [`Plan::new`], but a tool stays on despite its errors, and a lost one is given up.
    pub fn forced(api: &'a Api, settings: &mut Settings) -> Self {
        let mut plan = Self::audited(api, settings);
        plan.lost.clear();
        plan.record(settings);
        plan
    }

    pub fn enabled(&self) -> impl Iterator<Item = &Tool<'a>> {
        self.tools.iter().filter(|tool| tool.is_enabled())
    }

    /// The keys and tokens that the page must configure, each with the tools that take it.
    pub fn credentials(&self) -> IndexMap<&Credential, Vec<&Tool<'a>>> {
        let mut credentials = IndexMap::<_, Vec<_>>::new();
        for tool in &self.tools {
            for credential in tool.operation.route.auth.iter().filter(|credential| credential.location != "cookie") {
                credentials.entry(credential).or_default().push(tool);
            }
        }
        credentials
    }

    /// Audits these tools as one page's. A finding's `index` counts among them.
    pub fn audit<'t>(&self, tools: impl IntoIterator<Item = &'t Tool<'t>>) -> Vec<Finding> {
        let tools: Vec<_> = tools.into_iter().collect();
        // An output schema is our own outline: it is valid, and has none of the document's prose.
        let descriptor = |tool: &&Tool| tool.descriptor_with(tool.operation.input_schema.clone(), None);
        let descriptors: Vec<_> = tools.iter().map(descriptor).collect();
        let checks = parallel::in_runs(&descriptors, |descriptors| descriptors.iter().map(check_tool).collect());
        let mut findings = audit_checked(&descriptors, checks, &self.off);
        findings.retain(|finding| !finding.index.is_some_and(|index| tools[index].is_risk_guess(finding)));
        for (index, tool) in tools.iter().enumerate() {
            let own = tool.findings().into_iter().map(|finding| finding.about(&tool.name, Some(index)));
            findings.extend(own.filter(|finding| !self.off.silences(finding)));
        }
        findings.sort_by_key(|finding| (finding.index, finding.severity));
        findings
    }

    fn audited(api: &'a Api, settings: &mut Settings) -> Self {
        let identities = identify(&api.operations, settings);
        let mut plan = Self {
            base_url: settings.base_url.clone().or_else(|| servers::for_visitors(&api.servers)).unwrap_or_default(),
            is_base_url_chosen: settings.base_url.is_some(),
            ..Self::default()
        };
        plan.review_absent(api, &identities, settings);
        plan.add_tools(api, identities, settings);
        plan.review_overrides(settings);
        plan.findings = plan.audit_enabled();
        plan
    }

    fn add_tools(&mut self, api: &'a Api, identities: Vec<Identity>, settings: &Settings) {
        let for_all = override_of(RulesOff::EVERY_TOOL, settings);
        for_all.rules_off.iter().for_each(|&rule| self.off.insert(RulesOff::EVERY_TOOL, rule));
        let are_all_off = for_all.enabled == Some(false);
        let mut used = HashSet::new();
        let mut names: HashSet<_> = identities.iter().map(|identity| identity.name.clone()).collect();
        for (operation, Identity { name: module_name, key, rename, was_on }) in api.operations.iter().zip(identities) {
            let covers = |pattern: &&String| exclude::covers(pattern, &settings.keys[&key], &operation.tags);
            let patterns: Vec<_> = settings.safety.exclude.iter().filter(covers).collect();
            if patterns.is_empty() {
                let overridden = override_of(&key, settings);
                let own_name = self.own_name(&module_name, &overridden, &mut names);
                self.renames.extend(rename.filter(|_| own_name.is_none()));
                let name = own_name.unwrap_or_else(|| module_name.clone());
                overridden.rules_off.iter().for_each(|&rule| self.off.insert(&name, rule));
                let (stable_key, caution) = (key, tool::caution(operation, &overridden, was_on));
                self.tools.push(Tool {
                    name,
                    module_name,
                    stable_key,
                    operation,
                    overridden,
                    blocked: None,
                    caution,
                    are_all_off,
                });
            } else {
                self.excluded.push(&operation.label);
                used.extend(patterns);
            }
        }
        let idle = settings.safety.exclude.iter().filter(|pattern| !used.contains(pattern));
        self.notes.extend(idle.map(|pattern| format!("The exclusion {pattern:?} matches no operation.")));
    }

    /// The override's name for a tool, unless browsers would refuse it or it is `taken`.
    fn own_name(&mut self, documented: &str, overridden: &Override, taken: &mut HashSet<String>) -> Option<String> {
        let name = overridden.name.clone().filter(|name| name != documented)?;
        let obstacle = match name.parse::<ToolName>() {
            Err(error) => error.to_string(),
            Ok(_) if taken.insert(name.clone()) => return Some(name),
            Ok(_) => "another tool has that name".into(),
        };
        self.unmet.push(format!("{documented} cannot be named {name:?}: {obstacle}."));
        None
    }

    /// Goes through the keys that no operation has. Each is removed from the document, or only skipped.
    fn review_absent(&mut self, api: &Api, identities: &[Identity], settings: &mut Settings) {
        let present: HashSet<_> = identities.iter().map(|identity| &identity.key).collect();
        let reasons: HashMap<_, _> =
            api.skipped.iter().map(|skipped| (shape(&skipped.route), &skipped.reason)).collect();
        let absent = settings.keys.iter().filter(|(key, given)| !present.contains(key) && !given.is_removed());
        let mut removed = Vec::new();
        for (key, given) in absent {
            // A whole path is skipped where its own reference is broken.
            let reason = [&given.route, given.method_and_path().1].into_iter().find_map(|at| reasons.get(&shape(at)));
            match reason {
                Some(&reason) if is_still_wanted(key, given, settings) => {
                    let Given { name, route, .. } = given.clone();
                    self.lost.push(Lost { name, key: key.clone(), route, reason: reason.clone() });
                }
                Some(_) => {}
                None => {
                    // One that an override enables is reported with that override.
                    if given.was == Some(State::On) && override_of(key, settings).enabled.is_none() {
                        let Given { name, route, .. } = given;
                        self.notes.push(format!("{name} ({route}) was on, and the document no longer has it."));
                    }
                    removed.push(key.clone());
                }
            }
        }
        for key in removed {
            settings.keys.entry(key).and_modify(|given| given.was = Some(State::Removed));
        }
    }

    /// Reports each override, or part of one, that reaches no tool.
    fn review_overrides(&mut self, settings: &Settings) {
        for (key, overridden) in &settings.overrides {
            let Override { name, description, enabled, risk, acknowledged, .. } = overridden;
            match settings.keys.get(key) {
                Some(given) if given.is_removed() => {
                    let successor = self.tools.iter().find(|tool| tool.operation.label == given.route);
                    let new_name = successor.map_or("the new tool's name".into(), |tool| format!("{:?}", tool.name));
                    let list = if *enabled == Some(true) { &mut self.unmet } else { &mut self.notes };
                    list.push(format!(
                        "The override {key:?} is for {} ({}), which the document no longer has. If that was renamed, \
                         file the override under {new_name}. Otherwise remove it.",
                        given.name, given.route
                    ));
                }
                Some(_) => {}
                None if key == RulesOff::EVERY_TOOL => {
                    if *enabled == Some(true)
                        || *acknowledged
                        || name.is_some()
                        || description.is_some()
                        || risk.is_some()
                    {
                        let only = "can only switch tools and rules off. Say the rest for each tool by its name.";
                        self.unmet.push(format!("The override {key:?} {only}"));
                    }
                }
                None if enabled.is_some() || risk.is_some() || name.is_some() => self.unmet.push(format!(
                    "The override {key:?} matches no tool, so it has no effect. Use a tool's name or stableKey."
                )),
                None => self.notes.push(format!("The override {key:?} matches no tool; it is kept.")),
            }
        }
    }

    fn audit_enabled(&self) -> Vec<Finding> {
        let (places, tools): (Vec<_>, Vec<_>) =
            self.tools.iter().enumerate().filter(|(_, tool)| tool.is_enabled()).unzip();
        let findings = self.audit(tools).into_iter();
        findings.map(|finding| Finding { index: finding.index.map(|index| places[index]), ..finding }).collect()
    }

    fn block_faulty_tools(&mut self) {
        let errors = self.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let errors: Vec<_> = errors.filter(|error| error.index.is_some()).cloned().collect();
        if errors.is_empty() {
            return;
        }
        for errors in errors.chunk_by(|left, right| left.index == right.index) {
            let tool = &mut self.tools[errors[0].index.unwrap_or_default()];
            let mut messages: Vec<_> = errors.iter().map(|error| error.message.as_str()).collect();
            messages.dedup();
            let (name, reason) = (&tool.name, messages.join(" "));
            if tool.overridden.enabled == Some(true) {
                self.unmet.push(format!("{name} is switched on in the settings, but stays off. {reason}"));
            } else if tool.new_description().is_some() && errors.iter().any(|error| error.place == "/description") {
                self.unmet.push(format!("{name} is off because of its description in the settings. {reason}"));
            }
            tool.blocked = Some(reason);
        }
        // Some rules count or compare the enabled tools, which are fewer now.
        self.findings = self.audit_enabled().into_iter().chain(errors).collect();
        self.findings.sort_by_key(|finding| (finding.index, finding.severity));
    }

    /// Notes in the ledger which tools are on, so that a later run knows what it loses.
    fn record(&self, settings: &mut Settings) {
        let on = self.enabled().map(|tool| &tool.stable_key).chain(self.lost.iter().map(|lost| &lost.key));
        let on: HashSet<_> = on.collect();
        for (key, given) in settings.keys.iter_mut().filter(|(_, given)| !given.is_removed()) {
            given.was = Some(if on.contains(key) { State::On } else { State::Off });
        }
    }
}

fn override_of(key: &str, settings: &Settings) -> Override {
    settings.overrides.get(key).cloned().unwrap_or_default()
}

/// Whether a tool whose operation cannot be read now would be on otherwise.
fn is_still_wanted(key: &str, given: &Given, settings: &Settings) -> bool {
    let was_on = given.was.map(|was| was == State::On).unwrap_or_else(|| {
        let ((method, path), id) = (given.method_and_path(), given.operation_id.as_deref());
        Risk::of(&method.to_ascii_lowercase(), path, id, None) == Risk::Read && !risk::is_guarded(path, id, &[])
    });
    let by_default = was_on && override_of(RulesOff::EVERY_TOOL, settings).enabled != Some(false);
    let is_excluded = settings.safety.exclude.iter().any(|pattern| exclude::covers(pattern, given, &[]));
    override_of(key, settings).enabled.unwrap_or(by_default) && !is_excluded
}
