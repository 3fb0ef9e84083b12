//! What an element holds: the `Pane` of `js/contracts/dock.ts`.

use std::{cell::RefCell, rc::Rc};

use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, FocusEvent, HtmlElement};

use crate::{
    controls,
    dock::Dock,
    dom, dragging, isolation,
    memory::Panels,
    pane::Pane,
    subscriptions::{Listener, Phase},
};

/// A pane, drawn in its host's shadow root. Freeing it leaves nothing behind.
#[wasm_bindgen]
pub struct PaneHandle {
    dock: Rc<Dock>,
    pane: Rc<Pane>,
    positions: Rc<RefCell<Positions>>,
    _listeners: Vec<Listener>,
}

#[wasm_bindgen]
impl PaneHandle {
    /// Unless a script has already opened or closed the host, it becomes as it last was in this tab.
    #[wasm_bindgen(constructor)]
    pub fn new(host: HtmlElement, title: &str, icon: &str, was_toggled: bool) -> Self {
        let dock = Dock::shared();
        let pane = Rc::new(Pane::new(dock.free_key(&host.local_name()), host, title, icon));
        dock.add(&pane);
        if !was_toggled {
            pane.restore(&Panels::recall());
            pane.read_attributes();
        }

        let positions = Rc::<RefCell<Positions>>::default();
        let root = &pane.elements.root;
        let mut listeners = controls::listen(&dock, &pane);
        listeners.extend(dragging::listen(&dock, &pane));
        listeners.extend(isolation::contain_events(root));
        listeners.extend(["scroll", "focusin", "focusout"].map(|kind| {
            let positions = Rc::clone(&positions);
            Listener::new(root, kind, Phase::Capture, move |event| positions.borrow_mut().note(event))
        }));
        Self { dock, pane, positions, _listeners: listeners }
    }

    /// Where the panel draws.
    #[wasm_bindgen(getter)]
    pub fn container(&self) -> HtmlElement {
        self.pane.elements.body.clone()
    }

    /// Follows the host's attributes and style sheets. True while the panel is inline or open.
    pub fn update(&self) -> bool {
        let Self { dock, pane, .. } = self;
        if let Some(open) = pane.read_attributes().filter(|_| pane.is_floating()) {
            Panels::change(|panels| _ = panels.open.insert(pane.key.clone(), open));
            if open {
                dock.put_in_front(pane);
            }
        }
        // Libraries hide all but live regions from screen readers while their modal is open.
        dom::set(&pane.host(), "aria-live", (!pane.is_inline()).then_some("off"));
        dock.refresh();
        pane.is_inline() || pane.is_open()
    }

    /// Shows an open panel that is behind another's tab.
    #[wasm_bindgen(js_name = bringToFront)]
    pub fn bring_to_front(&self) {
        if self.pane.is_open() {
            self.dock.put_in_front(&self.pane);
            self.dock.arrange();
        }
    }

    /// Goes on in an element that has taken the place of the host.
    #[wasm_bindgen(js_name = moveTo)]
    pub fn move_to(&self, host: HtmlElement) {
        self.pane.change_host(host);
        self.update();
        let positions = self.positions.borrow().clone();
        positions.restore();
    }
}

impl Drop for PaneHandle {
    fn drop(&mut self) {
        self.dock.remove(&self.pane);
    }
}

/// The scroll positions and the focus, which an element loses when it is taken out of the page.
#[derive(Clone, Default)]
struct Positions {
    scrolled: Vec<(Element, i32)>,
    focused: Option<HtmlElement>,
}

impl Positions {
    fn note(&mut self, event: &Event) {
        let Some(element) = dom::origin_of(event) else { return };
        if event.type_() == "scroll" {
            self.scrolled.retain(|(other, _)| *other != element && other.is_connected());
            self.scrolled.push((element.clone(), element.scroll_top()));
        } else if event.type_() == "focusin" {
            self.focused = element.dyn_into().ok();
        } else if event.unchecked_ref::<FocusEvent>().related_target().is_some() {
            // With no next element, this may be the removal itself.
            self.focused = None;
        }
    }

    fn restore(self) {
        if dom::focused().is_none_or(|focused| dom::matches(&focused, "body")) {
            _ = self.focused.map(|element| element.focus());
        }
        self.scrolled.iter().for_each(|(element, top)| element.set_scroll_top(*top));
    }
}
