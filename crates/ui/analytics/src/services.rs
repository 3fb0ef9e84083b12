//! What the element hands to the panel, as `js/contracts/analytics.ts` describes it.

use js_sys::Promise;
use leptos::prelude::window;
use machvive_bridge::replayer::{ReplayServices, ReplayerPart};
use machvive_bridge::{call_log::CallLog, thrown, validator::ValidatorPart};
use machvive_mask::Masker;
use machvive_model::Thrown;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// What another module refused, or why it could not load.
pub type Failure = Box<Thrown>;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Services;

    #[wasm_bindgen(method, getter)]
    pub fn log(this: &Services) -> CallLog;
    #[wasm_bindgen(method, getter, js_name = replayServices)]
    pub fn replay_services(this: &Services) -> ReplayServices;
    #[wasm_bindgen(method, js_name = mayHaveReplay)]
    pub fn may_have_replay(this: &Services) -> bool;
    #[wasm_bindgen(method, js_name = hasInspector)]
    pub fn has_inspector(this: &Services) -> bool;
    #[wasm_bindgen(method, js_name = inspect)]
    fn js_inspect(this: &Services, tool: &str, params: &str) -> Promise;
    #[wasm_bindgen(method, js_name = loadPart)]
    fn load_part(this: &Services, name: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn masking(this: &Services) -> MaskingOptions;

    type MaskingOptions;
    #[wasm_bindgen(method, getter)]
    fn names(this: &MaskingOptions) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    fn exempt(this: &MaskingOptions) -> Vec<String>;
}

impl Services {
    pub async fn replayer(&self) -> Result<ReplayerPart, Failure> {
        settle(self.load_part("replayer")).await.map(JsCast::unchecked_into)
    }

    pub async fn validator(&self) -> Result<ValidatorPart, Failure> {
        settle(self.load_part("validator")).await.map(JsCast::unchecked_into)
    }

    /// A masker with the page's options and a key of its own.
    pub fn masker(&self) -> Masker {
        let mut key = [0; 16];
        _ = window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut key));
        let (mut masker, options) = (Masker::new(key), self.masking());
        masker.configure(&options.names(), &options.exempt());
        masker
    }

    /// Fills the inspector's form for a tool with the JSON text `params`.
    pub async fn inspect(&self, tool: &str, params: &str) -> Result<(), Failure> {
        settle(self.js_inspect(tool, params)).await.map(drop)
    }
}

async fn settle(promise: Promise) -> Result<JsValue, Failure> {
    JsFuture::from(promise).await.map_err(failure)
}

pub fn failure(thrown: JsValue) -> Failure {
    Box::new(thrown::read(&thrown))
}
