//! Our own `document.modelContext`, for a browser that has none.
//!
//! The browser answers each request from another process, so each answer here is a later task, in the same order.

mod delivery;
mod interface;

pub use delivery::{answer, send};
pub use interface::{Interface, check_active, check_receiver, illegal_invocation, install};

use crate::idl::{self, Operation};
use crate::js::{self, Fallible, Invocation, ToJs, Value, record};
use crate::page::{Page, page};
use crate::tool::Tool;
use crate::{forms, origin};

record! {
    /// A promise that a later task resolves.
    Reply {
        promise: Value,
        resolve: Value,
        reject: Value,
        answer / set_answer: Value,
    }
}

impl Reply {
    fn send(self, _: Value) {
        self.resolve().apply(js::undefined(), &[self.answer()]);
    }
}

/// Every frame of our origin that has loaded us, in tree order.
fn frames() -> Value {
    fn collect(window: Value, pages: Value) {
        if let Some(frame) = Page::of(window) {
            pages.push(frame.0);
        }
        for child in window.items() {
            collect(child, pages);
        }
    }
    let pages = js::array(&[]);
    collect(js::global("top"), pages);
    // A frame inside a shadow root is not among its parent's children.
    if !pages.call1("includes", page()).truthy() {
        collect(js::window(), pages);
    }
    pages
}

fn fire_toolchange(_: Page, _: Value) {
    for frame in frames().items() {
        Page(frame).fire("Event", "toolchange", js::undefined());
    }
}

/// Announces a new tool, and returns the promise of `registerTool`.
pub fn confirm(tool: Tool) -> Value {
    let reply = Reply(js::deferred());
    tool.set_reject(Some(reply.reject()));
    js::post(reply, |reply, nothing| {
        fire_toolchange(page(), nothing);
        reply.send(nothing);
    });
    reply.promise()
}

/// Announces that a tool has left.
pub fn revoke(tool: Tool, reason: Value) {
    if let Some(reject) = tool.reject().filter(|_| tool.form().is_none()) {
        reject.apply(js::undefined(), &[reason]);
    }
    js::post(page(), fire_toolchange);
}

/// Fresh descriptors of the tools of every frame, sorted by name.
pub fn snapshot() -> Value {
    forms::sweep();
    let (by_name, names) = (js::new("Map", &[]), js::array(&[]));
    for frame in frames().items().map(Page) {
        for tool in frame.tools().values().map(Tool) {
            let descriptor = tool.describe().set("origin", frame.origin());
            descriptor.set("title", tool.title().or("".to_js())).set("window", frame.window());
            if !by_name.has(tool.name()) {
                by_name.call("set", &[tool.name(), js::array(&[])]);
                names.push(tool.name());
            }
            by_name.call1("get", tool.name()).push(descriptor);
        }
    }
    let group_of = by_name.get("get").call1("bind", by_name);
    names.call("sort", &[]).call1("flatMap", group_of)
}

fn get_tools(invocation: &Invocation) -> Fallible {
    const GET: Operation = Operation("getTools");
    let list = || {
        check_receiver(GET, invocation)?;
        let options = GET.options("ModelContextGetToolOptions", invocation.args[0])?;
        let from_origins = options.optional("fromOrigins", idl::strings)?;
        check_active(invocation)?;
        origin::check_trustworthy("fromOrigins", from_origins)?;
        let reply = Reply(js::deferred()).set_answer(snapshot());
        js::post(reply, Reply::send);
        Ok(reply.promise())
    };
    Ok(js::promised(list()))
}
