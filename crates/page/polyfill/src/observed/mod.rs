//! A registry that was there before us: the browser's own, of any generation, or another polyfill's.
//!
//! We check nothing and refuse nothing. The page's receiver, arguments and answers pass through, members that we have
//! never heard of included, and we note what we understand of them on the way.

mod adapter;
mod calls;
pub mod frame_origins;
mod leaving;
mod registration;
mod twin;

use js_sys::{Function, Object};
use machvive_model::hub::HubStatus;
use wasm_bindgen::prelude::*;
use web_sys::EventTarget;

pub use adapter::{execute, get_tools, register};
pub use calls::{claim_form_call, expect_activation, expect_from_frame, tool_name_of};

use crate::guard::{self, Invocation};
use crate::js::{self, Fallible, define, events};
use crate::{forms, page, readiness};

pub fn install(context: EventTarget) {
    let is_native = has_native_getter() && !Object::has_own(&page::document(), &"modelContext".into());
    page::set_context(context.clone(), if is_native { HubStatus::Native } else { HubStatus::Foreign });
    adapter::keep_methods(&context);
    let holder = if is_native { Object::get_prototype_of(&context) } else { context.clone().into() };
    define::patch(&holder, "registerTool", registration::register_tool);
    define::patch(&holder, "executeTool", calls::execute_tool);
    define::patch(&holder, "waitForToolsUntil", wait_for_tools_until);
    if is_native {
        leaving::watch();
        frame_origins::install();
        // Chromium 150 fires these at the window.
        for target in [context, page::window().into()] {
            events::listen(&target, "toolactivated", &events::listener(calls::on_activated));
            events::listen(&target, "toolcancel", &events::listener(forms::on_cancelled));
        }
    }
}

/// Whether the browser defines `document.modelContext`. Its methods say less, since others wrap them too.
fn has_native_getter() -> bool {
    let attribute = Object::get_own_property_descriptor(&js::prototype("Document"), &"modelContext".into());
    let getter = js::peek(&attribute, "get").dyn_into::<Function>();
    getter.is_ok_and(|getter| getter.to_string().includes("[native code]", 0))
}

/// Whether a patched method was called on this document's registry. A browser's methods serve other receivers too.
fn is_for_this_document(invocation: &Invocation) -> bool {
    page::status() == HubStatus::Foreign || page::is_context(&invocation.this)
}

fn wait_for_tools_until(invocation: &Invocation) -> Fallible {
    let result = invocation.forward()?;
    // Any other thenable would be asked twice.
    if is_for_this_document(invocation) && invocation.argument(0).is_instance_of::<js_sys::Promise>() {
        readiness::wait_until(&invocation.argument(0));
    }
    Ok(result)
}

/// Tells `on_answer` how a registry answered, and gives the page the same: a throw, a value or a promise.
fn follow(answer: Fallible, on_answer: impl FnOnce(Result<(), &JsValue>) + 'static) -> Fallible {
    let tell = |answer: Fallible| {
        on_answer(answer.as_ref().map(drop));
        answer
    };
    match answer {
        // A promise of its own, so that a rejection which the page does not handle is still reported.
        Ok(promise) if js::member(&promise, &"then".into()).is_function() => Ok(guard::then(&promise, tell)),
        answer => tell(answer),
    }
}
