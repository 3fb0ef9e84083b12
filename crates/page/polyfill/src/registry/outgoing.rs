//! The caller's side of a call: `executeTool`, and the promise that it returns.

use std::cell::RefCell;

use js_sys::{Function, Object};
use machvive_model::Caller;
use wasm_bindgen::prelude::*;
use web_sys::Window;

use super::interface::{check_active, check_receiver};
use super::messages::{Address, Answer, Message};
use super::peers;
use crate::call::Request;
use crate::frames::{self, Frame};
use crate::guard::{Invocation, Reply};
use crate::idl::{self, EXECUTE_TOOL};
use crate::js::events::{self, AbortWatch, check_signal};
use crate::js::{self, Fallible, tasks};
use crate::{forms, origin};

/// Chromium's words for a tool that it cannot reach.
pub const NOT_FOUND: &str = "The operation failed for an unknown transient reason (e.g. out of memory).";
const LONE_SURROGATE: &str =
    "machvive-webmcp: this result has a lone surrogate (a cut emoji?), so the caller gets null, as in Chromium:";

/// A call that has not been answered.
struct Outgoing {
    number: u32,
    target: Address,
    reply: Reply,
    abort_watch: Option<AbortWatch>,
}

#[derive(Default)]
struct Calls {
    last_number: u32,
    /// By rising number.
    unanswered: Vec<Outgoing>,
}

thread_local! {
    static CALLS: RefCell<Calls> = RefCell::default();
    static ON_PAGEHIDE: Function = events::listener(|event| {
        let frame = event.current_target().and_then(|window| Frame::of(window.unchecked_ref()));
        if let Some(frame) = frame.filter(|_| peers::is_leaving_for_good(&event)) {
            fail_calls_to(&Address::SameOrigin(frame));
        }
    });
}

pub fn execute_tool(invocation: &Invocation) -> Fallible {
    let execute = || {
        check_receiver(EXECUTE_TOOL, invocation)?;
        EXECUTE_TOOL.require_argument(invocation)?;
        let (name, origin, window) = read_descriptor(invocation.argument(0))?;
        let options = EXECUTE_TOOL.options("ExecuteToolOptions", invocation.argument(2))?;
        let request = Request::new(&name, Caller::Script, options.optional("signal", idl::signal)?.as_ref());
        check_active(invocation)?;
        let origin = origin::parse(origin)?;
        if frames::is_closed(&window) {
            return Err(js::dom_error("InvalidStateError", "Target frame is detached."));
        }
        // The browser takes `undefined` for a missing input only when nothing follows it.
        let is_missing = invocation.argument(1).is_undefined() && invocation.arguments.length() < 3;
        let input = if is_missing { Object::new().into() } else { invocation.argument(1) };
        request.set_input(Some(&EXECUTE_TOOL.serialise("input object", &input)?));
        send(&request, &window, &origin)
    };
    js::rejecting(execute())
}

/// The name, origin and window of a descriptor, whose other members are only checked.
fn read_descriptor(descriptor: JsValue) -> Fallible<(String, String, Window)> {
    let given = EXECUTE_TOOL.dictionary("RegisteredTool", descriptor)?;
    given.optional("annotations", idl::annotations)?;
    given.required("description", idl::string)?;
    given.optional("inputSchema", idl::object)?;
    let (name, origin) = (given.required("name", idl::string)?, given.required("origin", idl::string)?);
    given.optional("title", idl::string)?;
    let holder = if !given.has("window") && given.has("source") { "source" } else { "window" };
    Ok((name.into(), origin.into(), given.required(holder, idl::window)?))
}

/// Sends a request that has its input to the document of `origin` in `window`, and returns its promise.
pub fn send(request: &Request, window: &Window, origin: &str) -> Fallible {
    forms::catch_up();
    check_signal(request.signal().as_ref())?;
    let (target, reply) = (find_holder(&request.name(), window, origin), Reply::new());
    let promise = reply.promise();
    let Some(target) = target else {
        let abort_watch = watch_signal(request, &reply, None);
        deliver(reply, abort_watch, Answer::Failed(NOT_FOUND.into()));
        return Ok(promise);
    };
    if let Address::SameOrigin(_) = target {
        ON_PAGEHIDE.with(|listener| events::listen(window, "pagehide", listener));
    }
    let number = CALLS.with_borrow_mut(|calls| {
        calls.last_number += 1;
        calls.last_number
    });
    let outgoing = Outgoing { number, target, abort_watch: watch_signal(request, &reply, Some(number)), reply };
    CALLS.with_borrow_mut(|calls| calls.unanswered.push(outgoing));
    let request = request.clone();
    tasks::post(move || {
        if let Some(target) = with_call(number, |call| call.target.clone()) {
            target.send(Message::Call { number, request });
        }
    });
    Ok(promise)
}

fn find_holder(name: &str, window: &Window, origin: &str) -> Option<Address> {
    match Frame::of(window) {
        Some(frame) => (frame.origin() == origin && frame.tool(name).is_some()).then(|| Address::of_frame(frame)),
        None => peers::find(window, origin).map(Address::OtherOrigin),
    }
}

/// The caller hears of its abort at once; the tool a task later, if it is still running.
fn watch_signal(request: &Request, reply: &Reply, number: Option<u32>) -> Option<AbortWatch> {
    let reply = reply.clone();
    let on_abort = move |reason| {
        reply.reject(&reason);
        tasks::post(move || {
            if let Some(call) = number.and_then(take_call) {
                call.target.send(Message::Cancel { number: call.number });
            }
        });
    };
    request.signal().map(|signal| AbortWatch::new(&signal, on_abort))
}

fn with_call<T>(number: u32, read: impl FnOnce(&Outgoing) -> T) -> Option<T> {
    CALLS.with_borrow(|calls| Some(read(&calls.unanswered[calls.index_of(number)?])))
}

fn take_call(number: u32) -> Option<Outgoing> {
    CALLS.with_borrow_mut(|calls| calls.index_of(number).map(|index| calls.unanswered.remove(index)))
}

impl Calls {
    fn index_of(&self, number: u32) -> Option<usize> {
        self.unanswered.binary_search_by_key(&number, |call| call.number).ok()
    }
}

/// The reply of a call that this document has made to itself.
pub fn reply_of(number: u32) -> Option<Reply> {
    with_call(number, |call| call.reply.clone())
}

/// Takes an answer, if it comes from where the call went.
pub fn settle(sender: &Address, number: u32, answer: Answer) {
    if with_call(number, |call| call.target == *sender) == Some(true)
        && let Some(call) = take_call(number)
    {
        deliver(call.reply, call.abort_watch, answer);
    }
}

/// The document at `target` is gone.
pub fn fail_calls_to(target: &Address) {
    for number in CALLS.with_borrow(|calls| calls.unanswered.iter().map(|call| call.number).collect::<Vec<_>>()) {
        settle(target, number, Answer::Failed(NOT_FOUND.into()));
    }
}

/// Settles the promise a task later. Until then the caller can still abort.
fn deliver(reply: Reply, abort_watch: Option<AbortWatch>, answer: Answer) {
    tasks::post(move || {
        drop(abort_watch);
        match answer {
            Answer::Text(text) if text.is_well_formed() => reply.resolve(&text),
            Answer::Text(text) => {
                web_sys::console::warn_2(&LONE_SURROGATE.into(), &text);
                reply.resolve(&JsValue::NULL);
            }
            Answer::Null => reply.resolve(&JsValue::NULL),
            Answer::Failed(message) => reply.reject(&js::dom_error("UnknownError", &message)),
        }
    });
}
