//! The audit of logged calls.

mod failure;
mod mistakes;
mod output;
mod results;

use std::collections::{BTreeMap, HashMap, HashSet};

use machvive_model::{Entry, Recording, json};
use machvive_schema::CompiledSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::descriptor::Tool;
use crate::{Finding, RulesOff};
use mistakes::Mistakes;

/// Calls as JSON texts, which is how a panel has them.
#[derive(Default, Serialize, Deserialize)]
pub struct CallTexts {
    pub entries: Vec<String>,
    /// By the key that an entry names.
    pub descriptors: BTreeMap<String, String>,
}

impl CallTexts {
    /// Leaves out a text that cannot be read, so that it hides nothing about the others.
    pub fn read(&self) -> Recording {
        let parse = |text: &String| machvive_schema::json::parse(text).ok();
        let descriptors = self.descriptors.iter().filter_map(|(key, text)| Some((key.clone(), parse(text)?)));
        let entries = self.entries.iter().filter_map(|text| json::read(text).ok());
        Recording { entries: entries.collect(), descriptors: descriptors.collect(), ..Recording::default() }
    }
}

/// A tool that was called, with those of its schemas that compile.
struct Called<'a> {
    tool: Tool<'a>,
    input: Option<CompiledSchema>,
    output: Option<CompiledSchema>,
}

impl<'a> Called<'a> {
    fn new(descriptor: &'a Value) -> Self {
        let compile = |key| CompiledSchema::new(&descriptor.get(key).filter(|it| it.is_object())?.to_string()).ok();
        Self { tool: Tool::new(0, descriptor), input: compile("inputSchema"), output: compile("outputSchema") }
    }
}

/// Audits the params and results of masked calls. A rule is reported once for each tool and place.
pub fn audit_calls(recording: &Recording, off: &RulesOff) -> Vec<Finding> {
    let (mut findings, mut reported) = (Vec::new(), HashSet::new());
    let (mut tools, mut mistakes) = (HashMap::new(), Mistakes::default());
    for entry in &recording.entries {
        let descriptor = recording.descriptor_of(entry).unwrap_or(&Value::Null);
        let called = tools.entry(&entry.descriptor).or_insert_with(|| Called::new(descriptor));
        mistakes.count(entry, called);
        let found = failure::check(entry).into_iter().chain(output::check(entry, called));
        for finding in found.chain(results::check(entry, &called.tool)) {
            if reported.insert((&entry.tool, finding.rule, any_index(&finding.place))) {
                findings.push(finding.about(&entry.tool, None));
            }
        }
    }
    findings.extend(mistakes.findings());
    findings.retain(|finding| !off.silences(finding));
    findings
}

/// A pointer that stands for the same place in every item of a list.
fn any_index(pointer: &str) -> String {
    let is_index = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_digit());
    pointer.split('/').map(|key| if is_index(key) { "*" } else { key }).collect::<Vec<_>>().join("/")
}

/// The text that an agent reads of a result.
fn text_of(result: &Value) -> String {
    match result["content"].as_array().filter(|blocks| blocks.iter().all(|block| block["type"].is_string())) {
        Some(blocks) => blocks.iter().filter_map(|block| block["text"].as_str()).collect(),
        None => result.as_str().map_or_else(|| result.to_string(), str::to_owned),
    }
}

/// The result as an agent gets it.
fn plain_result(entry: &Entry) -> Option<&Value> {
    entry.plain_result.as_ref().or(entry.result.as_ref())
}
