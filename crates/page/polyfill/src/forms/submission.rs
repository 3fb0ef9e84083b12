//! A submit event that serves a call: `agentInvoked`, `respondWith`, and how the event turns out.

use super::{Form, calls, forms, infer};
use crate::call::{Call, Ending};
use crate::idl::ONE_ARGUMENT;
use crate::js::{self, Fallible, FromJs, Invocation, ToJs, Value, args, record};
use crate::page::Registry;
use crate::registry;

const NO_RESPONSE: &str = "The site has a programming error: it called preventDefault() on the 'submit' event, \
    without also calling respondWith() with the tool result";
const UNSERIALISABLE: &str = "respondWith promise resolved with an object that could not be serialized to JSON";
const FAILED_TO_RESPOND: &str = "Failed to execute 'respondWith' on 'SubmitEvent': ";

record! {
    /// One submit event of a call.
    Submission {
        call / set_call: Call,
        event / set_event: Value,
        /// The last response given.
        response / set_response: Option<Response>,
        /// The handler called `form.submit()`.
        went_ahead / set_went_ahead: bool,
        /// Its dispatch is over, and we have acted on that.
        concluded / set_concluded: bool,
    }
}

record! {
    /// One use of `respondWith`.
    Response {
        submission / set_submission: Submission,
        settled / set_settled: bool,
        rejected / set_rejected: bool,
        value / set_value: Value,
    }
}

pub fn install() {
    let prototype = js::prototype("SubmitEvent");
    if Registry::current() == Registry::Own {
        js::define_accessor(
            prototype,
            "agentInvoked",
            |invocation| Ok(of_receiver(invocation)?.is_some().to_js()),
            None,
        );
        js::define_method(prototype, "respondWith", 1, respond_with);
    } else {
        js::patch(prototype, "respondWith", observe_response);
    }
}

/// The submission of a submit event that serves a call. Whoever asks first starts it: our listener, or a listener of
/// the page's that runs ahead of ours.
pub fn of(event: Value) -> Option<Submission> {
    let submissions = forms().submissions();
    if submissions.has(event) || !event.get("eventPhase").truthy() {
        return FromJs::from_js(submissions.call1("get", event));
    }
    let element = event.get("target");
    let call = if Registry::current() == Registry::Own {
        super::catch_up();
        Form::of(element)?.call().filter(|call| event.get("isTrusted").truthy() && !calls::fail_if_reset(*call))?
    } else {
        infer::on_submit(event.get("agentInvoked").truthy().then_some(element)?)?
    };
    let submission = Submission(js::object()).set_call(call).set_event(event);
    submissions.call("set", args![event, submission]);
    call.set_submission(Some(submission)).set_attempt(None);
    js::post(submission, Submission::conclude);
    Some(submission)
}

fn of_receiver(invocation: &Invocation) -> Fallible<Option<Submission>> {
    let is_submit_event = invocation.this.try_get_as(js::prototype("SubmitEvent"), "submitter").is_ok();
    if is_submit_event { Ok(of(invocation.this)) } else { Err(registry::illegal_invocation()) }
}

fn respond_with(invocation: &Invocation) -> Fallible {
    let (event, submission) = (invocation.this, of_receiver(invocation)?);
    if invocation.count == 0 {
        return Err(js::type_error(js::concat(args![FAILED_TO_RESPOND, ONE_ARGUMENT])));
    }
    let problem = match submission {
        None => "You can only call respondWith on an submit event that has agentInvoked == true.",
        _ if !event.get("defaultPrevented").truthy() => "To call respondWith, you must first call preventDefault.",
        _ if !event.get("eventPhase").truthy() => "To call respondWith, the event must be currently being dispatched.",
        Some(submission) => {
            submission.respond(js::promised(Ok(invocation.args[0])));
            return Ok(js::undefined());
        }
    };
    Err(js::dom_error("InvalidStateError", js::concat(args![FAILED_TO_RESPOND, problem])))
}

/// The patch over another registry's `respondWith`.
fn observe_response(invocation: &Invocation) -> Fallible {
    let Some(submission) = of(invocation.this).filter(|_| invocation.count > 0) else { return invocation.forward() };
    // One promise for both of us, so that a thenable is asked only once.
    let promise = js::promised(Ok(invocation.args[0]));
    let result = invocation.context.try_apply(invocation.this, &[promise])?;
    submission.respond(promise);
    Ok(result)
}

impl Submission {
    fn respond(self, promise: Value) {
        let response = Response(js::object()).set_submission(self);
        self.set_response(Some(response));
        let rejected = js::reaction(response, |response, error| response.set_rejected(true).settle(error));
        promise.call("then", &[js::reaction(response, Response::settle), rejected]);
    }

    /// Acts on the event once all its listeners have run.
    pub fn conclude(self, _: Value) {
        if self.concluded() {
            return;
        }
        let call = self.set_concluded(true).call();
        match self.response() {
            _ if calls::fail_if_reset(call) => {}
            Some(response) if response.settled() => response.deliver(),
            Some(_) => {}
            None if self.event().get("defaultPrevented").truthy() && !self.went_ahead() => {
                calls::fail(call, NO_RESPONSE.to_js());
            }
            None => calls::submitted(call),
        }
    }
}

impl Response {
    fn settle(self, value: Value) {
        let submission = self.set_settled(true).set_value(value).submission();
        // While the event is dispatched, a later listener may still respond instead.
        if submission.response().to_js().is(self) && !submission.event().get("eventPhase").truthy() {
            super::catch_up();
            if !calls::fail_if_reset(submission.set_concluded(true).call()) {
                self.deliver();
            }
        }
    }

    fn deliver(self) {
        let (call, value) = (self.submission().call(), self.value());
        let answer = if self.rejected() {
            call.end(Ending::Threw, value);
            if Registry::current() == Registry::Own {
                js::window().call1("reportError", value);
            }
            Err("respondWith promise was rejected".to_js())
        } else {
            call.end_as_text(value).map_err(|_| UNSERIALISABLE.to_js())
        };
        calls::answer(call, answer);
    }
}
