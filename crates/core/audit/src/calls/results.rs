//! The rules about what a logged call returned.

use machvive_mask::{has_email, has_secret_shape, is_personal_name, placeholders};
use machvive_model::{Entry, pointer};
use serde_json::Value;

use super::text_of;
use crate::descriptor::Tool;
use crate::{Finding, Rule, budget};

pub(super) fn check(entry: &Entry, tool: &Tool) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(result) = &entry.result else { return findings };
    check_shape(result, &mut |finding| findings.push(finding));
    // A call that navigates is answered with the next page's JSON-LD, of which most pages have none.
    if entry.effects.as_ref().is_some_and(|effects| effects.landed.is_some()) {
        findings.retain(|finding| finding.rule != Rule::BareEmptyList);
    }
    check_leaks("", result, "/result", &mut |finding| {
        if !finding.place.rsplit('/').next().is_some_and(|name| tool.hands_over(name)) {
            findings.push(finding);
        }
    });
    findings
}

fn check_shape(result: &Value, report: &mut impl FnMut(Finding)) {
    let text = text_of(result);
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
