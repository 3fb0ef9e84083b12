//! Elements that are made once and then copied, which is quicker than building each from a `view!`.

use std::cell::RefCell;

use leptos::prelude::*;
use machvive_kit::{Glyph, Icon};
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::Element;

/// A tag and the attributes that never differ.
pub(super) struct Stamp(pub &'static str, pub &'static [(&'static str, &'static str)]);

thread_local! {
    static ORIGINALS: RefCell<Vec<(&'static Stamp, Element)>> = const { RefCell::new(Vec::new()) };
}

impl Stamp {
    /// A new element.
    pub fn copy(&'static self) -> Element {
        ORIGINALS.with_borrow_mut(|originals| {
            let place = originals.iter().position(|(stamp, _)| std::ptr::eq(*stamp, self)).unwrap_or_else(|| {
                let original = document().create_element(self.0).unwrap_throw();
                self.1.iter().for_each(|(name, value)| original.set(name, value));
                originals.push((self, original));
                originals.len() - 1
            });
            originals[place].1.clone_node().unwrap_throw().unchecked_into()
        })
    }
}

/// Writing to an element of our own, which cannot fail.
pub(super) trait Write {
    fn set(&self, attribute: &str, value: &str);
    fn set_or_remove(&self, attribute: &str, value: Option<&str>);
    /// Appends a copy of `stamp`.
    fn add(&self, stamp: &'static Stamp) -> Element;
    fn add_with_text(&self, stamp: &'static Stamp, text: &str) -> Element;
    fn add_icon(&self, glyph: Glyph);
}

impl Write for Element {
    fn set(&self, attribute: &str, value: &str) {
        _ = self.set_attribute(attribute, value);
    }

    fn set_or_remove(&self, attribute: &str, value: Option<&str>) {
        _ = value.map_or_else(|| self.remove_attribute(attribute), |value| self.set_attribute(attribute, value));
    }

    fn add(&self, stamp: &'static Stamp) -> Element {
        let child = stamp.copy();
        _ = self.append_child(&child);
        child
    }

    fn add_with_text(&self, stamp: &'static Stamp, text: &str) -> Element {
        let child = self.add(stamp);
        child.set_text_content(Some(text));
        child
    }

    fn add_icon(&self, glyph: Glyph) {
        view! { class = "mv", <Icon glyph /> }.build().mount(self, None);
    }
}
