//! Calls to the forms of a registry that is not ours, pieced together from their events.
//!
//! An outside agent's input is never shown to the page. It is inferred from the controls that change in the call's
//! task; the other controls may hold what the user typed, and stay out of it.

use super::params::{self, Kind, Param};
use super::{Form, calls, dom};
use crate::call::{Call, Ending};
use crate::js::{self, ToJs, Value};
use crate::page::{Page, Registry, page};
use crate::tool::Tool;

const REFUSED: &str = "The form refused the input, or failed its validation. Only the agent was told which.";

/// The form of `element`, which the browser may have made a tool sooner than we have.
fn form_of(element: Value) -> Option<Form> {
    if Form::of(element).and_then(Form::tool).is_none() && dom::is(element, "[toolname]") {
        super::settle();
    }
    Form::of(element)
}

pub fn on_change(control: Value) {
    let element = control.get("form").present().filter(|_| Registry::current() != Registry::Own);
    let Some(form) = element.and_then(form_of) else { return };
    let changed = form.changed().unwrap_or_else(|| {
        js::post(form, |form, _| _ = form.set_changed(None));
        js::new("Set", &[])
    });
    form.set_changed(Some(changed.call1("add", control)));
}

/// The call that a submit event with `agentInvoked` serves.
pub fn on_submit(element: Value) -> Option<Call> {
    let form = form_of(element)?;
    if let Some(waiting) = form.call().filter(|_| !form.submits_itself()) {
        return Some(waiting);
    }
    let tool = form.tool()?;
    js::post(page().set_activating(tool.name()), |page, _| _ = page.set_activating(js::undefined()));
    let call = start(form, tool);
    calls::attend(form, call);
    Some(call)
}

/// A tool has been activated and not submitted. Returns whether it is a form.
pub fn on_activated(name: Value) -> bool {
    if page().tool(name).is_none() {
        super::settle();
    }
    let Some((form, tool)) = page().tool(name).and_then(|tool| Some((tool.form()?, tool))) else { return false };
    let call = start(form, tool);
    if !form.submits_itself() && dom::is(form.element(), ":tool-form-active") {
        calls::attend(form, call);
    } else if call.caller().is("agent") {
        calls::fail(call, REFUSED.to_js());
    }
    true
}

pub fn on_cancelled(page: Page, event: Value) {
    let call = page.tool(event.get("toolName")).and_then(Tool::form).and_then(Form::call);
    if let Some(call) = call.filter(|_| event.get("isTrusted").truthy()) {
        call.end(Ending::Cancelled, js::dom_error("AbortError", "The caller cancelled the call."));
        calls::release(call);
    }
}

fn start(form: Form, tool: Tool) -> Call {
    let call = Call::expected(tool, js::undefined()).unwrap_or_else(Call::from_agent);
    let params = call.text().parse_json().present().unwrap_or_else(|| infer_params(form));
    form.set_changed(None);
    call.set_tool(Some(tool)).set_params(params).start(tool);
    call
}

fn infer_params(form: Form) -> Value {
    let (groups, changed) = (params::groups(form), form.changed().unwrap_or(js::new("Set", &[])));
    let (earlier, entries) = (form.inferred().or(js::new("Map", &[])), js::array(&[]));
    for name in params::names(groups).items() {
        let Some(param) = Param::find(groups, name) else { continue };
        let value = current_value(param);
        let text = value.to_json().ok().to_js();
        // A value that is sent again changes nothing. It is taken as sent if it has to be, or if nothing else was.
        let is_repeated = earlier.call1("get", name).is(text) && (param.is_required() || changed.count("size") == 0);
        if is_repeated || param.controls.items().any(|control| changed.has(control)) {
            entries.push(js::array(&[name, value]));
            earlier.call("set", &[name, text]);
        }
    }
    form.set_inferred(earlier);
    js::global("Object").call1("fromEntries", entries)
}

fn current_value(param: Param) -> Value {
    let chosen = || {
        let values = js::array(&[]);
        for choice in param.choices().items().filter(|choice| choice.get(param.chosen_property()).truthy()) {
            values.push(choice.get("value"));
        }
        values
    };
    match param.kind {
        Kind::Checkboxes | Kind::MultipleSelect => chosen(),
        Kind::Radios => chosen().get("0"),
        Kind::Checkbox => param.first.get("checked"),
        Kind::Number | Kind::Range => param.first.get("valueAsNumber"),
        _ => param.first.get("value"),
    }
}
