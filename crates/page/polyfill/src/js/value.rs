//! What JavaScript's operators do to a [`Value`].
//!
//! The `try_` forms return what was thrown; the others give `undefined` for it, and are for the platform's objects and
//! our own.

use wasm_bindgen::prelude::*;

use super::{Fallible, ToJs, Value, catching, global, undefined};

#[wasm_bindgen]
extern "C" {
    type Any;

    #[wasm_bindgen(method, structural, indexing_getter)]
    fn field(this: &Any, key: &JsValue) -> JsValue;
    #[wasm_bindgen(method, structural, indexing_setter)]
    fn set_field(this: &Any, key: &JsValue, value: &JsValue);
}

fn or_undefined(result: Fallible) -> Value {
    result.unwrap_or(undefined())
}

impl Value {
    pub fn try_get(self, key: &'static str) -> Fallible {
        self.try_at(key.to_js())
    }

    #[inline(never)]
    pub fn get(self, key: &'static str) -> Self {
        self.at(key.to_js())
    }

    pub fn try_at(self, key: Self) -> Fallible {
        catching::get(self, key)
    }

    #[inline(never)]
    pub fn at(self, key: Self) -> Self {
        or_undefined(self.try_at(key))
    }

    /// Reads a field of a record: a plain object of ours, so there is nothing to catch.
    #[inline(never)]
    pub fn field(self, key: &'static str) -> Self {
        Self::scoped(self.raw().unchecked_ref::<Any>().field(&key.to_js().raw()))
    }

    #[inline(never)]
    pub fn set_field(self, key: &'static str, value: Self) -> Self {
        self.raw().unchecked_ref::<Any>().set_field(&key.to_js().raw(), &value.raw());
        self
    }

    /// Reads `key` as `holder` defines it, whatever `self` has under that name.
    pub fn try_get_as(self, holder: Self, key: &'static str) -> Fallible {
        global("Reflect").try_call("get", &[holder, key.to_js(), self])
    }

    /// Returns `self`, for chaining.
    #[inline(always)]
    pub fn set(self, key: &'static str, value: impl ToJs) -> Self {
        self.set_named(key, value.to_js())
    }

    #[inline(never)]
    fn set_named(self, key: &'static str, value: Self) -> Self {
        self.set_at(key.to_js(), value)
    }

    pub fn set_at(self, key: Self, value: Self) -> Self {
        catching::set(&self.raw(), &key.raw(), &value.raw());
        self
    }

    /// Like `set`, but leaves the property out for `undefined` and `null`.
    pub fn set_present(self, key: &'static str, value: Self) -> Self {
        if value.is_nullish() { self } else { self.set(key, value) }
    }

    pub fn try_apply(self, receiver: Self, args: &[Self]) -> Fallible {
        catching::call(self, receiver, args)
    }

    #[inline(never)]
    pub fn apply(self, receiver: Self, args: &[Self]) -> Self {
        or_undefined(self.try_apply(receiver, args))
    }

    pub fn try_call(self, method: &'static str, args: &[Self]) -> Fallible {
        catching::call_method(self, method.to_js(), args)
    }

    #[inline(never)]
    pub fn call(self, method: &'static str, args: &[Self]) -> Self {
        or_undefined(self.try_call(method, args))
    }

    /// Calls a method with one argument.
    #[inline(always)]
    pub fn call1(self, method: &'static str, argument: impl ToJs) -> Self {
        self.call_with(method, argument.to_js())
    }

    #[inline(never)]
    fn call_with(self, method: &'static str, argument: Self) -> Self {
        self.call(method, &[argument])
    }

    /// `new self(...args)`.
    pub fn construct(self, args: &[Self]) -> Fallible {
        catching::construct(self, args)
    }

    /// `JSON.stringify`, which gives `undefined` for a value that has no JSON form.
    pub fn to_json(self) -> Fallible {
        global("JSON").try_call("stringify", &[self])
    }

    /// `JSON.parse`, or `undefined`.
    pub fn parse_json(self) -> Self {
        if self.is_string() { global("JSON").call1("parse", self) } else { undefined() }
    }

    /// `===`.
    #[inline(always)]
    pub fn is(self, other: impl ToJs) -> bool {
        self.equals(other.to_js())
    }

    #[inline(never)]
    fn equals(self, other: Self) -> bool {
        *self.raw() == *other.raw()
    }

    pub fn truthy(self) -> bool {
        self.raw().is_truthy()
    }

    pub fn is_undefined(self) -> bool {
        self.raw().is_undefined()
    }

    pub fn is_nullish(self) -> bool {
        self.raw().is_null_or_undefined()
    }

    pub fn is_string(self) -> bool {
        self.raw().is_string()
    }

    pub fn is_function(self) -> bool {
        self.raw().is_function()
    }

    /// True for functions too, as in Web IDL.
    pub fn is_object(self) -> bool {
        self.raw().is_object() || self.is_function()
    }

    pub fn is_type(self, name: &'static str) -> bool {
        Self::scoped(self.raw().js_typeof()).is(name)
    }

    pub fn present(self) -> Option<Self> {
        (!self.is_nullish()).then_some(self)
    }

    /// `??`.
    pub fn or(self, other: Self) -> Self {
        if self.is_nullish() { other } else { self }
    }

    /// `||`.
    pub fn or_if_empty(self, other: Self) -> Self {
        if self.truthy() { self } else { other }
    }

    pub fn number(self) -> Option<f64> {
        self.raw().as_f64()
    }

    /// Whether this string has a match for a regular expression.
    pub fn matches(self, pattern: &'static str) -> bool {
        self.is_string() && self.call1("match", pattern).truthy()
    }

    /// Whether this `Map` or `Set` has `key`.
    pub fn has(self, key: Self) -> bool {
        self.call1("has", key).truthy()
    }

    pub fn count(self, property: &'static str) -> u32 {
        self.get(property).number().unwrap_or(0.0) as u32
    }

    pub fn length(self) -> u32 {
        self.count("length")
    }

    pub fn push(self, item: Self) {
        self.call1("push", item);
    }

    /// The items of an array or a list of nodes.
    pub fn items(self) -> Items {
        Items { list: self, next: 0, length: self.length() }
    }

    /// The values of a `Map` or `Set`, which may change meanwhile.
    pub fn values(self) -> Values {
        Values(self.call("values", &[]))
    }
}

pub struct Items {
    list: Value,
    next: u32,
    length: u32,
}

impl Iterator for Items {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        (self.next < self.length).then(|| {
            self.next += 1;
            self.list.at((self.next - 1).to_js())
        })
    }
}

pub struct Values(Value);

impl Iterator for Values {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let step = self.0.call("next", &[]);
        step.get("done").is(false).then(|| step.get("value"))
    }
}
