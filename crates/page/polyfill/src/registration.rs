//! `registerTool`, on any registry, and the end of a registration.

use crate::idl::backed_by;
use crate::js::{self, Fallible, Invocation, ToJs, Value, args};
use crate::page::{Registry, page};
use crate::tool::{self, REGISTER, Tool, invalid_state};
use crate::{forms, navigator, observers, origin, registry};

/// `document.modelContext.registerTool`: ours, or the patch over another registry's.
pub fn register_tool(invocation: &Invocation) -> Fallible {
    let registry = Registry::current();
    if registry == Registry::Native && !invocation.this.is(page().context()) {
        return invocation.forward();
    }
    let ([definition, options, ..], tool) = (invocation.args, Tool::new());
    let read = || {
        registry::check_receiver(REGISTER, invocation)?;
        REGISTER.require_argument(invocation)?;
        tool.read(definition, options)?;
        registry::check_active(invocation)
    };
    if let Err(error) = read() {
        // Another polyfill may take what the browser would not.
        if registry == Registry::Foreign {
            return invocation.forward();
        }
        observers::refuse(tool.name().or(plain_name(definition)), error);
        return Ok(js::promised(Err(error)));
    }
    let promise = register(tool, definition, options);
    if is_registered(tool) {
        navigator::announce();
    }
    Ok(promise)
}

/// The name of a definition that did not convert, without running a getter out of turn.
fn plain_name(definition: Value) -> Value {
    js::global("Object").call("getOwnPropertyDescriptor", args![definition, "name"]).get("value")
}

/// Registers a tool that has been read from `definition` and `options`, and returns the registry's promise.
pub fn register(tool: Tool, definition: Value, options: Value) -> Value {
    forms::catch_up();
    let verdict = check(tool);
    if Registry::current() != Registry::Own {
        return hand_over(tool, verdict, definition, options);
    }
    match verdict {
        Ok(()) => {
            let promise = registry::confirm(tool);
            admit(tool);
            promise
        }
        Err(error) => {
            report_refusal(tool, error);
            js::promised(Err(error))
        }
    }
}

/// The browser's checks, in its order.
fn check(tool: Tool) -> Fallible<()> {
    check_name(tool.name())?;
    if !tool.description().truthy() {
        return Err(invalid_state("Description is required"));
    }
    tool.serialise_schema()?;
    js::check_signal(tool.signal())?;
    origin::check_trustworthy("exposedTo", tool.exposed_to())
}

pub fn check_name(name: Value) -> Fallible<()> {
    if let Some(holder) = page().tool(name) {
        // The name is free before we hear of it: the page's own abort listeners run ahead of ours.
        match (js::check_signal(holder.signal()), holder.form()) {
            (Err(reason), _) => withdraw(holder, reason),
            (_, Some(form)) if !form.is_declared() => form.retire(),
            _ => return Err(invalid_state("Duplicate tool name")),
        }
    }
    if tool::is_valid_name(name) { Ok(()) } else { Err(invalid_state("Invalid tool name")) }
}

/// Gives the tool, wrapped, to a registry that is not ours. That registry has the last word: `verdict` only lets
/// the tool be listed at once.
fn hand_over(tool: Tool, verdict: Fallible<()>, definition: Value, options: Value) -> Value {
    let page = page();
    let lifetime = js::new("AbortController", &[]);
    tool.set_lifetime(Some(lifetime));
    if let Err(reason) = js::check_signal(tool.signal()) {
        lifetime.call1("abort", reason);
    }
    let is_native = Registry::current() == Registry::Native;
    let wrapped = if is_native { js::object() } else { tool::copy(definition) };
    wrapped.set("name", tool.name()).set("description", tool.description()).set("title", tool.title());
    let stable_key = js::symbol(tool::STABLE_KEY);
    wrapped.set("execute", js::guard().call1("wrap", tool).set_at(stable_key, tool.execute().at(stable_key)));
    if is_native {
        let schema = tool.input_schema().present().map(|_| serialised_schema(tool, verdict));
        wrapped.set("annotations", tool.annotations()).set("inputSchema", schema);
    } else {
        wrapped.set("inputSchema", tool.input_schema());
    }
    let own_options = js::object().set("exposedTo", tool.exposed_to()).set("signal", lifetime.get("signal"));
    let arguments = [backed_by(wrapped, definition), backed_by(own_options, options)];
    let answer = js::commit(page.originals().get("registerTool"), page.context(), &arguments);
    if verdict.is_ok() {
        admit(tool);
    }
    let accepted = js::method("accepted", 1, tool.0, |invocation| {
        let tool = Tool(invocation.context);
        if tool.registration().is_undefined() && js::check_signal(tool.signal()).is_ok() {
            tool.serialise_schema().ok();
            admit(tool);
            navigator::announce();
        }
        Ok(invocation.args[0])
    });
    let refused = js::method("refused", 1, tool.0, |invocation| {
        let (tool, error) = (Tool(invocation.context), invocation.args[0]);
        report_refusal(tool, error);
        withdraw(tool, error);
        Err(error)
    });
    js::promised(answer).call("then", &[accepted, refused])
}

/// A schema that serialises as the page's did, or fails as it did, without running the page's getters again.
fn serialised_schema(tool: Tool, verdict: Fallible<()>) -> Value {
    match (tool.schema().present(), verdict) {
        (Some(text), _) => serialising_as(Ok(text.parse_json())),
        (None, Err(error)) if !error.get("name").is("InvalidStateError") => serialising_as(Err(error)),
        _ => tool.input_schema(),
    }
}

/// An object whose `toJSON` has the given outcome.
fn serialising_as(outcome: Fallible) -> Value {
    let to_json: js::Method = match outcome {
        Ok(_) => |invocation| Ok(invocation.this.get("value")),
        Err(_) => |invocation| Err(invocation.this.get("value")),
    };
    let (Ok(value) | Err(value)) = outcome;
    js::object().set("toJSON", js::method("toJSON", 0, js::undefined(), to_json)).set("value", value)
}

/// A registration that its owner took back was not refused.
fn report_refusal(tool: Tool, error: Value) {
    let signal = tool.lifetime().map(|lifetime| lifetime.get("signal")).or(tool.signal());
    if js::check_signal(signal).is_err() {
        return;
    }
    observers::refuse(tool.name(), error);
    // `navigator.modelContext` has no promise to reject.
    if tool.receiver().is_some() {
        js::global("console").call("warn", args!["machvive-webmcp: could not register", tool.name(), error]);
    }
}

/// Lists the tool and tells the observers.
pub fn admit(tool: Tool) {
    if let Some(holder) = page().tool(tool.name()) {
        remove(holder, js::undefined());
    }
    let registration = js::object().set("name", tool.name()).set("descriptor", tool.descriptor_text());
    registration.set_present("secretParams", tool.form().map(forms::secret_params).to_js());
    tool.set_registration(registration).set_input_schema(js::undefined());
    page().tools().call("set", args![tool.name(), tool]);
    tool.set_signal_watch(tool.signal().map(|signal| {
        js::on_abort(signal, js::reaction(tool, |tool, event| withdraw(tool, event.get("target").get("reason"))))
    }));
    observers::notify("registered", &[registration]);
}

pub fn is_registered(tool: Tool) -> bool {
    page().tools().call1("get", tool.name()).is(tool)
}

/// Ends a registration, if it has not ended. A `registerTool` that is still pending rejects with `reason`.
pub fn remove(tool: Tool, reason: Value) -> bool {
    if !is_registered(tool) {
        return false;
    }
    page().tools().call1("delete", tool.name());
    if let Some(watch) = tool.signal_watch() {
        watch.set("onabort", js::null());
    }
    if let Some(lifetime) = tool.lifetime() {
        lifetime.call1("abort", reason);
    }
    if Registry::current() == Registry::Own {
        registry::revoke(tool, reason);
    }
    observers::notify("unregistered", &[tool.registration()]);
    true
}

fn withdraw(tool: Tool, reason: Value) {
    if remove(tool, reason) {
        navigator::announce();
    }
}
