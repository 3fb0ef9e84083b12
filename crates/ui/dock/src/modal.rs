//! Keeps a floating dock usable while the page has a modal dialog open.
//!
//! Everything outside the topmost modal is inert, popovers too. Moving the user's element would break frameworks
//! that own it, so the dock's own nodes move into a stand-in shadow host inside that dialog.

use crate::dom;
use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use js_sys::{Function, Reflect};
use std::{
    cell::RefCell,
    iter::successors,
    rc::{Rc, Weak},
};
use wasm_bindgen::prelude::*;
use web_sys::{
    Element, Event, HtmlElement, MutationObserver, MutationObserverInit, Node, ShadowRoot, ShadowRootInit,
    ShadowRootMode,
};

const TOKENS: &str = "fg muted faint bg surface input-bg border border-soft control-border hover selected accent \
    accent-fg ok-bg ok-fg warn-bg warn-fg err-bg err-fg err-border danger danger-border shadow fab-offset-block \
    fab-offset-inline";

#[wasm_bindgen]
extern "C" {
    type Parent;

    // Unlike `append`, it keeps scroll positions. It throws where the browser lacks it or the node is detached.
    #[wasm_bindgen(method, js_name = moveBefore, catch)]
    fn move_before(this: &Parent, node: &Node, before: &JsValue) -> Result<(), JsValue>;
}

/// Dropping this brings the dock home.
pub struct ModalEscape {
    home: ShadowRoot,
    root: HtmlElement,
    stand_in: ShadowRoot,
    /// Open modal dialogs, the topmost last.
    modals: RefCell<Vec<Element>>,
    /// Watches only while a modal is open: one that is removed, or emptied, fires no event.
    observer: MutationObserver,
    after_move: Box<dyn Fn()>,
    _on_mutation: Closure<dyn Fn()>,
    _listeners: [EventListener; 2],
}

impl ModalEscape {
    pub fn new(home: &ShadowRoot, root: &HtmlElement, after_move: impl Fn() + 'static) -> Rc<Self> {
        let escape = Rc::new_cyclic(|weak: &Weak<Self>| {
            let watcher = weak.clone();
            let on_mutation = Closure::<dyn Fn()>::new(move || _ = watcher.upgrade().map(|escape| escape.settle()));
            // `toggle` does not leave a shadow root, and `focusin` needs a focused window.
            let listeners = ["toggle", "focusin"].map(|kind| {
                let weak = weak.clone();
                let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: true };
                let notice = move |event: &Event| _ = weak.upgrade().map(|escape| escape.notice(event));
                EventListener::new_with_options(&dom::window(), kind, options, notice)
            });
            let host = dom::element("machvive-webmcp-stand-in", &[]);
            Self {
                home: home.clone(),
                root: root.clone(),
                stand_in: host.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Open)).unwrap_throw(),
                modals: RefCell::new(open_modals()),
                observer: MutationObserver::new(on_mutation.as_ref().unchecked_ref::<Function>()).unwrap_throw(),
                after_move: Box::new(after_move),
                _on_mutation: on_mutation,
                _listeners: listeners,
            }
        });
        escape.settle();
        escape
    }

    /// Whatever opens or takes focus is in the topmost modal, if it is in one.
    fn notice(&self, event: &Event) {
        let Some(modal) = event.composed_path().iter().find_map(as_modal) else { return };
        if self.modals.borrow().last() != Some(&modal) {
            self.modals.borrow_mut().retain(|other| *other != modal);
            self.modals.borrow_mut().push(modal);
            self.settle();
        }
    }

    /// Gives the stand-in the styles and tokens that the dock has at home.
    pub fn copy_styles(&self) {
        if self.modals.borrow().is_empty() {
            return;
        }
        let sheets = "adoptedStyleSheets".into();
        _ = Reflect::get(&self.home, &sheets).and_then(|adopted| Reflect::set(&self.stand_in, &sheets, &adopted));
        let style = self.stand_in.host().unchecked_into::<HtmlElement>().style();
        _ = style.set_property_with_priority("display", "contents", "important");
        let Ok(Some(computed)) = dom::window().get_computed_style(&self.home.host()) else { return };
        for name in TOKENS.split(' ').map(|token| format!("--mv-{token}")) {
            _ = computed.get_property_value(&name).and_then(|value| style.set_property(&name, &value));
        }
    }

    fn settle(&self) {
        self.modals.borrow_mut().retain(is_modal);
        let topmost = self.modals.borrow().last().cloned();
        let host = self.stand_in.host();
        let holds_dock = |dialog: &Element| flat_ancestors(self.home.host()).any(|ancestor| ancestor == *dialog);
        let shelter = topmost.clone().filter(|dialog| !holds_dock(dialog));
        let place = if shelter.is_some() { &self.stand_in } else { &self.home };
        let is_settled = host.parent_element() == shelter && self.root.parent_node().as_ref() == Some(place.as_ref());

        self.observer.disconnect();
        if !is_settled {
            if let Some(dialog) = &shelter {
                self.copy_styles();
                relocate(&host, dialog);
            }
            relocate(&self.root, place);
            if shelter.is_none() {
                host.remove();
            }
            (self.after_move)();
        }
        if let Some(dialog) = topmost {
            self.watch(dialog);
        }
    }

    fn watch(&self, dialog: Element) {
        let options = MutationObserverInit::new();
        options.set_child_list(true);
        options.set_attribute_filter(&js_sys::Array::of1(&"open".into()));
        let ancestors = successors(Some(Node::from(dialog)), |node| {
            node.parent_node().or_else(|| Some(node.dyn_ref::<ShadowRoot>()?.host().into()))
        });
        for node in ancestors {
            _ = self.observer.observe_with_options(&node, &options);
        }
    }
}

impl Drop for ModalEscape {
    fn drop(&mut self) {
        self.observer.disconnect();
        if self.stand_in.has_child_nodes() {
            relocate(&self.root, &self.home);
        }
        self.stand_in.host().remove();
    }
}

fn relocate(node: &Node, parent: &Node) {
    if parent.unchecked_ref::<Parent>().move_before(node, &JsValue::NULL).is_err() {
        _ = parent.append_child(node);
    }
}

fn is_modal(element: &Element) -> bool {
    element.matches("dialog:modal") == Ok(true)
}

fn as_modal(target: JsValue) -> Option<Element> {
    target.dyn_into().ok().filter(is_modal)
}

/// An element and what it is drawn inside, through slots and shadow roots.
fn flat_ancestors(element: Element) -> impl Iterator<Item = Element> {
    successors(Some(element), |element| {
        let slot = Reflect::get(element, &"assignedSlot".into()).ok().and_then(|slot| slot.dyn_into().ok());
        slot.or_else(|| element.parent_element())
            .or_else(|| Some(element.parent_node()?.dyn_ref::<ShadowRoot>()?.host()))
    })
}

/// The modals that were open before we came. The one with the focus is the topmost.
fn open_modals() -> Vec<Element> {
    let found = dom::document().query_selector_all("dialog:modal").unwrap_throw();
    let focused = dom::focused().and_then(|element| flat_ancestors(element).find(is_modal));
    (0..found.length()).filter_map(|index| Some(found.item(index)?.unchecked_into())).chain(focused).collect()
}
