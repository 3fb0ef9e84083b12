//! What JavaScript provides: the hub, the masking options, and the validator's own wasm module.

use js_sys::Promise;
use machvive_bridge::validator::ValidatorPart;
use machvive_kit::hub::Hub;
use machvive_kit::js;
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
}

impl Services {
    /// Loads the validator, or says why that failed.
    pub async fn validator(&self) -> Result<ValidatorPart, String> {
        JsFuture::from(self.load_validator()).await.map(JsCast::unchecked_into).map_err(|error| js::message(&error))
    }
}
