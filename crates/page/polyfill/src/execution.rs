//! `executeTool`, on any registry. Over one that is not ours, it notes who is calling.

use crate::call::{Call, Ending};
use crate::idl::{self, Operation, backed_by};
use crate::js::{self, Fallible, Invocation, ToJs, Value, args};
use crate::page::{Page, Registry, page};
use crate::registry;

pub const EXECUTE: Operation = Operation("executeTool");

/// How long an aborted call may still come out of the browser, which runs its tool all the same.
const ABORTED_CALL_GRACE_MS: u32 = 1000;

/// `document.modelContext.executeTool`: ours, or the patch over another registry's.
pub fn execute_tool(invocation: &Invocation) -> Fallible {
    let [descriptor, input, options, _] = invocation.args;
    let call = new_call("script".to_js());
    match Registry::current() {
        Registry::Native if !invocation.this.is(page().context()) => return invocation.forward(),
        Registry::Foreign => {
            call.set_signal(options.get("signal").present());
            return expect(call, descriptor, || invocation.forward());
        }
        _ => {}
    }
    let read_and_send = || {
        registry::check_receiver(EXECUTE, invocation)?;
        EXECUTE.require_argument(invocation)?;
        let copy = read_descriptor(descriptor)?;
        let signal = EXECUTE.options("ExecuteToolOptions", options)?.optional("signal", idl::signal)?;
        registry::check_active(invocation)?;
        // The browser takes `undefined` for a missing input only when nothing follows it.
        let input = if input.is_undefined() && invocation.count < 3 { js::object() } else { input };
        let descriptor = if Registry::current() == Registry::Own { copy } else { backed_by(copy, descriptor) };
        send(call.set_signal(signal.present()), descriptor, input, options)
    };
    Ok(js::promised(read_and_send()))
}

pub fn new_call(caller: Value) -> Call {
    Call(js::deferred()).set_caller(caller)
}

fn read_descriptor(descriptor: Value) -> Fallible {
    let given = EXECUTE.dictionary("RegisteredTool", descriptor)?;
    Ok(js::object()
        .set("annotations", given.optional("annotations", idl::annotations)?)
        .set("description", given.required("description", idl::string)?)
        .set("inputSchema", given.optional("inputSchema", idl::object)?)
        .set("name", given.required("name", idl::string)?)
        .set("origin", given.required("origin", idl::string)?)
        .set("title", given.optional("title", idl::string)?)
        .set("window", given.required("window", idl::window)?))
}

/// Sends a call into the registry, and returns the registry's promise.
pub fn send(call: Call, descriptor: Value, input: Value, options: Value) -> Fallible {
    let page = page();
    let input = match Registry::current() {
        Registry::Own => return registry::send(call, descriptor, input),
        Registry::Native if input.is_object() => noting_text(call, input),
        Registry::Native => input,
        Registry::Foreign => object_or_text(EXECUTE.serialise("object", input)?),
    };
    let options = backed_by(js::object().set("signal", call.signal()), options);
    expect(call, descriptor, || {
        js::commit(page.originals().get("executeTool"), page.context(), &[descriptor, input, options])
    })
}

/// Stands for `input`, and keeps its text when the browser serialises it, so the page's getters run only once.
fn noting_text(call: Call, input: Value) -> Value {
    let to_json = js::method("toJSON", 0, call.0, |invocation| {
        let text = invocation.this.get("value").to_json()?;
        Call(invocation.context).set_text(text);
        Ok(text.parse_json())
    });
    js::object().set("toJSON", to_json).set("value", input)
}

/// Some polyfills take an object and some its JSON text. This is both, so no call has to be tried twice.
fn object_or_text(text: Value) -> Value {
    let input = text.parse_json();
    let to_text = js::method("toPrimitive", 0, text, |invocation| Ok(invocation.context));
    js::define(input, js::global("Symbol").get("toPrimitive"), js::object().set("value", to_text));
    input
}

/// Tells the tool's document to expect `call` for as long as the promise of `forward` is pending.
fn expect(call: Call, descriptor: Value, forward: impl FnOnce() -> Fallible) -> Fallible {
    let Some(target) = Page::of(descriptor.get("window").or(js::window())) else { return forward() };
    target.expected().call1("add", call.set_name(descriptor.get("name")).set_target(Some(target)));
    let answer = js::promised(forward());
    let resolved = js::method("accepted", 1, call.0, |invocation| {
        stop_expecting(Call(invocation.context), js::undefined());
        Ok(invocation.args[0])
    });
    let rejected = js::method("refused", 1, call.0, |invocation| {
        let (call, error) = (Call(invocation.context), invocation.args[0]);
        if js::check_signal(call.signal()).is_err() {
            js::window().call("setTimeout", args![js::reaction(call, stop_expecting), ABORTED_CALL_GRACE_MS]);
        } else {
            stop_expecting(call, js::undefined());
            // Only the caller is told why a form refused its input.
            if call.tool().is_some_and(|tool| tool.form().is_some()) && call.target().is_some_and(|p| p.0.is(page())) {
                call.end(Ending::Threw, error);
            }
        }
        Err(error)
    });
    Ok(answer.call("then", &[resolved, rejected]))
}

fn stop_expecting(call: Call, _: Value) {
    if let Some(target) = call.target() {
        target.expected().call1("delete", call);
    }
}
