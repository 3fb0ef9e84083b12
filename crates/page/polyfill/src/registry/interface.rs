//! The `ModelContext` interface, and the `modelContext` attribute of documents.

use js_sys::{Array, Function, Map, Object, Reflect, Symbol, WeakMap};
use machvive_model::hub::HubStatus;
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget};

use crate::guard::{self, Invocation, MODEL_CONTEXTS};
use crate::idl::Operation;
use crate::js::define::{self, Visibility};
use crate::js::{self, Fallible};
use crate::page;

thread_local! {
    /// A `Map` for each context, from an event's type to the value of its `on…` attribute. Only real contexts are keys.
    static EVENT_HANDLERS: WeakMap = WeakMap::new();
    /// The listener that stands for every `on…` attribute.
    static RUN_EVENT_HANDLER: Function = guard::method("handleEvent", 1, run_event_handler);
}

pub fn install() {
    for class in guard::declare_interfaces() {
        let name = String::from(class.unchecked_ref::<Function>().name());
        define::value(&page::window(), &name.as_str().into(), &class, Visibility::Writable);
        define::value(&js::prototype(&name), &Symbol::to_string_tag(), &name.into(), Visibility::Hidden);
    }
    let prototype = js::prototype("ModelContext");
    for event in ["toolchange", "toolactivated", "toolcancel"] {
        let get = guard::method(&format!("get on{event}"), 0, move |it| event_handler(&it.this, event));
        let set = guard::method(&format!("set on{event}"), 1, move |it| set_event_handler(it, event));
        define::attribute(&prototype, &format!("on{event}"), &get, Some(&set));
    }
    define::method(&prototype, "executeTool", 1, super::outgoing::execute_tool);
    define::method(&prototype, "getTools", 0, super::get_tools);
    define::method(&prototype, "registerTool", 1, super::register_tool);
    define::method(&prototype, "waitForToolsUntil", 1, super::wait_for_tools_until);
    define::read_only_attribute(&js::prototype("Document"), "modelContext", |it| context_of(&it.this));
    // A removed frame's window can no longer make this interface, and must still be able to reject.
    js::global("DOMException");
    page::set_context(context_of(&page::document()).unwrap_throw().unchecked_into(), HubStatus::Polyfill);
}

pub fn illegal_invocation() -> JsValue {
    js::type_error("Illegal invocation")
}

fn context_of(document: &JsValue) -> Fallible {
    if let Some(context) = js::present(MODEL_CONTEXTS.with(|contexts| contexts.get(document.unchecked_ref()))) {
        return Ok(context);
    }
    // Throws for anything but a document.
    js::get_as(&js::prototype("Document"), "URL", document)?;
    let [base, class] = ["EventTarget", "ModelContext"].map(|name| js::global(name).unchecked_into::<Function>());
    let context = Reflect::construct_with_new_target(&base, &Array::new(), &class)?;
    MODEL_CONTEXTS.with(|contexts| contexts.set(document.unchecked_ref(), &context));
    EVENT_HANDLERS.with(|handlers| handlers.set(context.unchecked_ref(), &Map::new()));
    Ok(context)
}

/// Fails unless the method was called on a `ModelContext`.
pub fn check_receiver(operation: Operation, invocation: &Invocation) -> Fallible<()> {
    event_handlers_of(&invocation.this).map(drop).ok_or_else(|| operation.error("Illegal invocation"))
}

/// Fails if the method was called for a document that no window shows.
pub fn check_active(invocation: &Invocation) -> Fallible<()> {
    if page::is_context(&invocation.this) && page::document().default_view().is_some() {
        return Ok(());
    }
    Err(js::dom_error("InvalidStateError", "The document is not active."))
}

fn event_handlers_of(context: &JsValue) -> Option<Map> {
    let handlers = EVENT_HANDLERS.with(|handlers| handlers.get(context.unchecked_ref::<Object>()));
    js::present(handlers).map(JsCast::unchecked_into)
}

fn event_handler(context: &JsValue, event: &str) -> Fallible {
    let handlers = event_handlers_of(context).ok_or_else(illegal_invocation)?;
    Ok(js::present(handlers.get(&event.into())).unwrap_or(JsValue::NULL))
}

/// A handler keeps its place among the listeners until it is cleared.
fn set_event_handler(invocation: &Invocation, event: &str) -> Fallible {
    let handlers = event_handlers_of(&invocation.this).ok_or_else(illegal_invocation)?;
    let (context, handler) = (invocation.this.unchecked_ref::<EventTarget>(), invocation.argument(0));
    let listener = RUN_EVENT_HANDLER.with(Function::clone);
    if js::is_object(&handler) {
        handlers.set(&event.into(), &handler);
        context.add_event_listener_with_callback(event, &listener)?;
    } else {
        handlers.delete(&event.into());
        context.remove_event_listener_with_callback(event, &listener)?;
    }
    Ok(JsValue::UNDEFINED)
}

fn run_event_handler(invocation: &Invocation) -> Fallible {
    let event: Event = invocation.argument(0).unchecked_into();
    if let Ok(handler) = event_handler(&invocation.this, &event.type_())?.dyn_into::<Function>()
        && handler.call1(&invocation.this, &event)? == JsValue::FALSE
    {
        event.prevent_default();
    }
    Ok(JsValue::UNDEFINED)
}
