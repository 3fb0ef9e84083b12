//! The audit, as `js/contracts/audit.ts` describes it.

use machvive_audit::{CallTexts, RulesOff};
use serde_json::value::RawValue;
use wasm_bindgen::prelude::*;

/// Audits the descriptors of one page.
#[wasm_bindgen(js_name = auditTools)]
pub fn audit_tools(descriptors: &str, off: &str) -> Result<String, JsError> {
    // Each on its own, so that one that is nested too deeply hides nothing about the others.
    let texts: Vec<&RawValue> = serde_json::from_str(descriptors)?;
    let tools: Vec<_> = texts.iter().map(|text| machvive_schema::json::parse(text.get()).ok()).collect();
    let is_readable: Vec<_> = tools.iter().map(Option::is_some).collect();
    let tools: Vec<_> = tools.into_iter().map(Option::unwrap_or_default).collect();

    let mut findings = machvive_audit::audit_tools(&tools, &rules_off(off));
    findings.retain(|finding| finding.index.is_none_or(|index| is_readable[index]));
    Ok(serde_json::to_string(&findings)?)
}

/// Audits logged calls.
#[wasm_bindgen(js_name = auditCalls)]
pub fn audit_calls(calls: &str, off: &str) -> Result<String, JsError> {
    let calls: CallTexts = serde_json::from_str(calls)?;
    Ok(serde_json::to_string(&machvive_audit::audit_calls(&calls.read(), &rules_off(off)))?)
}

/// Stored switches that cannot be read switch nothing off.
fn rules_off(stored: &str) -> RulesOff {
    serde_json::from_str(stored).unwrap_or_default()
}
