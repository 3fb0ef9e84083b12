//! Reads entries as people and other programs write them, and names the member that is wrong.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use crate::{Entry, Status, Time, UNDEFINED, json};

impl<Json: DeserializeOwned> Entry<Json> {
    /// Reads one entry's JSON text, whose depth has been checked. The error completes "entry 3 …".
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut entry: Self = json::read(text).or_else(|_| Self::parse_untidy(text))?;
        if entry.tool.is_empty() {
            return Err(NO_TOOL.into());
        }
        if entry.duration_ms < 0.0 {
            return Err("has a \"durationMs\" that is not a number of 0 or more".into());
        }
        if entry.status == Status::Ok && entry.error.is_some() && json::member(text, "status").is_none() {
            entry.status = Status::Error;
        }
        Ok(entry)
    }

    /// Whether `text`, from which this entry was read, gives no start.
    pub fn is_undated_in(&self, text: &str) -> bool {
        self.started_at == Time::default()
            && json::member(text, "startedAt")
                .is_none_or(|start| start == "null" || json::unquoted(start) == Some(UNDEFINED))
    }

    /// As [`Self::parse`], for an object that a script gave. A member that was `undefined` is absent.
    pub fn from_script(text: &str) -> Result<Self, String> {
        if text.starts_with('{') { Self::parse(&overlay("{}", text)) } else { Self::parse(text) }
    }

    /// An entry with the members of `patch`. Other params mark it as edited, unless the patch brings their result too.
    pub fn patched(entry: &str, patch: &str) -> Result<Self, String> {
        let mut patched = Self::parse(&overlay(entry, patch))?;
        let has_other_params =
            json::member(patch, "params").is_some_and(|new| Some(new) != json::member(entry, "params"));
        let says_more = ["edited", "result", "error"].iter().any(|name| json::member(patch, name).is_some());
        patched.edited |= has_other_params && !says_more;
        Ok(patched)
    }

    fn parse_untidy(text: &str) -> Result<Self, String> {
        json::check(text).map_err(|error| error.to_string())?;
        if !text.starts_with('{') {
            return Err("is not an object".into());
        }
        json::member(text, "tool").and_then(json::unquoted).ok_or(NO_TOOL)?;
        read_members(text, r#""tool":"""#, |key, value| match key {
            "params" | "result" | "plainResult" => Some(value.into()),
            _ if value == "null" => None,
            "id" | "error" | "errorName" | "stack" | "note" if !value.starts_with('"') => {
                Some(json::quote(value).into())
            }
            _ => Some(value.into()),
        })
    }
}

/// An object with the members of `patch` in the place of its own. One that is `undefined` there is removed.
fn overlay(object: &str, patch: &str) -> String {
    let kept = json::children(object).filter(|(name, _)| json::member(patch, name).is_none());
    let added =
        json::children(patch).filter(|(name, value)| !name.is_empty() && json::unquoted(value) != Some(UNDEFINED));
    let mut merged = String::from("{");
    kept.chain(added).for_each(|(name, value)| json::push_member(&mut merged, name, value));
    merged + "}"
}

const NO_TOOL: &str = "has no \"tool\" name";

/// Reads a JSON object after `tidy` has changed or dropped each member's text. The error starts with "has".
/// `required` is the one member that `T` cannot do without, with any value.
pub(crate) fn read_members<T: DeserializeOwned>(
    object: &str,
    required: &str,
    tidy: impl for<'a> Fn(&str, &'a str) -> Option<Cow<'a, str>>,
) -> Result<T, String> {
    let members: Vec<_> = json::children(object).filter_map(|(key, value)| Some((key, tidy(key, value)?))).collect();
    let texts: Vec<_> = members.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
    json::read(&format!("{{{}}}", texts.join(","))).map_err(|error| {
        let others = members.iter().zip(&texts).filter(|((key, _), _)| !required.starts_with(&format!("\"{key}\"")));
        let mut bad = others.filter(|(_, text)| json::read::<T>(&format!("{{{required},{text}}}")).is_err());
        let name = bad.next().map_or("member".to_owned(), |((key, _), _)| format!("\"{key}\""));
        format!("has a bad {name}: {}", json::cause(&error))
    })
}
