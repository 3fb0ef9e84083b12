//! The dock's elements.

use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, HtmlElement, Window};

const CLOSE_ICON: &str = "M6 6l12 12M18 6 6 18";
const EDGES: [&str; 8] = ["n", "e", "s", "w", "ne", "se", "sw", "nw"];

pub fn window() -> Window {
    js_sys::global().unchecked_into()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

/// The focused element, looking into shadow roots.
pub fn focused() -> Option<Element> {
    std::iter::successors(document().active_element(), |element| element.shadow_root()?.active_element()).last()
}

pub fn element(tag: &str, attributes: &[(&str, &str)]) -> HtmlElement {
    with_attributes(document().create_element(tag), attributes).unchecked_into()
}

fn with_attributes(created: Result<Element, JsValue>, attributes: &[(&str, &str)]) -> Element {
    let element = created.unwrap_throw();
    for (name, value) in attributes {
        set(&element, name, Some(value));
    }
    element
}

/// Sets an attribute, or removes it.
pub fn set(element: &Element, name: &str, value: Option<&str>) {
    _ = match value {
        Some(value) => element.set_attribute(name, value),
        None => element.remove_attribute(name),
    };
}

fn child(parent: &Element, tag: &str, attributes: &[(&str, &str)]) -> HtmlElement {
    let child = element(tag, attributes);
    _ = parent.append_child(&child);
    child
}

fn add_icon(parent: &Element, path: &str) {
    let svg = |tag| document().create_element_ns(Some("http://www.w3.org/2000/svg"), tag);
    let icon = with_attributes(svg("svg"), &[("class", "icon"), ("viewBox", "0 0 24 24"), ("aria-hidden", "true")]);
    _ = icon.append_child(&with_attributes(svg("path"), &[("d", path)]));
    _ = parent.append_child(&icon);
}

pub struct Elements {
    /// Carries the theme, and is what moves into a modal dialog.
    pub root: HtmlElement,
    pub launcher: HtmlElement,
    pub frame: HtmlElement,
    pub bar: HtmlElement,
    /// Moves and resizes the frame from the keyboard.
    pub grip: HtmlElement,
    pub close: HtmlElement,
    pub body: HtmlElement,
}

impl Elements {
    pub fn new(title: &str, icon: &str) -> Self {
        let root = element("div", &[("class", "mv-root")]);
        let button = |parent: &Element, class, label, icon| {
            let attributes = [("type", "button"), ("class", class), ("aria-label", label), ("title", label)];
            let button = child(parent, "button", &attributes);
            add_icon(&button, icon);
            button
        };

        let launcher = button(&root, "dock-launcher", title, icon);
        set(&launcher, "part", Some("launcher"));
        set(&launcher, "popover", Some("manual"));

        let frame = [("class", "dock-frame"), ("part", "panel"), ("aria-label", title), ("tabindex", "-1")];
        let frame = child(&root, "div", &frame);
        let bar = child(&frame, "div", &[("class", "dock-bar")]);
        add_icon(&child(&bar, "span", &[("class", "dock-mark")]), icon);
        child(&bar, "span", &[("class", "dock-title")]).set_text_content(Some(title));
        let move_hint = "Move with the arrow keys, resize with Shift, press to put back";
        let grip = button(
            &bar,
            "btn ghost square",
            move_hint,
            "M12 3v18M3 12h18M9.5 5.5 12 3l2.5 2.5M9.5 18.5 12 21l2.5-2.5M5.5 9.5 3 12l2.5 2.5M18.5 9.5 21 12l-2.5 2.5",
        );
        let close = button(&bar, "btn ghost square", "Close", CLOSE_ICON);

        let body = child(&frame, "div", &[("class", "dock-body")]);
        child(&body, "span", &[("class", "spinner"), ("role", "status"), ("aria-label", "Loading")]);
        for edge in EDGES {
            child(&frame, "div", &[("class", "dock-edge"), ("data-edge", edge)]);
        }
        Self { root, launcher, frame, bar, grip, close, body }
    }

    pub fn has_focus(&self) -> bool {
        self.frame.contains(focused().as_deref())
    }
}

/// Shows or hides a popover. A change that is no change, or an element that is no popover, does nothing.
pub fn pop(element: &HtmlElement, shown: bool) {
    _ = if shown { element.show_popover() } else { element.hide_popover() };
}

/// Puts a shown popover above everything else in the top layer.
pub fn raise(element: &HtmlElement) {
    if element.matches(":popover-open") == Ok(true) {
        pop(element, false);
        pop(element, true);
    }
}
