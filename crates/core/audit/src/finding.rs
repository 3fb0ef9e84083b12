//! What a rule reports, and which reports the user has switched off.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Rule, Severity};

/// One problem, where it is, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// `None` for a finding about all the tools together.
    pub tool: Option<String>,
    /// The tool's position in the audited list, since names can repeat.
    pub index: Option<usize>,
    /// A JSON Pointer into the descriptor, or into the logged call.
    pub place: String,
    pub message: String,
    pub fix: String,
}

impl Finding {
    /// A finding that belongs to no tool yet.
    pub fn new(rule: Rule, place: impl Into<String>, message: impl Into<String>, fix: impl Into<String>) -> Self {
        let (place, message, fix) = (place.into(), message.into(), fix.into());
        Self { rule, severity: rule.severity(), tool: None, index: None, place, message, fix }
    }

    #[must_use]
    pub fn about(self, tool: &str, index: Option<usize>) -> Self {
        Self { tool: Some(tool.to_owned()), index, ..self }
    }
}

/// The rules that are switched off, by tool name. The name `*` stands for every tool.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesOff(HashMap<String, Vec<String>>);

impl RulesOff {
    pub const EVERY_TOOL: &str = "*";

    pub fn insert(&mut self, tool: &str, rule: Rule) {
        self.set(tool, rule.id(), true);
    }

    /// The ids of the rules that are off for this name.
    pub fn of(&self, tool: &str) -> &[String] {
        self.0.get(tool).map_or(&[], Vec::as_slice)
    }

    /// Switches a rule off for a tool, or on again.
    pub fn set(&mut self, tool: &str, rule_id: &str, off: bool) {
        let ids = self.0.entry(tool.to_owned()).or_default();
        ids.retain(|id| id != rule_id);
        ids.extend(off.then(|| rule_id.to_owned()));
        self.0.retain(|_, ids| !ids.is_empty());
    }

    pub fn silences(&self, finding: &Finding) -> bool {
        let tools = finding.tool.as_deref().into_iter().chain([Self::EVERY_TOOL]);
        tools.filter_map(|tool| self.0.get(tool)).flatten().any(|id| id == finding.rule.id())
    }
}
