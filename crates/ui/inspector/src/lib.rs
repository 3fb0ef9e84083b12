//! The panel that lists a page's tools and runs them from a form. `js/contracts/inspector.ts` describes it.

mod audit;
mod detail;
mod empty;
mod list;
mod listing;
mod panel;
mod refusals;
mod registry;

use std::any::Any;

use js_sys::Promise;
use leptos::prelude::*;
use machvive_workbench::Services;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::HtmlElement;

use crate::panel::Panel;
use crate::registry::Registry;

/// A mounted panel. Freeing it releases every listener and timer.
#[wasm_bindgen]
pub struct Inspector {
    registry: Registry,
    view: Option<Box<dyn Any>>,
    owner: Owner,
}

impl Drop for Inspector {
    fn drop(&mut self) {
        self.view = None;
        self.owner.cleanup();
    }
}

#[wasm_bindgen]
impl Inspector {
    #[wasm_bindgen(constructor)]
    pub fn new(container: HtmlElement, services: Services) -> Self {
        let owner = Owner::new();
        owner.with(|| {
            let registry = Registry::new(services);
            let view = leptos::mount::mount_to(container, move || view! { class = "mv", <Panel registry /> });
            Self { registry, view: Some(Box::new(view)), owner: owner.clone() }
        })
    }

    pub fn ready(&self) -> Promise {
        let registry = self.registry;
        future_to_promise(async move {
            registry.refresh().await;
            leptos::task::tick().await;
            Ok(JsValue::UNDEFINED)
        })
    }

    pub fn select(&self, name: String) -> Promise {
        let registry = self.registry;
        future_to_promise(async move {
            let found = registry.refresh().await.and_then(|()| registry.select_by_name(&name));
            leptos::task::tick().await;
            found.map(|()| JsValue::UNDEFINED).ok_or_else(|| JsError::new(&format!("Unknown tool: {name}")).into())
        })
    }
}
