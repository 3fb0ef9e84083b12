//! Reads JSON values, and goes on into the JSON that a string holds, as in `/content/0/text/total`.

use std::borrow::Cow;

use machvive_mask::words;
use machvive_model::json;
use machvive_model::pointer::{join, keys};
use serde_json::Value;

/// Below this many levels a string stays a string, which bounds every walk.
const DEEPEST_EMBEDDING: usize = 128;

/// The object or array that a string holds as JSON.
pub fn embedded(value: &Value, pointer: &str) -> Option<Value> {
    let text = value.as_str()?.trim_start();
    let may_parse = text.starts_with(['{', '[']) && pointer.matches('/').count() < DEEPEST_EMBEDDING;
    may_parse.then(|| serde_json::from_str(text).ok())?
}

/// The words of each field name in a pointer, innermost first. Array indexes are passed over.
pub fn field_names(pointer: &str) -> impl Iterator<Item = Vec<String>> {
    pointer.rsplit('/').filter(|key| !key.bytes().all(|byte| byte.is_ascii_digit())).map(words)
}

/// Visits each value that has no members.
pub fn for_each_leaf(value: &Value, pointer: &str, visit: &mut dyn FnMut(&str, &Value)) {
    match value {
        Value::Object(members) => members.iter().for_each(|(key, it)| for_each_leaf(it, &join(pointer, key), visit)),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, it)| for_each_leaf(it, &join(pointer, &at.to_string()), visit));
        }
        leaf => match embedded(leaf, pointer) {
            Some(inner) => for_each_leaf(&inner, pointer, visit),
            None => visit(pointer, leaf),
        },
    }
}

/// Puts a value at a pointer that exists. JSON in a string on the way is written back as a string.
pub(crate) fn replace(value: &mut Value, pointer: &str, replacement: Value) {
    replace_at(value, &keys(pointer), replacement);
}

fn replace_at(value: &mut Value, keys: &[String], replacement: Value) {
    let Some((key, rest)) = keys.split_first() else { return *value = replacement };
    if let Some(mut inner) = embedded(value, "") {
        replace_at(&mut inner, keys, replacement);
        return *value = inner.to_string().into();
    }
    let member = match value {
        Value::Array(items) => key.parse().ok().and_then(|index: usize| items.get_mut(index)),
        other => other.get_mut(key),
    };
    if let Some(member) = member {
        replace_at(member, rest, replacement);
    }
}

/// A string's or a number's text.
pub fn scalar_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

/// The number that a text spells in JSON.
pub(crate) fn number(text: &str) -> Option<f64> {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        .then(|| serde_json::from_str::<Value>(text).ok()?.as_f64())?
}

/// At most `limit` characters of a text, with a mark where there were more.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}… ({} more bytes)", &text[..end], text.len() - end).into(),
        None => text.into(),
    }
}

/// Parses a live result, in which lone surrogates become U+FFFD.
pub fn parse(text: &str) -> Option<Value> {
    let repaired = || json::check(text).ok().map(|()| json::without_lone_surrogates(text));
    serde_json::from_str(text).ok().or_else(|| serde_json::from_str(&repaired()?).ok())
}
