//! Rust functions as JavaScript functions.
//!
//! A callback is a function's address plus one record, held by a closure that the guard makes. Nothing is allocated
//! in wasm, so the garbage collector frees it like any other closure.
#![allow(unsafe_code, reason = "a function's address travels through JavaScript as a number")]

use core::mem::transmute;

use wasm_bindgen::prelude::*;

use super::handles::scope;
use super::{Fallible, Record, Value, args, array, from_guard, undefined};

/// One call of a [`method`].
pub struct Invocation {
    pub this: Value,
    /// What the function was made with: for a patch, the function that it replaces.
    pub context: Value,
    /// Padded with `undefined`.
    pub args: [Value; 4],
    pub count: usize,
}

impl Invocation {
    /// Calls the function that this patch replaces, as the patch was called.
    pub fn forward(&self) -> Fallible {
        commit(self.context, self.this, self.args.get(..self.count).unwrap_or(&self.args))
    }
}

/// Takes a step that may run a tool. If we trap later on, the guard returns its result rather than take it again.
pub fn commit(function: Value, receiver: Value, arguments: &[Value]) -> Fallible {
    from_guard("commit").try_apply(undefined(), &[function, receiver, array(arguments)])
}

/// [`post`] as a [`commit`] whose result is `promise`.
#[inline(always)]
pub fn commit_post<R: Record>(record: R, promise: Value, handler: fn(R, Value)) {
    from_guard("commitPost").apply(undefined(), &[reaction(record, handler), promise]);
}

pub type Method = fn(&Invocation) -> Fallible;

/// A function that returns or throws. After a trap, the guard picks its stand-in by `name`.
pub fn method(name: &'static str, length: u32, context: Value, handler: Method) -> Value {
    from_guard("method").apply(undefined(), args![handler as usize as u32, name, length, context])
}

/// A listener: it gets `record` and its first argument, and returns nothing.
#[inline(always)]
pub fn reaction<R: Record>(record: R, handler: fn(R, Value)) -> Value {
    bind(record.to_js(), handler as usize)
}

fn bind(record: Value, handler: usize) -> Value {
    from_guard("reaction").apply(undefined(), args![handler as u32, record])
}

/// Runs `handler` in a task of its own, after all that were posted before.
#[inline(always)]
pub fn post<R: Record>(record: R, handler: fn(R, Value)) {
    schedule("post", record.to_js(), handler as usize);
}

/// Runs `handler` in this task, once the microtasks that have been started are likely to be done.
#[inline(always)]
pub fn after_microtasks<R: Record>(record: R, handler: fn(R, Value)) {
    schedule("afterMicrotasks", record.to_js(), handler as usize);
}

fn schedule(when: &'static str, record: Value, handler: usize) {
    from_guard(when).apply(undefined(), &[bind(record, handler)]);
}

/// Runs a [`method`]. What it throws is returned inside the guard's `thrown`, so that any real exception is a trap.
#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "an array of arguments would cost a call for each")]
pub fn invoke(
    handler: usize,
    context: JsValue,
    this: JsValue,
    count: usize,
    a: JsValue,
    b: JsValue,
    c: JsValue,
    d: JsValue,
) -> JsValue {
    // SAFETY: the guard passes back only what `method` gave it.
    let handler = unsafe { transmute::<usize, Method>(handler) };
    scope(|| {
        let args = [Value::scoped(a), Value::scoped(b), Value::scoped(c), Value::scoped(d)];
        let invocation = Invocation { this: Value::scoped(this), context: Value::scoped(context), args, count };
        handler(&invocation).unwrap_or_else(|error| from_guard("thrown").set("error", error)).raw().clone()
    })
}

/// Runs a [`reaction`].
#[wasm_bindgen]
pub fn react(handler: usize, record: JsValue, argument: JsValue) {
    // SAFETY: the guard passes back only what `reaction` gave it, and every `Record` is a transparent `Value`.
    let handler = unsafe { transmute::<usize, fn(Value, Value)>(handler) };
    scope(|| handler(Value::scoped(record), Value::scoped(argument)));
}
