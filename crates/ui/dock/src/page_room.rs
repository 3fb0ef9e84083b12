//! Takes a docked frame's room from the page, with a style sheet that changes none of the page's elements.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;
use web_sys::CssStyleSheet;

use crate::{dom, geometry::Size};

/// Dropping this gives the room back.
pub struct PageRoom {
    sheet: CssStyleSheet,
    rules: RefCell<String>,
    taken: Cell<Size>,
}

impl PageRoom {
    pub fn new() -> Self {
        Self { sheet: CssStyleSheet::new().unwrap_throw(), rules: RefCell::default(), taken: Cell::default() }
    }

    /// Takes this much from the right and from the bottom, in pixels of this zoom.
    pub fn take(&self, room: Size, zoom: f64) {
        let scale = zoom / dom::document().document_element().map_or(1.0, |root| dom::zoom(&root));
        let [width, height] = [room.width, room.height].map(|pixels| (f64::from(pixels) * scale).round() as i32);
        self.taken.set(Size { width, height });
        self.refresh();
    }

    /// Follows the page's length, which matters where it overflows a root of fixed height.
    pub fn refresh(&self) {
        let rules = match self.taken.get() {
            Size { width: 0, height: 0 } => String::new(),
            Size { width, height: 0 } => format!(
                ":root {{ --mv-dock-right: {width}px; width: auto !important; margin-right: {width}px !important }}"
            ),
            Size { height, .. } => format!(
                ":root {{ --mv-dock-bottom: {height}px; box-sizing: border-box !important; \
                   border-bottom: {height}px solid transparent !important; scroll-padding-bottom: {height}px }} \
                 :root::after {{ content: ''; position: absolute; top: {}px; width: 1px; height: {height}px }}",
                page_length()
            ),
        };
        if self.rules.replace(rules.clone()) == rules {
            return;
        }
        _ = self.sheet.replace_sync(&format!("@media screen {{ {rules} }}"));
        let others = dom::document()
            .adopted_style_sheets()
            .filter(&mut |sheet, _, _| &sheet != AsRef::<JsValue>::as_ref(&self.sheet));
        if !rules.is_empty() {
            others.push(&self.sheet);
        }
        dom::document().set_adopted_style_sheets(&others);
    }
}

impl Drop for PageRoom {
    fn drop(&mut self) {
        self.take(Size::default(), 1.0);
    }
}

/// Where the content ends, unless the body scrolls or clips it. In quirks mode the body answers for the window.
fn page_length() -> i32 {
    let body = dom::document().body().filter(|_| dom::document().compat_mode() == "CSS1Compat");
    let overflows = |body: &web_sys::HtmlElement| {
        let style = dom::window().get_computed_style(body).ok().flatten();
        style.is_some_and(|style| style.get_property_value("overflow-y").is_ok_and(|value| value == "visible"))
    };
    body.filter(overflows).map_or(0, |body| body.scroll_height())
}
