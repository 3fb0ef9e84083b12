//! The flows around the calls, and what imported files said about themselves.

use machvive_bridge::data::to_js;
use machvive_mask::Scope;
use wasm_bindgen::prelude::*;

use super::Recorder;
use crate::masking::with_masker;

#[wasm_bindgen]
impl Recorder {
    pub fn flows(&self) -> JsValue {
        to_js(&self.log.logs().flow_summaries())
    }

    #[wasm_bindgen(js_name = getFlow)]
    pub fn get_flow(&self, id: &str) -> JsValue {
        self.log.logs().flow(id).as_ref().map(to_js).unwrap_or_default()
    }

    #[wasm_bindgen(js_name = renameFlow)]
    pub fn rename_flow(&self, id: &str, name: &str) -> bool {
        let name = with_masker(|masker| masker.mask_text(name.trim(), &mut Scope::default()));
        let is_renamed = self.log.logs().rename_flow(id, Some(name).filter(|name| !name.is_empty()));
        self.log.changed_quietly();
        is_renamed
    }

    pub fn imports(&self) -> JsValue {
        let logs = self.log.logs();
        to_js(&logs.imports(logs.calls.rows()))
    }
}
