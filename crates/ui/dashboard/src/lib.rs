//! The page that `machvive dev` serves: browse, edit and run the tools of an OpenAPI document.

mod description;
mod detail;
mod forward;
mod header;
mod list;
mod risk;
mod runner;
mod server;
mod status;
mod store;
mod summary;
mod switch;
mod try_it;

use leptos::prelude::*;
use machvive_kit::{Empty, Glyph, IconButton, Notice, Tone};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::runner::{RequestModule, Runner};
use crate::store::{Page, Store};

/// Draws the dashboard, for as long as the page lives. `validator` is a function that promises the validator part.
#[wasm_bindgen]
pub fn mount(root: HtmlElement, request: RequestModule, validator: JsValue) {
    mount_to(root, move || view! { class = "mv", <Dashboard runner=Runner::new(request, validator) /> }).forget();
}

#[component]
fn Dashboard(runner: Runner) -> impl IntoView {
    let store = Store::open();
    let is_loaded = Memo::new(move |_| store.overview.read().is_some());
    Effect::new(move || store.with_overview(|overview| runner.set_auth(&overview.auth)));

    let tool = Memo::new(move |_| store.page.read().tool().cloned());
    let main = move || match tool.get() {
        Some(key) => view! { class = "mv", <detail::ToolPage store runner key /> }.into_any(),
        None => view! { class = "mv", <summary::Summary store /> }.into_any(),
    };
    let nothing = move || {
        store.unreadable.read().is_some().then(|| view! { class = "mv",
            <main class="alone"><Empty glyph=Glyph::ALERT title="No tools to show">"They appear once the problem above is fixed."</Empty></main>
        })
    };
    view! { class = "mv",
        <header::Header store />
        <Problem store />
        <Show when=move || is_loaded.get() fallback=nothing>
            <div class="panes" class:has-selection=move || *store.page.read() != Page::Start>
                <list::ToolList store />
                <main>{main}</main>
            </div>
        </Show>
        <switch::Acknowledgement store />
    }
}

/// Says that an edit was not saved, or that the files cannot be read.
#[component]
fn Problem(store: Store) -> impl IntoView {
    let message = Memo::new(move |_| {
        let unsaved = store.unsaved.read().as_ref().map(|reason| format!("Not saved: {reason}"));
        let state = if store.overview.read().is_some() { "Out of date" } else { "Not loaded" };
        unsaved.or_else(|| store.unreadable.read().as_ref().map(|reason| format!("{state}: {reason}")))
    });
    let bar = move |message: String| {
        view! { class = "mv",
            <div class="problem">
                <Notice tone=Tone::Error>{message}</Notice>
                <span hidden=move || store.unsaved.read().is_none()>
                    <IconButton glyph=Glyph::CLOSE label="Dismiss" on_click=move || store.unsaved.set(None) />
                </span>
            </div>
        }
    };
    move || message.get().map(bar)
}
