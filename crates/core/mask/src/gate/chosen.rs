//! Masks the values that a person chose, wherever they stand: in keys too, and however short they are.

use machvive_model::json;
use machvive_model::text::Edits;

use crate::containers::{for_each_container, is_json};
use crate::known::spellings;
use crate::part::Part;
use crate::records::{Control, Rewrite};
use crate::{Masker, placeholders};

/// A shorter value is masked only as a whole word.
const DISTINCT_LENGTH: usize = 6;

/// Each way to write each value, with its placeholder.
pub(super) struct Chosen(Vec<(String, String)>);

impl Chosen {
    pub fn new(values: &[String], masker: &Masker) -> Option<Self> {
        let spelt = |value: &String| {
            let placeholder = masker.placeholder(value);
            spellings(value).into_iter().map(move |spelling| (spelling, placeholder.clone()))
        };
        let all: Vec<_> = values.iter().filter(|value| !value.trim().is_empty()).flat_map(spelt).collect();
        (!all.is_empty()).then_some(Self(all))
    }

    fn mask(&mut self, text: &str) -> Option<String> {
        if is_json(text) {
            return self.json(Part::Text, text);
        }
        let mut edits = Edits::default();
        placeholders(text).for_each(|range| edits.push(range.clone(), text[range].to_owned()));
        for (spelling, placeholder) in &self.0 {
            for (start, _) in text.match_indices(spelling) {
                let end = start + spelling.len();
                let in_word = |ch: char| ch.is_ascii_alphanumeric();
                if spelling.len() >= DISTINCT_LENGTH
                    || !(text[..start].ends_with(in_word) || text[end..].starts_with(in_word))
                {
                    edits.push(start..end, placeholder.clone());
                }
            }
        }
        edits.apply(text)
    }
}

impl Rewrite for Chosen {
    fn json(&mut self, _part: Part, text: &str) -> Option<String> {
        let mut edits = Edits::default();
        for_each_container(text, &mut |container| {
            for member in container.members {
                if let Some(key) = self.mask(&json::unescape(member.key)) {
                    edits.replace(text, member.key, json::escape(&key));
                }
                let masked = match json::string(member.value) {
                    Some(string) => self.mask(&string),
                    None => self.0.iter().find(|(value, _)| value == member.value).map(|(_, masked)| masked.clone()),
                };
                masked.into_iter().for_each(|masked| edits.replace(text, member.value, json::quote(&masked)));
            }
        });
        edits.apply(text)
    }

    fn typed(&mut self, value: &str, _control: &Control) -> Option<String> {
        self.mask(value)
    }

    fn descriptor(&mut self, json: &str) -> Option<String> {
        self.json(Part::ToolDescriptor, json)
    }
}
