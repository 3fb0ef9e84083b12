//! The observations that wait for the recorder, as `js/recorder/flows.ts` holds them.

use js_sys::JSON;
use machvive_bridge::text::Text;
use machvive_model::{Observation, Time, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Inbox;
    /// Lets observations gather, until the recorder takes them or one is urgent.
    #[wasm_bindgen(method, setter)]
    pub fn set_waits(this: &Inbox, waits: bool);
    #[wasm_bindgen(method, js_name = take)]
    fn take_list(this: &Inbox) -> Option<js_sys::Array>;
}

/// An observation, and when it was made.
pub struct Held {
    pub observation: Observation,
    pub elapsed_ms: f64,
    pub time: Time,
}

impl Inbox {
    /// Oldest first. One that cannot be read is left out.
    pub fn take(&self) -> Vec<Held> {
        let Some(list) = self.take_list().and_then(|list| JSON::stringify(&list).ok()) else { return Vec::new() };
        json::children(Text::of(&list).as_str()).filter_map(|(_, held)| read(held)).collect()
    }
}

fn read(held: &str) -> Option<Held> {
    let mut parts = json::children(held).map(|(_, part)| part);
    let observation = Observation::parse(parts.next()?).ok()?;
    let mut number = || json::read::<f64>(parts.next()?).ok();
    Some(Held { observation, elapsed_ms: number()?, time: Time::from_millis(number()? as i64) })
}
