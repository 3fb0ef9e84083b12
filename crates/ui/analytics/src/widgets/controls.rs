use leptos::{ev::KeyboardEvent, prelude::*, task::spawn_local};
use machvive_kit::{Glyph, Icon, browser::next_frame};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, MouseEvent};

/// A button with an icon. Among its classes, `compact` hides the label in a narrow panel and `square` always does.
pub fn button(classes: &'static str, glyph: Glyph, label: &'static str, press: impl Fn() + 'static) -> AnyView {
    boxed_button(classes, glyph, label, Box::new(press))
}

fn boxed_button(classes: &'static str, glyph: Glyph, label: &'static str, press: Box<dyn Fn()>) -> AnyView {
    let on_click = move |event: MouseEvent| {
        let root = event_target::<Element>(&event).closest(".analytics").ok().flatten();
        press();
        spawn_local(keep_focus_in(root));
    };
    view! { class = "mv",
        <button type="button" class=format!("btn {classes}") title=label on:click=on_click>
            <Icon glyph />
            <span class="btn-label">{label}</span>
        </button>
    }
    .into_any()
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
pub fn on_plain_key(key: &'static str, act: impl Fn() + 'static) -> impl Fn(KeyboardEvent) + 'static {
    move |event| {
        if event.key() == key && !event.is_composing() {
            event.prevent_default();
            event.stop_propagation();
            act();
        }
    }
}

/// Content under a small heading, with room for controls beside it.
pub fn section(title: &'static str, controls: Option<AnyView>, content: AnyView) -> AnyView {
    view! { class = "mv",
        <div class="part">
            <div class="part-head">
                <h3 class="eyebrow">{title}</h3>
                {controls}
            </div>
            {content}
        </div>
    }
    .into_any()
}

/// The icon and the tone of a call's status or a step's outcome.
fn look(status: &str) -> (Glyph, &'static str) {
    match status {
        "ok" | "same" | "reproduced" => (Glyph::CHECK, "ok"),
        "error" | "different" => (Glyph::CLOSE, "err"),
        "interrupted" | "missing" => (Glyph::ALERT, "warn"),
        "cancelled" | "skipped" => (Glyph::STOP, "warn"),
        "pending" | "running" => (Glyph::CLOCK, "accent"),
        "seen" => (Glyph::EYE, ""),
        _ => (Glyph::MORE, ""),
    }
}

/// A status as a round mark. Its shape tells it as well as its colour.
pub fn status_icon(status: &str) -> AnyView {
    let (glyph, tone) = look(status);
    view! { class = "mv", <span class=format!("badge mark {tone}")><Icon glyph /></span> }.into_any()
}

/// Words in the tone of a status.
pub fn status_badge(status: &str, words: String) -> AnyView {
    view! { class = "mv", <span class=format!("badge {}", look(status).1)>{words}</span> }.into_any()
}
