//! The audit of a list of tools, and the rules that compare the tools of one page.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::Value;

use crate::descriptor::{CONFIRMING, PREPARING, Tool};
use crate::words::{among, words};
use crate::{Finding, Rule, RulesOff};

const MAX_TOOLS: usize = 40;

/// Audits descriptors. The findings come in the order of the tools, each tool's errors first.
///
/// Descriptors with different `source` members belong to different pages or frames, where names may repeat.
pub fn audit_tools(descriptors: &[Value], off: &RulesOff) -> Vec<Finding> {
    audit_checked(descriptors, descriptors.iter().map(check_tool).collect(), off)
}

/// The part of the audit that needs one descriptor alone, and takes most of the time.
pub fn check_tool(descriptor: &Value) -> Vec<Finding> {
    Tool::new(0, descriptor).check()
}

/// As [`audit_tools`], for a caller that has run [`check_tool`] on each descriptor, perhaps on several threads.
pub fn audit_checked(descriptors: &[Value], mut checks: Vec<Vec<Finding>>, off: &RulesOff) -> Vec<Finding> {
    let mut pages = IndexMap::<_, Vec<_>>::new();
    for (index, descriptor) in descriptors.iter().enumerate() {
        pages.entry(descriptor["source"].as_str()).or_default().push(Tool::new(index, descriptor));
    }
    // One page may prepare what another confirms.
    let steps = Steps::of(pages.values().flatten());
    let mut findings: Vec<_> = pages.values().flat_map(|tools| audit_page(tools, &steps, &mut checks)).collect();
    findings.retain(|finding| !off.silences(finding));
    findings.sort_by_key(|finding| (finding.index, finding.severity));
    findings
}

fn audit_page(tools: &[Tool], steps: &Steps, checks: &mut [Vec<Finding>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut names = HashSet::new();
    let mut likenesses = HashMap::new();
    for tool in tools {
        let clash = if tool.name.is_empty() || names.insert(tool.name) {
            similar(tool, &mut likenesses)
        } else {
            let message = "An earlier tool has this name, so the browser refuses this one.";
            Some(Finding::new(Rule::DuplicateName, "/name", message, "Rename one, or register the tool only once."))
        };
        let own = std::mem::take(&mut checks[tool.index]).into_iter().chain(clash).chain(steps.unconfirmed(tool));
        findings.extend(own.map(|finding| finding.about(tool.name, Some(tool.index))));
    }
    if tools.len() > MAX_TOOLS {
        let message = format!("There are {} tools; agents choose worse among more than {MAX_TOOLS}.", tools.len());
        let fix = "Register a tool only while it is of use, and merge tools that do nearly the same.";
        findings.push(Finding::new(Rule::TooManyTools, "", message, fix));
    }
    findings
}

/// What makes two tools alike. One word of difference is enough to choose by: "open orders", "closed orders".
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Name(String),
    Purpose { params: BTreeSet<&'a String>, words: Vec<String> },
}

fn similar<'a>(tool: &Tool<'a>, likenesses: &mut HashMap<Likeness<'a>, &'a str>) -> Option<Finding> {
    let params = tool.descriptor["inputSchema"]["properties"].as_object().into_iter().flat_map(|params| params.keys());
    let described = words(tool.description).into_iter().filter(|word| !among(word, "a an the"));
    let described: Vec<_> = described.map(|word| word.trim_end_matches('s').to_owned()).collect();

    let mut own = vec![Likeness::Name(words(tool.name).concat())];
    own.extend((!described.is_empty()).then(|| Likeness::Purpose { params: params.collect(), words: described }));
    let other = own.iter().find_map(|likeness| likenesses.get(likeness).copied());
    likenesses.extend(own.into_iter().map(|likeness| (likeness, tool.name)));
    other.map(|other| {
        let message = format!("An agent can hardly tell this tool from {other:?}.");
        Finding::new(Rule::SimilarTools, "/description", message, "Merge the two, or say when to use which.")
    })
}

/// The tools that are one half of a prepare and confirm pair.
struct Steps {
    /// The other words in the names of the tools that prepare something.
    prepared: HashSet<String>,
    confirmed: HashSet<String>,
}

impl Steps {
    fn of<'a>(tools: impl Iterator<Item = &'a Tool<'a>> + Clone) -> Self {
        let subjects = |step: &str| {
            let names = tools.clone().filter(|tool| tool.is_step(step)).flat_map(|tool| words(tool.name));
            names.filter(|word| !among(word, step)).collect()
        };
        Self { prepared: subjects(PREPARING), confirmed: subjects(CONFIRMING) }
    }

    fn unconfirmed(&self, tool: &Tool) -> Option<Finding> {
        let action = tool.action.filter(|action| action.is_irreversible())?;
        let name = words(tool.name);
        let all_in = |subjects: &HashSet<String>| name.iter().all(|word| subjects.contains(word));
        let is_paired = (tool.is_step(CONFIRMING) && !self.prepared.is_empty())
            || (tool.is_step(PREPARING) && !self.confirmed.is_empty())
            || all_in(&self.prepared)
            || all_in(&self.confirmed);
        let person_submits = tool.auto_submits() == Some(false);
        (!is_paired && !person_submits && !tool.hints("consequentialHint")).then(|| {
            Finding::new(
                Rule::UnconfirmedAction,
                "/annotations",
                format!("The tool {} in one call, and nothing tells the agent to ask first.", action.verb()),
                "Set consequentialHint, or split it into a tool that prepares and one that confirms.",
            )
        })
    }
}
