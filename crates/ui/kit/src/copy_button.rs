use crate::{Glyph, Icon};
use gloo_timers::future::TimeoutFuture;
use js_sys::Promise;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

const FEEDBACK_MS: u32 = 1500;

#[wasm_bindgen]
extern "C" {
    // Throws outside a secure context, which has no clipboard.
    #[wasm_bindgen(js_namespace = ["navigator", "clipboard"], js_name = writeText, catch)]
    fn write_text(text: &JsValue) -> Result<Promise, JsValue>;
}

/// Copies text, and says whether that worked.
#[component]
pub fn CopyButton(
    #[prop(default = "Copy")] label: &'static str,
    /// Gives the string when the button is pressed.
    text: impl Fn() -> JsValue + 'static,
) -> impl IntoView {
    let feedback = RwSignal::new(None);
    let copy = move |_| {
        let text = Some(text()).filter(JsValue::is_string);
        let writing = text.map(|text| write_text(&text).unwrap_or_else(|error| Promise::reject(&error)));
        spawn_local(async move {
            feedback.try_set(Some(match writing.map(JsFuture::from) {
                Some(writing) => match writing.await {
                    Ok(_) => (Glyph::CHECK, "Copied"),
                    Err(_) => (Glyph::ALERT, "Clipboard blocked"),
                },
                None => (Glyph::ALERT, "Nothing to copy"),
            }));
            TimeoutFuture::new(FEEDBACK_MS).await;
            feedback.try_set(None);
        });
    };
    let face = move || {
        let (glyph, words) = feedback.get().unwrap_or((Glyph::COPY, label));
        view! { class = "mv", <Icon glyph /> {words} }
    };
    view! { class = "mv", <button type="button" class="btn ghost small" aria-live="polite" on:click=copy>{face}</button> }
}
