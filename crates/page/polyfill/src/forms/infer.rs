//! Calls to the forms of a registry that is not ours, pieced together from their events.
//!
//! An outside agent's input is never shown to the page. It is inferred from the controls that change in the call's
//! task; the other controls may hold what the user typed, and stay out of it.

use std::rc::Rc;

use js_sys::{Array, Map, Object, Set};
use machvive_model::Caller;
use machvive_model::hub::CallEnding;
use wasm_bindgen::prelude::*;
use web_sys::Event;

use super::Form;
use super::calls::FormCall;
use super::dom::{self, Control};
use super::params::{Groups, Kind, Param};
use crate::js::{self, tasks};
use crate::tools::{self, Tool};
use crate::{observed, page};

const REFUSED: &str = "The form refused the input, or failed its validation. Only the agent was told which.";

/// What we know of the values that agents send to one form.
#[derive(Default)]
pub struct Inference {
    /// The controls that have changed in this task.
    changed: Set,
    /// The JSON text of each param that we last took as sent, by name.
    earlier: Map,
}

/// The form of `element`, which the browser may have made a tool sooner than we have.
fn form_of(element: &JsValue) -> Option<Rc<Form>> {
    if Form::of(element).and_then(|form| form.tool()).is_none() && dom::matches(element, "[toolname]") {
        super::settle();
    }
    Form::of(element)
}

pub fn on_change(control: &JsValue) {
    let Some(form) = (!page::has_own_registry()).then(|| form_of(&dom::form_of(control))).flatten() else { return };
    if form.inference.changed.add(control).size() == 1 {
        tasks::post(move || form.inference.changed.clear());
    }
}

/// The call that a submit event with `agentInvoked` serves.
pub fn on_submit(element: &JsValue) -> Option<Rc<FormCall>> {
    let form = form_of(element)?;
    if let Some(waiting) = form.call().filter(|_| !form.submits_itself()) {
        return Some(waiting);
    }
    let tool = form.tool()?;
    observed::expect_activation(Some(&tool.name));
    tasks::post(|| observed::expect_activation(None));
    let (call, _) = start(&form, &tool);
    call.take_form();
    Some(call)
}

/// A tool has been activated and not submitted. Returns whether it is a form.
pub fn on_activated(name: &str) -> bool {
    if tools::find(name).is_none() {
        super::settle();
    }
    let Some((form, tool)) = tools::find(name).and_then(|tool| Some((tool.form()?, tool))) else { return false };
    let (call, caller) = start(&form, &tool);
    if !form.submits_itself() && dom::matches(&form.element, ":tool-form-active") {
        call.take_form();
    } else if caller == Caller::Agent {
        call.fail(REFUSED.into());
    }
    true
}

pub fn on_cancelled(event: Event) {
    if let Some(served) = observed::tool_name_of(&event).and_then(|name| tools::find(&name)?.form()?.call()) {
        served.call.end(CallEnding::Cancelled, &js::dom_error("AbortError", "The caller cancelled the call."));
        served.leave_form();
    }
}

fn start(form: &Rc<Form>, tool: &Tool) -> (Rc<FormCall>, Caller) {
    let (call, caller) = observed::claim_form_call(tool, &|| form.inference.params(&Groups::of(&form.element)));
    form.inference.changed.clear();
    (FormCall::new(form, call, None), caller)
}

impl Inference {
    fn params(&self, groups: &Groups) -> JsValue {
        let entries = Array::new();
        for (name, param) in groups.params() {
            let (name, value) = (name.into(), current_value(&param));
            let text = js::to_json(&value).ok().flatten().into();
            // A value that is sent again changes nothing. It is taken as sent if it has to be, or if nothing else was.
            let is_repeated = self.earlier.get(&name) == text && (param.is_required() || self.changed.size() == 0);
            if is_repeated || param.controls.iter().any(|control| self.changed.has(control)) {
                entries.push(&Array::of2(&name, &value));
                self.earlier.set(&name, &text);
            }
        }
        Object::from_entries(&entries).map(JsValue::from).unwrap_or_default()
    }
}

fn current_value(param: &Param) -> JsValue {
    let is_chosen = if param.is_select() { Control::selected } else { Control::checked };
    let chosen = || param.choices().into_iter().filter(is_chosen).map(|choice| choice.value());
    match param.kind {
        Kind::Checkboxes | Kind::MultipleSelect => chosen().collect::<Array>().into(),
        Kind::Radios => chosen().next().unwrap_or_default(),
        Kind::Checkbox => param.first.checked().into(),
        Kind::Number | Kind::Range => param.first.value_as_number(),
        _ => param.first.value(),
    }
}
