//! The `Hub` of `js/contracts/hub.ts`: what the recorder, the panels and the replayer use.

use crate::call::{Call, Ending};
use crate::js::{self, Fallible, Invocation, ToJs, Value, args};
use crate::{execution, listing, navigator, observers, results};

pub fn create() -> Value {
    let hub = js::object().set("status", "insecure").set("expectsTools", false);
    js::define_method(hub, "unreachableFrames", 0, |_| Ok(js::promised(Ok(js::array(&[])))));
    js::define_method(hub, "observe", 1, observers::observe);
    js::define_method(hub, "onToolsChanged", 1, listing::on_tools_changed);
    js::define_method(hub, "listTools", 0, |_| Ok(listing::list()));
    js::define_method(hub, "invoke", 3, |invocation| {
        let [tool, params, caller, signal] = invocation.args;
        Ok(invoke(execution::new_call(caller).set_signal(signal.present()).set_timed(true), tool, params))
    });
    js::define_method(hub, "callTool", 3, |invocation| {
        let [name, params, caller, _] = invocation.args;
        Ok(navigator::call_tool(name, params, caller))
    });
    hub
}

/// Runs a listed tool through the registry, and promises its `Outcome`.
fn invoke(call: Call, descriptor: Value, params: Value) -> Value {
    let params = if params.is_undefined() { js::object() } else { params };
    let answer = js::promised(execution::send(call, descriptor, params, js::undefined()));
    answer.call("then", &[js::method("answered", 1, call.0, answered), js::method("failed", 1, call.0, failed)])
}

fn outcome(call: Call, ending: Value, value: Value, text: Value) -> Value {
    let outcome = js::object().set("ending", ending).set("value", value).set("text", text);
    let is_here = call.target().is_none_or(|target| target.0.is(crate::page::page()));
    outcome.set_present("durationMs", call.took()).set_present("call", call.id().filter(|_| is_here).to_js())
}

fn answered(invocation: &Invocation) -> Fallible {
    let (call, answer) = (Call(invocation.context), invocation.args[0]);
    // Another polyfill may answer with the result itself.
    let text = if answer.is_object() { answer.to_json().ok().to_js() } else { answer.or(js::null()) };
    Ok(match call.ending().filter(|ending| ending.is(Ending::Returned)) {
        Some(ending) => outcome(call, ending, call.value(), text),
        None if answer.is_nullish() => outcome(call, Ending::Submitted.to_js(), js::undefined(), text),
        None => outcome(call, Ending::Returned.to_js(), answer, text),
    })
}

/// The registry hides why a tool failed; the wrapper knows.
fn failed(invocation: &Invocation) -> Fallible {
    let (call, error) = (Call(invocation.context), invocation.args[0]);
    let cause = call.ending().filter(|ending| ending.is(Ending::Threw) || ending.is(Ending::Unserialisable));
    let (ending, value) = match (js::check_signal(call.signal()), cause) {
        (Err(reason), _) => (Ending::Cancelled.to_js(), reason),
        (_, Some(ending)) => (ending, call.value()),
        _ => (Ending::Threw.to_js(), error),
    };
    Ok(outcome(call, ending, value, js::undefined()))
}

/// `callTool` for a tool whose handler we do not hold: a form, a frame's tool, or an earlier one.
pub fn call_listed(name: Value, params: Value, caller: Value) -> Value {
    let call = execution::new_call(caller).set_name(name).set_params(params);
    listing::list().call1("then", js::method("failed", 1, call.0, call_found))
}

fn call_found(invocation: &Invocation) -> Fallible {
    let call = Call(invocation.context);
    let mut found = None;
    for descriptor in invocation.args[0].items().filter(|descriptor| descriptor.get("name").is(call.name())) {
        if found.is_none() || descriptor.get("window").is(js::window()) {
            found = Some(descriptor);
        }
    }
    let Some(descriptor) = found else {
        return Ok(results::failure(js::concat(args!["Unknown tool: ", js::display(call.name()).ok()])));
    };
    Ok(invoke(call, descriptor, call.params()).call1("then", js::method("failed", 1, call.0, to_result)))
}

fn to_result(invocation: &Invocation) -> Fallible {
    let (call, outcome) = (Call(invocation.context), invocation.args[0]);
    let value = outcome.get("value");
    if outcome.get("text").is_undefined() {
        return Ok(results::failure(value));
    }
    // Of a tool that we could not wrap there is only text, which may spell a result with `content`.
    let spelled = value.parse_json();
    let value = if call.ending().is_none() && results::has_content(spelled) { spelled } else { value };
    Ok(results::normalise(value).map_or_else(results::failure, |(result, _)| result))
}
