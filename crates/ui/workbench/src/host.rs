//! What a workbench needs from the panel or the page around it.

use js_sys::Promise;
use machvive_bridge::call_log::CallLog;
use machvive_bridge::thrown;
use machvive_bridge::validator::ValidatorPart;
use serde::Deserialize;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

/// The surroundings of a workbench. Only the validator is a must.
pub trait Host: 'static {
    /// Resolves to the validator's part. It is asked for once a form has painted.
    fn load_validator(&self) -> Promise;

    /// The page's call log, if it has one.
    fn log(&self) -> Option<CallLog> {
        None
    }

    fn masking(&self) -> MaskingOptions {
        MaskingOptions::default()
    }

    /// Whether the page has a panel for [`Self::show_call`].
    fn can_show_calls(&self) -> bool {
        false
    }

    /// Opens a logged call in that panel.
    fn show_call(&self, _id: &str) {}
}

impl dyn Host {
    /// Loads the validator, or says why that failed.
    pub async fn validator(&self) -> Result<ValidatorPart, String> {
        let loaded = JsFuture::from(self.load_validator()).await;
        loaded.map(JsCast::unchecked_into).map_err(|error| thrown::read(&error).message)
    }
}

/// The names that the page has told its call log to mask, or to leave alone.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MaskingOptions {
    pub names: Vec<String>,
    pub exempt: Vec<String>,
}
