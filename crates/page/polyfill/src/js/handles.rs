//! Copyable handles to JavaScript values, released together when control returns to JavaScript.
//!
//! A `JsValue` needs drop code on every path that holds it, which would be most of this module's size.
#![allow(unsafe_code, reason = "a handle is a `JsValue` whose ownership has moved to the current scope")]

use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::ops::Deref;

use wasm_bindgen::JsValue;
use wasm_bindgen::convert::{FromWasmAbi, IntoWasmAbi, RefFromWasmAbi};

/// A JavaScript value. It is valid until the innermost [`scope`] ends; what must last goes into a record.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Value(u32);

/// What is kept for one string literal. An empty slot has the address 0.
struct Literal {
    place: Cell<(usize, usize)>,
    text: Cell<Value>,
    named: Cell<Option<Value>>,
}

/// More than twice the number of string literals in this crate.
const LITERAL_SLOTS: usize = 2048;

static OWNED: Local<RefCell<Vec<Value>>> = Local(RefCell::new(Vec::new()));
static LITERALS: Local<[Literal; LITERAL_SLOTS]> = Local([const { Literal::empty() }; LITERAL_SLOTS]);

/// A static of the page's one thread.
pub struct Local<T>(pub T);

// SAFETY: this module is built without threads.
unsafe impl<T> Sync for Local<T> {}

impl Value {
    /// Hands `value` to the current scope.
    #[inline(never)]
    pub fn scoped(value: JsValue) -> Self {
        let handle = Self::permanent(value);
        OWNED.0.borrow_mut().push(handle);
        handle
    }

    /// Keeps `value` for the life of the page.
    pub fn permanent(value: JsValue) -> Self {
        Self(value.into_abi())
    }

    /// The JavaScript string for a literal, which is decoded only once.
    #[inline(never)]
    pub fn literal(text: &'static str) -> Self {
        Literal::find(text).text.get()
    }

    /// A property of `holder` that never changes, and is read only once. No two holders may share a name.
    #[inline(never)]
    pub fn constant(name: &'static str, holder: fn() -> Self) -> Self {
        let named = &Literal::find(name).named;
        named.get().unwrap_or_else(|| {
            let value = Self::permanent(holder().get(name).raw().clone());
            named.set(Some(value));
            value
        })
    }

    pub fn raw(self) -> impl Deref<Target = JsValue> {
        // SAFETY: the index came from `into_abi`, and the borrowed form never releases it.
        unsafe { JsValue::ref_from_abi(self.0) }
    }
}

impl Literal {
    const fn empty() -> Self {
        Self { place: Cell::new((0, 0)), text: Cell::new(Value(0)), named: Cell::new(None) }
    }

    #[inline(always)]
    fn find(text: &'static str) -> &'static Self {
        let place = (text.as_ptr() as usize, text.len());
        let mut index = place.0;
        loop {
            let slot = &LITERALS.0[index % LITERAL_SLOTS];
            match slot.place.get() {
                found if found == place => return slot,
                (0, _) => {
                    slot.text.set(Value::permanent(super::property_key(text)));
                    slot.place.set(place);
                }
                _ => index += 1,
            }
        }
    }
}

/// Runs `work`, then releases every handle that it made.
pub fn scope<T>(work: impl FnOnce() -> T) -> T {
    let mark = OWNED.0.borrow().len();
    let result = work();
    release(mark);
    result
}

fn release(mark: usize) {
    let mut owned = OWNED.0.borrow_mut();
    while owned.len() > mark
        && let Some(handle) = owned.pop()
    {
        // SAFETY: `scoped` took ownership of this index once, and it has just left the list.
        drop(unsafe { JsValue::from_abi(handle.0) });
    }
}
