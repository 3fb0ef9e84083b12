//! The members of a call that are no columns, each as JSON text.

use std::borrow::Cow;
use std::sync::LazyLock;

use machvive_model::{Effects, Entry, HeldJson, json};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_json::value::RawValue;

/// An entry whose params and result stay text.
pub type TextEntry = Entry<JsonText>;

/// One JSON value, on one line.
#[derive(Clone, Debug, PartialEq)]
pub struct JsonText(String);

impl JsonText {
    /// Takes a serialiser's output as it is. [`HeldJson::from_text`] reads the text through to check it.
    pub fn serialised(text: String) -> Self {
        if memchr::memchr(b'\n', text.as_bytes()).is_some() { Self(text).compacted() } else { Self(text) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Without the white space of an indented file.
    pub(crate) fn compacted(&self) -> Self {
        let mut text = String::with_capacity(self.0.len());
        json::push_formatted(&mut text, &self.0, 0, 0);
        Self(text)
    }
}

impl HeldJson for JsonText {
    fn text(&self) -> Cow<'_, str> {
        self.as_str().into()
    }

    fn from_text(text: String) -> Self {
        Self(if json::check(&text).is_ok() { text } else { "null".to_owned() })
    }
}

impl Serialize for JsonText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<&RawValue>(&self.0).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for JsonText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Box::<str>::from(Box::<RawValue>::deserialize(deserializer)?).into()))
    }
}

/// The members of a call that hold the page's own values.
#[derive(Clone, Copy)]
pub enum CallValue {
    Params,
    Result,
    PlainResult,
}

/// Some members of a call: each one's name, and its value's JSON text.
#[derive(Default)]
pub struct Members(Vec<(Cow<'static, str>, Cow<'static, str>)>);

impl Members {
    pub(crate) fn push_value(&mut self, member: CallValue, JsonText(text): JsonText) {
        let name = match member {
            CallValue::Params => "params",
            CallValue::Result => "result",
            CallValue::PlainResult => "plainResult",
        };
        self.0.push((name.into(), text.into()));
    }

    /// For a call whose effects are watched, and are none so far.
    pub fn push_no_effects(&mut self) {
        self.0.push(("effects".into(), "{}".into()));
    }

    fn push_effects(&mut self, effects: &Effects) {
        self.0.push(("effects".into(), serde_json::to_string(effects).unwrap_or_default().into()));
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }
}

/// For an entry that holds no column. Most have only values and effects, and so need no pass over the other members.
impl From<TextEntry> for Members {
    fn from(mut entry: TextEntry) -> Self {
        let mut members = Self::default();
        let values = [
            (CallValue::Params, &mut entry.params),
            (CallValue::Result, &mut entry.result),
            (CallValue::PlainResult, &mut entry.plain_result),
        ];
        for (member, value) in values {
            value.take().into_iter().for_each(|value| members.push_value(member, value));
        }
        entry.effects.take().inspect(|effects| members.push_effects(effects));
        static BLANK: LazyLock<TextEntry> = LazyLock::new(TextEntry::default);
        if entry != *BLANK {
            static COLUMNS: LazyLock<usize> = LazyLock::new(|| json::children(&text_of(&BLANK)).count());
            let text = text_of(&entry);
            let others = json::children(&text).skip(*COLUMNS);
            members.0.extend(others.map(|(name, value)| (name.to_owned().into(), value.to_owned().into())));
        }
        members
    }
}

fn text_of(entry: &TextEntry) -> String {
    serde_json::to_string(entry).unwrap_or_default()
}
