//! The imports of `js/polyfill/catching.ts`. Each function there is imported once for each number of arguments.

use core::cell::Cell;

use wasm_bindgen::prelude::*;

use super::{Fallible, Local, Value, array, global};

#[wasm_bindgen(raw_module = "../../js/polyfill/catching.js", js_namespace = catching)]
extern "C" {
    #[wasm_bindgen(js_name = get)]
    fn get_member(target: &JsValue, key: &JsValue) -> JsValue;
    pub fn set(target: &JsValue, key: &JsValue, value: &JsValue);

    #[wasm_bindgen(js_name = call)]
    fn call0(callee: &JsValue, receiver: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = call)]
    fn call1(callee: &JsValue, receiver: &JsValue, a: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = call)]
    fn call2(callee: &JsValue, receiver: &JsValue, a: &JsValue, b: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = call)]
    fn call3(callee: &JsValue, receiver: &JsValue, a: &JsValue, b: &JsValue, c: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = call)]
    fn call5(
        callee: &JsValue,
        this: &JsValue,
        a: &JsValue,
        b: &JsValue,
        c: &JsValue,
        d: &JsValue,
        e: &JsValue,
    ) -> JsValue;

    #[wasm_bindgen(js_name = callMethod)]
    fn call_method0(target: &JsValue, key: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = callMethod)]
    fn call_method1(target: &JsValue, key: &JsValue, a: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = callMethod)]
    fn call_method2(target: &JsValue, key: &JsValue, a: &JsValue, b: &JsValue) -> JsValue;

    #[wasm_bindgen(js_name = construct)]
    fn construct0(class: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = construct)]
    fn construct2(class: &JsValue, a: &JsValue, b: &JsValue) -> JsValue;
}

static CAUGHT: Local<Cell<Option<Value>>> = Local(Cell::new(None));

/// Takes what the running import has caught.
#[wasm_bindgen]
pub fn caught(error: JsValue) {
    CAUGHT.0.set(Some(Value::scoped(error)));
}

fn outcome(returned: JsValue) -> Fallible {
    let returned = Value::scoped(returned);
    CAUGHT.0.take().map_or(Ok(returned), Err)
}

pub fn get(target: Value, key: Value) -> Fallible {
    outcome(get_member(&target.raw(), &key.raw()))
}

#[inline(never)]
pub fn call(callee: Value, receiver: Value, args: &[Value]) -> Fallible {
    let (function, this) = (&callee.raw(), &receiver.raw());
    outcome(match args {
        [] => call0(function, this),
        [a] => call1(function, this, &a.raw()),
        [a, b] => call2(function, this, &a.raw(), &b.raw()),
        [a, b, c] => call3(function, this, &a.raw(), &b.raw(), &c.raw()),
        [a, b, c, d, e] => call5(function, this, &a.raw(), &b.raw(), &c.raw(), &d.raw(), &e.raw()),
        _ => return callee.try_call("apply", &[receiver, array(args)]),
    })
}

#[inline(never)]
pub fn call_method(target: Value, key: Value, args: &[Value]) -> Fallible {
    outcome(match args {
        [] => call_method0(&target.raw(), &key.raw()),
        [a] => call_method1(&target.raw(), &key.raw(), &a.raw()),
        [a, b] => call_method2(&target.raw(), &key.raw(), &a.raw(), &b.raw()),
        _ => return call(get(target, key)?, target, args),
    })
}

pub fn construct(class: Value, args: &[Value]) -> Fallible {
    outcome(match args {
        [] => construct0(&class.raw()),
        [a, b] => construct2(&class.raw(), &a.raw(), &b.raw()),
        _ => return global("Reflect").try_call("construct", &[class, array(args)]),
    })
}
