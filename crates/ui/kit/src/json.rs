//! JSON that stays text, so that no number is rounded and a large value needs no tree.

use std::{borrow::Cow, ops::Range, sync::Arc};

use machvive_model::json;
use machvive_model::text::range_in;
use serde_json::{Value, value::RawValue};

/// One valid JSON value. A clone or a member shares the text.
///
/// ```
/// use machvive_kit::Json;
///
/// let order = Json::parse(r#"{"id": 12345678901234567890123, "price": 1.10}"#).unwrap();
/// assert_eq!(order.member("id").unwrap().text(), "12345678901234567890123");
/// assert_eq!(order.member("price").unwrap().text(), "1.10");
/// assert!(Json::parse("{id: 1}").is_none());
/// ```
#[derive(Clone, Debug)]
pub struct Json {
    source: Arc<str>,
    range: Range<usize>,
}

impl Json {
    /// Gives `None` unless the text is JSON.
    pub fn parse(text: &str) -> Option<Self> {
        json::check(text).is_ok().then(|| Self::from_valid(text))
    }

    /// A JSON string with this content.
    pub fn string(content: &str) -> Self {
        Self::from_valid(&json::quote(content))
    }

    fn from_valid(text: &str) -> Self {
        let text = text.trim_ascii();
        Self { source: text.into(), range: 0..text.len() }
    }

    /// The value as it was written.
    pub fn text(&self) -> &str {
        &self.source[self.range.clone()]
    }

    /// The content, if the value is a string.
    pub fn as_str(&self) -> Option<Cow<'_, str>> {
        json::string(self.text())
    }

    pub fn is_array(&self) -> bool {
        self.text().starts_with('[')
    }

    pub fn is_object(&self) -> bool {
        self.text().starts_with('{')
    }

    /// An object's members, or an array's items with empty keys.
    pub fn members(&self) -> impl Iterator<Item = (Cow<'_, str>, Self)> {
        json::children(self.text()).map(|(key, value)| (json::unescape(key), self.part(value)))
    }

    /// An object's member.
    pub fn member(&self, name: &str) -> Option<Self> {
        json::member(self.text(), name).map(|value| self.part(value))
    }

    /// An object without the named members.
    pub(crate) fn without(&self, names: &[&str]) -> Self {
        let mut object = String::from("{");
        for (key, value) in json::children(self.text()).filter(|(key, _)| !names.contains(key)) {
            json::push_member(&mut object, key, value);
        }
        Self::from_valid(&(object + "}"))
    }

    /// `value` is a slice of this value's text.
    fn part(&self, value: &str) -> Self {
        Self { source: self.source.clone(), range: range_in(&self.source, value) }
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl From<&RawValue> for Json {
    fn from(value: &RawValue) -> Self {
        Self::from_valid(value.get())
    }
}

impl From<Box<RawValue>> for Json {
    fn from(value: Box<RawValue>) -> Self {
        Self::from(&*value)
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        Self::from_valid(&value.to_string())
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        Self::from(&value)
    }
}
