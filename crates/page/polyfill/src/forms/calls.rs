//! A call to a form, from its filling to whatever ends it.

use super::{Form, Forms, dom, fill, forms, infer, submission};
use crate::call::{Call, Ending};
use crate::js::{self, Fallible, Invocation, ToJs, Value, args};
use crate::page::Registry;
use crate::registry;
use crate::tool::Tool;

const NO_BUTTON: &str =
    "No submit button was found, but for a form without `toolautosubmit`, there must be a submit button";

/// Fills and submits a form of our own registry.
pub fn run(form: Form, tool: Tool, call: Call) {
    call.start(tool);
    let (element, input) = (form.element(), call.params());
    let filled = if !input.is_object() || js::is_array(input) {
        Err("JSON input arguments must be an object".to_js())
    } else if !form.submits_itself() && dom::submit_button(element).is_none() {
        Err(NO_BUTTON.to_js())
    } else {
        fill::fill(form, input)
    };
    if let Err(message) = filled {
        return fail(call, message);
    }
    attend(form, call);
    let button = dom::submit_button(element).to_js();
    if form.submits_itself() {
        dom::form_method(element, "requestSubmit", &[button]);
        super::sweep();
        if let Some(submission) = call.submission() {
            submission.conclude(js::undefined());
        }
    } else {
        button.call("focus", &[]);
    }
}

/// Makes `call` the one that the form serves. As in the browser, a call that was waiting is never answered.
pub fn attend(form: Form, call: Call) {
    if let Some(waiting) = form.call().filter(|earlier| earlier.submission().is_none()) {
        waiting.end(Ending::Cancelled, js::dom_error("AbortError", "A later call took the form over."));
    }
    form.set_call(Some(call));
    if !form.submits_itself() {
        crate::observers::notify("waiting", &[call.id().to_js(), form.element()]);
    }
}

/// The form stops serving `call`.
pub fn release(call: Call) {
    if let Some(form) = call.tool().and_then(Tool::form).filter(|form| form.call().to_js().is(call)) {
        form.set_call(None);
    }
}

/// Gives the caller its answer, if the registry is ours.
pub fn answer(call: Call, answer: Fallible) {
    release(call);
    if Registry::current() == Registry::Own {
        registry::answer(call, answer);
    }
}

pub fn fail(call: Call, message: Value) {
    call.end(Ending::Threw, js::dom_error("UnknownError", message));
    answer(call, Err(message));
}

pub fn submitted(call: Call) {
    call.end(Ending::Submitted, js::undefined());
    answer(call, Ok(js::null()));
}

/// Fails the call if its form has been reset, and says whether it has.
pub fn fail_if_reset(call: Call) -> bool {
    let was_reset = call.reset().is_some_and(|event| !event.get("defaultPrevented").truthy());
    if was_reset {
        fail(call, "Tool execution cancelled by a form reset".to_js());
    }
    was_reset
}

/// The form's tool is going. That fails its call, unless the submit handler itself removed the form.
pub fn interrupt(form: Form) {
    let Some(call) = form.call() else { return };
    form.set_call(None);
    if form.is_declared() || call.submission().is_none_or(|submission| submission.concluded()) {
        fail(call, "Tool execution cancelled, since tool definition was updated".to_js());
    }
}

pub fn listen(root: Value) {
    for &event in &["submit", "reset", "click", "invalid", "change"] {
        js::listen(root, event, forms().listener());
    }
}

pub fn on_event(_: Forms, event: Value) {
    let (kind, target) = (event.get("type"), event.get("target"));
    if kind.is("submit") {
        submission::of(event);
    } else if kind.is("click") {
        let button = dom::closest(target, "button,input");
        if let Some(call) = button.present().and_then(call_of_control).filter(|_| dom::is_submit_button(button)) {
            js::post(call.set_attempt(Some(event)), |call, _| _ = call.set_attempt(None));
        }
    } else if kind.is("change") {
        infer::on_change(target);
    } else if !event.get("isTrusted").truthy() {
        // A script's own `reset` or `invalid` event resets and validates nothing.
    } else if kind.is("invalid") {
        on_invalid(target);
    } else if let Some(call) = Form::of(target).and_then(Form::call).filter(|call| !fail_if_reset(*call)) {
        // Whether the reset is prevented is known only after its listeners.
        js::post(call.set_reset(Some(event)), |call, _| _ = fail_if_reset(call));
    }
}

fn call_of_control(control: Value) -> Option<Call> {
    Form::of(control.get("form"))?.call()
}

/// `checkValidity` fires `invalid` too; only a try at submitting fails the call.
fn on_invalid(control: Value) {
    let Some(call) = call_of_control(control) else { return };
    let is_default_action = |click: Value| !click.get("eventPhase").truthy() && !click.get("defaultPrevented").truthy();
    if !call.attempt().is_some_and(is_default_action) {
        return;
    }
    let mut message = "Form validation failed: ".to_js();
    for control in dom::form_member(control.get("form"), "elements").items() {
        if control.get("willValidate").truthy() && control.get("validity").get("valid").is(false) {
            let name = dom::trim(control.get("name")).or_if_empty("{unknown}".to_js());
            message = js::concat(args![message, name, ": ", control.get("validationMessage"), ". "]);
        }
    }
    fail(call, message);
}

/// `submit()` fires no event, and nothing marks the validation of `requestSubmit()`. A page without tool forms
/// keeps the browser's own methods.
pub fn patch_submit_methods() {
    if !forms().patched() {
        forms().set_patched(true);
        js::patch(js::prototype("HTMLFormElement"), "submit", submit);
        js::patch(js::prototype("HTMLFormElement"), "requestSubmit", request_submit);
    }
}

fn submit(invocation: &Invocation) -> Fallible {
    let result = invocation.forward()?;
    if let Some(call) = Form::of(invocation.this).and_then(Form::call).filter(|call| !fail_if_reset(*call)) {
        // Inside the submit handler, a response may still follow.
        match call.submission().filter(|submission| !submission.concluded()) {
            Some(submission) => _ = submission.set_went_ahead(true),
            None => submitted(call),
        }
    }
    Ok(result)
}

fn request_submit(invocation: &Invocation) -> Fallible {
    let call = Form::of(invocation.this).and_then(Form::call);
    call.map(|call| call.set_attempt(Some(js::object())));
    let result = invocation.forward();
    call.map(|call| call.set_attempt(None));
    result
}
