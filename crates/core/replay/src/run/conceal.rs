//! Masks a live result, also wherever the recorded one was masked.
//!
//! The recorder may have known more than our masker: added names, or that a later call took the value for a secret.

use machvive_mask::{self as mask, Masker, People, Scope};
use machvive_model::Observation;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Replay;
use crate::plan::place::{Leaves, Place, parts};
use crate::values::{self, for_each_leaf, scalar_text};

/// How many requests wait for a gate to read them.
const MOST_TRAFFIC: usize = 200;

/// A masker of JSON text that remembers secrets: our own, or that of the page's log.
pub trait Masking {
    fn json(&mut self, json: &str) -> String;
    /// As [`Masker::mask_descriptor`].
    fn descriptor(&self, json: &str) -> String;
}

impl Masking for Masker {
    fn json(&mut self, json: &str) -> String {
        self.mask_json(json, &mut Scope::default()).into_owned()
    }

    fn descriptor(&self, json: &str) -> String {
        self.mask_descriptor(json)
    }
}

/// What a replay masks with.
pub struct Mask(pub(super) Box<dyn Masking>);

impl<T: Masking + 'static> From<T> for Mask {
    fn from(masking: T) -> Self {
        Self(Box::new(masking))
    }
}

impl Mask {
    /// Where masking fails, nothing is left.
    fn value(&mut self, value: &Value) -> Value {
        serde_json::from_str(&self.0.json(&value.to_string())).unwrap_or_default()
    }

    /// Masks our own data, such as a step's effects.
    pub(super) fn data<T: Serialize + DeserializeOwned + Default>(&mut self, data: &T) -> T {
        serde_json::from_value(self.value(&json!(data))).unwrap_or_default()
    }

    /// Has these secrets masked from now on, and gives their placeholders.
    pub(super) fn learn(&mut self, secrets: &[Value]) -> Value {
        self.value(&json!({ "secret": secrets }))["secret"].take()
    }

    /// Masks a call's result. Its params and `secrets` go along, so that their echoes are found.
    pub(super) fn result(
        &mut self,
        live: &Value,
        recorded: Option<&Value>,
        params: &Value,
        secrets: Vec<Value>,
    ) -> Value {
        let mut masked = self.value(&json!({ "secret": secrets, "params": params, "result": live }))["result"].take();
        let places = recorded.map(placeholder_places).unwrap_or_default();
        let mut values = if places.is_empty() { Leaves::default() } else { leaves(&masked) };

        let mut has_learnt = false;
        for place in places {
            let Some(secret) = place.read(&values) else { continue };
            let (Some(secret), Some(leaf)) = (scalar_text(&secret), values.get_mut(&place.pointer)) else { continue };
            let mut text = scalar_text(leaf).unwrap_or_default().into_owned();
            let found = parts(&text).find(|part| part.text() == secret).map(|part| part.range);
            if let Some(range) = found.filter(|_| mask::placeholders(&secret).next().is_none()) {
                text.replace_range(range, self.learn(&[secret.as_ref().into()])[0].as_str().unwrap_or_default());
                *leaf = text.into();
                values::replace(&mut masked, &place.pointer, leaf.clone());
                has_learnt = true;
            }
        }
        if has_learnt { self.value(&masked) } else { masked }
    }
}

impl Replay {
    /// A step that is the same reports nothing, but a later one may repeat a secret or a name that it sent or received.
    pub(super) fn learn_from(&mut self, observation: &Observation) {
        let texts = match observation {
            Observation::Request { request, done: true, .. } => {
                let bodies = request.sent.iter().chain(&request.received).filter_map(|body| body.text.as_ref());
                bodies.chain([&request.url]).collect()
            }
            Observation::Landed { landing } => vec![&landing.url],
            _ => return,
        };
        let masked = self.mask.0.json(&json!(texts).to_string());
        if self.traffic.len() < MOST_TRAFFIC {
            self.traffic.push(masked);
        }
    }

    /// The masked JSON texts of what the page has sent and received since this was last asked. Show them to the gate
    /// that clears the reports.
    pub fn take_traffic(&mut self) -> Vec<String> {
        std::mem::take(&mut self.traffic)
    }

    /// The real values that were given for stand-ins, which that gate must learn too.
    pub fn given_people(&self) -> &People {
        &self.given_people
    }
}

/// Each value that has no members, by its pointer.
pub(super) fn leaves(value: &Value) -> Leaves {
    let mut leaves = Leaves::default();
    for_each_leaf(value, "", &mut |pointer, leaf| drop(leaves.insert(pointer.to_owned(), leaf.clone())));
    leaves
}

fn placeholder_places(recorded: &Value) -> Vec<Place> {
    let mut places = Vec::new();
    for_each_leaf(recorded, "", &mut |pointer, leaf| {
        if let Some(text) = leaf.as_str().filter(|text| mask::placeholders(text).next().is_some()) {
            places.extend(parts(text).filter(|part| mask::is_placeholder(part.text())).map(|part| part.place(pointer)));
        }
    });
    places
}
