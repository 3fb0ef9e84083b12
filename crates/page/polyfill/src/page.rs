//! What we know about this document.

use std::cell::{Cell, OnceCell};

use js_sys::{Array, Function, Reflect, Symbol};
use machvive_model::hub::HubStatus;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Document, EventTarget, Window};

use crate::{hub, js};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = window)]
    static WINDOW: Window;
    #[wasm_bindgen(thread_local_v2, js_name = document)]
    static DOCUMENT: Document;

    type WithContext;
    #[wasm_bindgen(method, getter, catch, js_name = modelContext)]
    fn model_context(this: &WithContext) -> Result<Option<EventTarget>, JsValue>;

    #[wasm_bindgen(js_namespace = ["EventTarget", "prototype", "dispatchEvent"], js_name = call, catch)]
    pub fn dispatch(target: &JsValue, event: &JsValue) -> Result<(), JsValue>;
}

thread_local! {
    static STATUS: Cell<HubStatus> = const { Cell::new(HubStatus::Insecure) };
    static CONTEXT: OnceCell<EventTarget> = const { OnceCell::new() };
    static ORIGIN: String = read_origin();
}

pub fn window() -> Window {
    WINDOW.with(Window::clone)
}

pub fn document() -> Document {
    DOCUMENT.with(Document::clone)
}

pub fn is_this_window(window: &JsValue) -> bool {
    WINDOW.with(|ours| ours.unchecked_ref::<JsValue>() == window)
}

/// As a tool's descriptor names it.
pub fn origin() -> String {
    ORIGIN.with(String::clone)
}

fn read_origin() -> String {
    let location = window().location();
    if location.protocol().is_ok_and(|protocol| protocol == "file:") {
        return "file://".into();
    }
    // A page's own `var origin` hides the window's.
    js::global("origin").as_string().or_else(|| location.origin().ok()).unwrap_or_default()
}

/// Whether a replay is driving this page, and so is behind the calls that the page makes.
pub fn is_replaying() -> bool {
    js::member(&window(), &Symbol::for_("machvive.replaying")).is_truthy()
}

pub fn status() -> HubStatus {
    STATUS.get()
}

pub fn set_status(status: HubStatus) {
    STATUS.set(status);
    hub::show_status(status);
}

/// Whether the registry is ours, and not one that we observe.
pub fn has_own_registry() -> bool {
    status() == HubStatus::Polyfill
}

/// What `document.modelContext` is now.
pub fn find_context() -> Option<EventTarget> {
    document().unchecked_ref::<WithContext>().model_context().ok().flatten()
}

/// What `navigator.modelContext` is now.
pub fn find_navigator_context() -> Option<EventTarget> {
    window().navigator().unchecked_ref::<WithContext>().model_context().ok().flatten()
}

/// `document.modelContext`, once we are installed.
pub fn context() -> Option<EventTarget> {
    CONTEXT.with(|context| context.get().cloned())
}

pub fn is_context(value: &JsValue) -> bool {
    context().is_some_and(|context| JsValue::from(context) == *value)
}

pub fn set_context(context: EventTarget, status: HubStatus) {
    _ = CONTEXT.with(|cell| cell.set(context));
    set_status(status);
}

/// Fires an event of the class called `interface` at `document.modelContext`.
pub fn fire(interface: &str, event: &str, tool_name: Option<&str>) {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Init<'a> {
        tool_name: Option<&'a str>,
    }
    let arguments = Array::of2(&event.into(), &js::to_js(&Init { tool_name }));
    let event = Reflect::construct(js::global(interface).unchecked_ref::<Function>(), &arguments);
    if let (Some(context), Ok(event)) = (context(), event) {
        _ = dispatch(&context, &event);
    }
}
