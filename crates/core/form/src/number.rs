//! Numbers as people type them.

use serde_json::{Number, Value};

use crate::json::{INEXACT, MAX_SAFE_INTEGER, has_inexact_integer};

/// The value that `text` stands for, and why it is refused. What is no exact number stays text, so is never rounded.
pub(crate) fn read(text: &str, integer: bool) -> (Value, Option<&'static str>) {
    let refuse = |why| (Value::from(text), Some(why));
    let not_whole = "Must be a whole number.";
    let json = as_json(text);
    let Some((number, float)) = json.parse::<Number>().ok().and_then(|number| Some((number.clone(), number.as_f64()?)))
    else {
        return refuse(if integer { not_whole } else { "Must be a number." });
    };
    if has_inexact_integer(&json) || (integer && float.abs() > MAX_SAFE_INTEGER as f64) {
        return refuse(INEXACT);
    }
    if integer && float.fract() != 0.0 {
        return (number.into(), Some(not_whole));
    }
    let lost_its_fraction =
        !json.contains(['e', 'E']) && json.split_once('.').is_some_and(|(_, digits)| digits.bytes().any(|d| d != b'0'));
    if integer && lost_its_fraction { refuse(not_whole) } else { (number.into(), None) }
}

/// Spells ` +.5`, `5.` and `007` as JSON does.
fn as_json(text: &str) -> String {
    let text = text.trim();
    let (sign, digits) = match text.strip_prefix(['-', '−']) {
        Some(digits) => ("-", digits),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let digits = digits.strip_suffix('.').unwrap_or(digits);
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return String::new();
    }
    let significant = digits.trim_start_matches('0');
    let zero = if significant.starts_with(|first: char| first.is_ascii_digit()) { "" } else { "0" };
    format!("{sign}{zero}{significant}")
}
