//! Patterns that JavaScript accepts only without the `u` flag, such as `^[\w-.]+$`.
//!
//! The validator reads a pattern as `u` does. Many schemas come from regular expressions that have no flag, so those
//! are spelled again in the strict syntax, with the meaning that ECMAScript's Annex B gives them.

use serde_json::Value;

use crate::for_each_subschema;

/// Replaces each pattern of `schema` for which `replace` gives another.
pub(crate) fn replace_all(schema: &mut Value, replace: &mut impl FnMut(&str) -> Option<String>) {
    let mut places = Vec::new();
    for_each_subschema(schema, "", &mut |at, _| places.push(at.to_owned()));
    // Innermost first, since a pointer may lead through a pattern.
    for at in places.iter().rev() {
        for (keyword, value) in schema.pointer_mut(at).and_then(Value::as_object_mut).into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("pattern", Value::String(pattern)) => *pattern = replace(pattern).unwrap_or_else(|| pattern.clone()),
                ("patternProperties", Value::Object(schemas)) => {
                    let patterns = std::mem::take(schemas).into_iter();
                    schemas.extend(patterns.map(|(pattern, schema)| (replace(&pattern).unwrap_or(pattern), schema)));
                }
                _ => {}
            }
        }
    }
}

/// `pattern` in the syntax of the `u` flag.
pub(crate) fn strict(pattern: &str) -> String {
    let mut strict = String::new();
    let (mut rest, mut in_class, mut after_set) = (pattern, false, false);
    while let Some(first) = rest.chars().next() {
        let (length, replacement) = match first {
            '\\' => escape(rest, in_class),
            '-' if in_class && (after_set || is_set(&rest[1..])) => (1, Some(r"\-".to_owned())),
            '{' if !in_class => quantifier_length(rest).map_or((1, Some(r"\{".to_owned())), |length| (length, None)),
            '}' | ']' if !in_class => (1, Some(format!(r"\{first}"))),
            _ => (first.len_utf8(), None),
        };
        strict.push_str(replacement.as_deref().unwrap_or(&rest[..length]));
        in_class = first == '[' || (in_class && first != ']');
        after_set = is_set(rest);
        rest = &rest[length..];
    }
    strict
}

/// Whether `text` starts with an escape for several characters, which cannot be an end of a range.
fn is_set(text: &str) -> bool {
    text.strip_prefix('\\').is_some_and(|escaped| escaped.starts_with(['d', 'D', 's', 'S', 'w', 'W', 'p', 'P']))
}

/// The length of the `{2}`, `{2,}` or `{2,5}` that `text` starts with.
fn quantifier_length(text: &str) -> Option<usize> {
    let end = text[1..].find(|next: char| !next.is_ascii_digit() && next != ',')? + 1;
    let bounds = &text[1..end];
    let is_valid = bounds.starts_with(|first: char| first.is_ascii_digit()) && bounds.matches(',').count() <= 1;
    (is_valid && text[end..].starts_with('}')).then_some(end + 1)
}

/// The length of the escape that `text` starts with, and what to write in its place if it is not strict.
fn escape(text: &str, in_class: bool) -> (usize, Option<String>) {
    let Some(escaped) = text[1..].chars().next() else { return (1, None) };
    let length = 1 + escaped.len_utf8();
    let after = &text[length..];
    let is_hex = |count| after.get(..count).is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    match escaped {
        '0'..='7' if in_class || escaped == '0' => {
            let most = if escaped <= '3' { 3 } else { 2 };
            let digits = text[1..].chars().take(most).map_while(|digit| digit.to_digit(8));
            let (count, code) = digits.fold((0, 0), |(count, code), digit| (count + 1, code * 8 + digit));
            (1 + count, Some(format!(r"\x{code:02X}")))
        }
        '1'..='9' | 'B' if !in_class => (length, None),
        'p' | 'P' | 'u' if after.starts_with('{') => (length + after.find('}').map_or(0, |end| end + 1), None),
        'c' if !after.starts_with(|next: char| next.is_ascii_alphabetic()) => (length, Some(r"\\c".to_owned())),
        'k' if after.starts_with('<') => (length, None),
        'u' if is_hex(4) => (length, None),
        'x' if is_hex(2) => (length, None),
        '-' if in_class => (length, None),
        _ if r"bcdDfnrsStvwW^$\.*+?()[]{}|/".contains(escaped) => (length, None),
        _ => (length, Some(escaped.to_string())),
    }
}
