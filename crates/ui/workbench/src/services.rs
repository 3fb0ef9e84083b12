//! What JavaScript provides: the hub, the masking options, and the validator's own wasm module.

use js_sys::Promise;
use machvive_form::{Judge, Violation};
use machvive_kit::hub::Hub;
use machvive_kit::js;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    /// `WorkbenchServices` of `js/contracts/inspector.ts`.
    #[derive(Clone)]
    pub type Services;

    #[wasm_bindgen(method, getter)]
    pub fn hub(this: &Services) -> Hub;

    #[wasm_bindgen(method, js_name = validator)]
    fn load_validator(this: &Services) -> Promise;

    #[wasm_bindgen(method, getter)]
    pub(crate) fn masking(this: &Services) -> JsValue;

    /// `ValidatorPart` of `js/contracts/validator.ts`.
    #[derive(Clone)]
    pub type Validator;

    #[wasm_bindgen(method, catch, js_name = auditTools)]
    pub fn audit_tools(this: &Validator, descriptors: &JsValue, off: &str) -> Result<String, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn compile(this: &Validator, schema: &str) -> Result<Compiled, JsValue>;

    #[wasm_bindgen(method, catch, js_name = matchesPattern)]
    fn matches_pattern(this: &Validator, pattern: &str, text: &str) -> Result<bool, JsValue>;

    #[wasm_bindgen(method, catch, js_name = samplePattern)]
    fn sample_pattern(this: &Validator, pattern: &str) -> Result<Option<String>, JsValue>;

    type Compiled;

    #[wasm_bindgen(method, catch, js_name = validateAt)]
    fn validate_at(this: &Compiled, pointer: &str, input: &str) -> Result<String, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn free(this: &Compiled) -> Result<(), JsValue>;
}

impl Services {
    /// Loads the validator, or says why that failed.
    pub async fn validator(&self) -> Result<Validator, String> {
        JsFuture::from(self.load_validator()).await.map(JsCast::unchecked_into).map_err(|error| js::message(&error))
    }
}

/// One schema, compiled in the validator's module.
pub(crate) struct SchemaJudge {
    validator: Validator,
    compiled: Compiled,
}

impl SchemaJudge {
    pub fn new(validator: Validator, schema: &str) -> Result<Self, String> {
        let compiled = validator.compile(schema).map_err(|error| js::message(&error))?;
        Ok(Self { validator, compiled })
    }
}

impl Judge for SchemaJudge {
    fn violations(&self, at: &str, value: &Value) -> Option<Vec<Violation>> {
        Violation::parse_all(&self.compiled.validate_at(at, &value.to_string()).ok()?)
    }

    fn matches_pattern(&self, pattern: &str, text: &str) -> bool {
        self.validator.matches_pattern(pattern, text).unwrap_or(false)
    }

    fn sample_pattern(&self, pattern: &str) -> Option<String> {
        self.validator.sample_pattern(pattern).ok()?
    }
}

impl Drop for SchemaJudge {
    fn drop(&mut self) {
        _ = self.compiled.free();
    }
}
