//! Keeps the page responsive during a long import or export.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

use super::Fallible;
use crate::clock;

/// The longest that one task keeps the page waiting.
const SLICE_MS: f64 = 25.0;

/// Reports progress, and lets the page run, whenever a slice's time is up.
pub struct Pace {
    on_progress: Option<Function>,
    since_ms: f64,
}

impl Pace {
    pub fn new(on_progress: Option<Function>) -> Self {
        Self { on_progress, since_ms: clock::elapsed_ms() }
    }

    pub fn report(&self, fraction: f64) {
        _ = self.on_progress.as_ref().map(|report| report.call1(&JsValue::UNDEFINED, &fraction.into()));
    }

    pub async fn reach(&mut self, fraction: f64) -> Fallible<()> {
        if clock::elapsed_ms() - self.since_ms >= SLICE_MS {
            self.report(fraction);
            next_task().await?;
            self.since_ms = clock::elapsed_ms();
        }
        Ok(())
    }
}

/// Timers are clamped, and throttled in the background; messages are neither.
async fn next_task() -> Fallible<()> {
    let channel = MessageChannel::new()?;
    let delivered = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    channel.port2().post_message(&JsValue::NULL)?;
    JsFuture::from(delivered).await?;
    channel.port1().close();
    Ok(())
}
