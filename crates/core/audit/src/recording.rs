//! The audit of a recording: its tools, and their calls.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use machvive_model::Recording;
use serde_json::Value;

use crate::{Finding, RulesOff, audit_calls, audit_tools};

/// Audits a masked recording together with `present`, the tools that pages have now.
///
/// Returns the tools' names, and the findings by tool. A finding's `index` is that of its tool's name.
pub fn audit_recording(recording: &Recording, present: &[Value], off: &RulesOff) -> (Vec<String>, Vec<Finding>) {
    let descriptors = [present, &recorded_tools(recording)].concat();
    let described = descriptors.iter().map(|descriptor| descriptor["name"].as_str().unwrap_or_default());
    let names: IndexSet<_> = described.chain(recording.entries.iter().map(|entry| entry.tool.as_str())).collect();

    let mut findings = [audit_tools(&descriptors, off), audit_calls(recording, off)].concat();
    for finding in &mut findings {
        finding.index = finding.tool.as_deref().and_then(|name| names.get_index_of(name));
    }
    // Many pages register the same tool.
    let mut findings: Vec<_> = findings.into_iter().collect::<IndexSet<_>>().into_iter().collect();
    findings.sort_by_key(|finding| (finding.index, finding.severity));
    (names.into_iter().map(str::to_owned).collect(), findings)
}

/// The descriptors, each with the page of its first call as its `source`.
fn recorded_tools(recording: &Recording) -> Vec<Value> {
    let calls = recording.entries.iter().rev();
    let pages: HashMap<_, _> = calls.filter_map(|entry| entry.descriptor.as_ref().zip(entry.url.as_ref())).collect();
    let mut seen = HashSet::new();
    let with_source = |(key, descriptor): (&String, &Value)| {
        let page = pages.get(key).and_then(|url| url.split('?').next()).unwrap_or(key).to_owned();
        // A tool that was registered again with changes is no duplicate.
        let is_first = seen.insert((page.clone(), descriptor["name"].to_string()));
        let mut descriptor = descriptor.as_object()?.clone();
        descriptor.insert("source".into(), format!("recorded {}", if is_first { &page } else { key }).into());
        Some(descriptor.into())
    };
    recording.descriptors.iter().filter_map(with_source).collect()
}
