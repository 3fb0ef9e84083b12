//! `waitForToolsUntil`: the page's word that more tools are coming.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use crate::js::tasks;
use crate::{guard, hub, listing};

/// A promise that never settles holds nobody up for longer.
const LONGEST_WAIT_MS: i32 = 30_000;

thread_local! {
    static PENDING: Cell<u32> = const { Cell::new(0) };
}

/// Has the hub expect tools until `promise` settles.
pub fn wait_until(promise: &JsValue) {
    set_pending(PENDING.get() + 1);
    let is_over = Rc::new(Cell::new(false));
    let stop = move || {
        if !is_over.replace(true) {
            set_pending(PENDING.get() - 1);
        }
    };
    tasks::after_ms(LONGEST_WAIT_MS, stop.clone());
    guard::when_settled(promise, move |_| stop());
}

fn set_pending(count: u32) {
    PENDING.set(count);
    hub::show_expects_tools(count > 0);
    listing::tell_listeners();
}
