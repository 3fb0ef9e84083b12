//! The lazy part of `js/contracts/replayer.ts`.

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Replayer;

    #[wasm_bindgen(method, catch)]
    pub fn prepare(
        this: &Replayer,
        recording: &JsValue,
        services: &JsValue,
        options: &JsValue,
    ) -> Result<Replay, JsValue>;
    #[wasm_bindgen(method)]
    pub fn current(this: &Replayer, services: &JsValue) -> Promise;
    #[wasm_bindgen(method, catch)]
    pub fn report(this: &Replayer, recording: &JsValue, format: &str, note: &str) -> Result<JsValue, JsValue>;

    #[derive(Clone, PartialEq)]
    pub type Replay;

    #[wasm_bindgen(method)]
    pub fn steps(this: &Replay) -> Array;
    #[wasm_bindgen(method, js_name = writingTools)]
    pub fn writing_tools(this: &Replay) -> Promise;
    #[wasm_bindgen(method)]
    pub fn status(this: &Replay) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn subscribe(this: &Replay, listener: &JsValue) -> Function;
    #[wasm_bindgen(method)]
    pub fn provide(this: &Replay, name: &str, value: &str);
    #[wasm_bindgen(method, catch)]
    pub fn ignore(this: &Replay, pointer: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    pub fn unignore(this: &Replay, pointer: &str);
    #[wasm_bindgen(method)]
    pub fn ignored(this: &Replay) -> Array;
    #[wasm_bindgen(method)]
    pub fn play(this: &Replay);
    #[wasm_bindgen(method)]
    pub fn step(this: &Replay);
    #[wasm_bindgen(method)]
    pub fn pause(this: &Replay);
    #[wasm_bindgen(method)]
    pub fn stop(this: &Replay);
    #[wasm_bindgen(method)]
    pub fn results(this: &Replay, from: u32) -> Array;
    #[wasm_bindgen(method, js_name = sideBySide)]
    pub fn side_by_side(this: &Replay, index: usize) -> Array;
    #[wasm_bindgen(method)]
    pub fn close(this: &Replay);
}
