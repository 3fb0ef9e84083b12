//! This page load: its id, and the ids and positions of its calls.

use std::cell::Cell;

use machvive_log::Position;
use machvive_model::json::push_digits;
use wasm_bindgen::prelude::*;

use crate::js;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]);
}

thread_local! {
    static ID: &'static str = {
        let mut id = String::new();
        push_digits(&mut id, random() % 36_u64.pow(10), 36, 10);
        id.leak()
    };
    static IDS_GIVEN: Cell<u64> = const { Cell::new(0) };
    static LATEST: Cell<Position> = const { Cell::new((0, 0)) };
}

pub fn random() -> u64 {
    let mut bytes = [0; 8];
    fill_randomly(&mut bytes);
    u64::from_le_bytes(bytes)
}

pub fn id() -> &'static str {
    ID.with(|id| *id)
}

/// A name that no other tab or visit gives.
pub fn new_id() -> String {
    IDS_GIVEN.set(IDS_GIVEN.get() + 1);
    let mut new = String::with_capacity(16);
    new.extend([id(), "-"]);
    push_digits(&mut new, IDS_GIVEN.get(), 36, 1);
    new
}

/// The position of a call that starts now.
pub fn next_position() -> Position {
    let (now, (latest, turn)) = (js::now(), LATEST.get());
    LATEST.set((now, if now == latest { turn + 1 } else { 0 }));
    LATEST.get()
}
