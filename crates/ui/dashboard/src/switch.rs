//! Switching a tool on and off.

use leptos::{html, prelude::*};
use machvive_kit::{Glyph, Icon};
use machvive_openapi::dashboard::ToolRow;

use crate::store::Store;

#[component]
pub fn Switch(store: Store, row: RwSignal<ToolRow>, #[prop(optional, into)] tabindex: MaybeProp<i32>) -> impl IntoView {
    view! { class = "mv",
        <button
            type="button"
            class="switch"
            role="switch"
            tabindex=move || tabindex.get()
            aria-label=move || format!("Enable {}", row.read().name)
            aria-checked=move || row.read().is_enabled().to_string()
            hidden=move || !row.read().is_present()
            on:click=move |_| store.toggle(row.get_untracked())
        ></button>
    }
}

/// Asks before a destructive tool is switched on.
#[component]
pub fn Acknowledgement(store: Store) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (store.awaiting.read().is_some(), dialog.get()) {
        (true, Some(dialog)) => _ = dialog.show_modal(),
        (false, Some(dialog)) => dialog.close(),
        (_, None) => {}
    });
    let of_tool = move |text: fn(&ToolRow) -> String| move || store.awaiting.read().as_ref().map(text);
    let accept = move |_| {
        let row = store.awaiting.write().take();
        row.inspect(|row| store.set_enabled(&row.key, true, true));
    };
    view! { class = "mv",
        <dialog node_ref=dialog aria-labelledby="acknowledge" on:close=move |_| store.awaiting.set(None)>
            <span class="mark danger"><Icon glyph=Glyph::ALERT /></span>
            <h2 id="acknowledge">"Offer " {of_tool(|row| row.name.clone())} " to agents?"</h2>
            <p class="well mono">{of_tool(|row| format!("{} {}", row.method, row.path))}</p>
            <p class="muted">
                "This operation deletes, pays or cancels. An agent can then ask for it with the visitor's own session, "
                "and the visitor confirms each call."
            </p>
            <div class="actions">
                <button type="button" class="btn" on:click=move |_| store.awaiting.set(None)>"Cancel"</button>
                <button type="button" class="btn danger" on:click=accept>"Acknowledge and enable"</button>
            </div>
        </dialog>
    }
}
