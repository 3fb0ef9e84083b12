//! The polyfill's hub, as `js/contracts/hub.ts` describes it.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Hub;

    #[wasm_bindgen(method, getter)]
    pub fn status(this: &Hub) -> String;

    #[wasm_bindgen(method)]
    pub fn observe(this: &Hub, observer: &JsValue) -> Function;

    #[wasm_bindgen(method, js_name = onToolsChanged)]
    pub fn on_tools_changed(this: &Hub, listener: &JsValue) -> Function;

    #[wasm_bindgen(method, js_name = listTools)]
    pub fn list_tools(this: &Hub) -> Promise;

    #[wasm_bindgen(method)]
    pub fn invoke(this: &Hub, tool: &JsValue, params: &JsValue, caller: &str, signal: &AbortSignal) -> Promise;
}

/// Holds a callback for as long as JavaScript may call it.
#[must_use = "dropping this unsubscribes"]
pub struct Subscription<Callback> {
    undo: Function,
    _callback: Callback,
}

impl<Callback> Subscription<Callback> {
    /// `undo` is what subscribing `callback` returned.
    pub fn new(undo: Function, callback: Callback) -> Self {
        Self { undo, _callback: callback }
    }
}

impl<Callback> Drop for Subscription<Callback> {
    fn drop(&mut self) {
        _ = self.undo.call0(&JsValue::UNDEFINED);
    }
}
