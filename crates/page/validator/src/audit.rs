//! The audit, as `js/contracts/audit.ts` describes it.

use machvive_audit::{Finding, RulesOff};
use serde_json::Value;
use serde_json::value::RawValue;
use wasm_bindgen::prelude::*;

/// Audits the descriptors of one page.
#[wasm_bindgen(js_name = auditTools)]
pub fn audit_tools(descriptors: &str, off: &str) -> Result<String, JsError> {
    run(machvive_audit::audit_tools, descriptors, off)
}

/// Audits the results of logged calls.
#[wasm_bindgen(js_name = auditCalls)]
pub fn audit_calls(calls: &str, off: &str) -> Result<String, JsError> {
    run(machvive_audit::audit_calls, calls, off)
}

fn run(audit: fn(&[Value], &RulesOff) -> Vec<Finding>, list: &str, off: &str) -> Result<String, JsError> {
    // Each on its own, so that one that is nested too deeply hides nothing about the others.
    let texts: Vec<&RawValue> = serde_json::from_str(list)?;
    let items: Vec<_> = texts.iter().map(|text| machvive_schema::json::parse(text.get()).ok()).collect();
    let is_readable: Vec<_> = items.iter().map(Option::is_some).collect();
    let items: Vec<_> = items.into_iter().map(Option::unwrap_or_default).collect();

    // Stored switches that cannot be read switch nothing off.
    let mut findings = audit(&items, &serde_json::from_str(off).unwrap_or_default());
    findings.retain(|finding| finding.index.is_none_or(|index| is_readable[index]));
    Ok(serde_json::to_string(&findings)?)
}
