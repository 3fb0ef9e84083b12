//! Keeps the page's `position: fixed` elements, such as a header or a drawer, out of a docked frame's room.
//!
//! They are placed against the window, whatever room the root gives up. An animation that has ended can give one a
//! margin without touching its attributes, which a framework or a test of the page may be watching.

use js_sys::Array;
use machvive_bridge::data::to_js;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};

use crate::{dom, geometry::Size};

#[wasm_bindgen]
extern "C" {
    type PageElement;
    #[wasm_bindgen(method, catch)]
    fn animate(this: &PageElement, keyframes: &JsValue, options: &JsValue) -> Result<Animation, JsValue>;

    type Animation;
    #[wasm_bindgen(method)]
    fn cancel(this: &Animation);

    #[wasm_bindgen(method, catch, js_name = computedStyleMap)]
    fn computed_styles(this: &PageElement) -> Result<StyleMap, JsValue>;
    type StyleMap;
    #[wasm_bindgen(method)]
    fn get(this: &StyleMap, property: &str) -> js_sys::Object;
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Keyframe {
    #[serde(skip_serializing_if = "Option::is_none")]
    margin_right: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_width: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin_bottom: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_height: Option<String>,
}

#[derive(Serialize)]
struct Timing {
    fill: &'static str,
}

/// One element that makes way. Dropping this puts it back.
pub struct Shift {
    pub element: Element,
    animation: Animation,
}

impl Drop for Shift {
    fn drop(&mut self) {
        self.animation.cancel();
    }
}

/// The displayed elements that are fixed against the window.
pub fn find() -> Vec<Element> {
    let all = dom::document().query_selector_all("body *").map(|list| Array::from(&list)).unwrap_or_default();
    // Few elements have no offset parent, and this is far quicker to ask than the style.
    let is_unanchored = |element: &HtmlElement| element.offset_parent().is_none() && element.offset_width() > 0;
    let unanchored = all.into_iter().filter_map(|node| node.dyn_into().ok()).filter(is_unanchored);
    unanchored.map(Element::from).filter(|element| dom::style_of(element, "position") == "fixed").collect()
}

/// Has an element leave this much of the window free, in the viewport's pixels.
pub fn shift(element: Element, room: Size) -> Option<Shift> {
    let is_right = room.width > 0;
    let (pixels, edge, limit) =
        if is_right { (room.width, "right", "max-width") } else { (room.height, "bottom", "max-height") };
    let pixels = f64::from(pixels) / dom::zoom(&element);
    // One that is not tied to that edge may be centred in its parent, where a margin would push it aside.
    let margin = own_length(&element, edge).and_then(|_| own_length(&element, &format!("margin-{edge}")));
    let margin = margin.map(|own| format!("calc({own} + {pixels}px)"));
    let rest = format!("calc(100% - {pixels}px)");
    let limit = Some(own_length(&element, limit).map_or(rest.clone(), |own| format!("min({own}, {rest})")));
    let keyframe = match is_right {
        true => Keyframe { margin_right: margin, max_width: limit, ..Keyframe::default() },
        false => Keyframe { margin_bottom: margin, max_height: limit, ..Keyframe::default() },
    };
    let animation =
        element.unchecked_ref::<PageElement>().animate(&to_js(&keyframe), &to_js(&Timing { fill: "forwards" }));
    Some(Shift { element, animation: animation.ok()? })
}

/// A property's length, or `None` for a keyword such as `auto`. Only a style map tells an automatic margin from a set one.
fn own_length(element: &Element, property: &str) -> Option<String> {
    let value = match element.unchecked_ref::<PageElement>().computed_styles() {
        Ok(styles) => styles.get(property).to_string().into(),
        Err(_) => dom::style_of(element, property),
    };
    value.contains(|character: char| character.is_ascii_digit()).then_some(value)
}
