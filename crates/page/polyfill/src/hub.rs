//! The `Hub` of `js/contracts/hub.ts`: what the recorder, the panels and the replayer use.

use js_sys::{Object, Promise};
use machvive_model::Caller;
use machvive_model::hub::{CallEnding, HubStatus};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::call::{Outcome, Request};
use crate::guard::{self, HUB, Invocation};
use crate::js::events::check_signal;
use crate::js::{self, Fallible, define};
use crate::listing::{self, ListedTool, Reach};
use crate::{idl, navigator, observed, observers, page, registry};

#[wasm_bindgen]
extern "C" {
    type Hub;
    #[wasm_bindgen(method, setter)]
    fn set_status(this: &Hub, status: JsValue);
    #[wasm_bindgen(method, setter = expectsTools)]
    fn set_expects_tools(this: &Hub, expects: bool);
}

fn hub() -> Hub {
    HUB.with(Object::clone).unchecked_into()
}

pub fn start() {
    let hub = hub();
    define::method(&hub, "observe", 1, observers::observe);
    define::method(&hub, "onToolsChanged", 1, listing::on_tools_changed);
    define::method(&hub, "listTools", 0, |_| Ok(listing::list(Reach::Exposed)));
    define::method(&hub, "unreachableFrames", 0, listing::unreachable_frames);
    define::method(&hub, "invoke", 3, |invocation| {
        let signal = js::present(invocation.argument(3)).map(JsCast::unchecked_into);
        Ok(invoke(invocation.argument(0).unchecked_ref(), &params_of(invocation), caller_of(invocation), signal))
    });
    define::method(&hub, "callTool", 3, |invocation| Ok(navigator::call_tool(invocation, caller_of(invocation))));
}

pub fn show_status(status: HubStatus) {
    hub().set_status(js::to_js(&status));
}

pub fn show_expects_tools(expects: bool) {
    hub().set_expects_tools(expects);
}

/// The second argument of `invoke` and `callTool`.
pub fn params_of(invocation: &Invocation) -> JsValue {
    Some(invocation.argument(1)).filter(|params| !params.is_undefined()).unwrap_or_else(|| Object::new().into())
}

fn caller_of(invocation: &Invocation) -> Caller {
    invocation.argument(2).as_string().and_then(|name| Caller::from_name(&name)).unwrap_or(Caller::Script)
}

/// Runs a listed tool through the registry, and promises its [`Outcome`].
pub fn invoke(tool: &ListedTool, params: &JsValue, caller: Caller, signal: Option<AbortSignal>) -> JsValue {
    let (request, outcome) = (Request::new(&tool.name(), caller, signal.as_ref()), Outcome::new());
    request.set_outcome(&outcome);
    let answer = send(tool, params, &request).unwrap_or_else(|error| Promise::reject(&error).into());
    let is_in_this_frame = page::is_this_window(&tool.window());
    guard::then(&answer, move |answer| {
        match answer {
            Ok(answer) => note_answer(&outcome, answer),
            Err(error) => note_failure(&outcome, error, signal.as_ref()),
        }
        if !is_in_this_frame {
            outcome.set_call(None);
        }
        Ok(outcome.into())
    })
}

fn send(tool: &ListedTool, params: &JsValue, request: &Request) -> Fallible {
    request.set_input(Some(&idl::EXECUTE_TOOL.serialise("input object", params)?));
    if page::has_own_registry() {
        registry::send(request, &tool.window(), &tool.origin())
    } else {
        observed::execute(tool, request)
    }
}

fn note_answer(outcome: &Outcome, answer: JsValue) {
    // Another polyfill, or a later browser, may answer with the result itself.
    let text = if answer.is_object() { js::to_json(&answer).ok().flatten().into() } else { answer.clone() };
    outcome.set_text(&js::present(text).unwrap_or(JsValue::NULL));
    if !outcome.ended_as(CallEnding::Returned) {
        match js::present(answer) {
            Some(answer) => outcome.end(CallEnding::Returned, &answer),
            None => outcome.end(CallEnding::Submitted, &JsValue::UNDEFINED),
        }
    }
}

/// A registry hides why a tool failed. If we wrapped the tool, the outcome has the cause already.
fn note_failure(outcome: &Outcome, error: JsValue, signal: Option<&AbortSignal>) {
    outcome.set_text(&JsValue::UNDEFINED);
    if let Err(reason) = check_signal(signal) {
        outcome.end(CallEnding::Cancelled, &reason);
    } else if !outcome.ended_as(CallEnding::Threw) && !outcome.ended_as(CallEnding::Unserialisable) {
        outcome.end(CallEnding::Threw, &error);
    }
}
