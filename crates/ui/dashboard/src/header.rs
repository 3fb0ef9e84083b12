use leptos::prelude::*;
use machvive_kit::{Glyph, Icon};

use crate::store::{Page, Store};

/// The bar with the API's name, and where requests go.
#[component]
pub fn Header(store: Store) -> impl IntoView {
    let title = move || store.with_overview(|overview| overview.title.clone());
    let target = move || store.with_overview(|overview| overview.base_url.clone());
    Effect::new(move || document().set_title(&format!("{} · machvive dev", title())));
    view! { class = "mv",
        <header class="bar">
            <button type="button" class="brand" title="Overview" on:click=move |_| store.go_to(Page::Overview)>
                <span class="mark"><Icon glyph=Glyph::TOOL /></span>
                <span class="product">"machvive " <span class="muted">"dev"</span></span>
            </button>
            <h1 class="ellipsis">{title}</h1>
            <code class="document faint ellipsis">{move || store.with_overview(|overview| overview.document.clone())}</code>
            <span class="spacer"></span>
            <span class="faint" role="status">{move || (store.saving.get() > 0).then_some("Saving…")}</span>
            <span class="target" hidden=move || store.overview.read().is_none() class:unset=move || target().is_none() title="Where Run sends requests, unless an operation has its own server">
                <code class="ellipsis">{move || target().unwrap_or_else(|| "No base URL".to_owned())}</code>
            </span>
        </header>
    }
}
