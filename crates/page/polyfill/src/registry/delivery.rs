//! A call's way through our own registry: to the tool's document, and back to the caller.

use crate::call::Call;
use crate::execution::EXECUTE;
use crate::js::{self, Fallible, ToJs, Value, args};
use crate::page::{Page, page};
use crate::{forms, origin, tool};

const NOT_FOUND: &str = "The operation failed for an unknown transient reason (e.g. out of memory).";
const FAILED: &str = "Tool was executed but the invocation failed. For example, the script function threw an error";
const LONE_SURROGATE: &str =
    "machvive-webmcp: this result has a lone surrogate (a cut emoji?), so the caller gets null, as in Chromium:";

/// Checks a call as the browser does before it leaves the caller, and returns its promise.
pub fn send(call: Call, descriptor: Value, input: Value) -> Fallible {
    forms::catch_up();
    let (name, window) = (descriptor.get("name"), descriptor.get("window"));
    let origin = origin::parse(descriptor.get("origin"))?;
    if window.get("closed").truthy() {
        return Err(tool::invalid_state("Target frame is detached."));
    }
    call.set_name(name).set_text(EXECUTE.serialise("object", input)?);
    js::check_signal(call.signal())?;
    call.set_caller_watch(call.signal().map(|signal| js::on_abort(signal, js::reaction(call, abort))));

    let holder = Page::of(window).filter(|holder| holder.origin().is(origin) && holder.tool(name).is_some());
    let Some(target) = holder.filter(|holder| holder.deliver().truthy()) else {
        answer(call, Err(NOT_FOUND.to_js()));
        return Ok(call.promise());
    };
    if !target.0.is(page()) {
        let on_pagehide = js::reaction(call, |call, _| {
            call.set_settle(None);
            answer(call, Err(NOT_FOUND.to_js()));
        });
        js::listen(window, "pagehide", on_pagehide);
        call.set_on_pagehide(Some(on_pagehide));
    }
    call.set_target(Some(target)).set_tool(target.tool(name));
    js::commit_post(call, call.promise(), |call, _| {
        if let Some(target) = call.target().filter(|_| call.settle().is_none()) {
            target.deliver().apply(js::undefined(), args![call]);
        }
    });
    Ok(call.promise())
}

/// Runs the tool. `page` is its document, whose wasm instance this is.
pub fn deliver(page: Page, call: Value) {
    let call = Call(call);
    forms::catch_up();
    let Some(tool) = page.tool(call.name()) else {
        return answer(call, Err(js::concat(args!["Tool not found: ", call.name()])));
    };
    let params = call.text().parse_json();
    call.set_tool(Some(tool)).set_params(params);
    if let Some(form) = tool.form() {
        forms::run(form, tool, call);
        return js::after_microtasks(call, activate);
    }
    if !params.is_object() {
        return answer(call, Err("Failed to parse input arguments".to_js()));
    }
    let controller = js::new("AbortController", &[]);
    call.set_controller(Some(controller)).set_agent(js::object().set("signal", controller.get("signal")));
    let result = js::guard().call1("run", call);
    let returned = js::reaction(call, |call, text| answer(call, Ok(text.or_if_empty("Operation succeeded".to_js()))));
    let threw = js::reaction(call, |call, error| {
        js::global("console").call("error", args!["WebMCP tool execution failed:", error]);
        answer(call, Err(FAILED.to_js()));
    });
    result.call("then", &[returned, threw]);
    js::after_microtasks(call, activate);
}

/// The browser runs the tool's microtasks before it fires this event, in the same task.
fn activate(call: Call, _: Value) {
    page().fire("ToolActivatedEvent", "toolactivated", call.name());
}

/// Sends the caller its text or `null`, or the message of its `UnknownError`. Only the first answer counts.
pub fn answer(call: Call, answer: Fallible) {
    if call.settle().is_some() {
        return;
    }
    let (settle, answer) = match answer {
        Ok(text) if text.is_string() && !text.call("isWellFormed", &[]).truthy() => {
            js::global("console").call("warn", args![LONE_SURROGATE, text]);
            (call.resolve(), js::null())
        }
        Ok(text) => (call.resolve(), text),
        Err(message) => (call.reject(), js::dom_error("UnknownError", message)),
    };
    js::post(call.set_answer(answer).set_settle(Some(settle)), |call, _| {
        release(call);
        call.settle().to_js().apply(js::undefined(), &[call.answer()]);
    });
}

fn release(call: Call) {
    if let Some(watch) = call.caller_watch() {
        watch.set("onabort", js::null());
    }
    if let (Some(target), Some(listener)) = (call.target(), call.on_pagehide()) {
        target.window().call("removeEventListener", args!["pagehide", listener, true]);
    }
}

/// The caller hears of its abort at once; the tool a task later, if it is still running.
fn abort(call: Call, event: Value) {
    release(call);
    call.reject().apply(js::undefined(), &[event.get("target").get("reason")]);
    js::post(call, |call, _| {
        let Some(target) = call.target().filter(|_| call.settle().is_none()) else { return };
        call.set_settle(Some(call.reject()));
        if let Some(controller) = call.controller() {
            controller.call("abort", &[]);
        }
        forms::release(call);
        target.fire("ToolCancelEvent", "toolcancel", call.name());
    });
}
