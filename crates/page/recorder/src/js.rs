//! The page's values, which may be anything and may throw.

use js_sys::{Array, Function, Promise, Reflect};
pub use machvive_bridge::js::{get, object, set};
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
    machvive_bridge::js::display(value).into()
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
