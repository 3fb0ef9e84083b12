//! The `ModelContext` interface, and the `modelContext` attribute of documents.

use crate::idl::Operation;
use crate::js::{self, Fallible, Invocation, ToJs, Value, args, record};
use crate::page::{Page, Registry, page};
use crate::{execution, registration, tool};

record! {
    /// Private state of the interface, in two `WeakMap`s.
    Interface {
        /// A document's context.
        contexts / set_contexts: Value,
        /// A context's [`Handler`]s, by attribute name. Only real contexts are keys.
        handlers / set_handlers: Value,
    }
}

record! {
    /// An `on…` attribute that is set.
    Handler {
        callback / set_callback: Value,
        listener / set_listener: Value,
    }
}

pub fn install(page: Page) {
    let state = Interface(js::object()).set_contexts(js::new("WeakMap", &[])).set_handlers(js::new("WeakMap", &[]));
    page.set_interface(state);
    for class in js::guard().call("declareInterfaces", &[]).items() {
        let (name, prototype) = (class.get("name"), class.get("prototype"));
        js::define(js::window(), name, js::object().set("value", class).set("writable", true));
        js::define(prototype, js::global("Symbol").get("toStringTag"), js::object().set("value", name));
    }
    let prototype = js::prototype("ModelContext");
    for &name in &["ontoolchange", "ontoolactivated", "ontoolcancel"] {
        js::define_accessor(prototype, name, get_handler, Some(set_handler));
    }
    js::define_method(prototype, "executeTool", 1, execution::execute_tool);
    js::define_method(prototype, "getTools", 0, super::get_tools);
    js::define_method(prototype, "registerTool", 1, registration::register_tool);
    js::define_accessor(js::prototype("Document"), "modelContext", context_of, None);
    // A removed frame's window no longer has it, and must still be able to reject.
    js::global("DOMException");
    page.set_context(page.document().get("modelContext"));
    page.set_deliver(js::reaction(page, super::delivery::deliver));
}

pub fn illegal_invocation() -> Value {
    js::type_error("Illegal invocation".to_js())
}

fn context_of(invocation: &Invocation) -> Fallible {
    let (state, document) = (page().interface(), invocation.this);
    if let Some(context) = state.contexts().call1("get", document).present() {
        return Ok(context);
    }
    document.try_get_as(js::prototype("Document"), "URL")?;
    let construction = args![js::global("EventTarget"), js::array(&[]), js::global("ModelContext")];
    let context = js::global("Reflect").call("construct", construction);
    state.contexts().call("set", &[document, context]);
    state.handlers().call("set", &[context, js::object()]);
    Ok(context)
}

/// Fails unless our own method was called on a `ModelContext`.
pub fn check_receiver(operation: Operation, invocation: &Invocation) -> Fallible<()> {
    if Registry::current() != Registry::Own || page().interface().handlers().has(invocation.this) {
        return Ok(());
    }
    Err(operation.error("Illegal invocation"))
}

/// Fails if our own method was called for a document that no window shows.
pub fn check_active(invocation: &Invocation) -> Fallible<()> {
    let page = page();
    let is_shown = || invocation.this.is(page.context()) && page.document().get("defaultView").truthy();
    if Registry::current() != Registry::Own || is_shown() {
        return Ok(());
    }
    Err(tool::invalid_state("The document is not active."))
}

fn handlers_of(context: Value) -> Fallible {
    page().interface().handlers().call1("get", context).present().ok_or_else(illegal_invocation)
}

fn get_handler(invocation: &Invocation) -> Fallible {
    let handler = handlers_of(invocation.this)?.at(invocation.context).present();
    Ok(handler.map_or(js::null(), |handler| Handler(handler).callback()))
}

/// A handler keeps its place among the listeners until it is cleared.
fn set_handler(invocation: &Invocation) -> Fallible {
    let (context, name, callback) = (invocation.this, invocation.context, invocation.args[0]);
    let (handlers, event) = (handlers_of(context)?, name.call1("slice", 2));
    match (handlers.at(name).present().map(Handler), callback.is_object()) {
        (Some(handler), true) => {
            handler.set_callback(callback);
        }
        (Some(handler), false) => {
            context.call("removeEventListener", &[event, handler.listener()]);
            handlers.set_at(name, js::undefined());
        }
        (None, true) => {
            let handler = Handler(js::object()).set_callback(callback);
            handler.set_listener(js::method("handleEvent", 1, handler.0, run_handler));
            context.call("addEventListener", &[event, handler.listener()]);
            handlers.set_at(name, handler.0);
        }
        (None, false) => {}
    }
    Ok(js::undefined())
}

fn run_handler(invocation: &Invocation) -> Fallible {
    let (callback, event) = (Handler(invocation.context).callback(), invocation.args[0]);
    if callback.is_function() && callback.try_apply(invocation.this, &[event])?.is(false) {
        event.call("preventDefault", &[]);
    }
    Ok(js::undefined())
}
