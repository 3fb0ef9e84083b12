//! The page's values, which may be anything and may throw.

use std::cell::Cell;

use js_sys::{Array, Function, JsString, Promise, Reflect};
pub use machvive_js::{get, object, set};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

pub type Fallible<T = JsValue> = Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON, catch)]
    pub fn stringify(value: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = JSON)]
    pub fn parse(json: &str) -> JsValue;
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn date_now() -> f64;
    /// Milliseconds on a clock that never goes back.
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn elapsed() -> f64;

    pub type Searchable;
    /// The browser's search is quicker than ours.
    #[wasm_bindgen(method)]
    pub fn includes(this: &Searchable, part: &JsValue) -> bool;

    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &JsString, into: &mut [u8]) -> Encoded;
    type Encoded;
    #[wasm_bindgen(method, getter)]
    fn read(this: &Encoded) -> u32;
    #[wasm_bindgen(method, getter)]
    fn written(this: &Encoded) -> usize;
}

/// A larger buffer is not kept for the next text.
const KEPT_BUFFER_BYTES: usize = 8 << 20;
const MOST_BYTES_A_CHARACTER: usize = 4;

thread_local! {
    static ENCODER: TextEncoder = TextEncoder::new();
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// A JavaScript string as UTF-8. The browser's encoder is twenty times as quick as wasm-bindgen's loop.
pub struct Text {
    buffer: Vec<u8>,
    length: usize,
}

impl Text {
    pub fn of(string: &JsValue) -> Self {
        let mut text = Self::with_room(0);
        text.push(string.unchecked_ref());
        text
    }

    pub fn with_room(bytes: usize) -> Self {
        let mut text = Self { buffer: BUFFER.take(), length: 0 };
        text.reserve(bytes);
        text
    }

    fn reserve(&mut self, bytes: usize) {
        if self.buffer.len() < self.length + bytes {
            // `resize` would fill it byte by byte.
            let mut larger = vec![0; self.length + self.length / 4 + bytes];
            larger[..self.length].copy_from_slice(&self.buffer[..self.length]);
            self.buffer = larger;
        }
    }

    pub fn push(&mut self, string: &JsString) {
        let units = string.length();
        self.reserve(units as usize + units as usize / 8 + MOST_BYTES_A_CHARACTER);
        let encoded = ENCODER.with(|encoder| encoder.encode_into(string, &mut self.buffer[self.length..]));
        self.length += encoded.written();
        if self.buffer.len() - self.length < MOST_BYTES_A_CHARACTER && encoded.read() < units {
            self.push(&string.slice(encoded.read(), units));
        }
    }

    /// Checks the bytes, so ask once.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.buffer[..self.length]).unwrap_or_default()
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        if self.buffer.len() <= KEPT_BUFFER_BYTES {
            BUFFER.set(std::mem::take(&mut self.buffer));
        }
    }
}

/// Milliseconds since 1970.
pub fn now() -> i64 {
    date_now() as i64
}

pub fn window() -> JsValue {
    js_sys::global().into()
}

pub fn global(name: &str) -> JsValue {
    get(&window(), name)
}

pub fn array(items: &[&JsValue]) -> Array {
    items.iter().collect()
}

pub fn apply(function: &JsValue, this: &JsValue, arguments: &[&JsValue]) -> Fallible {
    Reflect::apply(function.unchecked_ref::<Function>(), this, &array(arguments))
}

pub fn call(object: &JsValue, method: &str, arguments: &[&JsValue]) -> Fallible {
    apply(&get(object, method), object, arguments)
}

pub fn construct(class: &str, arguments: &[&JsValue]) -> Fallible {
    Reflect::construct(global(class).unchecked_ref::<Function>(), &array(arguments))
}

/// `String(value)`.
pub fn display(value: &JsValue) -> String {
    machvive_js::display(value).into()
}

pub fn error(class: &str, message: &str) -> JsValue {
    construct(class, &[&message.into()]).unwrap_or_default()
}

/// A function that lives until JavaScript lets go of it.
pub fn callback(function: impl Fn(JsValue) -> JsValue + 'static) -> JsValue {
    fn erased(function: Box<dyn Fn(JsValue) -> JsValue>) -> JsValue {
        Closure::wrap(function).into_js_value()
    }
    erased(Box::new(function))
}

/// As [`callback`], for one that returns nothing.
pub fn handler(function: impl Fn(JsValue) + 'static) -> JsValue {
    callback(move |argument| {
        function(argument);
        JsValue::UNDEFINED
    })
}

pub fn listen(event: &str, listener: &JsValue) {
    _ = call(&window(), "addEventListener", &[&event.into(), listener]);
}

/// Returns the timer's id.
pub fn after(ms: u32, task: &JsValue) -> JsValue {
    call(&window(), "setTimeout", &[task, &ms.into()]).unwrap_or_default()
}

/// A promise, and the function that resolves it.
pub struct Pending {
    pub promise: JsValue,
    pub resolver: JsValue,
}

impl Pending {
    pub fn new() -> Self {
        let parts = call(&global("Promise"), "withResolvers", &[]).unwrap_or_default();
        Self { promise: get(&parts, "promise"), resolver: get(&parts, "resolve") }
    }

    pub fn resolve(&self, value: &JsValue) {
        _ = apply(&self.resolver, &JsValue::UNDEFINED, &[value]);
    }
}

/// `await value`.
pub fn settled(value: &JsValue) -> JsFuture {
    Promise::resolve(value).into()
}

/// Runs a future, whose type is erased so that the module holds one copy of the machinery.
pub fn spawn(future: impl Future<Output = Fallible> + 'static) -> Promise {
    fn erased(future: std::pin::Pin<Box<dyn Future<Output = Fallible>>>) -> Promise {
        wasm_bindgen_futures::future_to_promise(future)
    }
    erased(Box::pin(future))
}
