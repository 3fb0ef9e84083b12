//! The rules about what logged calls returned.

use std::collections::HashSet;

use machvive_mask::{has_email, has_secret_shape, is_personal_name, placeholders};
use machvive_model::pointer;
use serde_json::Value;

use crate::output::OutputSchemas;
use crate::{Finding, Rule, RulesOff, budget};

/// Audits the entries of a call log. A rule is reported once for each tool and place, whatever the array index.
///
/// An entry that carries its tool's `outputSchema` as a member has its result checked against that.
pub fn audit_calls(entries: &[Value], off: &RulesOff) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (mut reported, mut schemas) = (HashSet::new(), OutputSchemas::default());
    for entry in entries {
        let Some(result) = entry.get("result") else { continue };
        let tool = entry["tool"].as_str().unwrap_or_default();
        let mut report = |finding: Finding| {
            let finding = finding.about(tool, None);
            let anywhere = finding.place.replace(|digit: char| digit.is_ascii_digit(), "");
            if !off.silences(&finding) && reported.insert((tool, finding.rule, anywhere)) {
                findings.push(finding);
            }
        };
        schemas.check(entry).into_iter().for_each(&mut report);
        check_shape(result, &mut report);
        check_leaks("", result, "/result", &mut report);
    }
    findings
}

fn check_shape(result: &Value, report: &mut impl FnMut(Finding)) {
    let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let text = match result["content"].as_array().filter(|blocks| blocks.iter().all(|block| block["type"].is_string()))
    {
        Some(blocks) => blocks.iter().filter_map(|block| block["text"].as_str()).collect(),
        None => as_text(result),
    };
    if text.trim() == "[]" {
        let message = "The result is a bare [], so the agent cannot tell no matches from a failure.";
        report(Finding::new(
            Rule::BareEmptyList,
            "/result",
            message,
            "Add a note: what was searched, and what to try.",
        ));
    }
    let length = text.chars().count();
    if length > budget::OUTPUT {
        let fix = format!("Keep it to {}: return fewer fields, or a page at a time.", budget::OUTPUT);
        report(Finding::new(Rule::LongOutput, "/result", format!("The result has {length} characters."), fix));
    }
}

/// JSON inside a text is looked into, and its places continue the text's.
fn check_leaks(name: &str, value: &Value, place: &str, report: &mut impl FnMut(Finding)) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, value)| check_leaks(key, value, &pointer::join(place, key), report))
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, item)| check_leaks(name, item, &format!("{place}/{at}"), report));
        }
        Value::String(text) => match text.starts_with(['{', '[']).then(|| serde_json::from_str(text)) {
            Some(Ok(inner)) => check_leaks(name, &inner, place, report),
            _ => leak(name, text, place).into_iter().for_each(report),
        },
        Value::Number(number) => leak(name, &number.to_string(), place).into_iter().for_each(report),
        Value::Bool(_) | Value::Null => {}
    }
}

/// The log has replaced each secret that it knows by a placeholder.
fn leak(name: &str, text: &str, place: &str) -> Option<Finding> {
    if placeholders(text).next().is_some() || has_secret_shape(text) {
        let message = "The result holds a secret. The log masks it, but the agent got it whole.";
        return Some(Finding::new(
            Rule::SecretInResult,
            place,
            message,
            "Keep it in the page, and return an id instead.",
        ));
    }
    (has_email(text) || (!text.is_empty() && is_personal_name(name))).then(|| {
        let fix = "Return only what the agent needs for its task.";
        Finding::new(Rule::PersonalDataInResult, place, "The result holds personal data.", fix)
    })
}
