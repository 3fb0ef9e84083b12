//! Copyable handles to JavaScript values, released together when control returns to JavaScript.
//!
//! A `JsValue` needs drop code on every path that holds it, which would be most of this module's size.
#![allow(unsafe_code, reason = "a handle is a `JsValue` whose ownership has moved to the current scope")]

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use wasm_bindgen::JsValue;
use wasm_bindgen::convert::{FromWasmAbi, IntoWasmAbi, RefFromWasmAbi};

/// A JavaScript value. It is valid until the innermost [`scope`] ends; what must last goes into a record.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Value(u32);

/// A string literal's address and length, and its JavaScript twin.
type Literal = (usize, usize, Value);

/// More than twice the number of string literals in this crate.
const LITERAL_SLOTS: usize = 2048;

thread_local! {
    static OWNED: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
    static LITERALS: [Cell<Literal>; LITERAL_SLOTS] = const { [const { Cell::new((0, 0, Value(0))) }; LITERAL_SLOTS] };
}

impl Value {
    /// Hands `value` to the current scope.
    #[inline(never)]
    pub fn scoped(value: JsValue) -> Self {
        let handle = Self::permanent(value);
        OWNED.with_borrow_mut(|owned| owned.push(handle));
        handle
    }

    /// Keeps `value` for the life of the page.
    pub fn permanent(value: JsValue) -> Self {
        Self(value.into_abi())
    }

    /// The JavaScript string for a literal, which is decoded only once.
    #[inline(never)]
    pub fn literal(text: &'static str) -> Self {
        let (address, length) = (text.as_ptr() as usize, text.len());
        LITERALS.with(|slots| {
            let mut index = address;
            loop {
                let slot = &slots[index % LITERAL_SLOTS];
                match slot.get() {
                    (0, ..) => slot.set((address, length, Self::permanent(JsValue::from_str(text)))),
                    (at, len, value) if (at, len) == (address, length) => return value,
                    _ => index += 1,
                }
            }
        })
    }

    pub fn raw(self) -> impl Deref<Target = JsValue> {
        // SAFETY: the index came from `into_abi`, and the borrowed form never releases it.
        unsafe { JsValue::ref_from_abi(self.0) }
    }
}

/// Runs `work`, then releases every handle that it made.
pub fn scope<T>(work: impl FnOnce() -> T) -> T {
    let mark = OWNED.with_borrow(Vec::len);
    let result = work();
    release(mark);
    result
}

fn release(mark: usize) {
    while let Some(handle) = OWNED.with_borrow_mut(|owned| if owned.len() > mark { owned.pop() } else { None }) {
        // SAFETY: `scoped` took ownership of this index once, and it has just left the list.
        drop(unsafe { JsValue::from_abi(handle.0) });
    }
}
