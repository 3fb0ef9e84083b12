//! Small services of the browser.

use gloo_timers::{callback::Timeout, future::TimeoutFuture};
use js_sys::{Array, Promise};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

pub use machvive_bridge::web_storage::{recall, recall_in_tab, remember, remember_in_tab};

/// How long a frame is waited for, since a hidden tab draws none.
const FRAME_PATIENCE_MS: i32 = 100;

/// Resolves just before the next paint.
pub async fn next_frame() {
    let frame = Promise::new(&mut |resolve, _| {
        _ = window().request_animation_frame(&resolve);
        _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, FRAME_PATIENCE_MS);
    });
    _ = JsFuture::from(frame).await;
}

/// Resolves once the next frame has been painted.
pub async fn after_paint() {
    next_frame().await;
    TimeoutFuture::new(0).await;
}

/// Saves a string or a `Blob` as a file.
pub fn download(file_name: &str, mime_type: &str, content: &JsValue) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(mime_type);
    let blob = Blob::new_with_str_sequence_and_options(&Array::of1(content), &options)?;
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
