//! `document.modelContext`, `navigator.modelContext`, and the only wrapper around a tool's `execute`.
//!
//! Where the browser or another polyfill has a registry, this crate observes it; elsewhere it is the registry.
//! It keeps no state in wasm memory: see [`page`], and [`js`] for how it reaches JavaScript.

// The standard library's panic machinery is a tenth of the size limit. Development builds keep it: there, cargo may
// build this crate together with others that link it.
#![cfg_attr(all(target_arch = "wasm32", not(debug_assertions)), no_std)]

extern crate alloc;

mod call;
mod execution;
mod forms;
mod hub;
mod idl;
mod js;
mod listing;
mod navigator;
mod observers;
mod origin;
mod page;
mod registration;
mod registry;
mod results;
mod tool;

use js::{Fallible, Invocation, ToJs, Value};
use page::{Page, Registry, page};
use wasm_bindgen::prelude::*;

/// Only the two lists of handles allocate, and they only ever double. The standard allocator would add 3 KB.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: lol_alloc::LeakingPageAllocator = lol_alloc::LeakingPageAllocator;

/// The guard takes over after a trap.
#[cfg(all(target_arch = "wasm32", not(debug_assertions)))]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

const INSECURE_WARNING: &str = "machvive-webmcp: WebMCP needs a secure context (HTTPS or localhost), so the \
    polyfill was not installed. To install it anyway, add <machvive-webmcp-polyfill allow-insecure> to the page.";

/// Adds the members of `Core` (`js/polyfill/guard.ts`) to `guard.core`. It does not touch the page.
#[wasm_bindgen]
pub fn start(guard: JsValue) {
    js::connect(guard);
    js::scope(|| {
        let core = js::guard().get("core").set("hub", page().initialise().set_hub(hub::create()).hub());
        let interact = js::method("requestUserInteraction", 1, js::undefined(), call::request_user_interaction);
        core.set("begin", js::method("begin", 1, js::array(&[interact]), call::begin));
        js::define_method(core, "claim", 3, call::claim);
        js::define_method(core, "returned", 2, call::returned);
        js::define_method(core, "threw", 2, call::threw);
        js::define_method(core, "install", 1, install);
    });
}

/// Installs both faces, unless that is done. Returns whether they are in place.
fn install(invocation: &Invocation) -> Fallible {
    let page = page();
    if page.context().truthy() {
        return Ok(true.to_js());
    }
    if let Some(context) = page.document().get("modelContext").present() {
        adopt(page, context);
    } else if js::global("isSecureContext").truthy() || invocation.args[0].truthy() {
        page.set_registry(Registry::Own);
        registry::install(page);
    } else {
        if !page.warned() {
            js::global("console").call1("warn", INSECURE_WARNING);
        }
        page.set_warned(true);
        return Ok(false.to_js());
    }
    page.publish();
    navigator::install(page);
    forms::install(page);
    listing::follow(page);
    Ok(true.to_js())
}

/// Observes a registry that was there before us.
fn adopt(page: Page, context: Value) {
    let source = js::display(context.get("getTools")).ok().to_js();
    let is_native = source.matches(r"^function getTools\(\) \{\s+\[native code\]");
    page.set_context(context).set_registry(if is_native { Registry::Native } else { Registry::Foreign });
    let originals = js::object();
    for &name in &["registerTool", "getTools", "executeTool"] {
        originals.set(name, context.get(name));
    }
    page.set_originals(originals);
    let holder = if is_native { js::global("Object").call1("getPrototypeOf", context) } else { context };
    js::patch(holder, "registerTool", registration::register_tool);
    js::patch(holder, "executeTool", execution::execute_tool);
    if is_native {
        js::listen(context, "toolactivated", js::reaction(page, call::on_activated));
        js::listen(context, "toolcancel", js::reaction(page, forms::on_cancelled));
    }
}
