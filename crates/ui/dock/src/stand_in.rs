//! A second shadow host for a pane, where its own is inert.
//!
//! Everything outside the topmost modal dialog is inert, popovers too, and so is everything in an `inert` element.
//! Moving the user's element would break the framework that owns it, so the pane's own nodes move instead.

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ShadowRoot, ShadowRootInit, ShadowRootMode};

use crate::dom;

const TOKENS: &str = include_str!("../../kit/src/styles/tokens.css");
const LAUNCHER_TOKENS: [&str; 2] = ["fab-offset-block", "fab-offset-inline"];

pub struct StandIn {
    host: HtmlElement,
    shadow: ShadowRoot,
}

impl StandIn {
    pub fn new() -> Self {
        let host = dom::element("machvive-webmcp-stand-in", &[("aria-live", "off")]);
        _ = host.style().set_property_with_priority("display", "contents", "important");
        Self { shadow: host.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Open)).unwrap_throw(), host }
    }

    pub fn is(&self, target: &JsValue) -> bool {
        target == AsRef::<JsValue>::as_ref(&self.host)
    }

    /// Puts `content` in the stand-in at the end of `parent`; with no parent, back in `home`.
    pub fn move_to(&self, parent: Option<Element>, content: &Element, home: &ShadowRoot) {
        if let Some(parent) = &parent {
            self.copy_styles(home);
            if self.host.parent_element().as_ref() != Some(parent) {
                dom::move_into(parent, &self.host);
            }
        }
        let place = if parent.is_some() { &self.shadow } else { home };
        if content.parent_node().as_ref() != Some(place.as_ref()) {
            dom::move_into(place, content);
        }
        if parent.is_none() {
            self.host.remove();
        }
    }

    /// Takes the style sheets and the tokens that the pane has at home.
    fn copy_styles(&self, home: &ShadowRoot) {
        self.shadow.set_adopted_style_sheets(&home.adopted_style_sheets());
        let Ok(Some(computed)) = dom::window().get_computed_style(&home.host()) else { return };
        let tokens = TOKENS.split("var(--mv-").skip(1).filter_map(|rest| rest.split(',').next());
        for name in tokens.chain(LAUNCHER_TOKENS).map(|token| format!("--mv-{token}")) {
            _ = computed.get_property_value(&name).and_then(|value| self.host.style().set_property(&name, &value));
        }
    }
}
