//! The tool's side of a call: running it, and answering its caller.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::Array;
use machvive_model::hub::CallEnding;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal};

use super::messages::{Address, Answer, Message};
use super::outgoing::{self, NOT_FOUND};
use crate::call::{Call, Request};
use crate::guard::{self, Handler};
use crate::js::events::abort_controller;
use crate::js::{self, Js, tasks};
use crate::tools::{self, Tool};
use crate::{forms, page};

const FAILED: &str = "Tool was executed but the invocation failed. For example, the script function threw an error";

/// A call that this document has been asked to run.
pub struct Incoming {
    caller: Address,
    number: u32,
    name: String,
    /// Aborts the signal that a script tool is given.
    controller: AbortController,
}

type Running = (Rc<Incoming>, Rc<Call>);

thread_local! {
    /// Oldest first, which is how most calls end.
    static UNANSWERED: RefCell<VecDeque<Running>> = RefCell::default();
}

pub fn run(caller: Address, number: u32, request: &Request) {
    forms::catch_up();
    let incoming = Rc::new(Incoming { caller, number, name: request.name(), controller: abort_controller() });
    let params = js::parse_json(&request.input().into());
    let tool = match incoming.find_tool(&params) {
        Ok(tool) => tool,
        Err(message) => return incoming.caller.send(Message::Answer { number, answer: Answer::Failed(message) }),
    };
    let call = Call::start(&tool, &params, request);
    UNANSWERED.with_borrow_mut(|calls| calls.push_back((incoming.clone(), call.clone())));
    if let Some(handler) = tool.handler() {
        incoming.clone().run_script(handler, &params, call);
    } else if let Some(form) = tool.form() {
        forms::run(&form, &params, call, incoming.clone());
    }
    // The browser runs the tool's microtasks before it fires this event, in the same task.
    tasks::after_microtasks(move || page::fire("ToolActivatedEvent", "toolactivated", Some(&incoming.name)));
}

/// The caller has aborted.
pub fn cancel(caller: &Address, number: u32) {
    let Some((incoming, call)) = take(caller, number) else { return };
    // Only the signal of a caller of our own origin has ended the call already.
    call.end(CallEnding::Cancelled, &js::dom_error("AbortError", "The caller cancelled the call."));
    incoming.controller.abort();
    forms::release(&incoming.name, &call);
    page::fire("ToolCancelEvent", "toolcancel", Some(&incoming.name));
}

fn take(caller: &Address, number: u32) -> Option<Running> {
    UNANSWERED.with_borrow_mut(|calls| {
        calls.remove(calls.iter().position(|(call, _)| call.number == number && call.caller == *caller)?)
    })
}

impl Incoming {
    /// The tool that this caller may run with `params`, or the message of its error.
    fn find_tool(&self, params: &JsValue) -> Result<Rc<Tool>, String> {
        let tool = match (&self.caller, tools::find(&self.name)) {
            // Another origin learns nothing of a tool that is not exposed to it.
            (Address::OtherOrigin(peer), tool) => {
                tool.filter(|tool| tool.exposed_to.contains(&peer.origin)).ok_or(NOT_FOUND)?
            }
            (_, tool) => tool.ok_or_else(|| format!("Tool not found: {}", self.name))?,
        };
        let is_usable = params.is_object() || tool.handler().is_none();
        if is_usable { Ok(tool) } else { Err("Failed to parse input arguments".into()) }
    }

    fn run_script(self: Rc<Self>, handler: &Handler, params: &JsValue, call: Rc<Call>) {
        #[derive(Serialize)]
        struct Options {
            signal: Js<AbortSignal>,
        }
        let arguments = Array::of2(params, &js::to_js(&Options { signal: Js(self.controller.signal()) }));
        let running = match (self.caller == Address::Here).then(|| outgoing::reply_of(self.number)).flatten() {
            Some(reply) => reply.run(handler, &arguments),
            None => guard::run(handler, &arguments),
        };
        guard::when_settled(&running, move |returned| {
            let returned = returned.inspect_err(|error| call.end(CallEnding::Threw, error));
            self.answer(match returned.and_then(|value| call.end_as_text(&value)) {
                Ok(text) if text.length() == 0 => Answer::Text("Operation succeeded".into()),
                Ok(text) => Answer::Text(text),
                Err(error) => {
                    web_sys::console::error_2(&"WebMCP tool execution failed:".into(), &error);
                    Answer::Failed(FAILED.into())
                }
            });
        });
    }

    /// Answers the caller. Only the first answer counts, and none after the caller has aborted.
    pub fn answer(&self, answer: Answer) {
        if take(&self.caller, self.number).is_some() {
            self.caller.send(Message::Answer { number: self.number, answer });
        }
    }
}
