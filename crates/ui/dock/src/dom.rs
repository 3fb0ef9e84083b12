//! Small helpers over the DOM.

use std::iter::successors;

use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, HtmlElement, Node, ShadowRoot, Window};

#[wasm_bindgen]
extern "C" {
    /// The members of an element that web-sys lacks.
    type NewerElement;

    #[wasm_bindgen(method, getter, js_name = currentCSSZoom)]
    fn zoom(this: &NewerElement) -> Option<f64>;

    #[wasm_bindgen(method, getter, js_name = assignedSlot)]
    fn slot(this: &NewerElement) -> Option<Element>;

    #[wasm_bindgen(method, js_name = moveBefore, catch)]
    fn move_before(this: &NewerElement, node: &Node, before: &JsValue) -> Result<(), JsValue>;
}

pub fn window() -> Window {
    js_sys::global().unchecked_into()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

/// The focused element, looking into shadow roots.
pub fn focused() -> Option<Element> {
    successors(document().active_element(), |element| element.shadow_root()?.active_element()).last()
}

/// The element at which an event began, looking into shadow roots.
pub fn origin_of(event: &Event) -> Option<Element> {
    event.composed_path().get(0).dyn_into().ok()
}

/// An element and what it is drawn inside, through slots and shadow roots.
pub fn ancestors(element: Element) -> impl Iterator<Item = Element> {
    successors(Some(element), |element| {
        let slot = element.unchecked_ref::<NewerElement>().slot();
        slot.or_else(|| element.parent_element())
            .or_else(|| Some(element.parent_node()?.dyn_ref::<ShadowRoot>()?.host()))
    })
}

pub fn matches(element: &Element, selector: &str) -> bool {
    element.matches(selector) == Ok(true)
}

/// A property's computed value.
pub fn style_of(element: &Element, property: &str) -> String {
    let style = window().get_computed_style(element).ok().flatten();
    style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
}

/// How many of the viewport's pixels one of this element's CSS pixels takes.
pub fn zoom(element: &Element) -> f64 {
    element.unchecked_ref::<NewerElement>().zoom().unwrap_or(1.0)
}

pub fn element(tag: &str, attributes: &[(&str, &str)]) -> HtmlElement {
    with_attributes(document().create_element(tag), attributes).unchecked_into()
}

pub fn child(parent: &Element, tag: &str, attributes: &[(&str, &str)]) -> HtmlElement {
    let child = element(tag, attributes);
    _ = parent.append_child(&child);
    child
}

pub fn add_icon(parent: &Element, path: &str) {
    let svg = |tag| document().create_element_ns(Some("http://www.w3.org/2000/svg"), tag);
    let icon = with_attributes(svg("svg"), &[("class", "icon"), ("viewBox", "0 0 24 24"), ("aria-hidden", "true")]);
    _ = icon.append_child(&with_attributes(svg("path"), &[("d", path)]));
    _ = parent.append_child(&icon);
}

fn with_attributes(created: Result<Element, JsValue>, attributes: &[(&str, &str)]) -> Element {
    let element = created.unwrap_throw();
    for (name, value) in attributes {
        set(&element, name, Some(value));
    }
    element
}

/// Sets an attribute, or removes it. A change that is no change does nothing.
pub fn set(element: &Element, name: &str, value: Option<&str>) {
    if element.get_attribute(name).as_deref() != value {
        _ = match value {
            Some(value) => element.set_attribute(name, value),
            None => element.remove_attribute(name),
        };
    }
}

/// Sets an ARIA state to `true` or `false`.
pub fn set_state(element: &Element, name: &str, state: bool) {
    set(element, name, Some(&state.to_string()));
}

pub fn set_pixels(element: &HtmlElement, property: &str, pixels: i32) {
    _ = element.style().set_property(property, &format!("{pixels}px"));
}

/// Moves a node to the end of `parent`. Where both are in the page, it keeps its focus and scroll positions.
pub fn move_into(parent: &Node, node: &Node) {
    if parent.unchecked_ref::<NewerElement>().move_before(node, &JsValue::NULL).is_err() {
        _ = parent.append_child(node);
    }
}

pub fn is_popped(element: &Element) -> bool {
    matches(element, ":popover-open")
}

/// Shows or hides a popover. An element that is no popover stays as it is.
pub fn pop(element: &HtmlElement, shown: bool) {
    if shown != is_popped(element) {
        _ = if shown { element.show_popover() } else { element.hide_popover() };
    }
}

/// Puts a shown popover above everything else in the top layer.
pub fn raise(element: &HtmlElement) {
    if is_popped(element) {
        pop(element, false);
        pop(element, true);
    }
}
