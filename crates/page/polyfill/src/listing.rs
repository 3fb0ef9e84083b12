//! Every tool that an agent sees, and word of each change, frames and unwrapped tools included.

use crate::js::{self, Fallible, Invocation, ToJs, Value, args, record};
use crate::page::{Page, Registry, page};
use crate::tool::{self, Tool};
use crate::{forms, navigator, registry};

/// A listing takes time for each tool, so a long list is refreshed less often.
const TOOLS_PER_MS_OF_DELAY: u32 = 10;

record! {
    /// A callback of `hub.onToolsChanged`.
    ChangeListener {}
}

/// Follows the registry's changes from now on.
pub fn follow(page: Page) {
    page.set_on_change(js::reaction(page, changed));
    js::listen(page.context(), "toolchange", page.on_change());
    changed(page, js::undefined());
}

/// `hub.onToolsChanged`.
pub fn on_tools_changed(invocation: &Invocation) -> Fallible {
    page().change_listeners().call1("add", invocation.args[0]);
    Ok(js::reaction(ChangeListener(invocation.args[0]), |listener, _| {
        page().change_listeners().call1("delete", listener);
    }))
}

fn tell_listeners(page: Page) {
    for listener in page.change_listeners().values() {
        listener.apply(js::undefined(), &[]);
    }
}

fn changed(page: Page, _: Value) {
    tell_listeners(page);
    if !page.refresh_due() {
        let delay = page.set_refresh_due(true).tools().count("size") / TOOLS_PER_MS_OF_DELAY;
        js::window().call("setTimeout", args![js::reaction(page, refresh), delay]);
    }
}

fn refresh(page: Page, _: Value) {
    page.set_refresh_due(false);
    // Alone in our own registry, only forms can be missing from the list.
    if Registry::current() == Registry::Own && js::global("top").length() == 0 && !forms::any() {
        return keep_others(page, js::array(&[]));
    }
    list().call1("then", js::reaction(page, keep_others));
}

/// Notes the listed tools that `navigator.modelContext` cannot know of by itself.
fn keep_others(page: Page, listed: Value) {
    let others = js::array(&[]);
    for descriptor in listed.items() {
        let is_local = descriptor.get("window").is(js::window());
        let is_script = is_local && page.tool(descriptor.get("name")).is_some_and(|tool| tool.form().is_none());
        if is_script || (is_local && Registry::current() != Registry::Own && was_wrapped(descriptor)) {
            continue;
        }
        if !is_local {
            // A frame's tools leave with it, and no event says so.
            js::listen(descriptor.get("window"), "pagehide", page.on_change());
        }
        others.push(navigator::plain_descriptor(descriptor, descriptor.get("title")).set("local", is_local));
    }
    let text = |list: Value| list.to_json().unwrap_or(js::undefined());
    if !text(others).is(text(page.others())) {
        page.set_others(others);
        tell_listeners(page);
        navigator::announce();
    }
}

/// Whether the tool was ours when the listing was asked for. If it has left since, it is no stranger's.
fn was_wrapped(descriptor: Value) -> bool {
    descriptor.get("wrapped").truthy()
}

/// `hub.listTools`: a promise that never rejects.
pub fn list() -> Value {
    let page = page();
    if page.context().is_undefined() {
        return js::promised(Ok(js::array(&[])));
    }
    let scripts = js::new("Set", &[]);
    for tool in page.tools().values().map(Tool).filter(|tool| tool.form().is_none()) {
        scripts.call1("add", tool.name());
    }
    let listed = match Registry::current() {
        Registry::Own => Ok(registry::snapshot()),
        _ => page.originals().get("getTools").try_apply(page.context(), &[]),
    };
    let complete =
        js::method("accepted", 1, scripts, |invocation| Ok(complete(invocation.args[0], invocation.context)));
    // A registry that cannot list has at least the tools that we gave it.
    let ours = js::method("unlisted", 0, js::undefined(), |_| Ok(registry::snapshot()));
    js::promised(listed).call1("catch", ours).call1("then", complete)
}

/// Gives descriptors from any registry the same members.
fn complete(listed: Value, scripts: Value) -> Value {
    forms::settle();
    let (page, completed) = (page(), js::array(&[]));
    for given in listed.items() {
        let (name, schema, window) =
            (given.get("name"), given.get("inputSchema"), given.get("window").or(js::window()));
        let descriptor = tool::copy(given)
            .set("title", given.get("title").or("".to_js()))
            .set("origin", given.get("origin").or(page.origin()))
            .set("window", window)
            .set_present("inputSchema", schema.parse_json());
        let tool = Page::of(window).and_then(|owner| owner.tool(name));
        descriptor.set_present("registration", tool.map(Tool::registration).to_js());
        let plain = || navigator::plain_descriptor(descriptor, descriptor.get("title")).to_json().ok().to_js();
        descriptor.set("descriptor", tool.map_or_else(plain, |tool| tool.registration().get("descriptor")));
        if !window.is(js::window()) {
            descriptor.set("frame", window.get("location").get("pathname").or(descriptor.get("origin")));
        }
        js::define(descriptor, "wrapped".to_js(), js::object().set("value", scripts.has(name)));
        completed.push(descriptor);
    }
    completed
}
