//! `navigator.modelContext`: a synchronous, forgiving layer over the standard registry.

use std::rc::Rc;

use js_sys::{Array, Function, Object, Reflect};
use machvive_model::hub::{CallEnding, HubStatus};
use machvive_model::{Caller, ToolName};
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, CustomEventInit};

use crate::call::{Call, Outcome};
use crate::definition::Described;
use crate::guard::{self, Handler, Invocation, Reply};
use crate::js::define::{self, Visibility};
use crate::js::events::{abort_controller, check_signal};
use crate::js::{self, Fallible};
use crate::listing::{self, Reach};
use crate::registry::Declaration;
use crate::tools::{self, Tool, ToolKind};
use crate::{forms, hub, observed, observers, page, results};

thread_local! {
    /// The getter of `detail.tools` in a `machvive-webmcp-change` event.
    static GET_CHANGED_TOOLS: Function = guard::method("get tools", 0, |invocation| {
        let tools = list_tools();
        define::value(&invocation.this, &"tools".into(), &tools, Visibility::Enumerable);
        Ok(tools)
    });
}

pub fn create_layer() -> Object {
    let layer = Object::new();
    // Its name tells the guard which of the two `registerTool`s this is.
    _ = Reflect::set(&layer, &"registerTool".into(), &guard::method("register", 1, register_tool));
    define::method(&layer, "unregisterTool", 1, unregister_tool);
    define::method(&layer, "provideContext", 1, |it| provide(js::member(&it.argument(0), &"tools".into())));
    define::method(&layer, "clearContext", 0, |_| provide(JsValue::UNDEFINED));
    define::method(&layer, "callTool", 1, |invocation| Ok(call_tool(invocation, Caller::Script)));
    define::read_only_attribute(&layer, "tools", |_| Ok(list_tools()));
    layer
}

/// Puts the layer on `navigator`.
pub fn install(layer: &Object) {
    let context = JsValue::from(page::context());
    match (page::status(), page::find_navigator_context()) {
        // The browser's own stays as it is, and gains only the members that it lacks.
        (HubStatus::Native, Some(theirs)) => {
            for key in Object::keys(layer).iter().filter(|key| !key.js_in(&theirs)) {
                let member = Object::get_own_property_descriptor(layer, &key);
                _ = Reflect::define_property(theirs.unchecked_ref::<Object>(), &key, member.unchecked_ref());
            }
            return;
        }
        // Another polyfill's `navigator.modelContext` was its standard interface, and the page may still use it as that.
        (HubStatus::Foreign, _) => {
            for key in ["getTools", "executeTool", "addEventListener", "removeEventListener"].map(JsValue::from) {
                if let Ok(method) = js::member(&context, &key).dyn_into::<Function>() {
                    _ = Reflect::set(layer, &key, &method.bind0(&context));
                }
            }
        }
        _ => {}
    }
    define::value(&page::window().navigator(), &"modelContext".into(), layer, Visibility::Enumerable);
}

/// A tool that has been checked, and the page's object that defines it.
struct Prepared {
    tool: Rc<Tool>,
    definition: JsValue,
}

/// Reads and checks a definition, and changes nothing.
fn prepare(definition: JsValue, options: JsValue) -> Fallible<Prepared> {
    let name = js::member(&definition, &"name".into()).as_string().unwrap_or_default();
    let tool = read_tool(&name, &definition, options).inspect_err(|error| observers::refused(&name, error))?;
    Ok(Prepared { tool: Rc::new(tool), definition })
}

fn read_tool(name: &str, definition: &JsValue, options: JsValue) -> Fallible<Tool> {
    if let Err(problem) = name.parse::<ToolName>() {
        return Err(js::type_error(&format!("Cannot register \"{name}\": {problem}.")));
    }
    // Unlike the standard, the layer takes `null` for an absent member, and the name for an absent description.
    let standard = Object::new();
    for key in ["annotations", "description", "execute", "inputSchema", "name", "outputSchema", "title"] {
        let value = js::present(Reflect::get(definition, &key.into())?).unwrap_or_default();
        Reflect::set(
            &standard,
            &key.into(),
            &if key == "description" && value.is_falsy() { name.into() } else { value },
        )?;
    }
    let declaration = Declaration::read(standard.into(), options)?;
    let handler = tools::new_handler(&declaration.execute, Some(definition));
    let mut tool = declaration.serialise(ToolKind::Navigator(handler))?.exposed()?;
    tool.lifetime = (!page::has_own_registry()).then(abort_controller);
    forms::catch_up();
    if tools::find(name).and_then(|holder| holder.form()).is_some_and(|form| form.is_declared()) {
        return Err(js::dom_error("InvalidStateError", "Duplicate tool name: a form has it, and cannot be replaced"));
    }
    Ok(tool)
}

/// Takes out the script tool called `name`, if there is one.
fn unregister(name: &str) -> bool {
    let reason = || js::dom_error("AbortError", "The tool was unregistered.");
    tools::find_script(name).is_some_and(|tool| tools::remove(&tool, &reason()))
}

fn replace(Prepared { tool, definition }: Prepared) {
    unregister(&tool.name);
    tools::release_name(&tool.name);
    tools::add(&tool);
    if !page::has_own_registry() {
        observed::register(&tool, &definition);
    }
}

fn register_tool(invocation: &Invocation) -> Fallible {
    let prepared = prepare(invocation.argument(0), invocation.argument(1))?;
    if check_signal(prepared.tool.signal.as_ref()).is_ok() {
        replace(prepared);
        announce_change();
    }
    Ok(JsValue::UNDEFINED)
}

fn unregister_tool(invocation: &Invocation) -> Fallible {
    let was_registered = invocation.argument(0).as_string().is_some_and(|name| unregister(&name));
    if was_registered {
        announce_change();
    }
    Ok(was_registered.into())
}

fn provide(definitions: JsValue) -> Fallible {
    let definitions = js::present(definitions).map_or(Ok(Array::new()), JsCast::dyn_into::<Array>);
    let definitions = definitions.map_err(|_| js::type_error("provideContext: 'tools' must be an array."))?;
    let prepared = definitions.iter().map(|definition| prepare(definition, JsValue::UNDEFINED));
    let prepared = prepared.collect::<Fallible<Vec<_>>>()?;
    for tool in tools::all().iter().filter(|tool| matches!(tool.kind, ToolKind::Navigator(_))) {
        unregister(&tool.name);
    }
    prepared.into_iter().for_each(replace);
    announce_change();
    Ok(JsValue::UNDEFINED)
}

fn list_tools() -> JsValue {
    let held = tools::all().into_iter().filter(|tool| tool.handler().is_some());
    // The listing may be older than a script tool that has taken a name since.
    let others = listing::other_tools().into_iter();
    let others = others.filter(|other| !other.is_in_this_frame || tools::find_script(&other.name).is_none());
    let texts = held.map(|tool| tool.registration.descriptor()).chain(others.map(|other| other.descriptor));
    texts.filter_map(|text| Some(Described::parse(&text)?.to_plain())).collect::<Array>().into()
}

/// Fires `machvive-webmcp-change`. Its list is made when read, so a thousand registrations do not make a thousand.
pub fn announce_change() {
    let (detail, init) = (Object::new(), CustomEventInit::new());
    GET_CHANGED_TOOLS.with(|get| define::attribute(&detail, "tools", get, None));
    init.set_detail(&detail);
    if let Ok(event) = CustomEvent::new_with_event_init_dict("machvive-webmcp-change", &init) {
        _ = page::dispatch(&page::window(), &event);
    }
}

/// `callTool(name, params)`, with the caller that observers are told of. The promise never rejects.
pub fn call_tool(invocation: &Invocation, caller: Caller) -> JsValue {
    let name = String::from(js::to_text(&invocation.argument(0)).unwrap_or_else(|_| "".into()));
    let (tool, params) = (tools::find(&name), hub::params_of(invocation));
    match tool.as_ref().and_then(|tool| Some((tool, tool.handler()?))) {
        Some((tool, handler)) => call_directly(tool, handler, params, caller),
        None => call_through_registry(name, params, caller),
    }
}

fn call_directly(tool: &Tool, handler: &Handler, params: JsValue, caller: Caller) -> JsValue {
    let (reply, call) = (Reply::new(), Call::start_directly(tool, &params, caller, None));
    let (running, promise) = (reply.run_directly(handler, &params), reply.promise());
    guard::when_settled(&running, move |returned| {
        let result = returned.inspect_err(|error| call.end(CallEnding::Threw, error)).and_then(|value| {
            let (result, text) =
                results::normalise(&value).inspect_err(|error| call.end(CallEnding::Unserialisable, error))?;
            call.end_with_text(CallEnding::Returned, &value, text.as_ref());
            Ok(result)
        });
        reply.resolve(&result.unwrap_or_else(|error| results::failure(&error)));
    });
    promise
}

/// For a form, a frame's tool, or one that is older than our script.
fn call_through_registry(name: String, params: JsValue, caller: Caller) -> JsValue {
    // The page reaches another origin only by naming it.
    let reach = if caller == Caller::Script { Reach::SameOrigin } else { Reach::Exposed };
    guard::then(&listing::list(reach), move |listed| {
        let named = listing::read_list(listed).filter(|tool| tool.name() == name);
        let Some(tool) = named.min_by_key(|tool| !page::is_this_window(&tool.window())) else {
            return Ok(results::failure(&format!("Unknown tool: {name}").into()));
        };
        let outcome = hub::invoke(&tool, &params, caller, None);
        Ok(guard::then(&outcome, |outcome| Ok(to_result(outcome?.unchecked_ref()))))
    })
}

fn to_result(outcome: &Outcome) -> JsValue {
    let value = outcome.value();
    if outcome.text().is_undefined() {
        return results::failure(&value);
    }
    // Of a tool that we could not wrap there is only text, which may spell a result with `content`.
    let spelled = outcome.duration_ms().is_none().then(|| js::parse_json(&value)).filter(results::has_content);
    results::normalise(&spelled.unwrap_or(value)).map_or_else(|error| results::failure(&error), |(result, _)| result)
}
