//! Puts our methods and attributes on the page's objects, as Web IDL would.

use js_sys::{Function, Object, Reflect};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{Fallible, Js, member, to_js};
use crate::guard::{self, Invocation};

pub type Handler = fn(&Invocation) -> Fallible;

/// Who can see or change a value. All that we define is configurable.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Hidden,
    Writable,
    Enumerable,
}

pub fn value(target: &JsValue, key: &JsValue, value: &JsValue, visibility: Visibility) {
    #[derive(Serialize)]
    struct Data {
        value: Js,
        writable: bool,
        enumerable: bool,
        configurable: bool,
    }
    let (writable, enumerable) = (visibility == Visibility::Writable, visibility == Visibility::Enumerable);
    define(target, key, to_js(&Data { value: Js(value.clone()), writable, enumerable, configurable: true }));
}

pub fn method(target: &JsValue, name: &str, length: u32, handler: Handler) {
    _ = Reflect::set(target, &name.into(), &guard::method(name, length, handler));
}

pub fn attribute(target: &JsValue, name: &str, get: &Function, set: Option<&Function>) {
    #[derive(Serialize)]
    struct Accessor {
        get: Js<Function>,
        set: Option<Js<Function>>,
        enumerable: bool,
        configurable: bool,
    }
    let accessor = Accessor { get: Js(get.clone()), set: set.cloned().map(Js), enumerable: true, configurable: true };
    define(target, &name.into(), to_js(&accessor));
}

pub fn read_only_attribute(target: &JsValue, name: &str, get: Handler) {
    attribute(target, name, &guard::method(&format!("get {name}"), 0, get), None);
}

/// Replaces a method, if there is one, and returns it. [`Invocation::forward`] reaches it too.
pub fn patch(target: &JsValue, name: &str, handler: Handler) -> Option<Function> {
    let key = name.into();
    let original: Function = member(target, &key).dyn_into().ok()?;
    _ = Reflect::set(target, &key, &guard::patch(name, original.clone(), handler));
    Some(original)
}

fn define(target: &JsValue, key: &JsValue, descriptor: JsValue) {
    _ = Reflect::define_property(target.unchecked_ref::<Object>(), key, descriptor.unchecked_ref());
}
