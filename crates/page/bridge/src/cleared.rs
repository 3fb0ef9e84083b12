//! Cleared text that crosses from one module to another, which `machvive_mask::Cleared` cannot.

use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Text that the recorder has passed through the masker's gate, such as an export. Only a binding returns one.
    #[wasm_bindgen(extends = JsString)]
    #[derive(Clone)]
    pub type ClearedText;
}
