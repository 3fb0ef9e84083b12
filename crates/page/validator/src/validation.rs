//! Validation, with JSON text in and out.

use machvive_schema::{Judge, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct CompiledSchema(machvive_schema::CompiledSchema);

#[wasm_bindgen]
impl CompiledSchema {
    pub fn validate(&self, input: &str) -> Result<String, JsError> {
        self.validate_at("", input)
    }

    #[wasm_bindgen(js_name = validateAt)]
    pub fn validate_at(&self, pointer: &str, input: &str) -> Result<String, JsError> {
        let violations = self.0.violations(pointer, &json::parse(input)?);
        let violations = violations.ok_or_else(|| JsError::new(&format!("There is no schema at #{pointer}.")))?;
        Ok(serde_json::to_string(&violations)?)
    }
}

#[wasm_bindgen]
pub fn compile(schema: &str) -> Result<CompiledSchema, JsError> {
    Ok(CompiledSchema(machvive_schema::CompiledSchema::new(schema)?))
}

#[wasm_bindgen(js_name = matchesPattern)]
pub fn matches_pattern(pattern: &str, text: &str) -> bool {
    machvive_schema::matches_pattern(pattern, text)
}

#[wasm_bindgen(js_name = fitsFormat)]
pub fn fits_format(format: &str, text: &str) -> bool {
    machvive_schema::fits_format(format, text)
}

#[wasm_bindgen(js_name = samplePattern)]
pub fn sample_pattern(pattern: &str) -> Option<String> {
    machvive_schema::sample_pattern(pattern)
}
