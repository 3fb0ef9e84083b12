//! Our own `document.modelContext`, for a browser that has none.
//!
//! The browser answers each request from another process, so each answer here is a later task, in the same order.

mod declaration;
mod incoming;
mod interface;
mod messages;
mod outgoing;
mod peers;

use std::rc::Rc;

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use web_sys::Window;

pub use declaration::Declaration;
pub use incoming::Incoming;
pub use interface::illegal_invocation;
pub use messages::{Answer, Message, receive_from_frame};
pub use outgoing::send;
pub use peers::forget_closed as forget_closed_peers;

use crate::definition::Described;
use crate::guard::{self, Invocation, Reply};
use crate::idl::{self, GET_TOOLS, REGISTER_TOOL, WAIT_FOR_TOOLS_UNTIL};
use crate::js::events::check_signal;
use crate::js::{self, Fallible, tasks};
use crate::tools::{self, Tool, ToolKind};
use crate::{forms, frames, navigator, observers, origin, readiness};
use interface::{check_active, check_receiver};
use messages::Address;

pub fn install() {
    interface::install();
    peers::install();
}

fn register_tool(invocation: &Invocation) -> Fallible {
    let read = || {
        check_receiver(REGISTER_TOOL, invocation)?;
        REGISTER_TOOL.require_argument(invocation)?;
        let declaration = Declaration::read(invocation.argument(0), invocation.argument(1))?;
        check_active(invocation).map(|()| declaration)
    };
    let registered = match read() {
        Ok(declaration) => register(declaration),
        Err(error) => {
            observers::refused(&js::peek(&invocation.argument(0), "name").as_string().unwrap_or_default(), &error);
            Err(error)
        }
    };
    js::rejecting(registered)
}

fn register(declaration: Declaration) -> Fallible {
    forms::catch_up();
    let (name, signal) = (declaration.name().to_owned(), declaration.signal.clone());
    let tool = check(declaration).inspect_err(|error| {
        // A registration that its owner took back was not refused.
        if check_signal(signal.as_ref()).is_ok() {
            observers::refused(&name, error);
        }
    })?;
    let reply = Reply::new();
    tool.reply.set(Some(reply.clone()));
    tools::add(&Rc::new(tool));
    navigator::announce_change();
    Ok(reply.promise())
}

/// The browser's checks, in its order.
fn check(declaration: Declaration) -> Fallible<Tool> {
    tools::check_name(declaration.name())?;
    if !declaration.has_description() {
        return Err(js::dom_error("InvalidStateError", "Description is required"));
    }
    let handler = tools::new_handler(&declaration.execute, None);
    let unexposed = declaration.serialise(ToolKind::Standard(handler))?;
    check_signal(unexposed.tool.signal.as_ref())?;
    unexposed.exposed()
}

/// Tells every frame that may see it that `tool` has come or gone. Then its `registerTool` resolves.
pub fn announce_change(tool: &Rc<Tool>) {
    peers::share_tools_with(&tool.exposed_to);
    let tool = tool.clone();
    tasks::post(move || {
        for frame in frames::same_origin() {
            Address::of_frame(frame).send(Message::ToolChange);
        }
        if let Some(reply) = tool.reply.take() {
            reply.resolve(&JsValue::UNDEFINED);
        }
    });
}

fn get_tools(invocation: &Invocation) -> Fallible {
    let list = || {
        check_receiver(GET_TOOLS, invocation)?;
        let options = GET_TOOLS.options("ModelContextGetToolOptions", invocation.argument(0))?;
        let from_origins = options.optional("fromOrigins", idl::strings)?.unwrap_or_default();
        check_active(invocation)?;
        let origins = origin::parse_list("fromOrigins", &from_origins)?;
        let (tools, reply) = (unsorted_same_origin_tools(), Reply::new());
        let promise = reply.promise();
        let answer = move |tools| tasks::post(move || reply.resolve(&sorted(tools)));
        if origins.is_empty() {
            answer(tools);
        } else {
            peers::greet(frames::all_windows());
            peers::when_known(move || answer([tools, peers::tools(&|origin| origins.contains(origin))].concat()));
        }
        Ok(promise)
    };
    js::rejecting(list())
}

fn wait_for_tools_until(invocation: &Invocation) -> Fallible {
    check_receiver(WAIT_FOR_TOOLS_UNTIL, invocation)?;
    WAIT_FOR_TOOLS_UNTIL.require_argument(invocation)?;
    check_active(invocation)?;
    readiness::wait_until(&invocation.argument(0));
    Ok(JsValue::UNDEFINED)
}

/// Fresh descriptors of the tools of our origin, sorted by name.
pub fn same_origin_tools() -> Array {
    sorted(unsorted_same_origin_tools())
}

/// A promise of those, and of all that other origins expose to ours.
pub fn reachable_tools() -> JsValue {
    peers::greet(frames::embedded().into_iter().map(|frame| frame.window).collect());
    let known = Promise::new(&mut |resolve, _| peers::when_known(move || _ = resolve.call0(&JsValue::UNDEFINED)));
    guard::then(&known, |_| Ok(sorted([unsorted_same_origin_tools(), peers::tools(&|_| true)].concat()).into()))
}

fn unsorted_same_origin_tools() -> Vec<Described> {
    forms::sweep();
    let mut tools = Vec::new();
    for frame in frames::same_origin() {
        let texts = frame.all_tools().map(|record| record.registration().descriptor().into());
        tools.extend(describe_all(&texts.collect::<Vec<_>>(), &frame.origin(), &frame.window()));
    }
    tools
}

fn describe_all(descriptor_texts: &[JsValue], origin: &str, window: &Window) -> Vec<Described> {
    descriptor_texts.iter().filter_map(|text| Some(Described::parse(text)?.to_registered(origin, window))).collect()
}

/// Tools of the same name stay in their frames' order.
fn sorted(tools: Vec<Described>) -> Array {
    let mut compare = |one: JsValue, other: JsValue| {
        let [one, other] = [one, other].map(|tool| tool.unchecked_ref::<Described>().name());
        i32::from(one.gt(&other)) - i32::from(one.lt(&other))
    };
    tools.iter().collect::<Array>().sort_by(&mut compare)
}
