//! Small services of the browser.

use gloo_timers::future::TimeoutFuture;
use js_sys::Promise;
use leptos::prelude::window;
use wasm_bindgen_futures::JsFuture;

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
