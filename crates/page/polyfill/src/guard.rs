//! The binding of `js/polyfill/guard.ts`, through which JavaScript calls us. If we trap, the guard still runs tools.

use js_sys::{Array, Function, JsString, Map, Object, Promise, WeakMap};
use wasm_bindgen::prelude::*;

use crate::js::Fallible;

#[wasm_bindgen(raw_module = "../../js/polyfill/imports.js", js_namespace = guard)]
extern "C" {
    /// A `ToolRecord` for each of this document's tools, by name.
    #[wasm_bindgen(thread_local_v2, js_name = tools)]
    pub static TOOL_RECORDS: Map;
    #[wasm_bindgen(thread_local_v2, js_name = hub)]
    pub static HUB: Object;
    /// Each document's `modelContext`, in our own registry.
    #[wasm_bindgen(thread_local_v2, js_name = modelContexts)]
    pub static MODEL_CONTEXTS: WeakMap;

    fn raise(error: JsValue) -> JsValue;
    #[wasm_bindgen(js_name = method)]
    fn guard_method(name: &str, length: u32, callback: JsValue, original: Option<&Function>) -> Function;
    #[wasm_bindgen(js_name = listener)]
    fn guard_listener(callback: &JsValue) -> Function;
    #[wasm_bindgen(js_name = afterSettled)]
    fn after_settled(promise: &JsValue, callback: JsValue) -> Promise;
    #[wasm_bindgen(catch)]
    fn forward(original: &Function, receiver: &JsValue, arguments: &Array) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = wrapHandler)]
    fn guard_handler(handler: &Handler, start: JsValue) -> Function;
    #[wasm_bindgen(js_name = readThrough)]
    fn guard_reads(original: &JsValue, read: JsValue) -> JsValue;

    /// The message of whatever was thrown.
    #[wasm_bindgen(js_name = messageOf)]
    pub fn message_of(error: &JsValue) -> JsString;

    /// The classes `ModelContext`, `ToolActivatedEvent` and `ToolCancelEvent`.
    #[wasm_bindgen(js_name = declareInterfaces)]
    pub fn declare_interfaces() -> Array;

    /// Calls a tool for which no [`Reply`] of this document waits.
    pub fn run(handler: &Handler, arguments: &Array) -> Promise;

    /// The promise of the running method, which a later task settles. After a trap the guard does.
    #[derive(Clone)]
    pub type Reply;
    #[wasm_bindgen(constructor)]
    pub fn new() -> Reply;
    #[wasm_bindgen(method, getter)]
    pub fn promise(this: &Reply) -> JsValue;
    /// Calls the tool whose result this reply waits for.
    #[wasm_bindgen(method)]
    pub fn run(this: &Reply, handler: &Handler, arguments: &Array) -> Promise;
    /// As [`Reply::run`], for `navigator.modelContext.callTool`.
    #[wasm_bindgen(method, js_name = runDirectly)]
    pub fn run_directly(this: &Reply, handler: &Handler, params: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn resolve(this: &Reply, value: &JsValue);
    #[wasm_bindgen(method)]
    pub fn reject(this: &Reply, reason: &JsValue);
}

#[wasm_bindgen]
extern "C" {
    /// A script tool's `execute`, with what it is called on.
    #[derive(Clone)]
    pub type Handler;
}

/// One call of a [`method`] or a [`patch`].
pub struct Invocation {
    pub this: JsValue,
    pub arguments: Array,
    original: Option<Function>,
}

impl Invocation {
    pub fn argument(&self, index: u32) -> JsValue {
        self.arguments.get(index)
    }

    /// Calls the function that this patch replaces, as the patch was called.
    pub fn forward(&self) -> Fallible {
        self.forward_with(&self.arguments)
    }

    pub fn forward_with(&self, arguments: &Array) -> Fallible {
        self.original.as_ref().map_or(Ok(JsValue::UNDEFINED), |original| forward(original, &self.this, arguments))
    }
}

type Callable = dyn Fn(JsValue, JsValue) -> JsValue;
type Continuation = Box<dyn FnOnce(Fallible) -> Fallible>;

/// A closure for the guard, which lives until the garbage collector takes it.
fn lasting(callback: impl Fn(JsValue, JsValue) -> Fallible + 'static) -> JsValue {
    Closure::<Callable>::new(move |first, second| callback(first, second).unwrap_or_else(raise)).into_js_value()
}

/// A closure for the guard that takes `(value, isRejected)`, and is freed by its one call.
fn continuation(next: Continuation) -> JsValue {
    Closure::once_into_js(move |value: JsValue, is_rejected: JsValue| {
        next(if is_rejected.is_truthy() { Err(value) } else { Ok(value) }).unwrap_or_else(raise)
    })
}

/// A function for the page. After a trap, the guard picks its fallback by `name`.
pub fn method(name: &str, length: u32, handler: impl Fn(&Invocation) -> Fallible + 'static) -> Function {
    guarded(name, length, None, Box::new(handler))
}

/// A function that takes the place of `original`, and is `original` again after a trap.
pub fn patch(name: &str, original: Function, handler: fn(&Invocation) -> Fallible) -> Function {
    guarded(name, original.length(), Some(original), Box::new(handler))
}

type MethodHandler = Box<dyn Fn(&Invocation) -> Fallible>;

fn guarded(name: &str, length: u32, original: Option<Function>, handler: MethodHandler) -> Function {
    let patched = original.clone();
    let callback = lasting(move |this, arguments| {
        handler(&Invocation { this, arguments: arguments.unchecked_into(), original: patched.clone() })
    });
    guard_method(name, length, callback, original.as_ref())
}

/// A function of two arguments that JavaScript may call for as long as this value lives.
pub struct Callback {
    function: Function,
    closure: Closure<dyn Fn(JsValue, JsValue)>,
}

impl Callback {
    pub fn new(callback: impl Fn(JsValue, JsValue) + 'static) -> Self {
        Self::boxed(Box::new(callback))
    }

    fn boxed(callback: Box<dyn Fn(JsValue, JsValue)>) -> Self {
        let closure = Closure::wrap(callback);
        Self { function: guard_listener(closure.as_ref()), closure }
    }

    pub fn function(&self) -> &Function {
        &self.function
    }

    /// Leaves it to the garbage collector.
    pub fn into_function(self) -> Function {
        self.closure.into_js_value();
        self.function
    }
}

/// A function that may be called once, as `(value, isRejected)`.
pub fn once(callback: impl FnOnce(Fallible) + 'static) -> Function {
    guard_listener(&continuation(without_result(callback)))
}

/// `promise.then`, for both ways of settling. Any other value counts as a promise that is resolved.
pub fn then(promise: &JsValue, next: impl FnOnce(Fallible) -> Fallible + 'static) -> JsValue {
    after_settled(promise, continuation(Box::new(next))).into()
}

/// As [`then`], where nobody waits for what follows.
pub fn when_settled(promise: &JsValue, callback: impl FnOnce(Fallible) + 'static) {
    _ = after_settled(promise, continuation(without_result(callback)));
}

fn without_result(callback: impl FnOnce(Fallible) + 'static) -> Continuation {
    Box::new(|outcome| {
        callback(outcome);
        Ok(JsValue::UNDEFINED)
    })
}

/// The `execute` that another registry gets. `start` has the arguments just before the tool runs. What it returns has
/// the tool's outcome, and gives the registry's.
pub fn wrap_handler(handler: &Handler, start: impl Fn(Array) -> Option<Continuation> + 'static) -> Function {
    let start =
        move |arguments: JsValue, _| Ok(start(arguments.unchecked_into()).map(continuation).unwrap_or_default());
    guard_handler(handler, lasting(start))
}

/// A view of `original`, in which the value of each member that is read passes through `read(key, value)`.
pub fn read_through(original: &JsValue, read: impl Fn(JsValue, JsValue) -> Fallible + 'static) -> JsValue {
    guard_reads(original, lasting(read))
}
