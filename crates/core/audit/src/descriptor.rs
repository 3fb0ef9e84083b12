//! The rules that need one descriptor and no other.

use machvive_model::ToolName;
use machvive_model::pointer;
use serde_json::Value;

use crate::hidden::first_hidden;
use crate::instructions::first_order;
use crate::sites::{Branches, Site, sites};
use crate::words::{among, stem, words};
use crate::{Action, Finding, Rule, budget, conflicts, examples, params, schema};

pub(crate) const PREPARING: &str = "prepare preview propose draft stage request quote review";
pub(crate) const CONFIRMING: &str = "confirm commit approve finalize finalise";
/// A token of such a kind signs someone in.
const SIGNING_IN: &str = "access refresh auth api bearer session id csrf";

/// A descriptor as a page gave it: any member may be missing or of the wrong type.
pub(crate) struct Tool<'a> {
    pub index: usize,
    pub name: &'a str,
    pub description: &'a str,
    pub action: Option<Action>,
    pub descriptor: &'a Value,
}

impl<'a> Tool<'a> {
    pub fn new(index: usize, descriptor: &'a Value) -> Self {
        let text = |key| descriptor[key].as_str().unwrap_or_default();
        let (name, description) = (text("name"), text("description"));
        Self { index, name, description, action: Action::of(name, description), descriptor }
    }

    pub fn hints(&self, annotation: &str) -> bool {
        self.descriptor["annotations"][annotation] == true
    }

    /// For a form tool: whether it submits without the person pressing its button.
    pub fn auto_submits(&self) -> Option<bool> {
        self.descriptor["form"].as_object().map(|form| form.get("autosubmit").is_some_and(|auto| auto == true))
    }

    /// Whether its name, or the verb of its description, is among these.
    pub fn is_step(&self, verbs: &str) -> bool {
        let opening = self.description.split_whitespace().next().unwrap_or_default().to_lowercase();
        among(stem(&opening), verbs) || words(self.name).iter().any(|word| among(word, verbs))
    }

    /// Whether this field is the token that one half of a prepare and confirm pair passes to the other.
    pub fn hands_over(&self, field: &str) -> bool {
        let field = words(field);
        field.last().is_some_and(|noun| noun == "token")
            && !field.iter().chain(&words(self.name)).any(|word| among(word, SIGNING_IN) || word == "password")
            && (self.is_step(PREPARING) || self.is_step(CONFIRMING))
    }

    pub fn check(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        findings.extend(self.check_name());
        findings.extend(self.check_description());
        findings.extend(self.check_read_only());
        findings.extend(self.check_controls());
        for key in ["title", "description", "inputSchema", "outputSchema"] {
            check_texts(key, &self.descriptor[key], &mut vec![key.to_owned()], &mut findings);
        }
        self.check_schema(&mut findings);
        findings.extend(schema::invalid_output(&self.descriptor["outputSchema"]));
        findings
    }

    fn check_name(&self) -> Option<Finding> {
        if let Err(error) = self.name.parse::<ToolName>() {
            let fix = "Use 1 to 128 letters, digits, underscores, hyphens and dots.";
            return Some(Finding::new(Rule::InvalidName, "/name", format!("Browsers refuse this name: {error}."), fix));
        }
        (self.name.len() > budget::NAME).then(|| {
            let message = format!("The name has {} characters.", self.name.len());
            Finding::new(Rule::LongName, "/name", message, format!("Shorten it to {}.", budget::NAME))
        })
    }

    fn check_description(&self) -> Option<Finding> {
        if self.description.trim().is_empty() {
            let fix = "Say what the tool does and what it returns: agents choose tools by this text.";
            return Some(Finding::new(Rule::MissingDescription, "/description", "The tool has no description.", fix));
        }
        let length = self.description.chars().count();
        (length > budget::DESCRIPTION).then(|| {
            let fix = format!("Shorten it to {}; describe each param in the schema.", budget::DESCRIPTION);
            Finding::new(
                Rule::LongDescription,
                "/description",
                format!("The description has {length} characters."),
                fix,
            )
        })
    }

    fn check_read_only(&self) -> Option<Finding> {
        let action = self.action.filter(|_| self.hints("readOnlyHint"))?;
        Some(Finding::new(
            Rule::FalseReadOnly,
            "/annotations/readOnlyHint",
            format!("The tool is marked read-only, but its name or description says that it {}.", action.verb()),
            "Remove readOnlyHint: agents run read-only tools without asking.",
        ))
    }

    fn check_controls(&self) -> Option<Finding> {
        let message = match self.descriptor["unnamedControls"].as_u64()? {
            0 => return None,
            1 => "A control that the form needs has no name, so an agent cannot fill it.".to_owned(),
            count => format!("{count} controls that the form needs have no name, so an agent cannot fill them."),
        };
        let fix = "Give each a name attribute. An id is not enough: only named controls become params.";
        Some(Finding::new(Rule::UnnamedControl, "/inputSchema", message, fix))
    }

    fn check_schema(&self, findings: &mut Vec<Finding>) {
        let input = &self.descriptor["inputSchema"];
        if input.is_null() {
            return;
        }
        match schema::compile_input(input) {
            Ok(parts) => {
                conflicts::check(input, &parts, findings);
                examples::check(input, &parts, findings);
            }
            Err(finding) => findings.push(*finding),
        }
        for site in sites(input, Branches::Together) {
            schema::unknown_required(&site, findings);
            params::check(self, &site, findings);
            findings.extend(self.check_secret(&site));
        }
    }

    fn check_secret(&self, site: &Site) -> Option<Finding> {
        let name = site.name?;
        let inputs = self.descriptor["secretParams"].as_array();
        let is_secret_input = site.depth == 1 && inputs.is_some_and(|inputs| inputs.iter().any(|input| input == name));
        if !is_secret_input && (!schema::is_secret(site) || self.hands_over(name)) {
            return None;
        }
        // A form's hidden token is not the person's to type.
        let is_typed = is_secret_input || !name.to_lowercase().contains("token");
        Some(if self.auto_submits() == Some(true) && is_typed {
            Finding::new(
                Rule::AutoSubmitsSecret,
                site.place(),
                format!("The form submits {name:?} without the person seeing it."),
                "Remove toolautosubmit, so that the person checks and submits the form.",
            )
        } else {
            Finding::new(
                Rule::SecretParam,
                site.place(),
                format!("{name:?} is a secret, and would pass through the agent."),
                "Use the page's own session, or let the person type it into the page.",
            )
        })
    }
}

/// Checks the prose at any depth. `path` leads to `value`.
fn check_texts(key: &str, value: &Value, path: &mut Vec<String>, findings: &mut Vec<Finding>) {
    let mut descend = |key: &str, value: &Value| {
        path.push(key.to_owned());
        check_texts(key, value, path, findings);
        path.pop();
    };
    match value {
        Value::Object(members) => members.iter().for_each(|(key, value)| descend(key, value)),
        Value::Array(items) => items.iter().enumerate().for_each(|(at, item)| descend(&at.to_string(), item)),
        Value::String(text) if matches!(key, "description" | "title" | "$comment") => {
            let place = || path.iter().fold(String::new(), |place, key| pointer::join(&place, key));
            if let Some(order) = first_order(text) {
                let fix = "Describe what the tool does. Enforce rules in its code, where an agent cannot skip them.";
                let message = format!("The text gives the agent an order: {order:?}.");
                findings.push(Finding::new(Rule::InstructsAgent, place(), message, fix));
            }
            if let Some(hidden) = first_hidden(text) {
                let message = format!("The text holds U+{:04X}, which people do not see.", u32::from(hidden));
                findings.push(Finding::new(Rule::HiddenCharacters, place(), message, "Delete it, or retype the text."));
            }
        }
        _ => {}
    }
}
