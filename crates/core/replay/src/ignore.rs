//! The places whose changes the user does not count.

use std::fmt;
use std::str::FromStr;

use machvive_model::replay::{Difference, DifferenceKind};

/// A place whose changes are no failure: `/total`, `/items/*/etag`, `@order/items`, `@text=Hello`, `search:/took`.
///
/// A pointer covers all that lies below it. A result's `/content/N/text` may be left out of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ignore(String);

/// A text that is no [`Ignore`].
#[derive(Debug, thiserror::Error)]
#[error(
    "cannot ignore \"{0}\": write a JSON Pointer such as /total, /items/*/etag or tool_name:/total, \
     or one of @order, @text, @field, @error, @request, @landing and @dialog"
)]
pub struct IgnoreError(String);

const ORDER: &str = "@order";
const EFFECTS: [(DifferenceKind, &str); 7] = [
    (DifferenceKind::Error, "@error"),
    (DifferenceKind::Request, "@request"),
    (DifferenceKind::Landing, "@landing"),
    (DifferenceKind::Text, "@text"),
    (DifferenceKind::Removal, "@text"),
    (DifferenceKind::Field, "@field"),
    (DifferenceKind::Dialog, "@dialog"),
];

/// The `pointer` of a difference of this kind. `subject` is a list's pointer, or the text that names an effect.
pub(crate) fn place(kind: DifferenceKind, subject: &str) -> String {
    match EFFECTS.iter().find(|(known, _)| *known == kind) {
        Some((_, name)) => format!("{name}={subject}"),
        None => format!("{ORDER}{subject}"),
    }
}

impl FromStr for Ignore {
    type Err = IgnoreError;

    fn from_str(text: &str) -> Result<Self, IgnoreError> {
        let rule = Self(text.to_owned());
        let (tool, place) = rule.parts();
        let is_valid = match place.strip_prefix(ORDER) {
            Some(pointer) => pointer.is_empty() || pointer.starts_with('/'),
            None if place.is_empty() => tool.is_some(),
            None => place.starts_with('/') || EFFECTS.iter().any(|(_, name)| place.split('=').next() == Some(name)),
        };
        if is_valid { Ok(rule) } else { Err(IgnoreError(rule.0)) }
    }
}

impl fmt::Display for Ignore {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Ignore {
    /// The rule for a difference in the step of `tool`, or in an action. It covers every row of a list.
    pub fn of(tool: Option<&str>, difference: &Difference) -> Self {
        let mut place = difference.pointer.clone();
        if matches!(difference.kind, None | Some(DifferenceKind::Order)) {
            let is_index = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_digit());
            place = place.split('/').map(|key| if is_index(key) { "*" } else { key }).collect::<Vec<_>>().join("/");
        }
        Self(tool.map_or_else(|| place.clone(), |tool| format!("{tool}:{place}")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it covers a difference's `pointer` in the step of `tool`, or in an action.
    pub fn covers(&self, tool: Option<&str>, place: &str) -> bool {
        let (only_tool, wanted) = self.parts();
        if only_tool.is_some() && only_tool != tool {
            return false;
        }
        match place.strip_prefix(ORDER) {
            Some(list) => is_within(list, wanted.strip_prefix(ORDER).unwrap_or(wanted)),
            None if place.starts_with('@') => {
                let starts = |start: &str| start.starts_with('@') && place.starts_with(start);
                place == wanted
                    || place.split('=').next() == Some(wanted)
                    || wanted.strip_suffix('*').is_some_and(starts)
            }
            None => is_within(place, wanted),
        }
    }

    fn parts(&self) -> (Option<&str>, &str) {
        match self.0.split_once(':') {
            Some((tool, place)) if !tool.contains(['/', '@']) => (Some(tool), place),
            _ => (None, &self.0),
        }
    }
}

fn is_within(pointer: &str, wanted: &str) -> bool {
    let starts = |pointer: &str| {
        let mut found = pointer.split('/');
        wanted.split('/').all(|wanted| found.next().is_some_and(|found| wanted == found || wanted == "*"))
    };
    starts(pointer) || within_text_block(pointer).is_some_and(starts)
}

/// What follows `/content/N/text`.
fn within_text_block(pointer: &str) -> Option<&str> {
    pointer.strip_prefix("/content/")?.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix("/text")
}
