//! Listeners and observers that stop when they are dropped.
//!
//! Their callbacks may be entered again while they run, as happens when one moves the focus. gloo's may not.

use wasm_bindgen::prelude::*;
use web_sys::{
    AddEventListenerOptions, Element, Event, EventTarget, MutationObserver, MutationObserverInit, Node, ResizeObserver,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Capture,
    Bubble,
}

pub struct Listener {
    target: EventTarget,
    kind: &'static str,
    phase: Phase,
    callback: Closure<dyn Fn(Event)>,
}

impl Listener {
    pub fn new(target: &EventTarget, kind: &'static str, phase: Phase, handle: impl Fn(&Event) + 'static) -> Self {
        let callback = Closure::<dyn Fn(Event)>::new(move |event| handle(&event));
        let options = AddEventListenerOptions::new();
        options.set_capture(phase == Phase::Capture);
        // A listener that could cancel these would delay scrolling.
        options.set_passive(kind.starts_with("touch") || kind == "wheel");
        let function = callback.as_ref().unchecked_ref();
        _ = target.add_event_listener_with_callback_and_add_event_listener_options(kind, function, &options);
        Self { target: target.clone(), kind, phase, callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let (function, captures) = (self.callback.as_ref().unchecked_ref(), self.phase == Phase::Capture);
        _ = self.target.remove_event_listener_with_callback_and_bool(self.kind, function, captures);
    }
}

/// Tells when the size of some elements changes, or the children or some attributes of others.
pub struct Observer {
    sizes: ResizeObserver,
    mutations: MutationObserver,
    _callbacks: [Closure<dyn Fn()>; 2],
}

impl Observer {
    pub fn new(on_resize: impl Fn() + 'static, on_mutation: impl Fn() + 'static) -> Self {
        let (on_resize, on_mutation) = (Closure::<dyn Fn()>::new(on_resize), Closure::<dyn Fn()>::new(on_mutation));
        Self {
            sizes: ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw(),
            mutations: MutationObserver::new(on_mutation.as_ref().unchecked_ref()).unwrap_throw(),
            _callbacks: [on_resize, on_mutation],
        }
    }

    pub fn watch_size(&self, element: &Element) {
        self.sizes.observe(element);
    }

    pub fn watch_node(&self, node: &Node, attributes: &[&str], children: bool) {
        let options = mutation_options(attributes, children);
        _ = self.mutations.observe_with_options(node, &options);
    }

    /// Watches everything inside a node for new elements, and for the attributes that show or hide one.
    pub fn watch_tree(&self, node: &Node) {
        let options = mutation_options(&["class", "style", "hidden", "open"], true);
        options.set_subtree(true);
        _ = self.mutations.observe_with_options(node, &options);
    }

    pub fn stop(&self) {
        self.sizes.disconnect();
        self.mutations.disconnect();
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.stop();
    }
}

fn mutation_options(attributes: &[&str], children: bool) -> MutationObserverInit {
    let options = MutationObserverInit::new();
    options.set_child_list(children);
    options.set_attribute_filter(&attributes.iter().copied().map(JsValue::from).collect::<js_sys::Array>());
    options
}
