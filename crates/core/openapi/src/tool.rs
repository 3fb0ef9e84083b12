//! One operation as a tool: what the document says of it, with the user's override.

use machvive_audit::{Finding, Rule, takes_secret};
use serde_json::{Value, json};

use crate::{Operation, Override, Risk, SETTINGS_FILE};

/// One operation as a tool.
#[derive(Debug)]
pub struct Tool<'a> {
    /// What agents call it.
    pub name: String,
    /// The name that the document gives it. Its file keeps this under a new `name`, and with it any edits.
    pub module_name: String,
    pub stable_key: String,
    pub operation: &'a Operation,
    /// What the settings say of it.
    pub overridden: Override,
    /// The audit's errors, as sentences, where they keep a wanted tool off.
    pub blocked: Option<String>,
    pub(crate) caution: Option<&'static str>,
    /// The override `*` switches off every tool that has no switch of its own.
    pub(crate) are_all_off: bool,
}

impl Tool<'_> {
    /// The override's risk, or else the one that the document suggests.
    pub fn risk(&self) -> Risk {
        self.overridden.risk.unwrap_or(self.operation.risk)
    }

    /// Why the tool is off by default even if it only reads.
    pub fn caution(&self) -> Option<&'static str> {
        self.caution
    }

    pub fn is_enabled_by_default(&self) -> bool {
        !self.are_all_off && self.risk() == Risk::Read && self.caution().is_none()
    }

    /// Whether the settings or the default ask for the tool.
    pub fn is_wanted(&self) -> bool {
        self.overridden.enabled.unwrap_or_else(|| self.is_enabled_by_default())
    }

    /// Whether agents get the tool: it is wanted, and no error blocks it.
    pub fn is_enabled(&self) -> bool {
        self.blocked.is_none() && self.is_wanted()
    }

    pub fn description(&self) -> String {
        self.new_description().map(str::to_owned).unwrap_or_else(|| self.operation.description_or_route())
    }

    /// The override's description. A blank one stands for the document's.
    pub fn new_description(&self) -> Option<&str> {
        self.overridden.description.as_deref().filter(|text| !text.trim().is_empty())
    }

    /// What the person is asked before each request, if the tool is destructive.
    pub fn confirmation(&self) -> Option<String> {
        let Operation { title, label, .. } = self.operation;
        (self.risk() == Risk::Destructive).then(|| title.as_ref().unwrap_or(label).clone())
    }

    /// What `defineTool` gets, but for `execute`.
    pub fn descriptor(&self) -> Value {
        self.descriptor_with(self.operation.input_schema.clone(), self.operation.output_schema.as_deref().cloned())
    }

    /// The descriptor with these in place of its schemas, which are large to copy.
    pub(crate) fn descriptor_with(&self, input_schema: Value, output_schema: Option<Value>) -> Value {
        let mut descriptor = json!({ "stableKey": self.stable_key, "name": self.name });
        if let Some(title) = &self.operation.title {
            descriptor["title"] = title.as_str().into();
        }
        descriptor["description"] = self.description().into();
        descriptor["inputSchema"] = input_schema;
        if let Some(output_schema) = output_schema {
            descriptor["outputSchema"] = output_schema;
        }
        // An API's answers hold what its users wrote.
        descriptor["annotations"] = json!({ "readOnlyHint": self.risk() == Risk::Read, "untrustedContentHint": true });
        if self.risk() == Risk::Destructive {
            descriptor["annotations"]["consequentialHint"] = true.into();
        }
        descriptor
    }

    /// The findings that only a generated tool can have.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        let Operation { label, description, exposure, .. } = self.operation;
        let mut findings: Vec<_> = exposure.findings().collect();
        if self.risk() == Risk::Destructive && self.is_wanted() && !self.overridden.acknowledged {
            let fix = format!(
                "Acknowledge it in `machvive dev`, or add \"acknowledged\": true to its override in {SETTINGS_FILE}."
            );
            let message = format!("{label} is destructive and enabled, and nobody has acknowledged that.");
            findings.push(Finding::new(Rule::UnacknowledgedDestructive, "/annotations", message, fix));
        }
        if self.risk() == Risk::Read && label.starts_with("DELETE ") {
            let message = format!("{label} deletes, but its override says that it only reads.");
            findings.push(Finding::new(Rule::FalseReadOnly, "/annotations", message, "Set its risk back."));
        }
        if description.is_none() && self.new_description().is_none() {
            let fix = "Give the operation a summary, or write a description in `machvive dev`.";
            let message = format!("The document does not describe {label}, so the agent sees only its route.");
            findings.push(Finding::new(Rule::UndescribedOperation, "/description", message, fix));
        }
        findings
    }

    /// Whether a finding only guesses at the risk from the tool's words, where the method or the user has settled it.
    pub(crate) fn is_risk_guess(&self, finding: &Finding) -> bool {
        let has_new_words =
            (self.name != self.module_name || self.new_description().is_some()) && self.overridden.risk.is_none();
        matches!(finding.rule, Rule::FalseReadOnly | Rule::UnconfirmedAction) && !has_new_words
    }
}

/// See [`Tool::caution`]. `was_on` is whether the last run left the tool on.
pub(crate) fn caution(operation: &Operation, overridden: &Override, was_on: bool) -> Option<&'static str> {
    let is_read = overridden.risk.unwrap_or(operation.risk) == Risk::Read;
    if operation.is_guarded {
        Some("auth or admin")
    } else if is_read && takes_secret(&operation.input_schema) {
        Some("takes a secret")
    } else {
        // A reference that breaks must not switch on a tool that its secrets kept off.
        (operation.exposure.is_partial && !was_on).then_some("broken $ref in its response")
    }
}
