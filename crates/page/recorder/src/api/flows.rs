//! The flows around the calls, and what imported files said about themselves.

use js_sys::{Object, TypeError};
use machvive_bridge::data::{from_js, to_js};
use machvive_mask::Scope;
use wasm_bindgen::prelude::*;

use super::{Fallible, Recorder};
use crate::flow;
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

    /// Reads what the page has just done into the log. The members that give out flows or effects call it first.
    #[wasm_bindgen(js_name = flushFlow)]
    pub fn flush_flow(&self) {
        flow::flush();
    }

    #[wasm_bindgen(js_name = currentFlow)]
    pub fn current_flow(&self) -> Option<String> {
        flow::current_flow()
    }

    #[wasm_bindgen(js_name = startFlow)]
    pub fn start_flow(&self, name: Option<String>) -> Option<String> {
        flow::start_flow(name.as_deref())
    }

    /// Lets go of the flow, whose start is about to be cleared from the page's log.
    #[wasm_bindgen(js_name = leaveFlow)]
    pub fn leave_flow(&self) {
        if self.is_shared {
            flow::start_flow(None);
        }
    }

    #[wasm_bindgen(js_name = configureRecording)]
    pub fn configure_recording(&self, changes: &JsValue) -> Fallible<()> {
        let options = Object::assign(to_js(&flow::options()).unchecked_ref::<Object>(), changes.unchecked_ref());
        let refusal = |problem| TypeError::new(&format!("The recording options are wrong: {problem}."));
        flow::configure(from_js(&options).map_err(refusal)?);
        Ok(())
    }

    pub fn imports(&self) -> JsValue {
        let logs = self.log.logs();
        to_js(&logs.imports(logs.calls.rows()))
    }
}
