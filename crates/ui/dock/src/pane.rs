//! One element's share of the dock: its launcher, its title bar and its panel. The host's attributes are its state.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ShadowRoot};

use crate::{dom, elements::Elements, hotkey::Hotkey, memory::Panels, stand_in::StandIn};

const CORNERS: [&str; 4] = ["bottom-right", "bottom-left", "top-right", "top-left"];

pub struct Pane {
    /// Names this panel from one page to the next.
    pub key: String,
    pub title: String,
    pub icon: String,
    pub elements: Elements,
    host: RefCell<HtmlElement>,
    stand_in: StandIn,
    /// Whether it was open when the attributes were last read.
    was_open: Cell<bool>,
    /// The attribute, and what it means.
    hotkey: RefCell<(String, Option<Hotkey>)>,
}

impl Pane {
    pub fn new(key: String, host: HtmlElement, title: &str, icon: &str) -> Self {
        let pane = Self {
            key,
            title: title.to_owned(),
            icon: icon.to_owned(),
            elements: Elements::new(title, icon),
            host: host.into(),
            stand_in: StandIn::new(),
            was_open: false.into(),
            hotkey: RefCell::default(),
        };
        _ = pane.home().append_child(&pane.elements.root);
        pane
    }

    pub fn host(&self) -> HtmlElement {
        self.host.borrow().clone()
    }

    fn home(&self) -> ShadowRoot {
        self.host().shadow_root().unwrap_throw()
    }

    /// Goes on in another element, open or closed as before.
    pub fn change_host(&self, host: HtmlElement) {
        if self.host.replace(host.clone()) != host && self.is_floating() {
            self.set_open(self.was_open.get());
        }
        self.stand_in.move_to(None, &self.elements.root, &self.home());
    }

    fn has(&self, attribute: &str) -> bool {
        self.host().has_attribute(attribute)
    }

    pub fn is_inline(&self) -> bool {
        !self.has("floating")
    }

    /// Whether it is a part of the shared frame.
    pub fn is_floating(&self) -> bool {
        self.has("floating") && !self.has("hidden")
    }

    pub fn is_open(&self) -> bool {
        self.is_floating() && self.has("open")
    }

    /// Whether it is on screen. An open pane may be behind another's tab, or waiting for a dialog.
    pub fn is_shown(&self) -> bool {
        dom::is_popped(&self.elements.frame)
    }

    pub fn has_launcher(&self) -> bool {
        !self.has("hidden-fab")
    }

    pub fn corner(&self) -> &'static str {
        let position = self.host().get_attribute("position").unwrap_or_default();
        CORNERS.into_iter().find(|corner| *corner == position).unwrap_or(CORNERS[0])
    }

    /// The host tells the dock of the change before this returns.
    pub fn set_open(&self, open: bool) {
        if open != self.has("open") {
            dom::set(&self.host(), "open", open.then_some(""));
        }
    }

    /// Opens or closes as it was in this tab. One that the user could not open again is never closed.
    pub fn restore(&self, panels: &Panels) {
        let can_be_opened = self.has_launcher() || self.has("hotkey");
        if let Some(&open) = panels.open.get(&self.key).filter(|&&open| self.is_floating() && (open || can_be_opened)) {
            self.set_open(open);
        }
    }

    /// Follows the host's attributes. Gives the new state of `open` if that has changed.
    pub fn read_attributes(&self) -> Option<bool> {
        let Elements { root, frame, .. } = &self.elements;
        let inline = self.is_inline();
        dom::set(root, "data-theme", self.host().get_attribute("theme").as_deref());
        dom::set(root, "data-corner", (!inline).then(|| self.corner()));
        dom::set(frame, "role", Some(if inline { "region" } else { "dialog" }));
        dom::set(frame, "popover", (!inline).then_some("manual"));
        self.read_hotkey();
        let open = self.has("open");
        (self.was_open.replace(open) != open).then_some(open)
    }

    fn read_hotkey(&self) {
        let text = self.host().get_attribute("hotkey").unwrap_or_default();
        if self.hotkey.borrow().0 == text {
            return;
        }
        let hotkey = Hotkey::parse(&text);
        if hotkey.is_none() && !text.is_empty() {
            let warning =
                format!("machvive-webmcp: hotkey=\"{text}\" is not understood. Write it like \"ctrl+shift+k\".");
            web_sys::console::warn_1(&warning.into());
        }
        self.hotkey.replace((text, hotkey));
    }

    pub fn hotkey(&self) -> Option<Hotkey> {
        self.hotkey.borrow().1.clone()
    }

    /// Moves to where the page cannot make it inert: into the topmost modal dialog, or out of an `inert` ancestor.
    pub fn stay_reachable(&self, modal: Option<&Element>) {
        // A modal dialog is not inert, even inside an inert element.
        let blocker =
            dom::ancestors(self.host().into()).find(|near| Some(near) == modal || near.has_attribute("inert"));
        let is_reachable = blocker.as_ref() == modal;
        let parent = modal.cloned().or_else(|| dom::document().document_element());
        self.stand_in.move_to(
            parent.filter(|_| self.is_floating() && !is_reachable),
            &self.elements.root,
            &self.home(),
        );
    }

    /// Whether this is the host or its stand-in, as which the page sees the pane's events.
    pub fn is_known_as(&self, target: &JsValue) -> bool {
        *target == *AsRef::<JsValue>::as_ref(&self.host()) || self.stand_in.is(target)
    }

    pub fn remove(&self) {
        self.stand_in.move_to(None, &self.elements.root, &self.home());
        self.elements.root.remove();
    }
}
