//! Follows the host element's attributes, which are the only state: a click on the launcher sets `open`.

use crate::{
    dom::{self, Elements},
    hotkey::Hotkey,
    isolation,
    modal::ModalEscape,
    neighbours,
    placement::Placement,
};
use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, EventTarget, HtmlElement, KeyboardEvent};

const CORNERS: [&str; 4] = ["bottom-right", "bottom-left", "top-right", "top-left"];

/// A panel's frame, drawn in its host's shadow root. Freeing it leaves nothing behind.
#[wasm_bindgen]
pub struct Dock {
    state: Rc<State>,
    _listeners: Vec<EventListener>,
}

struct State {
    host: HtmlElement,
    elements: Rc<Elements>,
    placement: Rc<Placement>,
    modal_escape: RefCell<Option<Rc<ModalEscape>>>,
    hotkey: RefCell<(String, Option<Hotkey>)>,
    /// Where the focus goes back to when the user closes the panel.
    opener: RefCell<Option<Element>>,
}

#[wasm_bindgen]
impl Dock {
    #[wasm_bindgen(constructor)]
    pub fn new(host: HtmlElement, title: &str, icon: &str) -> Self {
        let elements = Rc::new(Elements::new(title, icon));
        _ = host.shadow_root().unwrap_throw().append_child(&elements.root);
        let state = Rc::new(State {
            host,
            elements: Rc::clone(&elements),
            placement: Placement::new(&elements.frame),
            modal_escape: None.into(),
            hotkey: RefCell::default(),
            opener: None.into(),
        });

        let on = |target: &EventTarget, kind: &'static str, phase, handle: fn(&State, &Event)| {
            let state = Rc::clone(&state);
            let options = EventListenerOptions { phase, passive: false };
            EventListener::new_with_options(target, kind, options, move |event| handle(&state, event))
        };
        use EventListenerPhase::{Bubble, Capture};
        let mut listeners = vec![
            on(&elements.launcher, "click", Bubble, |state, _| state.toggle()),
            on(&elements.close, "click", Bubble, |state, _| state.toggle()),
            on(&elements.frame, "pointerdown", Capture, |state, _| state.come_forward()),
            on(&elements.root, "keydown", Bubble, |state, event| state.close_on_escape(event.unchecked_ref())),
            on(&dom::window(), "keydown", Capture, State::toggle_on_hotkey),
        ];
        listeners.extend(state.placement.listen(&elements));
        listeners.extend(isolation::contain_events(&elements.root));
        Self { state, _listeners: listeners }
    }

    /// Where the panel draws.
    #[wasm_bindgen(getter)]
    pub fn container(&self) -> HtmlElement {
        self.state.elements.body.clone()
    }

    /// Follows the host's attributes and style sheets. True while the panel is on show.
    pub fn update(&self) -> bool {
        let state = &self.state;
        let Elements { root, frame, launcher, .. } = &*state.elements;
        let floating = state.has("floating");
        let position = state.host.get_attribute("position").unwrap_or_default();
        let corner = CORNERS.into_iter().find(|corner| *corner == position).unwrap_or(CORNERS[0]);

        dom::set(root, "data-theme", state.host.get_attribute("theme").as_deref());
        dom::set(root, "data-corner", floating.then_some(corner));
        dom::set(frame, "role", Some(if floating { "dialog" } else { "region" }));
        dom::set(launcher, "aria-expanded", Some(if state.is_open() { "true" } else { "false" }));
        if frame.has_attribute("popover") != floating {
            dom::set(frame, "popover", floating.then_some("manual"));
        }
        state.placement.restore(floating.then(|| format!("{}:{corner}", state.host.local_name())));
        state.read_hotkey();

        if floating {
            neighbours::join(&state.elements, state.has_launcher().then(|| corner.to_owned()));
            self.escape_modals().copy_styles();
        } else {
            neighbours::leave(&state.elements);
            state.modal_escape.take();
        }
        state.show_popovers();
        !floating || state.is_open()
    }

    fn escape_modals(&self) -> Rc<ModalEscape> {
        let state = &self.state;
        let known = state.modal_escape.borrow().clone();
        known.unwrap_or_else(|| {
            let weak = Rc::downgrade(state);
            let after_move = move || _ = weak.upgrade().map(|state| state.reenter_top_layer());
            let escape = ModalEscape::new(&state.host.shadow_root().unwrap_throw(), &state.elements.root, after_move);
            state.modal_escape.replace(Some(Rc::clone(&escape)));
            escape
        })
    }
}

impl Drop for Dock {
    fn drop(&mut self) {
        neighbours::leave(&self.state.elements);
        self.state.modal_escape.take();
        self.state.elements.root.remove();
    }
}

impl State {
    fn has(&self, attribute: &str) -> bool {
        self.host.has_attribute(attribute)
    }

    fn is_floating(&self) -> bool {
        self.has("floating") && !self.has("hidden")
    }

    fn is_open(&self) -> bool {
        self.is_floating() && self.has("open")
    }

    fn has_launcher(&self) -> bool {
        self.is_floating() && !self.has("hidden-fab")
    }

    fn show_popovers(&self) {
        let Elements { frame, launcher, .. } = &*self.elements;
        let opens = self.is_open() && frame.matches(":popover-open") != Ok(true);
        dom::pop(frame, self.is_open());
        dom::pop(launcher, self.has_launcher());
        if opens {
            neighbours::came_to_front(&self.elements);
        }
    }

    /// A modal that opened later is above us in the top layer.
    fn reenter_top_layer(&self) {
        dom::pop(&self.elements.frame, false);
        dom::pop(&self.elements.launcher, false);
        self.show_popovers();
    }

    fn come_forward(&self) {
        if self.is_open() {
            neighbours::bring_to_front(&self.elements);
        }
    }

    /// Opens or closes for the user, so the focus follows. An attribute that the page sets leaves the focus alone.
    fn toggle(&self) {
        if self.is_open() {
            let opener = self.opener.take().filter(|opener| opener.is_connected());
            let had_focus = self.elements.has_focus();
            dom::set(&self.host, "open", None);
            if had_focus {
                _ = opener.map_or_else(|| self.elements.launcher.clone(), JsCast::unchecked_into).focus();
            }
        } else {
            self.opener.replace(dom::focused());
            dom::set(&self.host, "open", Some(""));
            _ = self.elements.frame.focus();
        }
    }

    fn close_on_escape(&self, event: &KeyboardEvent) {
        if self.is_open() && is_key_press(event) && event.key() == "Escape" && !event.default_prevented() {
            // The default would also close the page's dialog.
            event.prevent_default();
            self.toggle();
        }
    }

    fn read_hotkey(&self) {
        let text = self.host.get_attribute("hotkey").unwrap_or_default();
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

    fn toggle_on_hotkey(&self, event: &Event) {
        let is_hotkey = |hotkey: &Hotkey| is_key_press(event) && hotkey.is_pressed_in(event.unchecked_ref());
        if self.hotkey.borrow().1.as_ref().is_some_and(is_hotkey) && self.is_floating() {
            event.prevent_default();
            event.stop_propagation();
            self.toggle();
        }
    }
}

/// Autofill fires `keydown` events that have no key.
fn is_key_press(event: &Event) -> bool {
    event.dyn_ref::<KeyboardEvent>().is_some_and(|event| !event.is_composing() && !event.repeat())
}
