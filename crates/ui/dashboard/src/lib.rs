//! The page that `machvive dev` serves: browse, edit and run the tools of an OpenAPI document.

mod description;
mod detail;
mod header;
mod list;
mod risk;
mod runner;
mod server;
mod store;
mod summary;
mod switch;

use leptos::prelude::*;
use machvive_kit::{Glyph, IconButton, Notice, Tone};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::runner::{RequestModule, Runner};
use crate::store::Store;

/// Draws the dashboard, for as long as the page lives. `validator` is a function that promises the validator part.
#[wasm_bindgen]
pub fn mount(root: HtmlElement, request: RequestModule, validator: JsValue) {
    mount_to(root, move || view! { class = "mv", <Dashboard runner=Runner::new(request, validator) /> }).forget();
}

#[component]
fn Dashboard(runner: Runner) -> impl IntoView {
    let store = Store::open();
    let is_loaded = Memo::new(move |_| store.overview.read().is_some());
    Effect::new(move || runner.send_to(store.with_overview(|overview| overview.base_url.clone())));

    let problem = move |message: String| {
        view! { class = "mv",
            <div class="problem">
                <Notice tone=Tone::Error>{message}</Notice>
                <IconButton glyph=Glyph::REPLAY label="Try again" on_click=move || store.reload() />
            </div>
        }
    };
    let main = move || match store.selected.get() {
        Some(key) => view! { class = "mv", <detail::ToolPage store runner key /> }.into_any(),
        None => view! { class = "mv", <summary::Summary store /> }.into_any(),
    };
    view! { class = "mv",
        <header::Header store />
        {move || store.problem.get().map(problem)}
        <Show when=move || is_loaded.get()>
            <div class="panes" class:has-selection=move || store.selected.read().is_some()>
                <list::ToolList store />
                <main>{main}</main>
            </div>
        </Show>
        <switch::Acknowledgement store />
    }
}
