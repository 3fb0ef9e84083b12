//! Reading JSON text within the form's limits.

use serde::Deserialize;
use serde_json::Value;

/// The largest schema, in bytes of JSON text.
pub const MAX_SCHEMA_BYTES: usize = 5 * 1024 * 1024;
/// How deeply a schema's objects and lists may nest.
pub const MAX_LEVELS: usize = 64;
/// A level of a schema takes two levels of JSON, or four when it is nullable.
const MAX_BRACKETS: usize = 4 * MAX_LEVELS + 16;
/// The largest integer that JavaScript holds exactly.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

pub const INEXACT: &str = "Too large to send exactly: whole numbers end at ±9007199254740991.";

/// Why a text was not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JsonError {
    #[error("It is larger than 5 MB.")]
    TooLarge,
    #[error("It is nested more than {MAX_LEVELS} levels deep.")]
    TooDeep,
    #[error("It is not JSON: {0}.")]
    Syntax(String),
    #[error("{INEXACT}")]
    Inexact,
}

/// Reads a value, refusing a nesting that could overflow the stack.
pub fn parse(text: &str) -> Result<Value, JsonError> {
    let mut depth = 0_usize;
    for byte in outside_strings(text) {
        match byte {
            b'[' | b'{' if depth == MAX_BRACKETS => return Err(JsonError::TooDeep),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    Value::deserialize(&mut reader)
        .and_then(|value| reader.end().map(|()| value))
        .map_err(|error| JsonError::Syntax(error.to_string()))
}

/// Reads a schema's text, which also has a limit of size.
pub fn parse_schema(text: &str) -> Result<Value, JsonError> {
    if text.len() > MAX_SCHEMA_BYTES { Err(JsonError::TooLarge) } else { parse(text) }
}

/// Reads what a user typed for a tool, which must reach JavaScript unrounded.
pub fn parse_input(text: &str) -> Result<Value, JsonError> {
    let value = parse(text)?;
    if has_inexact_integer(text) { Err(JsonError::Inexact) } else { Ok(value) }
}

/// Whether `text` spells out an integer that JavaScript would round.
pub fn has_inexact_integer(text: &str) -> bool {
    let mut token = String::new();
    outside_strings(text).chain([b' ']).any(|byte| {
        if matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E') {
            token.push(char::from(byte));
            return false;
        }
        let is_integer = !token.is_empty() && token.bytes().all(|digit| digit.is_ascii_digit());
        let is_inexact = is_integer && !token.parse().is_ok_and(|integer: u64| integer <= MAX_SAFE_INTEGER);
        token.clear();
        is_inexact
    })
}

/// JSON text indented for a person to read and edit.
pub fn pretty(value: &Value) -> String {
    format!("{value:#}")
}

fn outside_strings(text: &str) -> impl Iterator<Item = u8> {
    let (mut inside, mut escaped) = (false, false);
    text.bytes().filter(move |&byte| {
        let was_inside = inside;
        inside ^= byte == b'"' && !escaped;
        escaped = was_inside && byte == b'\\' && !escaped;
        !was_inside
    })
}
