//! Masks a secret that is too short to look for, where a page sends it under the name of its field.

use machvive_model::text::Edits;
use machvive_model::{Effects, json};
use serde::{Deserialize, Serialize};

use crate::Masker;
use crate::containers::{for_each_container, is_json};
use crate::part::Part;
use crate::records::{Control, Records, Rewrite};
use crate::text::decode;

/// A form field that held a secret. Both must match, as in `pin=42` or `{"pin": 42}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SentField {
    pub name: String,
    pub placeholder: String,
}

impl Masker {
    /// Masks these fields in a step's addresses and bodies.
    pub fn mask_sent(&self, effects: &mut Effects, fields: &[SentField]) {
        if !fields.is_empty() {
            Records(&mut Sent { masker: self, fields }).effects(effects);
        }
    }

    /// Masks these fields in an address.
    pub fn mask_sent_in(&self, url: String, fields: &[SentField]) -> String {
        Sent { masker: self, fields }.query(&url).unwrap_or(url)
    }
}

struct Sent<'a> {
    masker: &'a Masker,
    fields: &'a [SentField],
}

impl Sent<'_> {
    fn placeholder(&self, name: &str, value: &str) -> Option<String> {
        let mut named = self.fields.iter().filter(|field| field.name == name);
        named.find(|field| field.placeholder == self.masker.placeholder(value)).map(|field| field.placeholder.clone())
    }

    fn query(&self, text: &str) -> Option<String> {
        let mut edits = Edits::default();
        for (name, value) in text.split(['?', '&', '#']).skip(1).filter_map(|pair| pair.split_once('=')) {
            self.placeholder(&decode(name), &decode(value)).into_iter().for_each(|new| edits.replace(text, value, new));
        }
        edits.apply(text)
    }

    fn members(&self, text: &str) -> Option<String> {
        let mut edits = Edits::default();
        for_each_container(text, &mut |container| {
            for member in container.members {
                let value = json::string(member.value).unwrap_or(member.value.into());
                let is_string = member.value.starts_with('"');
                let masked = self.placeholder(member.key, &value).or_else(|| match is_string {
                    true if is_json(&value) => self.members(&value),
                    true => self.query(&value),
                    false => None,
                });
                masked.into_iter().for_each(|new| edits.replace(text, member.value, json::quote(&new)));
            }
        });
        edits.apply(text)
    }
}

impl Rewrite for Sent<'_> {
    fn json(&mut self, _part: Part, text: &str) -> Option<String> {
        self.members(text)
    }

    fn typed(&mut self, _value: &str, _control: &Control) -> Option<String> {
        None
    }

    fn descriptor(&mut self, _json: &str) -> Option<String> {
        None
    }
}
