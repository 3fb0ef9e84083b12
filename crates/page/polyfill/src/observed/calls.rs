//! Calls in a registry that is not ours: who sent each one in, and the wrapper that sees it come out.
//!
//! A registry does not tell a tool who calls it. So a script's `executeTool` leaves word with the tool's document, and
//! a call that nobody has announced is an agent's.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{Array, Function, JsString, Object, Reflect};
use machvive_model::Caller;
use machvive_model::hub::{CallEnding, HubStatus};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Event, Window};

use super::twin;
use crate::call::{Call, Request};
use crate::frames::Frame;
use crate::guard::{self, Handler, Invocation};
use crate::js::events::check_signal;
use crate::js::{self, Fallible, tasks};
use crate::tools::{self, Tool};
use crate::{definition, forms, idl, observers, page};

/// How long an aborted call may still come out of the browser, which runs its tool all the same.
const ABORTED_CALL_GRACE_MS: i32 = 1000;

#[wasm_bindgen]
extern "C" {
    type ToolEvent;
    #[wasm_bindgen(method, getter, js_name = toolName)]
    fn tool_name(this: &ToolEvent) -> Option<String>;

    #[wasm_bindgen(js_namespace = Object, js_name = keys, catch)]
    fn keys_of(object: &JsValue) -> Result<Array, JsValue>;
    #[wasm_bindgen(js_namespace = Object, js_name = hasOwn, catch)]
    fn has_own(object: &JsValue, key: &str) -> Result<bool, JsValue>;
}

/// A call that a script has sent to one of this document's tools.
struct Expected {
    name: String,
    request: Request,
    /// For a form, which says why it refused its input only to the caller.
    form_call: OnceCell<Rc<Call>>,
}

thread_local! {
    /// Those that have not come out of the registry yet, oldest first.
    static EXPECTED: RefCell<VecDeque<Rc<Expected>>> = RefCell::default();
    /// The tool that we have seen start, and whose `toolactivated` is still to come.
    static ACTIVATING: RefCell<Option<String>> = RefCell::default();
}

/// The patch over `executeTool`.
pub fn execute_tool(invocation: &Invocation) -> Fallible {
    forms::catch_up();
    let (descriptor, input) = (invocation.argument(0), invocation.argument(1));
    let name = descriptor_member(&descriptor, "name").as_string().filter(|_| super::is_for_this_document(invocation));
    let Some(name) = name else { return invocation.forward() };
    let holder = ["window", "source"].into_iter().find_map(|key| js::present(js::peek(&descriptor, key)));
    let holder = holder.or_else(|| js::present(descriptor_member(&descriptor, "source")));
    let holder = holder.map_or_else(page::window, JsCast::unchecked_into);

    let request = Request::new(&name, Caller::Script, signal_in(&invocation.argument(2)).as_ref());
    let record = Frame::of(&holder).and_then(|frame| frame.tool(&name));
    if record.is_some_and(|record| record.handler().is_none()) {
        request.set_input(form_input_text(&input).as_ref());
    }
    announce(&request, &holder, || invocation.forward())
}

/// A member of a dictionary, without running the page's getter for it; or of a browser's `Tool`, which inherits them.
fn descriptor_member(descriptor: &JsValue, key: &str) -> JsValue {
    if has_own(descriptor, key).unwrap_or(true) {
        js::peek(descriptor, key)
    } else {
        js::member(descriptor, &key.into())
    }
}

fn signal_in(options: &JsValue) -> Option<AbortSignal> {
    Some(js::peek(options, "signal")).filter(idl::is_signal).map(JsCast::unchecked_into)
}

/// A form has no `execute` that is given the input, so we keep a copy. No getter of the page's runs for it.
fn form_input_text(input: &JsValue) -> Option<JsString> {
    if let Some(text) = input.dyn_ref::<JsString>() {
        return Some(text.clone());
    }
    let scalar = |object: &JsValue, key: &JsValue| {
        let value = js::peek(object, &key.as_string().unwrap_or_default());
        if js::is_object(&value) { Err(value) } else { Ok(value) }
    };
    let entries = Array::new();
    for key in js::is_object(input).then(|| keys_of(input).unwrap_or_default()).into_iter().flatten() {
        // A form takes only scalars and lists of them.
        let value = scalar(input, &key).unwrap_or_else(|list| {
            let items = keys_of(&list).unwrap_or_default().into_iter().filter_map(|index| scalar(&list, &index).ok());
            if Array::is_array(&list) { items.collect::<Array>().into() } else { Object::new().into() }
        });
        entries.push(&Array::of2(&key, &value));
    }
    js::to_json(Object::from_entries(&entries).ok()?.as_ref()).ok()?
}

/// Has the document in `holder` expect `request` until the registry answers `send`.
pub fn announce(request: &Request, holder: &Window, send: impl FnOnce() -> Fallible) -> Fallible {
    let Some(on_answer) = Frame::of(holder).and_then(|frame| frame.expect(request).ok()?) else { return send() };
    super::follow(send(), move |answer| {
        _ = on_answer.call2(&JsValue::UNDEFINED, answer.err().unwrap_or(&JsValue::UNDEFINED), &answer.is_err().into());
    })
}

/// `Frame.expect`.
pub fn expect_from_frame(invocation: &Invocation) -> Fallible {
    let request: Request = invocation.argument(0).unchecked_into();
    let expected = Rc::new(Expected { name: request.name(), request, form_call: OnceCell::new() });
    EXPECTED.with_borrow_mut(|all| all.push_back(expected.clone()));
    let on_answer = move |answer: Fallible| {
        if check_signal(expected.request.signal().as_ref()).is_err() {
            return tasks::after_ms(ABORTED_CALL_GRACE_MS, move || stop_expecting(&expected));
        }
        stop_expecting(&expected);
        if let (Err(error), Some(call)) = (answer, expected.form_call.get()) {
            call.end(CallEnding::Threw, &error);
        }
    };
    Ok(guard::once(on_answer).into())
}

fn stop_expecting(expected: &Rc<Expected>) {
    // Only the queue and our caller hold one that has not come out.
    if Rc::strong_count(expected) > 1 {
        EXPECTED.with_borrow_mut(|all| all.retain(|other| !Rc::ptr_eq(other, expected)));
    }
}

/// The oldest expected call to the tool called `name` that fits.
fn take_expected(name: &str, fits: &dyn Fn(&Request) -> bool) -> Option<Rc<Expected>> {
    EXPECTED.with_borrow_mut(|all| all.remove(all.iter().position(|it| it.name == name && fits(&it.request))?))
}

/// Starts the call that a form has been given. `infer_params` has what an agent sent, which the page is never shown.
pub fn claim_form_call(tool: &Tool, infer_params: &dyn Fn() -> JsValue) -> (Rc<Call>, Caller) {
    let expected = take_expected(&tool.name, &|_| true);
    let request =
        expected.as_ref().map_or_else(|| Request::new(&tool.name, Caller::Agent, None), |it| it.request.clone());
    let params = js::present(js::parse_json(&request.input().into()));
    if params.is_none() {
        request.set_input(None);
    }
    let call = Call::start(tool, &params.unwrap_or_else(infer_params), &request);
    if let Some(expected) = expected {
        _ = expected.form_call.set(call.clone());
    }
    (call, request.caller())
}

/// The `execute` that the registry gets for `original`. `tool` is set before the registry can call it.
pub fn wrap(handler: &Handler, original: &JsValue, tool: Rc<OnceCell<Rc<Tool>>>) -> Function {
    let wrapper = guard::wrap_handler(handler, move |arguments| {
        let call = claim_script_call(tool.get()?, &arguments);
        Some(Box::new(move |returned| end(&call, returned)))
    });
    let stable_key = definition::stable_key_symbol();
    _ = Reflect::set(&wrapper, &stable_key, &js::member(original, &stable_key));
    wrapper
}

fn claim_script_call(tool: &Tool, arguments: &Array) -> Rc<Call> {
    expect_activation(Some(&tool.name));
    let (params, text) = (arguments.get(0), OnceCell::new());
    // Of our own callers we have the input, which tells their calls from an agent's at the same moment.
    let fits = |request: &Request| {
        request.input().is_none_or(|input| Some(input) == *text.get_or_init(|| js::to_json(&params).ok().flatten()))
    };
    let request = match take_expected(&tool.name, &fits) {
        Some(expected) => expected.request.clone(),
        None => Request::new(&tool.name, Caller::Agent, signal_in(&arguments.get(1)).as_ref()),
    };
    Call::start(tool, &params, &request)
}

/// Ends the call, and gives the registry what the tool gave.
fn end(call: &Call, returned: Fallible) -> Fallible {
    let value = returned.inspect_err(|error| call.end(CallEnding::Threw, error))?;
    if page::status() == HubStatus::Foreign {
        // Another polyfill has its own rules for results.
        call.end(CallEnding::Returned, &value);
        return Ok(value);
    }
    let text = call.end_with_result(&value).ok().flatten();
    Ok(text.and_then(|text| twin::with_text(&value, &text)).unwrap_or(value))
}

/// The next `toolactivated` is that of a call to this tool which we have seen start.
pub fn expect_activation(name: Option<&str>) {
    ACTIVATING.set(name.map(str::to_owned));
}

/// The name in one of the browser's own `toolactivated` and `toolcancel` events.
pub fn tool_name_of(event: &Event) -> Option<String> {
    event.is_trusted().then(|| event.unchecked_ref::<ToolEvent>().tool_name())?
}

/// The browser has run a tool. If it was none of ours, its name is all that there is to see.
pub fn on_activated(event: Event) {
    let Some(name) = tool_name_of(&event) else { return };
    let was_seen = ACTIVATING.take().is_some_and(|activating| activating == name);
    if !was_seen && tools::find_script(&name).is_none() && !forms::on_activated(&name) {
        observers::seen(&name);
    }
}
