//! `document.modelContext`, `navigator.modelContext`, and the only wrapper around a tool's `execute`.
//!
//! Where the page has no WebMCP, [`registry`] is it. Where the browser or another polyfill has one, [`observed`]
//! watches that. Either way the tools end up in [`tools`], and [`hub`] offers them to our other modules.
//!
//! The page's code may run inside almost any call into JavaScript, and may call us back. So no `RefCell` stays borrowed
//! across one. An exception that passes through wasm counts as a trap, so each binding that can throw has `catch`.

mod call;
mod definition;
mod forms;
mod frames;
mod guard;
mod hub;
mod idl;
mod js;
mod listing;
mod navigator;
mod observed;
mod observers;
mod origin;
mod page;
mod readiness;
mod registry;
mod results;
mod tools;

use std::cell::Cell;

use js_sys::{Function, Object};
use machvive_model::hub::HubStatus;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use js::Js;

/// A third of the size of the standard allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

const INSECURE_WARNING: &str = "machvive-webmcp: WebMCP needs a secure context (HTTPS or localhost), so the \
    polyfill was not installed. To install it anyway, add <machvive-webmcp-polyfill allow-insecure> to the page.";

/// Starts the hub, and returns the other members of `Polyfill` (`js/polyfill/hub.ts`). It does not touch the page.
#[wasm_bindgen]
pub fn start() -> JsValue {
    #[derive(Serialize)]
    struct Polyfill {
        install: Js<Function>,
        layer: Js<Object>,
    }
    hub::start();
    let (layer, warned) = (navigator::create_layer(), Cell::new(false));
    let polyfill = Polyfill {
        layer: Js(layer.clone()),
        install: Js(guard::method("install", 1, move |invocation| {
            let is_installed = page::context().is_some() || install(&layer, invocation.argument(0).is_truthy());
            if !is_installed && !warned.replace(true) {
                web_sys::console::warn_1(&INSECURE_WARNING.into());
            }
            Ok(is_installed.into())
        })),
    };
    js::to_js(&polyfill)
}

/// Installs both `modelContext`s, and says whether it could.
fn install(layer: &Object, allow_insecure: bool) -> bool {
    if let Some(context) = page::find_context() {
        observed::install(context);
    } else if allow_insecure || page::window().is_secure_context() {
        registry::install();
    } else {
        page::set_status(HubStatus::Insecure);
        return false;
    }
    frames::publish();
    navigator::install(layer);
    forms::install();
    listing::follow_changes();
    true
}
