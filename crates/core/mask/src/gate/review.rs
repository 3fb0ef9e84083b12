//! What a person should check before sharing a file.

use machvive_model::json;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::containers::{for_each_container, is_json};
use crate::names::Names;
use crate::part::Part;
use crate::personal::Replacer;
use crate::randomness::is_random_token;
use crate::records::{Control, Rewrite, Subject};
use crate::secrecy::Secrecy;
use crate::{Masker, is_placeholder, placeholders};

/// The most items in each list.
const MAX_ITEMS: usize = 500;
/// A longer run of characters is a file, not a key.
const MAX_TOKEN_BYTES: usize = 2048;

/// What a gate did to a file, and what it may have missed. Each list is in the order of first appearance.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    /// Secrets. Each `value` is a placeholder.
    pub masked: Vec<ReviewItem>,
    /// Personal data. Each `value` is the real one.
    pub replaced: Vec<ReviewItem>,
    /// Values that look random and are still in the file.
    pub kept: Vec<ReviewItem>,
    /// How many further values the lists had no room for.
    pub left_out: usize,
}

/// One value, however often it occurs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ReviewItem {
    pub value: String,
    /// What the file has in place of a personal value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stand_in: Option<String>,
    /// Such as `Its field is named "password"`.
    pub why: String,
    /// Where it first occurs, such as `sign_in, params, user.password`.
    pub place: String,
    pub count: usize,
}

/// Counts values, and keeps the first [`MAX_ITEMS`] in order.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    items: Vec<ReviewItem>,
    indexes: FxHashMap<String, usize>,
}

impl Tally {
    /// `describe` fills in a value's first item.
    pub fn count(&mut self, value: &str, describe: impl FnOnce() -> ReviewItem) -> Option<&mut ReviewItem> {
        let next = self.indexes.len();
        let index = self.indexes.get(value).copied().unwrap_or_else(|| {
            self.indexes.insert(value.to_owned(), next);
            self.items.extend((next < MAX_ITEMS).then(|| ReviewItem { value: value.to_owned(), ..describe() }));
            next
        });
        let item = self.items.get_mut(index)?;
        item.count += 1;
        Some(item)
    }

    fn left_out(&self) -> usize {
        self.indexes.len() - self.items.len()
    }
}

/// Where a pass is, in words.
#[derive(Clone, Default)]
pub(crate) struct Place {
    pub subject: String,
    pub part: Part,
}

impl Place {
    pub fn begin(&mut self, subject: Subject) {
        self.subject.clear();
        self.subject.push_str(match subject {
            Subject::Call { tool, .. } => tool,
            Subject::Action => "A person's action",
            Subject::File => "",
        });
    }

    pub fn describe(&self, path: &[&str], key: &str) -> String {
        let keys: Vec<_> = path.iter().chain([&key]).copied().filter(|key| !key.is_empty()).collect();
        let parts = [&self.subject, self.part.in_words(), &json::unescape(&keys.join("."))].map(str::to_owned);
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

const BY_SHAPE: &str = "It looks like a secret, or repeats one";

/// Reads what has been cleared. The log masked most of it long ago, so each reason comes from where a placeholder stands.
pub(super) struct Reviewer {
    names: Names,
    chosen: Vec<String>,
    place: Place,
    masked: Tally,
    kept: Tally,
}

impl Reviewer {
    pub fn new(chosen: &[String], masker: &Masker) -> Self {
        let chosen = chosen.iter().map(|value| masker.placeholder(value)).collect();
        Self {
            names: masker.names.clone(),
            chosen,
            place: Place::default(),
            masked: Tally::default(),
            kept: Tally::default(),
        }
    }

    pub fn review(&self, replacer: Option<&Replacer>) -> Review {
        let replaced = replacer.map(|replacer| replacer.replaced.clone()).unwrap_or_default();
        let left_out = self.masked.left_out() + replaced.left_out() + self.kept.left_out();
        Review { masked: self.masked.items.clone(), replaced: replaced.items, kept: self.kept.items.clone(), left_out }
    }

    fn read(&mut self, text: &str, path: &[&str], key: &str) {
        if is_json(text) {
            self.json(self.place.part, text);
            return;
        }
        let item =
            |why: &str| ReviewItem { why: why.into(), place: self.place.describe(path, key), ..Default::default() };
        for placeholder in placeholders(text).map(|range| &text[range]) {
            let Some(item) = self.masked.count(placeholder, || item(BY_SHAPE)) else { continue };
            // A later place may give a better reason than the first did.
            if item.why != BY_SHAPE {
                continue;
            }
            if self.chosen.iter().any(|chosen| chosen == placeholder) {
                item.why = "You chose to mask it".into();
            } else if let Some(name) =
                path.iter().chain([&key]).rev().find(|name| self.names.get(name).secrecy != Secrecy::None)
            {
                item.why = format!("Its field is named \"{}\"", json::unescape(name));
            } else if is_placeholder(text) && matches!(self.place.part, Part::Params | Part::TypedValue) {
                item.why = "It was passed as a secret, or looks like one".into();
            }
        }
        let tokens = text.split(|ch: char| !ch.is_ascii_alphanumeric() && !"-_+".contains(ch));
        for token in tokens.filter(|token| token.len() <= MAX_TOKEN_BYTES && is_random_token(token)) {
            self.kept.count(token, || item("It looks random, but nothing says that it is a secret"));
        }
    }
}

impl Rewrite for Reviewer {
    fn begin(&mut self, subject: Subject) {
        self.place.begin(subject);
    }

    fn json(&mut self, part: Part, text: &str) -> Option<String> {
        self.place.part = part;
        for_each_container(text, &mut |container| {
            for member in container.members {
                self.read(member.key, container.path, "");
                if let Some(string) = json::string(member.value).filter(|string| !string.starts_with("data:")) {
                    self.read(&string, container.path, member.key);
                }
            }
        });
        None
    }

    fn typed(&mut self, value: &str, control: &Control) -> Option<String> {
        self.place.part = Part::TypedValue;
        self.read(value, &[], control.names.first().unwrap_or(&""));
        None
    }

    fn descriptor(&mut self, json: &str) -> Option<String> {
        self.json(Part::ToolDescriptor, json)
    }
}
