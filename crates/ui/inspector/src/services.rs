//! What the element gives the panel: `InspectorServices` of `js/contracts/inspector.ts`.

use js_sys::Promise;
use machvive_bridge::call_log::CallLog;
use machvive_bridge::data::from_js;
use machvive_bridge::hub::Hub;
use machvive_workbench::{Host, MaskingOptions};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Services;
    #[wasm_bindgen(method, getter)]
    pub fn hub(this: &Services) -> Hub;
    #[wasm_bindgen(method, js_name = validator)]
    fn js_validator(this: &Services) -> Promise;
    #[wasm_bindgen(method, getter, js_name = log)]
    fn js_log(this: &Services) -> Option<CallLog>;
    #[wasm_bindgen(method, getter, js_name = masking)]
    fn js_masking(this: &Services) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn analytics(this: &Services) -> Option<AnalyticsElement>;

    type AnalyticsElement;
    #[wasm_bindgen(method, js_name = showCall)]
    fn show_call(this: &AnalyticsElement, id: &str) -> Promise;
}

impl Host for Services {
    fn load_validator(&self) -> Promise {
        self.js_validator()
    }

    fn log(&self) -> Option<CallLog> {
        self.js_log()
    }

    fn masking(&self) -> MaskingOptions {
        from_js(&self.js_masking()).unwrap_or_default()
    }

    fn can_show_calls(&self) -> bool {
        self.analytics().is_some()
    }

    fn show_call(&self, id: &str) {
        // Waiting for it handles the rejection for a call that has left the log meanwhile.
        if let Some(showing) = self.analytics().map(|analytics| analytics.show_call(id)) {
            wasm_bindgen_futures::spawn_local(async move { _ = wasm_bindgen_futures::JsFuture::from(showing).await });
        }
    }
}
