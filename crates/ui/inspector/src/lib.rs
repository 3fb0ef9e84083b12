//! The panel that lists a page's tools and runs them from a form. `js/contracts/inspector.ts` describes it.

mod audit;
mod detail;
mod empty;
mod frames;
mod list;
mod listing;
mod panel;
mod refusals;
mod registry;
mod selection;
mod services;

use std::any::Any;

use js_sys::Promise;
use leptos::prelude::*;
use machvive_form::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::HtmlElement;

use crate::panel::Panel;
use crate::registry::Registry;
use crate::services::Services;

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

    /// `params` is JSON text.
    pub fn select(&self, name: String, params: Option<String>) -> Promise {
        let registry = self.registry;
        future_to_promise(async move {
            let params = params.as_deref().map(json::parse).transpose();
            let params = params.map_err(|error| JsError::new(&format!("The params cannot be read. {error}")))?;
            let session = registry.refresh().await.and_then(|()| registry.select_by_name(&name));
            let session = session.ok_or_else(|| JsError::new(&format!("Unknown tool: {name}")))?;
            if let Some(params) = params {
                session.load_params(&params).await;
            }
            leptos::task::tick().await;
            Ok(JsValue::UNDEFINED)
        })
    }
}
