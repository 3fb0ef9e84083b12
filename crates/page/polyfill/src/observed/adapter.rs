//! How our own callers use a registry that is not ours, in a form that every generation takes.

use std::cell::OnceCell;
use std::rc::Rc;

use js_sys::{Array, Function, JsString, Object, Promise, Reflect, Symbol};
use machvive_model::hub::CallEnding;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use super::{calls, leaving};
use crate::call::{Call, Request};
use crate::definition::Described;
use crate::guard::{self, Handler};
use crate::js::define::{self, Visibility};
use crate::js::events::abort_controller;
use crate::js::{self, Fallible, Js};
use crate::listing::ListedTool;
use crate::tools::{self, Tool};
use crate::{observers, origin, page};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Object, js_name = assign, catch)]
    fn merge(target: &Object, first: &JsValue, second: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = String, js_name = bind)]
    fn bind_text(receiver: JsValue, text: &JsString) -> Function;
}

/// The registry's methods, as they were before we patched them.
struct Methods {
    register_tool: JsValue,
    get_tools: JsValue,
    execute_tool: JsValue,
}

thread_local! {
    static METHODS: OnceCell<Methods> = const { OnceCell::new() };
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    #[serde(skip_serializing_if = "Option::is_none")]
    signal: Option<Js<AbortSignal>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    exposed_to: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    from_origins: Vec<String>,
}

pub fn keep_methods(context: &JsValue) {
    let [register_tool, get_tools, execute_tool] =
        ["registerTool", "getTools", "executeTool"].map(|name| js::member(context, &name.into()));
    _ = METHODS.with(|methods| methods.set(Methods { register_tool, get_tools, execute_tool }));
}

fn call(pick: fn(&Methods) -> &JsValue, arguments: &[JsValue]) -> Fallible {
    let method = METHODS.with(|methods| methods.get().map(pick).cloned()).unwrap_or_default();
    Reflect::apply(method.unchecked_ref::<Function>(), &page::context().into(), &arguments.iter().collect::<Array>())
}

/// A promise of the registry's own list.
pub fn get_tools(from_origins: Vec<String>) -> JsValue {
    if let Some(delay) = leaving::delay() {
        return guard::then(&delay, |_| Ok(get_tools(from_origins)));
    }
    let listed = call(|it| &it.get_tools, &[js::to_js(&Options { from_origins, ..Options::default() })]);
    listed.unwrap_or_else(|error| Promise::reject(&error).into())
}

/// Runs a listed tool for a request that has its input.
pub fn execute(tool: &ListedTool, request: &Request) -> Fallible {
    if page::origin() == origin::OPAQUE
        && page::is_this_window(&tool.window())
        && let Some(held) = tools::find(&tool.name())
        && let Some(handler) = held.handler()
    {
        return Ok(run_in_sandbox(&held, handler, request));
    }
    let input = request.input().map(|text| object_and_text(&text)).unwrap_or_default();
    let options = js::to_js(&Options { signal: request.signal().map(Js), ..Options::default() });
    calls::announce(request, &tool.window(), || call(|it| &it.execute_tool, &[tool.handle(), input, options]))
}

/// A browser lets no script call the tools of a sandboxed page, so we call their handlers ourselves.
fn run_in_sandbox(tool: &Tool, handler: &Handler, request: &Request) -> JsValue {
    let params = js::parse_json(&request.input().into());
    let signal = request.signal().unwrap_or_else(|| abort_controller().signal());
    let options = js::to_js(&Options { signal: Some(Js(signal)), ..Options::default() });
    let call = Call::start(tool, &params, request);
    guard::then(&guard::run(handler, &Array::of2(&params, &options)), move |returned| {
        let value = returned.inspect_err(|error| call.end(CallEnding::Threw, error))?;
        call.end_as_text(&value).map(JsValue::from)
    })
}

/// Chromium 150 and some polyfills take the input's JSON text, and the others an object. This object converts to its
/// own text, so it is both, and no tool has to be tried twice.
fn object_and_text(text: &JsString) -> JsValue {
    let input = js::parse_json(text);
    define::value(&input, &Symbol::to_primitive(), &bind_text(JsValue::UNDEFINED, text), Visibility::Hidden);
    input
}

/// Gives the registry a tool of `navigator.modelContext`, which `definition` defines.
pub fn register(tool: &Rc<Tool>, definition: &JsValue) {
    let (answer, tool) = (hand_over(tool, definition), tool.clone());
    guard::when_settled(&answer.unwrap_or_else(|error| Promise::reject(&error).into()), move |answer| {
        // The page has no promise that could reject.
        if let (Err(error), true) = (answer, tool.is_registered()) {
            observers::refused(&tool.name, &error);
            web_sys::console::warn_2(&format!("machvive-webmcp: could not register {}:", tool.name).into(), &error);
            tools::withdraw(&tool, &error);
        }
    });
}

fn hand_over(tool: &Rc<Tool>, definition: &JsValue) -> Fallible {
    let (Some(handler), Some(checked)) = (tool.handler(), Described::parse(&tool.registration.descriptor())) else {
        return Ok(JsValue::UNDEFINED);
    };
    // The members that we do not know go along. Those that are `null` do not, since the standard refuses them.
    let standard = merge(&Object::new(), definition, &checked.to_plain())?;
    for key in Object::keys(standard.unchecked_ref::<Object>()) {
        if js::member(&standard, &key).is_null() {
            Reflect::set(&standard, &key, &JsValue::UNDEFINED)?;
        }
    }
    let execute = "execute".into();
    let wrapper = calls::wrap(handler, &js::member(definition, &execute), Rc::new(tool.clone().into()));
    Reflect::set(&standard, &execute, &wrapper)?;
    let signal = tool.lifetime.as_ref().map(|lifetime| Js(lifetime.signal()));
    let options = js::to_js(&Options { signal, exposed_to: tool.exposed_to.clone(), ..Options::default() });
    call(|it| &it.register_tool, &[standard, options])
}
