//! Holds back our own `getTools` while the page is being left. If one arrives just as the page enters the back/forward
//! cache, Chromium 156 crashes with all its tabs.

use std::cell::Cell;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::js::{events, tasks};
use crate::page;

/// No event says that the page stays after all, as it does for a download.
const PATIENCE_MS: f64 = 2_000.0;

thread_local! {
    static WAITS_UNTIL: Cell<f64> = const { Cell::new(0.0) };
}

pub fn watch() {
    let on_leaving = events::listener(|_| WAITS_UNTIL.set(tasks::now_ms() + PATIENCE_MS));
    events::listen(&page::window(), "beforeunload", &on_leaving);
    events::listen(&page::window(), "pageshow", &events::listener(|_| WAITS_UNTIL.set(0.0)));
}

/// While the page may be leaving, a promise of the time to ask again.
pub fn delay() -> Option<Promise> {
    let left = WAITS_UNTIL.get() - tasks::now_ms();
    let mut wait = |resolve: js_sys::Function, _| {
        tasks::after_ms(left.ceil() as i32, move || _ = resolve.call0(&JsValue::UNDEFINED));
    };
    (left > 0.0).then(|| Promise::new(&mut wait))
}
