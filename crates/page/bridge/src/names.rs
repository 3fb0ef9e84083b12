//! Reads the names by which JavaScript gives an enum's variants.

use std::cell::RefCell;

use wasm_bindgen::JsValue;

/// Remembers each name that it has read, since comparing two strings is quicker than copying one into wasm.
pub(crate) struct Names<T> {
    parse: fn(JsValue) -> T,
    known: RefCell<Vec<(JsValue, T)>>,
}

impl<T: Copy> Names<T> {
    pub fn new(parse: fn(JsValue) -> T) -> Self {
        Self { parse, known: RefCell::default() }
    }

    pub fn read(&self, name: JsValue) -> T {
        if let Some((_, variant)) = self.known.borrow().iter().find(|(known, _)| *known == name) {
            return *variant;
        }
        let variant = (self.parse)(name.clone());
        self.known.borrow_mut().push((name, variant));
        variant
    }
}
