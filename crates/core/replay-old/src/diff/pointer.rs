//! JSON Pointers that go on into the JSON that a string holds, as in `/content/0/text/total`.

pub use machvive_model::pointer::{join as child, keys};
use serde_json::Value;

use machvive_mask::words;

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
        Value::Object(members) => members.iter().for_each(|(key, it)| for_each_leaf(it, &child(pointer, key), visit)),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, it)| for_each_leaf(it, &child(pointer, &at.to_string()), visit));
        }
        leaf => match embedded(leaf, pointer) {
            Some(inner) => for_each_leaf(&inner, pointer, visit),
            None => visit(pointer, leaf),
        },
    }
}

/// Puts a value at a pointer that exists. JSON in a string on the way is written back as a string.
pub fn replace(value: &mut Value, pointer: &str, replacement: Value) {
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

/// A place whose changes are no failure: `/total`, `/items/*/etag`, or `search:/took` for one tool.
///
/// It covers all that lies below it. A result's `/content/N/text` may be left out of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ignore(String);

/// A text that is no [`Ignore`].
#[derive(Debug, thiserror::Error)]
#[error("cannot ignore \"{0}\": write a JSON Pointer such as /total, /items/*/etag or tool_name:/total")]
pub struct IgnoreError(String);

impl std::str::FromStr for Ignore {
    type Err = IgnoreError;

    fn from_str(text: &str) -> Result<Self, IgnoreError> {
        let rule = Self(text.to_owned());
        let (tool, pointer) = rule.parts();
        let is_valid = if pointer.is_empty() { tool.is_some() } else { pointer.starts_with('/') };
        if is_valid { Ok(rule) } else { Err(IgnoreError(rule.0)) }
    }
}

impl Ignore {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn covers(&self, tool: &str, pointer: &str) -> bool {
        let (only_tool, wanted) = self.parts();
        let starts = |pointer: &str| {
            let mut found = pointer.split('/');
            wanted.split('/').all(|wanted| found.next().is_some_and(|found| wanted == found || wanted == "*"))
        };
        only_tool.is_none_or(|only| only == tool) && (starts(pointer) || within_text_block(pointer).is_some_and(starts))
    }

    fn parts(&self) -> (Option<&str>, &str) {
        match self.0.split_once(':') {
            Some((tool, pointer)) if !tool.contains('/') => (Some(tool), pointer),
            _ => (None, &self.0),
        }
    }
}

/// What follows `/content/N/text`.
pub fn within_text_block(pointer: &str) -> Option<&str> {
    pointer.strip_prefix("/content/")?.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix("/text")
}
