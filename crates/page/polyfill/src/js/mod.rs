//! The bridge to JavaScript: a handful of imports through which the rest of the crate reaches any object.
//!
//! Typed bindings cost an import and its glue for each browser API, and this module has to stay small.

mod callback;
mod catching;
mod convert;
mod handles;
mod value;

use core::cell::Cell;

pub use callback::{Invocation, Method, after_microtasks, commit, commit_post, method, post, reaction};
pub use convert::{FromJs, Record, ToJs};
pub(crate) use convert::{args, record};
pub use handles::{Local, Value, scope};
use wasm_bindgen::prelude::*;

/// A value, or what JavaScript threw or is to throw.
pub type Fallible<T = Value> = Result<T, Value>;

#[wasm_bindgen]
extern "C" {
    type Object;
    #[wasm_bindgen(constructor)]
    fn new() -> Object;

    type Array;
    #[wasm_bindgen(constructor)]
    fn new() -> Array;
    #[wasm_bindgen(method)]
    fn push(this: &Array, item: &JsValue);

    type Symbol;
    #[wasm_bindgen(static_method_of = Symbol, js_name = "for")]
    fn shared(key: &str) -> JsValue;
    #[wasm_bindgen(static_method_of = Symbol, js_name = keyFor)]
    fn key_for(symbol: &JsValue) -> JsValue;
}

static GUARD: Local<Cell<Option<Value>>> = Local(Cell::new(None));

/// Takes the object that `js/polyfill/guard.ts` provides.
pub fn connect(guard: JsValue) {
    GUARD.0.set(Some(Value::permanent(guard)));
}

pub fn guard() -> Value {
    GUARD.0.get().to_js()
}

/// A member of the guard.
pub fn from_guard(name: &'static str) -> Value {
    Value::constant(name, guard)
}

/// The engine's one copy of `text`, which it looks properties up by faster than by a string it has not seen.
fn property_key(text: &str) -> JsValue {
    Symbol::key_for(&Symbol::shared(text))
}

pub fn undefined() -> Value {
    Value::permanent(JsValue::UNDEFINED)
}

pub fn null() -> Value {
    Value::permanent(JsValue::NULL)
}

pub fn window() -> Value {
    from_guard("window")
}

/// A global as it was when first needed.
pub fn global(name: &'static str) -> Value {
    Value::constant(name, window)
}

pub fn prototype(class: &'static str) -> Value {
    global(class).get("prototype")
}

/// `Symbol.for(key)`.
pub fn symbol(key: &'static str) -> Value {
    global("Symbol").call1("for", key)
}

pub fn object() -> Value {
    Value::scoped(Object::new().into())
}

pub fn array(items: &[Value]) -> Value {
    let array = Array::new();
    for item in items {
        array.push(&item.raw());
    }
    Value::scoped(array.into())
}

pub fn is_array(value: Value) -> bool {
    global("Array").call1("isArray", value).truthy()
}

/// `new class(...args)`.
pub fn try_new(class: &'static str, args: &[Value]) -> Fallible {
    global(class).construct(args)
}

pub fn new(class: &'static str, args: &[Value]) -> Value {
    try_new(class, args).unwrap_or(undefined())
}

/// Joins strings.
pub fn concat(parts: &[Value]) -> Value {
    parts.iter().fold("".to_js(), |text, part| text.call1("concat", *part))
}

/// `String(value)`.
pub fn display(value: Value) -> Fallible {
    global("String").try_apply(undefined(), &[value])
}

pub fn type_error(message: Value) -> Value {
    new("TypeError", &[message])
}

pub fn dom_error(name: &'static str, message: impl ToJs) -> Value {
    new("DOMException", args![message, name])
}

/// The message of whatever was thrown.
pub fn message_of(error: Value) -> Value {
    let message = error.get("message");
    if message.is_string() && message.truthy() { message } else { display(error).unwrap_or("Unknown error".to_js()) }
}

/// The promise that a method gives when it rejects instead of throwing.
pub fn promised(result: Fallible) -> Value {
    match result {
        Ok(value) => global("Promise").call1("resolve", value),
        Err(error) => global("Promise").call1("reject", error),
    }
}

/// `{promise, resolve, reject}`.
pub fn deferred() -> Value {
    global("Promise").call("withResolvers", &[])
}

/// Listens in the capture phase, ahead of the page's own listeners.
pub fn listen(target: Value, event: &'static str, listener: Value) {
    target.call("addEventListener", args![event, listener, true]);
}

/// Calls `listener` when `signal` aborts, until `onabort` of the returned signal is cleared.
///
/// It listens on a dependent signal, where the page can neither stop the event nor fake one.
pub fn on_abort(signal: Value, listener: Value) -> Value {
    global("AbortSignal").call1("any", array(&[signal])).set("onabort", listener)
}

/// Fails with the reason of a signal that has aborted.
pub fn check_signal(signal: Option<Value>) -> Fallible<()> {
    match signal {
        Some(signal) if signal.get("aborted").truthy() => Err(signal.get("reason")),
        _ => Ok(()),
    }
}

pub fn define(target: Value, key: Value, descriptor: Value) {
    global("Reflect").call("defineProperty", &[target, key, descriptor.set("configurable", true)]);
}

/// Adds a method, as Web IDL would.
pub fn define_method(target: Value, name: &'static str, length: u32, handler: Method) {
    target.set(name, method(name, length, undefined(), handler));
}

/// Adds an attribute, as Web IDL would. Its accessors get `name` as their context.
pub fn define_accessor(target: Value, name: &'static str, get: Method, set: Option<Method>) {
    let accessor = |kind: &'static str, length, handler| {
        let function = method(name, length, name.to_js(), handler);
        define(function, "name".to_js(), object().set("value", concat(args![kind, name])));
        function
    };
    let descriptor = object().set("get", accessor("get ", 0, get)).set("set", set.map(|set| accessor("set ", 1, set)));
    define(target, name.to_js(), descriptor.set("enumerable", true));
}

/// Replaces a method, if there is one. [`Invocation::forward`] reaches the original.
pub fn patch(target: Value, name: &'static str, handler: Method) {
    let original = target.get(name);
    if original.is_function() {
        target.set(name, method(name, original.length(), original, handler));
    }
}
