//! This page load: its id, and the ids and positions of what it logs.

use std::cell::Cell;

use machvive_bridge::hub::CallNumber;
use machvive_log::Position;
use machvive_model::json::push_digits;
use wasm_bindgen::prelude::*;

use crate::clock;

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
    static LATEST: Cell<Position> = Cell::default();
}

pub fn random() -> u64 {
    let mut bytes = [0; 8];
    fill_randomly(&mut bytes);
    u64::from_le_bytes(bytes)
}

pub fn id() -> &'static str {
    ID.with(|id| *id)
}

/// The id of the entry for the call that the hub knows by this number.
pub fn call_id(call: CallNumber) -> String {
    numbered("-", call.into())
}

/// A name that no other tab or visit gives, and that no captured call has.
pub fn new_id() -> String {
    IDS_GIVEN.set(IDS_GIVEN.get() + 1);
    numbered("_", IDS_GIVEN.get())
}

fn numbered(separator: &str, number: u64) -> String {
    let mut name = String::with_capacity(16);
    name.extend([id(), separator]);
    push_digits(&mut name, number, 36, 1);
    name
}

/// The position of a call that starts now.
pub fn next_position() -> Position {
    let (started_at, latest) = (clock::now(), LATEST.get());
    LATEST.set(Position { started_at, turn: if started_at == latest.started_at { latest.turn + 1 } else { 0 } });
    LATEST.get()
}
