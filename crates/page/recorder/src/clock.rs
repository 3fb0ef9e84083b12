//! The page's two clocks.

use machvive_model::Time;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Milliseconds on a clock that never goes back.
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn elapsed_ms() -> f64;
}

pub fn now() -> Time {
    Time::from_millis(js_sys::Date::now() as i64)
}
