//! The limit, and what is masked.

use js_sys::{RangeError, TypeError};
use machvive_bridge::data::{from_js, to_js};
use machvive_bridge::text::Text;
use machvive_log::Limits;
use machvive_mask::Scope;
use machvive_model::query::MAX_CALLS;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::{Fallible, Recorder};
use crate::{masking, outgoing, storage};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct MaskingOptions {
    names: Vec<String>,
    exempt: Vec<String>,
}

pub fn checked_limit(limit: &JsValue) -> Fallible<usize> {
    let whole = limit.as_f64().filter(|limit| limit.fract() == 0.0).map(|limit| limit as usize);
    let refusal = || RangeError::new("The limit must be a whole number from 1 to 250,000.").into();
    whole.filter(|limit| (1..=MAX_CALLS).contains(limit)).ok_or_else(refusal)
}

#[wasm_bindgen]
impl Recorder {
    pub fn limit(&self) -> usize {
        self.log.logs_as_they_are().calls.limits().rows
    }

    #[wasm_bindgen(js_name = setLimit)]
    pub fn set_limit(&self, limit: &JsValue) -> Fallible<()> {
        let limits = Limits { rows: checked_limit(limit)?, ..self.log.logs_as_they_are().calls.limits() };
        match self.log.storage().filter(|_| self.is_shared) {
            Some(stored) => {
                storage::set_shared_limit(limits.rows);
                stored.set_limits(limits);
            }
            None => self.log.logs().set_limits(limits),
        }
        self.log.events.wake_subscribers();
        Ok(())
    }

    #[wasm_bindgen(js_name = configureMasking)]
    pub fn configure_masking(&self, options: &JsValue) -> Fallible<()> {
        let refusal =
            |_| TypeError::new("The masking options \"names\" and \"exempt\" must each be a list of field names.");
        let MaskingOptions { names, exempt } = from_js::<Option<_>>(options).map_err(refusal)?.unwrap_or_default();
        masking::set_names([names, exempt]);
        outgoing::forget_gate();
        Ok(())
    }

    pub fn masking(&self) -> JsValue {
        let [names, exempt] = masking::names();
        to_js(&MaskingOptions { names, exempt })
    }

    #[wasm_bindgen(js_name = maskDescriptor)]
    pub fn mask_descriptor(&self, descriptor: &str) -> String {
        masking::with_masker(|masker| masker.mask_descriptor(descriptor))
    }

    #[wasm_bindgen(js_name = maskJson)]
    pub fn mask_json(&self, json: &JsValue, descriptor: Option<String>) -> Fallible {
        if !json.is_string() {
            return Err(TypeError::new("maskJson takes JSON text.").into());
        }
        let mut scope = descriptor.as_deref().map(Scope::for_descriptor).unwrap_or_default();
        let text = Text::of(json);
        Ok(masking::with_masker(|masker| masker.mask_json(text.as_str(), &mut scope).as_ref().into()))
    }

    #[wasm_bindgen(js_name = clearJson)]
    pub fn clear_json(&self, json: &str, descriptor: Option<String>) -> String {
        let mut scope = descriptor.as_deref().map(Scope::for_descriptor).unwrap_or_default();
        outgoing::with_gate(self.log, &[], |gate| gate.json_in(json, &mut scope)).into_inner()
    }

    pub fn people(&self) -> JsValue {
        to_js(&outgoing::with_gate(self.log, &[], |gate| gate.people()))
    }

    #[wasm_bindgen(js_name = learnPeople)]
    pub fn learn_people(&self, people: &JsValue) {
        outgoing::with_gate(self.log, &[], |gate| gate.learn_people(&from_js(people).unwrap_or_default()));
    }

    pub fn seal(&self, text: &str) -> String {
        masking::with_masker(|masker| masker.seal(text)).into_inner()
    }

    pub fn unseal(&self, sealed: &str) -> Option<String> {
        masking::with_masker(|masker| masker.unseal(sealed))
    }
}
