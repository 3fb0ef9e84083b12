//! The limit, and what is masked.

use js_sys::Array;
use machvive_log::{Limits, MAX_CALLS};
use machvive_mask::Scope;
use machvive_model::json;
use wasm_bindgen::prelude::*;

use super::Recorder;
use crate::js::{self, Fallible};
use crate::text::Text;
use crate::{masking, storage};

const NAME_LISTS: [&str; 2] = ["names", "exempt"];

pub fn checked_limit(limit: &JsValue) -> Fallible<usize> {
    let whole = limit.as_f64().filter(|limit| (*limit as usize) as f64 == *limit).map(|limit| limit as usize);
    let refusal = || js::error("RangeError", "The limit must be a whole number from 1 to 250,000.");
    whole.filter(|limit| (1..=MAX_CALLS).contains(limit)).ok_or_else(refusal)
}

fn checked_names(options: &JsValue, key: &str) -> Fallible<Vec<String>> {
    let list = js::get(options, key);
    let names = list.dyn_ref::<Array>().and_then(|list| list.iter().map(|name| name.as_string()).collect());
    let refusal =
        || js::error("TypeError", &["The masking option \"", key, "\" must be a list of field names."].concat());
    names.or_else(|| list.is_undefined().then(Vec::new)).ok_or_else(refusal)
}

#[wasm_bindgen]
impl Recorder {
    pub fn limit(&self) -> usize {
        self.book.log_as_it_is().limits().calls
    }

    #[wasm_bindgen(js_name = setLimit)]
    pub fn set_limit(&self, limit: &JsValue) -> Fallible<()> {
        let limits = Limits { calls: checked_limit(limit)?, ..self.book.log_as_it_is().limits() };
        self.book.log().set_limits(limits);
        if let Some(saver) = self.book.saver.as_ref().filter(|_| self.shared) {
            storage::set_shared_limit(limits.calls);
            saver.limit_changed(self.book);
        }
        self.book.wake_subscribers();
        Ok(())
    }

    #[wasm_bindgen(js_name = configureMasking)]
    pub fn configure_masking(&self, options: &JsValue) -> Fallible<()> {
        masking::set_names([checked_names(options, NAME_LISTS[0])?, checked_names(options, NAME_LISTS[1])?]);
        Ok(())
    }

    pub fn masking(&self) -> JsValue {
        let options = js::object(&[]);
        for (key, names) in NAME_LISTS.into_iter().zip(masking::names()) {
            js::set(&options, key, &names.iter().map(JsValue::from).collect::<Array>());
        }
        options
    }

    #[wasm_bindgen(js_name = maskDescriptor)]
    pub fn mask_descriptor(&self, descriptor: &str) -> String {
        masking::with_masker(|masker| masker.mask_descriptor(descriptor))
    }

    #[wasm_bindgen(js_name = maskJson)]
    pub fn mask_json(&self, json: &JsValue, descriptor: Option<String>) -> Fallible {
        if !json.is_string() {
            return Err(js::error("TypeError", "maskJson takes JSON text."));
        }
        let schema = descriptor.as_deref().and_then(|descriptor| json::member(descriptor, "inputSchema"));
        let mut scope = Scope::for_schema(schema.unwrap_or_default());
        let text = Text::of(json);
        Ok(masking::with_masker(|masker| masker.mask_json(text.as_str(), &mut scope).as_ref().into()))
    }
}
