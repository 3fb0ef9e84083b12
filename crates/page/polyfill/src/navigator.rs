//! `navigator.modelContext`: a synchronous, forgiving layer over the standard registry.

use crate::call::Call;
use crate::js::{self, Fallible, Invocation, ToJs, Value, args};
use crate::page::{Page, Registry, page};
use crate::tool::{self, Tool};
use crate::{forms, hub, registration, results};

/// Builds the layer and puts it on `navigator`.
pub fn install(page: Page) {
    let layer = js::object();
    layer.set("registerTool", js::method("register", 1, js::undefined(), register_tool));
    js::define_method(layer, "unregisterTool", 1, unregister_tool);
    js::define_method(layer, "provideContext", 1, |invocation| provide(invocation.args[0].get("tools")));
    js::define_method(layer, "clearContext", 0, |_| provide(js::undefined()));
    js::define_method(layer, "callTool", 1, |invocation| {
        Ok(call_tool(invocation.args[0], invocation.args[1], "script".to_js()))
    });
    js::define_accessor(layer, "tools", |_| Ok(tools()), None);
    // Another polyfill's `navigator.modelContext` was its standard face, and the page may still use it as that.
    if Registry::current() == Registry::Foreign {
        for &name in &["getTools", "executeTool", "addEventListener", "removeEventListener"] {
            layer.set(name, page.context().get(name).call1("bind", page.context()));
        }
    }
    let property = js::object().set("value", layer).set("enumerable", true);
    js::define(js::global("navigator"), "modelContext".to_js(), property);
}

/// Reads and checks a definition, and changes nothing.
fn prepare(definition: Value, options: Value) -> Fallible<Tool> {
    let name = definition.get("name");
    if !tool::is_valid_name(name) {
        let given = name.to_json().ok().to_js();
        let rule = "A tool's name must be 1 to 128 characters of A-Z, a-z, 0-9, '_', '.' and '-', but it is ";
        return Err(js::type_error(js::concat(args![rule, given])));
    }
    let member = |key| definition.try_get(key).map(|value| value.or(js::undefined()));
    let standard = js::object().set("name", name).set("description", member("description")?.or_if_empty(name));
    for &key in &["annotations", "execute", "inputSchema", "title"] {
        standard.set(key, member(key)?);
    }
    let tool = Tool::new().set_receiver(Some(definition));
    tool.read(standard, options)?;
    tool.serialise_schema()?;
    crate::origin::check_trustworthy("exposedTo", tool.exposed_to())?;
    forms::catch_up();
    if page().tool(name).is_some_and(|holder| holder.form().is_some_and(forms::Form::is_declared)) {
        return Err(tool::invalid_state("Duplicate tool name: a form has it, and cannot be replaced"));
    }
    Ok(tool)
}

fn prepare_or_refuse(definition: Value, options: Value) -> Fallible<Tool> {
    prepare(definition, options).inspect_err(|&error| crate::observers::refuse(definition.get("name"), error))
}

/// Takes out the script tool called `name`, if there is one.
fn unregister(name: Value) -> bool {
    let tool = page().tool(name).filter(|tool| tool.form().is_none());
    tool.is_some_and(|tool| registration::remove(tool, js::dom_error("AbortError", "The tool was unregistered.")))
}

fn replace(tool: Tool) {
    unregister(tool.name());
    let promise = registration::register(tool, tool.receiver().to_js(), js::undefined());
    // A refusal is reported to the console and the observers; there is no caller left to reject.
    promise.call1("catch", js::reaction(tool, |_, _| {}));
}

fn register_tool(invocation: &Invocation) -> Fallible {
    let tool = prepare_or_refuse(invocation.args[0], invocation.args[1])?;
    if js::check_signal(tool.signal()).is_ok() {
        replace(tool);
        announce();
    }
    Ok(js::undefined())
}

fn unregister_tool(invocation: &Invocation) -> Fallible {
    let removed = unregister(invocation.args[0]);
    if removed {
        announce();
    }
    Ok(removed.to_js())
}

fn provide(definitions: Value) -> Fallible {
    let definitions = definitions.or(js::array(&[]));
    if !js::is_array(definitions) {
        return Err(js::type_error("provideContext: 'tools' must be an array.".to_js()));
    }
    let prepared = js::array(&[]);
    for definition in definitions.items() {
        prepared.push(prepare_or_refuse(definition, js::undefined())?.0);
    }
    for tool in page().tools().values().map(Tool).filter(|tool| tool.receiver().is_some()) {
        unregister(tool.name());
    }
    prepared.items().map(Tool).for_each(replace);
    announce();
    Ok(js::undefined())
}

/// The members of a descriptor that are plain data.
pub fn plain_descriptor(descriptor: Value, title: Value) -> Value {
    let plain = js::object().set("name", descriptor.get("name")).set_present("title", title.or_if_empty(js::null()));
    for &key in &["description", "inputSchema", "annotations"] {
        plain.set_present(key, descriptor.get(key));
    }
    plain
}

fn tools() -> Value {
    let (page, list) = (page(), js::array(&[]));
    for tool in page.tools().values().map(Tool).filter(|tool| tool.form().is_none()) {
        list.push(plain_descriptor(tool.describe(), tool.title()));
    }
    for other in js::window().call1("structuredClone", page.others()).items() {
        // The listing may be older than a script tool that has taken the name since.
        let is_replaced =
            other.get("local").truthy() && page.tool(other.get("name")).is_some_and(|t| t.form().is_none());
        if !is_replaced {
            list.push(plain_descriptor(other, other.get("title")));
        }
    }
    list
}

/// Fires `machvive-webmcp-change`. Its list is made when read, so a thousand registrations do not make a thousand.
pub fn announce() {
    let detail = js::guard().call("changeDetail", &[]);
    let event = js::new("CustomEvent", args!["machvive-webmcp-change", js::object().set("detail", detail)]);
    js::window().call1("dispatchEvent", event);
}

/// `callTool`, with the caller that observers are told of. The promise never rejects.
pub fn call_tool(name: Value, params: Value, caller: Value) -> Value {
    let params = if params.is_undefined() { js::object() } else { params };
    match page().tool(name).filter(|tool| tool.form().is_none()) {
        Some(tool) => {
            let call = Call(js::object()).set_tool(Some(tool)).set_params(params).set_caller(caller).set_direct(true);
            js::commit(js::from_guard("run"), js::undefined(), &[call.0]).unwrap_or_else(results::failure)
        }
        None => hub::call_listed(name, params, caller),
    }
}
