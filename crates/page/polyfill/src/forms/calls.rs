//! A call to a form, from its filling to whatever ends it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::{Array, Function};
use machvive_model::hub::CallEnding;
use wasm_bindgen::prelude::*;
use web_sys::Event;

use super::dom::{self, Control};
use super::submission::{self, Submission};
use super::{Form, fill, infer, params};
use crate::call::Call;
use crate::guard::Invocation;
use crate::js::events::{self, is_being_dispatched};
use crate::js::{self, Fallible, define, tasks};
use crate::registry::{Answer, Incoming};
use crate::{observers, tools};

const NO_BUTTON: &str =
    "No submit button was found, but for a form without `toolautosubmit`, there must be a submit button";

pub struct FormCall {
    pub call: Rc<Call>,
    form: Weak<Form>,
    /// Who is waiting for the answer, if the registry is ours.
    incoming: Option<Rc<Incoming>>,
    /// Its latest submit event.
    submission: RefCell<Option<Rc<Submission>>>,
    /// The latest reset event, which a later listener may still prevent.
    reset: RefCell<Option<Event>>,
    attempt: RefCell<Option<SubmitAttempt>>,
}

/// A try at submitting, whose failed validation fails the call.
#[derive(Clone)]
enum SubmitAttempt {
    Click(Event),
    RequestSubmit,
}

thread_local! {
    /// The one listener for all the events of forms.
    static LISTENER: Function = events::listener(on_event);
    static ARE_SUBMIT_METHODS_PATCHED: Cell<bool> = const { Cell::new(false) };
}

/// Fills and submits a form of our own registry.
pub fn run(form: &Rc<Form>, input: &JsValue, call: Rc<Call>, incoming: Rc<Incoming>) {
    let (element, call) = (&form.element, FormCall::new(form, call, Some(incoming)));
    let filled = if !input.is_object() || Array::is_array(input) {
        Err("JSON input arguments must be an object".into())
    } else if !form.submits_itself() && dom::submit_button(element).is_none() {
        Err(NO_BUTTON.into())
    } else {
        fill::fill(element, input.unchecked_ref())
    };
    if let Err(message) = filled {
        return call.fail(message);
    }
    call.take_form();
    let button = dom::submit_button(element);
    if form.submits_itself() {
        _ = dom::request_submit(element, button.as_ref());
        super::sweep();
        if let Some(submission) = call.submission() {
            submission.conclude(&call);
        }
    } else if let Some(button) = button {
        _ = button.focus();
    }
}

/// The form called `name`, if there is one, stops serving `call`.
pub fn release(name: &str, call: &Rc<Call>) {
    let served = tools::find(name).and_then(|tool| tool.form()?.call());
    if let Some(served) = served.filter(|served| Rc::ptr_eq(&served.call, call)) {
        served.leave_form();
    }
}

/// The form's tool is going. That fails its call, unless the submit handler itself removed the form.
pub fn interrupt(form: &Form) {
    let Some(call) = form.call.take() else { return };
    if form.is_declared() || call.submission().is_none_or(|submission| submission.is_concluded()) {
        call.fail("Tool execution cancelled, since tool definition was updated".into());
    }
}

impl FormCall {
    pub fn new(form: &Rc<Form>, call: Rc<Call>, incoming: Option<Rc<Incoming>>) -> Rc<Self> {
        let (submission, reset, attempt) = Default::default();
        Rc::new(Self { call, form: Rc::downgrade(form), incoming, submission, reset, attempt })
    }

    pub fn submission(&self) -> Option<Rc<Submission>> {
        self.submission.borrow().clone()
    }

    pub fn begin_submission(&self, submission: Rc<Submission>) {
        self.submission.replace(Some(submission));
        self.attempt.take();
    }

    /// Becomes the call that the form serves. As in the browser, a call that was waiting is never answered.
    pub fn take_form(self: &Rc<Self>) {
        let Some(form) = self.form.upgrade() else { return };
        if let Some(earlier) = form.call.replace(Some(self.clone())).filter(|earlier| earlier.submission().is_none()) {
            earlier.call.end(CallEnding::Cancelled, &js::dom_error("AbortError", "A later call took the form over."));
        }
        if !form.submits_itself() {
            observers::waiting(self.call.number, &form.element);
        }
    }

    pub fn leave_form(&self) {
        let serves_this = |form: &Rc<Form>| form.call().is_some_and(|served| std::ptr::eq(&*served, self));
        if let Some(form) = self.form.upgrade().filter(serves_this) {
            form.call.take();
        }
    }

    pub fn answer(&self, answer: Answer) {
        self.leave_form();
        if let Some(incoming) = &self.incoming {
            incoming.answer(answer);
        }
    }

    pub fn fail(&self, message: String) {
        self.call.end(CallEnding::Threw, &js::dom_error("UnknownError", &message));
        self.answer(Answer::Failed(message));
    }

    /// The form has been submitted the default way.
    pub fn end_as_submitted(&self) {
        self.call.end(CallEnding::Submitted, &JsValue::UNDEFINED);
        self.answer(Answer::Null);
    }

    /// Fails the call if its form has been reset, and says whether it has.
    pub fn fail_if_reset(&self) -> bool {
        let was_reset = self.reset.borrow().as_ref().is_some_and(|event| !event.default_prevented());
        if was_reset {
            self.fail("Tool execution cancelled by a form reset".into());
        }
        was_reset
    }
}

/// The call that the form `element` serves, unless a reset has ended it.
pub fn live_call_of(element: &JsValue) -> Option<Rc<FormCall>> {
    Form::of(element)?.call().filter(|call| !call.fail_if_reset())
}

fn call_of_control(control: &JsValue) -> Option<Rc<FormCall>> {
    Form::of(&dom::form_of(control))?.call()
}

pub fn listen(root: &JsValue) {
    for event in ["submit", "reset", "click", "invalid", "change"] {
        LISTENER.with(|listener| events::listen(root, event, listener));
    }
}

fn on_event(event: Event) {
    let target = event.target().into();
    match event.type_().as_str() {
        "submit" => _ = submission::of(&event),
        "click" => on_click(event, &target),
        "change" => infer::on_change(&target),
        // A script's own `reset` or `invalid` event resets and validates nothing.
        "invalid" if event.is_trusted() => on_invalid(&target),
        "reset" if event.is_trusted() => on_reset(event, &target),
        _ => {}
    }
}

fn on_click(click: Event, target: &JsValue) {
    let button = dom::closest(target, "button,input").filter(dom::is_submit_button);
    if let Some(call) = button.and_then(|button| call_of_control(&button)) {
        call.attempt.replace(Some(SubmitAttempt::Click(click)));
        tasks::post(move || _ = call.attempt.take());
    }
}

/// Whether the reset is prevented is known only after its listeners.
fn on_reset(reset: Event, form: &JsValue) {
    if let Some(call) = live_call_of(form) {
        call.reset.replace(Some(reset));
        tasks::post(move || _ = call.fail_if_reset());
    }
}

/// `checkValidity` fires `invalid` too; only a try at submitting fails the call.
fn on_invalid(control: &JsValue) {
    let Some(call) = call_of_control(control) else { return };
    let attempt = call.attempt.borrow().clone();
    let is_submitting = attempt.is_some_and(|attempt| match attempt {
        SubmitAttempt::Click(click) => !is_being_dispatched(&click) && !click.default_prevented(),
        SubmitAttempt::RequestSubmit => true,
    });
    if !is_submitting {
        return;
    }
    let describe = |control: JsValue| {
        let name = Some(params::name_of(&control)).filter(|name| !name.is_empty());
        let problem = control.unchecked_ref::<Control>().validation_message().as_string().unwrap_or_default();
        format!("{}: {problem}. ", name.as_deref().unwrap_or("{unknown}"))
    };
    let controls = dom::items(&dom::form_member(&dom::form_of(control), "elements")).into_iter();
    let problems: String = controls.filter(|it| dom::matches(it, ":invalid:not(fieldset)")).map(describe).collect();
    call.fail(format!("Form validation failed: {problems}"));
}

/// `submit()` fires no event, and nothing marks the validation of `requestSubmit()`. A page without tool forms
/// keeps the browser's own methods.
pub fn patch_submit_methods() {
    if !ARE_SUBMIT_METHODS_PATCHED.replace(true) {
        define::patch(&js::prototype("HTMLFormElement"), "submit", submit);
        define::patch(&js::prototype("HTMLFormElement"), "requestSubmit", request_submit);
    }
}

fn submit(invocation: &Invocation) -> Fallible {
    let result = invocation.forward()?;
    if let Some(call) = live_call_of(&invocation.this) {
        // Inside the submit handler, a response may still follow.
        match call.submission().filter(|submission| !submission.is_concluded()) {
            Some(submission) => submission.went_ahead.set(true),
            None => call.end_as_submitted(),
        }
    }
    Ok(result)
}

fn request_submit(invocation: &Invocation) -> Fallible {
    let Some(call) = Form::of(&invocation.this).and_then(|form| form.call()) else { return invocation.forward() };
    call.attempt.replace(Some(SubmitAttempt::RequestSubmit));
    let result = invocation.forward();
    call.attempt.take();
    result
}
