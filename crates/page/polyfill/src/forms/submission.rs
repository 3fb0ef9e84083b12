//! A submit event that serves a call: `agentInvoked`, `respondWith`, and how the event turns out.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, Promise, WeakSet};
use machvive_model::hub::CallEnding;
use wasm_bindgen::prelude::*;
use web_sys::Event;

use super::calls::{self, FormCall};
use super::infer;
use crate::guard::{self, Invocation};
use crate::idl::ONE_ARGUMENT;
use crate::js::events::is_being_dispatched;
use crate::js::{self, Fallible, define, tasks};
use crate::page;
use crate::registry::{self, Answer};

const NO_RESPONSE: &str = "The site has a programming error: it called preventDefault() on the 'submit' event, \
    without also calling respondWith() with the tool result";
const UNSERIALISABLE: &str = "respondWith promise resolved with an object that could not be serialized to JSON";
const FAILED_TO_RESPOND: &str = "Failed to execute 'respondWith' on 'SubmitEvent': ";

#[wasm_bindgen]
extern "C" {
    type SubmitEvent;
    #[wasm_bindgen(method, getter, js_name = agentInvoked)]
    fn agent_invoked(this: &SubmitEvent) -> JsValue;

    #[wasm_bindgen(js_name = reportError)]
    fn report_error(error: &JsValue);
}

/// One submit event of a call.
pub struct Submission {
    event: Event,
    /// How often `respondWith` has been called. The last response wins.
    responses: Cell<u32>,
    /// What the last response settled with, while the event was still being dispatched.
    early_response: RefCell<Option<Fallible>>,
    /// The handler called `form.submit()`.
    pub went_ahead: Cell<bool>,
    /// Its dispatch is over, and we have acted on that.
    is_concluded: Cell<bool>,
}

type Served = (Rc<Submission>, Rc<FormCall>);

thread_local! {
    /// The submit events of this task that serve a call.
    static CURRENT: RefCell<Vec<Served>> = RefCell::default();
    /// Every submit event that has served one.
    static AGENT_INVOKED: WeakSet = WeakSet::new();
}

pub fn install() {
    let prototype = js::prototype("SubmitEvent");
    if page::has_own_registry() {
        define::read_only_attribute(&prototype, "agentInvoked", |it| Ok(is_agent_invoked(&receiver(it)?).into()));
        define::method(&prototype, "respondWith", 1, respond_with);
    } else {
        define::patch(&prototype, "respondWith", observe_response);
    }
}

/// The submission of a submit event that is being dispatched for a call. Whoever asks first starts it: our listener,
/// or a listener of the page's that runs ahead of ours.
pub fn of(event: &Event) -> Option<Served> {
    if AGENT_INVOKED.with(|events| events.has(event)) || !is_being_dispatched(event) {
        return CURRENT.with_borrow(|all| all.iter().find(|(submission, _)| submission.event == *event).cloned());
    }
    let element = event.target().into();
    let call = if page::has_own_registry() {
        super::catch_up();
        event.is_trusted().then(|| calls::live_call_of(&element))??
    } else {
        event.unchecked_ref::<SubmitEvent>().agent_invoked().is_truthy().then(|| infer::on_submit(&element))??
    };
    let (responses, early_response, went_ahead, is_concluded) = Default::default();
    let submission = Rc::new(Submission { event: event.clone(), responses, early_response, went_ahead, is_concluded });
    call.begin_submission(submission.clone());
    AGENT_INVOKED.with(|events| events.add(event));
    CURRENT.with_borrow_mut(|all| all.push((submission.clone(), call.clone())));
    tasks::post(|| {
        let (submission, call) = CURRENT.with_borrow_mut(|all| all.remove(0));
        submission.conclude(&call);
    });
    Some((submission, call))
}

fn is_agent_invoked(event: &Event) -> bool {
    of(event).is_some() || AGENT_INVOKED.with(|events| events.has(event))
}

fn receiver(invocation: &Invocation) -> Fallible<Event> {
    let is_submit_event = js::get_as(&js::prototype("SubmitEvent"), "submitter", &invocation.this).is_ok();
    if is_submit_event { Ok(invocation.this.clone().unchecked_into()) } else { Err(registry::illegal_invocation()) }
}

fn respond_with(invocation: &Invocation) -> Fallible {
    let event = receiver(invocation)?;
    if invocation.arguments.length() == 0 {
        return Err(js::type_error(&format!("{FAILED_TO_RESPOND}{ONE_ARGUMENT}")));
    }
    let problem = match of(&event).filter(|_| is_being_dispatched(&event)) {
        _ if !is_agent_invoked(&event) => {
            "You can only call respondWith on an submit event that has agentInvoked == true."
        }
        _ if !event.default_prevented() => "To call respondWith, you must first call preventDefault.",
        None => "To call respondWith, the event must be currently being dispatched.",
        Some((submission, call)) => {
            submission.respond(call, &invocation.argument(0));
            return Ok(JsValue::UNDEFINED);
        }
    };
    Err(js::dom_error("InvalidStateError", &format!("{FAILED_TO_RESPOND}{problem}")))
}

/// The patch over another registry's `respondWith`.
fn observe_response(invocation: &Invocation) -> Fallible {
    let served = receiver(invocation).ok().and_then(|event| of(&event)).filter(|_| invocation.arguments.length() > 0);
    let Some((submission, call)) = served else { return invocation.forward() };
    // One promise for both of us, so that a thenable is asked only once.
    let (arguments, promise) = (Array::from(&invocation.arguments), Promise::resolve(&invocation.argument(0)));
    arguments.set(0, promise.clone().into());
    let result = invocation.forward_with(&arguments)?;
    submission.respond(call, &promise);
    Ok(result)
}

impl Submission {
    pub fn is_concluded(&self) -> bool {
        self.is_concluded.get()
    }

    fn respond(self: Rc<Self>, call: Rc<FormCall>, response: &JsValue) {
        let turn = self.responses.get() + 1;
        self.responses.set(turn);
        self.early_response.take();
        guard::when_settled(response, move |response| {
            if self.responses.get() != turn {
                return;
            }
            // A later listener may still respond instead.
            if is_being_dispatched(&self.event) {
                self.early_response.replace(Some(response));
                return;
            }
            super::catch_up();
            self.is_concluded.set(true);
            if !call.fail_if_reset() {
                deliver(&call, response);
            }
        });
    }

    /// Acts on the event once all its listeners have run.
    pub fn conclude(&self, call: &FormCall) {
        if self.is_concluded.replace(true) || call.fail_if_reset() {
            return;
        }
        match self.early_response.take() {
            Some(response) => deliver(call, response),
            None if self.responses.get() > 0 => {}
            None if self.event.default_prevented() && !self.went_ahead.get() => call.fail(NO_RESPONSE.into()),
            None => call.end_as_submitted(),
        }
    }
}

fn deliver(call: &FormCall, response: Fallible) {
    let answer = match response {
        Ok(value) => call.call.end_as_text(&value).map_or_else(|_| Answer::Failed(UNSERIALISABLE.into()), Answer::Text),
        Err(error) => {
            call.call.end(CallEnding::Threw, &error);
            if page::has_own_registry() {
                report_error(&error);
            }
            Answer::Failed("respondWith promise was rejected".into())
        }
    };
    call.answer(answer);
}
