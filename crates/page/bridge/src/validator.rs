//! JSON Schema validation and the audit, which live in a module of their own. `js/contracts/validator.ts` describes it.

pub use machvive_audit::{CallTexts, Finding, Rule, RulesOff, Severity};
pub use machvive_schema::{Judge, Violation};
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::thrown;

/// The panels keep the [`RulesOff`] under this key of localStorage.
pub const RULES_OFF_KEY: &str = "audit-off";

#[wasm_bindgen]
extern "C" {
    /// The loaded part. Its errors are sentences that can be shown as they are.
    #[derive(Clone)]
    pub type ValidatorPart;
    #[wasm_bindgen(method, catch, js_name = compile)]
    fn js_compile(this: &ValidatorPart, schema: &str) -> Result<JsSchema, JsValue>;
    #[wasm_bindgen(method, catch, js_name = auditTools)]
    fn js_audit_tools(this: &ValidatorPart, descriptors: &str, off: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = auditCalls)]
    fn js_audit_calls(this: &ValidatorPart, calls: &str, off: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = matchesPattern)]
    fn matches_pattern(this: &ValidatorPart, pattern: &str, text: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(method, catch, js_name = samplePattern)]
    fn sample_pattern(this: &ValidatorPart, pattern: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = fitsFormat)]
    fn fits_format(this: &ValidatorPart, format: &str, text: &str) -> Result<bool, JsValue>;

    type JsSchema;
    #[wasm_bindgen(method, catch, js_name = validateAt)]
    fn validate_at(this: &JsSchema, pointer: &str, input: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn free(this: &JsSchema) -> Result<(), JsValue>;
}

impl ValidatorPart {
    /// Compiles a schema's JSON text, unless it is malformed, too large or refers to another document.
    pub fn compile(&self, schema: &str) -> Result<SchemaJudge, String> {
        let schema = self.js_compile(schema).map_err(|error| thrown::read(&error).message)?;
        Ok(SchemaJudge { validator: self.clone(), schema })
    }

    /// Audits the tools of one page, given as the JSON text of an array of descriptors.
    pub fn audit_tools(&self, descriptors: &str, off: &RulesOff) -> Result<Vec<Finding>, String> {
        read(self.js_audit_tools(descriptors, &serde_json::json!(off).to_string()))
    }

    /// Audits the params and results of logged calls.
    pub fn audit_calls(&self, calls: &CallTexts, off: &RulesOff) -> Result<Vec<Finding>, String> {
        read(self.js_audit_calls(&serde_json::json!(calls).to_string(), &serde_json::json!(off).to_string()))
    }
}

/// One schema, compiled in the validator's module.
pub struct SchemaJudge {
    validator: ValidatorPart,
    schema: JsSchema,
}

impl SchemaJudge {
    /// The rules that a JSON text breaks.
    pub fn check(&self, json: &str) -> Result<Vec<Violation>, String> {
        read(self.schema.validate_at("", json))
    }
}

impl Judge for SchemaJudge {
    fn violations(&self, at: &str, value: &Value) -> Option<Vec<Violation>> {
        read(self.schema.validate_at(at, &value.to_string())).ok()
    }

    fn matches_pattern(&self, pattern: &str, text: &str) -> bool {
        self.validator.matches_pattern(pattern, text).unwrap_or(false)
    }

    fn sample_pattern(&self, pattern: &str) -> Option<String> {
        self.validator.sample_pattern(pattern).ok()?
    }

    fn fits_format(&self, format: &str, text: &str) -> bool {
        self.validator.fits_format(format, text).unwrap_or(true)
    }
}

impl Drop for SchemaJudge {
    fn drop(&mut self) {
        _ = self.schema.free();
    }
}

fn read<T: DeserializeOwned>(answer: Result<String, JsValue>) -> Result<T, String> {
    serde_json::from_str(&answer.map_err(|error| thrown::read(&error).message)?).map_err(|error| error.to_string())
}
