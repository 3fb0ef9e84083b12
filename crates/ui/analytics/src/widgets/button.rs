use leptos::{ev::KeyboardEvent, prelude::*, task::spawn_local};
use machvive_kit::{Glyph, Icon, browser::next_frame};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, MouseEvent};

/// A button that acts once on a double click.
#[component]
pub fn Button(
    /// `compact` hides the label in a narrow panel, and `square` always does.
    #[prop(optional)]
    class: &'static str,
    #[prop(optional)] glyph: Option<Glyph>,
    label: &'static str,
    /// Acts on each click of a double click too.
    #[prop(optional)]
    repeats: bool,
    #[prop(into)] on_press: Callback<()>,
) -> impl IntoView {
    let on_click = move |event: MouseEvent| {
        if repeats || event.detail() <= 1 {
            let root = event_target::<Element>(&event).closest(".backdrop, .analytics").ok().flatten();
            on_press.try_run(());
            spawn_local(keep_focus_in(root));
        }
    };
    view! { class = "mv",
        <button type="button" class=format!("btn {class}") title=label on:click=on_click>
            {glyph.map(|glyph| view! { class = "mv", <Icon glyph /> })}
            <span class="btn-label">{label}</span>
        </button>
    }
}

/// A button may remove itself, which would send a keyboard user back to the top of the page.
async fn keep_focus_in(root: Option<Element>) {
    next_frame().await;
    let lost = document().active_element().is_none_or(|focused| focused.tag_name() == "BODY");
    if let Some(root) = root.filter(|_| lost) {
        _ = root.unchecked_ref::<HtmlElement>().focus();
    }
}

/// A handler that takes one key for itself, so that neither the dock nor a dialog of the page closes on it.
/// A key that is held down acts once.
pub fn on_plain_key(key: &'static str, act: impl Fn() + 'static) -> impl Fn(KeyboardEvent) + 'static {
    move |event| {
        if event.key() == key && !event.is_composing() {
            event.prevent_default();
            event.stop_propagation();
            if !event.repeat() {
                act();
            }
        }
    }
}
