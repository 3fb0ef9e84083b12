//! The lazy part of `js/contracts/validator.ts` and `js/contracts/audit.ts`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Validator;

    #[wasm_bindgen(method, catch)]
    pub fn compile(this: &Validator, schema: &JsValue) -> Result<CompiledSchema, JsValue>;
    #[wasm_bindgen(method, catch, js_name = auditCalls)]
    pub fn audit_calls(this: &Validator, calls: &JsValue, off: &str) -> Result<JsValue, JsValue>;

    pub type CompiledSchema;

    #[wasm_bindgen(method, catch)]
    pub fn validate(this: &CompiledSchema, input: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn free(this: &CompiledSchema);
}
