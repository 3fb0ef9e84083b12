//! Marks for what a log could not keep.

use crate::json;

/// A value of more bytes than this is cut.
pub const MAX_VALUE_BYTES: usize = 1 << 20;

/// What lies below this many levels is cut.
pub const MAX_VALUE_DEPTH: usize = 100;

/// The JSON text that stands for what lies below [`MAX_VALUE_DEPTH`].
pub const TOO_DEEP: &str = r#""[cut below 100 levels]""#;

/// Whether a string stands for a value that was cut.
pub fn is_cut(text: &str) -> bool {
    ["[cut from ", "[cut below 100 levels]", "[cut as the page closed]"].iter().any(|mark| text.starts_with(mark))
}

/// Whether any string of this JSON text stands for a value that was cut.
pub fn holds_cut(json: &str) -> bool {
    memchr::memchr_iter(b'[', json.as_bytes()).any(|at| json[..at].ends_with('"') && is_cut(&json[at..]))
}

/// A JSON string that stands for the masked `value`: its size, and its first `keep` bytes.
pub fn cut(value: &str, keep: usize) -> String {
    let mut out = String::from("\"[cut from ");
    json::push_digits(&mut out, value.len() as u64, 10, 1);
    out.push_str(" bytes] ");
    match json::string(value) {
        Some(text) if is_cut(&text) => return json::quote(json::prefix(&text, keep + 32)),
        Some(text) => json::push_escaped(&mut out, json::prefix(&text, keep)),
        None => json::push_escaped(&mut out, json::prefix(value, keep)),
    }
    out.push_str("…\"");
    out
}
