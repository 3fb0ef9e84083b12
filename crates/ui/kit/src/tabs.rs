use leptos::{ev::KeyboardEvent, html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// A row of tabs that arrow keys move through. `selected` is an index into `names`.
#[component]
pub fn Tabs(
    label: &'static str,
    names: &'static [&'static str],
    selected: RwSignal<usize>,
    /// Drawn as a compact switch instead of underlined.
    #[prop(optional)]
    segmented: bool,
) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    let on_key = move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowRight" => (selected.get() + 1) % names.len(),
            "ArrowLeft" => (selected.get() + names.len() - 1) % names.len(),
            "Home" => 0,
            "End" => names.len() - 1,
            _ => return,
        };
        event.prevent_default();
        selected.set(next);
        if let Some(tab) = list.get().and_then(|list| list.children().item(next as u32)) {
            _ = tab.unchecked_into::<HtmlElement>().focus();
        }
    };
    let tab = move |(index, name): (usize, &&'static str)| {
        let is_selected = move || selected.get() == index;
        view! { class = "mv",
            <button
                type="button"
                role="tab"
                aria-selected=move || is_selected().to_string()
                tabindex=move || if is_selected() { "0" } else { "-1" }
                on:click=move |_| selected.set(index)
            >
                {*name}
            </button>
        }
    };
    let class = if segmented { "segmented" } else { "tabs" };
    view! { class = "mv",
        <div class=class role="tablist" aria-label=label node_ref=list on:keydown=on_key>
            {names.iter().enumerate().map(tab).collect_view()}
        </div>
    }
}
