//! The two ways in which text leaves a panel: the clipboard and a file. Both take only what may leave.

use gloo_timers::{callback::Timeout, future::TimeoutFuture};
use js_sys::{Array, Promise};
use leptos::{prelude::*, task::spawn_local};
use machvive_mask::Cleared;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

use crate::{Glyph, Icon};

const FEEDBACK_MS: u32 = 1500;

#[wasm_bindgen]
extern "C" {
    // Throws outside a secure context, which has no clipboard.
    #[wasm_bindgen(js_namespace = ["navigator", "clipboard"], js_name = writeText, catch)]
    fn write_text(text: &JsValue) -> Result<Promise, JsValue>;
}

/// Text that has passed the masker's gate, or that is our own.
pub struct Outgoing(JsValue);

impl<Text: Into<JsValue>> From<Cleared<Text>> for Outgoing {
    fn from(text: Cleared<Text>) -> Self {
        Self(text.into_inner().into())
    }
}

impl From<&'static str> for Outgoing {
    fn from(text: &'static str) -> Self {
        Self(text.into())
    }
}

/// `None` is text that could not be cleared, or is not there yet.
impl<Text: Into<Outgoing>> From<Option<Text>> for Outgoing {
    fn from(text: Option<Text>) -> Self {
        text.map_or(Self(JsValue::UNDEFINED), Into::into)
    }
}

/// Copies text, and says whether that worked.
#[component]
pub fn CopyButton<Text: Into<Outgoing>>(
    #[prop(default = "Copy")] label: &'static str,
    /// Gives the text when the button is pressed.
    text: impl Fn() -> Text + 'static,
) -> impl IntoView {
    let feedback = RwSignal::new(None);
    let copy = move |_| {
        let text = Some(text().into().0).filter(JsValue::is_string);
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

/// Saves text as a file.
pub fn download(file_name: &str, mime_type: &str, text: impl Into<Outgoing>) -> Result<(), JsValue> {
    let text = Some(text.into().0).filter(JsValue::is_string).ok_or("there is nothing to save")?;
    let options = BlobPropertyBag::new();
    options.set_type(mime_type);
    let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&text), &options)?;
    let url = Url::create_object_url_with_blob(&blob)?;
    // Never attached, so the page's click handlers and router do not see it.
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(file_name);
    link.click();
    // The download may outlive the panel, so nothing owns this timer.
    Timeout::new(60_000, move || _ = Url::revoke_object_url(&url)).forget();
    Ok(())
}
