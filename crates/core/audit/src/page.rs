//! The audit of a list of tools, and the rules that compare the tools of one page.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use indexmap::IndexMap;
use serde_json::Value;

use crate::descriptor::Tool;
use crate::words::{among, words};
use crate::{Finding, Rule, RulesOff};

const MAX_TOOLS: usize = 40;
/// From this many words on, descriptions that differ by one word count as the same.
const LONG_ENOUGH: usize = 8;
const PREPARING: &str = "prepare preview propose draft stage request quote review";
const CONFIRMING: &str = "confirm commit approve finalize finalise";

/// Audits descriptors. The findings come in the order of the tools, each tool's errors first.
///
/// Descriptors with different `source` members belong to different pages or frames, where names may repeat.
pub fn audit_tools(descriptors: &[Value], off: &RulesOff) -> Vec<Finding> {
    let mut pages = IndexMap::<_, Vec<_>>::new();
    for (index, descriptor) in descriptors.iter().enumerate() {
        pages.entry(descriptor["source"].as_str()).or_default().push(Tool::new(index, descriptor));
    }
    let mut findings: Vec<_> = pages.values().flat_map(|tools| audit_page(tools)).collect();
    findings.retain(|finding| !off.silences(finding));
    findings.sort_by_key(|finding| (finding.index, finding.severity));
    findings
}

fn audit_page(tools: &[Tool]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut names = HashSet::new();
    let mut likenesses = HashMap::new();
    let steps = Steps::of(tools);
    for tool in tools {
        let clash = if tool.name.is_empty() || names.insert(tool.name) {
            similar(tool, &mut likenesses)
        } else {
            let message = "An earlier tool has this name, so the browser refuses this one.";
            Some(Finding::new(Rule::DuplicateName, "/name", message, "Rename one, or register the tool only once."))
        };
        let own = tool.check().into_iter().chain(clash).chain(steps.unconfirmed(tool));
        findings.extend(own.map(|finding| finding.about(tool.name, Some(tool.index))));
    }
    if tools.len() > MAX_TOOLS {
        let message = format!("There are {} tools; agents choose worse among more than {MAX_TOOLS}.", tools.len());
        let fix = "Register a tool only while it is of use, and merge tools that do nearly the same.";
        findings.push(Finding::new(Rule::TooManyTools, "", message, fix));
    }
    findings
}

/// Compares by hashes, so that the time grows with the number of tools and not with its square.
fn similar<'a>(tool: &Tool<'a>, likenesses: &mut HashMap<u64, &'a str>) -> Option<Finding> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let params = tool.descriptor["inputSchema"]["properties"].as_object().into_iter().flatten();
    let params = hasher.hash_one(params.map(|(name, _)| name).collect::<BTreeSet<_>>());
    let described = words(tool.description).into_iter().filter(|word| !among(word, "a an the"));
    let described: BTreeSet<u64> = described.map(|word| hasher.hash_one(word.trim_end_matches('s'))).collect();
    let whole = described.iter().fold(params, |sum, word| sum.wrapping_add(*word));

    let mut own = vec![hasher.hash_one(words(tool.name).concat())];
    own.extend((!described.is_empty()).then_some(whole));
    if described.len() >= LONG_ENOUGH {
        own.extend(described.iter().map(|word| whole.wrapping_sub(*word)));
    }
    let other = own.iter().find_map(|likeness| likenesses.get(likeness).copied());
    likenesses.extend(own.into_iter().map(|likeness| (likeness, tool.name)));
    other.map(|other| {
        let message = format!("An agent can hardly tell this tool from {other:?}.");
        Finding::new(Rule::SimilarTools, "/description", message, "Merge the two, or say when to use which.")
    })
}

/// The page's tools that are one half of a prepare and confirm pair.
struct Steps {
    /// The other words in the names of the tools that prepare something.
    prepared: HashSet<String>,
    confirmed: HashSet<String>,
}

impl Steps {
    fn of(tools: &[Tool]) -> Self {
        let subjects = |step: &str| {
            let names = tools.iter().map(|tool| words(tool.name));
            let steps = names.filter(|name| name.iter().any(|word| among(word, step)));
            steps.flatten().filter(|word| !among(word, step)).collect()
        };
        Self { prepared: subjects(PREPARING), confirmed: subjects(CONFIRMING) }
    }

    fn unconfirmed(&self, tool: &Tool) -> Option<Finding> {
        let action = tool.action.filter(|action| action.is_irreversible())?;
        let name = words(tool.name);
        let is_step = |step| name.iter().any(|word| among(word, step));
        let all_in = |subjects: &HashSet<String>| name.iter().all(|word| subjects.contains(word));
        let is_paired = (is_step(CONFIRMING) && !self.prepared.is_empty())
            || (is_step(PREPARING) && !self.confirmed.is_empty())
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
