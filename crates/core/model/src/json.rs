//! Reads and writes JSON as text. Calls are kept as text, because building a tree for each would cost more than the
//! call itself. Nothing here panics on malformed text, but only [`check`] finds it.

use std::borrow::Cow;

/// Succeeds if `text` is one JSON value.
pub fn check(text: &str) -> Result<(), serde_json::Error> {
    serde_json::from_str::<serde::de::IgnoredAny>(text).map(drop)
}

/// Reads JSON whose depth has been checked. Lone surrogates, which `serde_json` refuses, become U+FFFD.
pub fn read<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
    let parse = |text: &str| {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        deserializer.disable_recursion_limit();
        T::deserialize(&mut deserializer)
    };
    parse(text).or_else(|_| parse(&without_lone_surrogates(text)))
}

/// An error's message without its line and column, for a text that nobody has seen.
pub fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}

/// The first index from `at` that is not white space.
pub fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(at) {
        at += 1;
    }
    at
}

/// The first quote or backslash from `at`, or the end. It looks at eight bytes at a time.
#[inline(always)]
fn next_quote_or_backslash(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*chunk);
        let (quotes, backslashes) = (word ^ (ONES * b'"' as u64), word ^ (ONES * b'\\' as u64));
        let zeros = (quotes.wrapping_sub(ONES) & !quotes | backslashes.wrapping_sub(ONES) & !backslashes) & (ONES << 7);
        if zeros != 0 {
            return at + zeros.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while at < bytes.len() && !matches!(bytes[at], b'"' | b'\\') {
        at += 1;
    }
    at
}

/// The index after the quote that closes the string in which `at` lies.
pub fn string_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at = next_quote_or_backslash(bytes, at);
        match bytes.get(at) {
            Some(b'"') => return at + 1,
            Some(_) => at += 2,
            None => return bytes.len(),
        }
    }
}

/// The index after the value that starts at `at`, and how many levels it nests.
pub fn value_end(bytes: &[u8], mut at: usize) -> (usize, usize) {
    let (mut depth, mut deepest) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' if depth == 0 => return (string_end(bytes, at + 1), 0),
            b'"' => at = string_end(bytes, at + 1) - 1,
            b'{' | b'[' => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b'}' | b']' | b',' | b' ' | b'\n' | b'\r' | b'\t' if depth == 0 => break,
            b'}' | b']' if depth == 1 => return (at + 1, deepest),
            b'}' | b']' => depth -= 1,
            // Much of an indented file is spaces.
            b'\n' => {
                while bytes.get(at + 1..).and_then(<[u8]>::first_chunk) == Some(b"    ") {
                    at += 4;
                }
            }
            _ => {}
        }
        at += 1;
    }
    (at, deepest)
}

/// Walks the members of an object or the items of an array.
#[derive(Clone)]
pub struct Children<'a> {
    text: &'a str,
    at: usize,
    keyed: bool,
}

/// Each member's key, still escaped, with its value's text. An array's items have empty keys; other values have none.
///
/// ```
/// let found: Vec<_> = machvive_model::json::children(r#"{"a": [1, 2], "b": "x"}"#).collect();
/// assert_eq!(found, [("a", "[1, 2]"), ("b", r#""x""#)]);
/// ```
pub fn children(text: &str) -> Children<'_> {
    let at = if text.starts_with(['{', '[']) { 1 } else { text.len() };
    Children { text, at, keyed: text.starts_with('{') }
}

impl<'a> Iterator for Children<'a> {
    type Item = (&'a str, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let bytes = self.text.as_bytes();
        let mut start = skip_space(bytes, self.at);
        let mut key = "";
        if self.keyed {
            let end = string_end(bytes, start + 1);
            key = self.text.get(start + 1..end - 1)?;
            start = skip_space(bytes, skip_space(bytes, end) + 1);
        }
        let (end, _) = value_end(bytes, start);
        self.at = skip_space(bytes, end) + 1;
        Some((key, self.text.get(start..end).filter(|value| !value.is_empty())?))
    }
}

/// The text of an object's member.
pub fn member<'a>(object: &'a str, name: &str) -> Option<&'a str> {
    children(object).find(|(key, _)| *key == name).map(|(_, value)| value)
}

/// What lies between a string value's quotes, still escaped.
pub fn unquoted(value: &str) -> Option<&str> {
    if let [b'"', .., b'"'] = value.as_bytes() { value.get(1..value.len() - 1) } else { None }
}

/// A string value's content.
pub fn string(value: &str) -> Option<Cow<'_, str>> {
    unquoted(value).map(unescape)
}

/// Resolves escapes. A lone surrogate becomes U+FFFD.
pub fn unescape(escaped: &str) -> Cow<'_, str> {
    let bytes = escaped.as_bytes();
    let mut at = next_quote_or_backslash(bytes, 0);
    if at == bytes.len() {
        return Cow::Borrowed(escaped);
    }
    let unit = |at: usize| u16::from_str_radix(escaped.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut text = String::with_capacity(escaped.len());
    let mut copied = 0;
    while at + 1 < bytes.len() {
        text.push_str(escaped.get(copied..at).unwrap_or_default());
        let (character, length) = match (bytes[at + 1], unit(at)) {
            (_, Some(first)) => match char::decode_utf16([first, unit(at + 6).unwrap_or(0)]).next() {
                Some(Ok(character)) => (character, 6 * character.len_utf16()),
                _ => (char::REPLACEMENT_CHARACTER, 6),
            },
            (b'n', _) => ('\n', 2),
            (b't', _) => ('\t', 2),
            (b'r', _) => ('\r', 2),
            (b'b', _) => ('\u{8}', 2),
            (b'f', _) => ('\u{c}', 2),
            (other, _) => (char::from(other), 2),
        };
        text.push(character);
        copied = at + length;
        at = next_quote_or_backslash(bytes, copied);
    }
    text.push_str(escaped.get(copied..).unwrap_or_default());
    Cow::Owned(text)
}

/// Appends `text` as it stands between a JSON string's quotes.
pub fn push_escaped(out: &mut String, text: &str) {
    let mut copied = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte >= b' ' && byte != b'"' && byte != b'\\' {
            continue;
        }
        out.push_str(&text[copied..at]);
        copied = at + 1;
        out.push('\\');
        match byte {
            b'"' | b'\\' => out.push(char::from(byte)),
            b'\n' => out.push('n'),
            b'\r' => out.push('r'),
            b'\t' => out.push('t'),
            _ => {
                out.push('u');
                push_digits(out, byte.into(), 16, 4);
            }
        }
    }
    out.push_str(&text[copied..]);
}

/// `text` as it stands between a JSON string's quotes.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_escaped(&mut out, text);
    out
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + text.len() / 8 + 2);
    out.push('"');
    push_escaped(&mut out, text);
    out.push('"');
    out
}

/// Appends a number in `radix`, padded with zeros to `width`. It is several times quicker than `write!`.
#[inline]
pub fn push_digits(out: &mut String, mut number: u64, radix: u64, width: usize) {
    let mut digits = [b'0'; 20];
    let mut start = digits.len();
    while number > 0 {
        start -= 1;
        digits[start] = b"0123456789abcdefghijklmnopqrstuvwxyz"[(number % radix) as usize];
        number /= radix;
    }
    out.push_str(str::from_utf8(&digits[start.min(digits.len() - width)..]).unwrap_or_default());
}

/// Appends `"key":` to an open object, after a comma unless it is the first member. `key` is already escaped.
pub fn push_key(object: &mut String, key: &str) {
    object.push_str(if object.ends_with('{') { "\"" } else { ",\"" });
    object.push_str(key);
    object.push_str("\":");
}

/// Appends a member whose value is JSON text.
pub fn push_member(object: &mut String, key: &str, value: &str) {
    push_key(object, key);
    object.push_str(value);
}

/// Appends a member whose value is an already escaped string, unless that is empty.
pub fn push_text_member(object: &mut String, key: &str, escaped: &str) {
    if !escaped.is_empty() {
        push_key(object, key);
        object.push('"');
        object.push_str(escaped);
        object.push('"');
    }
}

/// Appends `json` laid out as `JSON.stringify` would with this `space`, as if it stood `level` levels deep.
pub fn push_formatted(out: &mut String, json: &str, space: usize, mut level: usize) {
    let bytes = json.as_bytes();
    let (mut at, mut copied) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        let mut next = at + 1;
        match byte {
            b'"' => next = string_end(bytes, next),
            b' ' | b'\n' | b'\r' | b'\t' => {
                out.push_str(&json[copied..at]);
                next = skip_space(bytes, next);
                copied = next;
            }
            _ if space == 0 => {}
            b'{' | b'[' if matches!(bytes.get(next), Some(b'}' | b']')) => next += 1,
            b'{' | b'[' | b',' => {
                level += usize::from(byte != b',');
                out.push_str(&json[copied..next]);
                push_line_break(out, space * level);
                copied = next;
            }
            b'}' | b']' => {
                level = level.saturating_sub(1);
                out.push_str(&json[copied..at]);
                push_line_break(out, space * level);
                copied = at;
            }
            b':' => {
                out.push_str(&json[copied..next]);
                out.push(' ');
                copied = next;
            }
            _ => {}
        }
        at = next;
    }
    out.push_str(&json[copied..]);
}

/// Starts a line that is indented by `width`.
pub fn push_line_break(out: &mut String, mut width: usize) {
    const LINE: &str = "\n                                ";
    out.push_str(&LINE[..LINE.len().min(width + 1)]);
    while width >= LINE.len() {
        out.push(' ');
        width -= 1;
    }
}

/// The longest start of `text` that has at most `bytes` bytes.
pub fn prefix(text: &str, mut bytes: usize) -> &str {
    bytes = bytes.min(text.len());
    while !text.is_char_boundary(bytes) {
        bytes -= 1;
    }
    &text[..bytes]
}

/// Valid JSON with U+FFFD for each lone surrogate, which `serde_json` refuses.
pub fn without_lone_surrogates(mut text: &str) -> String {
    let mut out = String::new();
    while let Some(start) = text.find('"') {
        let end = string_end(text.as_bytes(), start + 1);
        out.push_str(&text[..start]);
        out.push_str(&quote(&string(&text[start..end]).unwrap_or_default()));
        text = &text[end..];
    }
    out + text
}
