//! JSON values as JavaScript literals, laid out as a person would. Text from the document stays text.

use std::fmt::Write;

use serde_json::Value;

const WIDTH: usize = 100;

pub(super) fn literal(value: &Value) -> String {
    let mut source = String::new();
    write_value(&mut source, value, 0);
    source
}

/// Adds the lines for one member of an outermost object.
pub(super) fn write_member(source: &mut String, key: &str, value: &Value) {
    source.push_str("  ");
    write_key(source, key);
    write_value(source, value, 1);
    source.push_str(",\n");
}

/// A string literal that is safe in a module, in a `<script>` and before a reviewer's eyes.
pub(super) fn string(text: &str) -> String {
    let mut source = String::new();
    write_string(&mut source, text);
    source
}

fn write_value(source: &mut String, value: &Value, depth: usize) {
    let (brackets, entries): (_, Vec<_>) = match value {
        Value::String(text) => return write_string(source, text),
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(members) => (['{', '}'], members.iter().map(|(key, value)| (Some(key), value)).collect()),
        scalar => return write!(source, "{scalar}").unwrap_or_default(),
    };
    let column = source.len() - source.rfind('\n').map_or(0, |at| at + 1);
    let on_one_line = room_after(value, WIDTH.saturating_sub(column + 1)).is_some();
    let space = |source: &mut String, depth: usize, is_edge: bool| match on_one_line {
        true if is_edge && value.is_array() => {}
        true => source.push(' '),
        false => source.extend(["\n"].into_iter().chain(std::iter::repeat_n("  ", depth))),
    };
    source.push(brackets[0]);
    for (at, &(key, entry)) in entries.iter().enumerate() {
        space(source, depth + 1, at == 0);
        if let Some(key) = key {
            write_key(source, key);
        }
        write_value(source, entry, depth + 1);
        let is_last = at + 1 == entries.len();
        if !(is_last && on_one_line) {
            source.push(',');
        }
        if is_last {
            space(source, depth, true);
        }
    }
    source.push(brackets[1]);
}

/// What is left of `room` after the value on one line, if it fits.
fn room_after(value: &Value, room: usize) -> Option<usize> {
    match value {
        Value::String(text) => room.checked_sub(text.len() + 2),
        Value::Array(items) => items.iter().try_fold(room, |room, item| room_after(item, room.checked_sub(2)?)),
        Value::Object(members) => members
            .iter()
            .try_fold(room.checked_sub(2)?, |room, (key, value)| room_after(value, room.checked_sub(key.len() + 4)?)),
        _ => room.checked_sub(5),
    }
}

fn write_key(source: &mut String, key: &str) {
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_' || character == '$';
    match key {
        // Written plainly, even in quotes, this key would set the object's prototype.
        "__proto__" => source.push_str("[\"__proto__\"]"),
        _ if key.starts_with(|first: char| !first.is_ascii_digit()) && key.chars().all(is_word) => source.push_str(key),
        _ => write_string(source, key),
    }
    source.push_str(": ");
}

fn write_string(source: &mut String, text: &str) {
    source.push('"');
    let plain = text.bytes().take_while(|byte| matches!(byte, b' '..=b'~') && !b"\"\\<".contains(byte)).count();
    let (plain, text) = text.split_at(plain);
    source.push_str(plain);
    for (at, character) in text.char_indices() {
        match character {
            '"' | '\\' => source.extend(['\\', character]),
            '\n' => source.push_str("\\n"),
            '\t' => source.push_str("\\t"),
            '<' if text[at + 1..].starts_with(['/', '!']) => source.push_str("\\x3C"),
            ' '..='~' => source.push(character),
            // Past a text's start, Rust escapes what does not print: controls, bidirectional and zero-width marks.
            _ if format!(" {character}").escape_debug().count() == 2 => source.push(character),
            _ => write!(source, "\\u{{{:X}}}", u32::from(character)).unwrap_or_default(),
        }
    }
    source.push('"');
}
