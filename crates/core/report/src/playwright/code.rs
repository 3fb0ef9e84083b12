//! JavaScript source, in which the page's own text stays text.

use std::ops::Range;

use machvive_model::pointer::join as child;
use serde_json::Value;

/// A literal of more characters than this takes several lines.
const LINE: usize = 90;

/// A text's literal parts, with the code of each hole between them.
pub fn interleave(text: &str, holes: Vec<(Range<usize>, String)>) -> Vec<String> {
    let (mut parts, mut at) = (Vec::new(), 0);
    for (range, code) in holes {
        parts.extend((at < range.start).then(|| string(&text[at..range.start])));
        parts.push(code);
        at = range.end;
    }
    parts.extend((at < text.len()).then(|| string(&text[at..])));
    parts
}

/// An object or array literal, on one line if it is short.
pub fn container(value: &Value, pointer: &str, depth: usize, write: &dyn Fn(&Value, &str) -> String) -> Option<String> {
    let member = |(key, member): (&String, _)| {
        // A plain `__proto__` key would set the prototype.
        let name = match key.as_str() {
            "__proto__" => format!("[{}]", string(key)),
            _ if is_identifier(key) => key.clone(),
            _ => string(key),
        };
        format!("{name}: {}", write(member, &child(pointer, key)))
    };
    let item = |(index, item): (usize, _)| write(item, &child(pointer, &index.to_string()));
    let (parts, open, pad, close): (Vec<_>, _, _, _) = match value {
        Value::Object(members) => {
            (members.iter().map(member).collect(), '{', if members.is_empty() { "" } else { " " }, '}')
        }
        Value::Array(items) => (items.iter().enumerate().map(item).collect(), '[', "", ']'),
        _ => return None,
    };
    let indent = "  ".repeat(depth);
    Some(match parts.iter().map(String::len).sum::<usize>() + indent.len() {
        ..LINE => format!("{open}{pad}{}{pad}{close}", parts.join(", ")),
        _ => format!("{open}\n{indent}  {},\n{indent}{close}", parts.join(&format!(",\n{indent}  "))),
    })
}

pub fn is_identifier(key: &str) -> bool {
    key.starts_with(|c: char| !c.is_ascii_digit())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// JSON is JavaScript.
pub fn literal(value: &Value) -> String {
    value.to_string()
}

pub fn string(text: &str) -> String {
    literal(&text.into())
}
