//! `name=value`, `name: value` and `"name": "value"`, and how far such a value reaches.

use std::ops::Range;

use machvive_model::json;

use super::prose::is_remark;
use super::{Found, Scan, shapes, word_start};
use crate::names::Role;
use crate::runs::{around, is_word, run_end, run_start};
use crate::secrecy::{Secrecy, scheme_length};
use crate::words::listed;

/// How far a line or a quotation is read before it is known to be secret, and how far a word is.
const MAX_VALUE_BYTES: usize = 512;
const MAX_PROBED_BYTES: usize = 128;

impl Scan<'_> {
    /// `at` is after the sign.
    pub(super) fn assignment(&mut self, at: usize) -> Option<Found> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let is_equals = bytes[at - 1] == b'=';
        if is_equals {
            let key_start = run_start(bytes, at - 1, |byte| is_word(byte) || matches!(byte, b'.' | b'[' | b']' | b'%'));
            if key_start > 0 && matches!(bytes[key_start - 1], b'?' | b'&' | b'#') {
                return self.query_value(key_start..at - 1, at);
            }
        }
        if let Some(range) = shapes::wifi_password(text, at) {
            return self.graded(Secrecy::Password, range);
        }
        let mut name_end = run_start(bytes, at - 1, closes_name);
        name_end -= if bytes[..name_end].ends_with(b"%5D") { 3 } else { 0 };
        let name = word_start(text, name_end)..name_end;
        if name.is_empty() {
            return None;
        }
        if matches!(&text[name.clone()], "kty" | "kind") {
            self.yaml_mapping(name.clone());
            self.json_object(name.clone());
        }
        let label = self.label(name.clone());
        let secrecy = match label.role {
            Role::Value => self.named_nearby(name.start),
            _ => self.in_context(label, name.clone()),
        };
        if secrecy == Secrecy::None {
            return None;
        }
        // `field 'password': must not be blank` is a sentence.
        let is_quoted_name = matches!(bytes[name_end], b'"' | b'\'' | b'\\') && !opens_remark(&text[at..]);
        self.assigned_value(secrecy, &text[name], at, is_equals || is_quoted_name)
    }

    /// `is_code` says that a program wrote it, so that a plain word is a value and no remark.
    pub(super) fn assigned_value(&mut self, secrecy: Secrecy, name: &str, at: usize, is_code: bool) -> Option<Found> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let mut start = run_end(bytes, at, |byte| b"=>".contains(&byte));
        // The end of a bold label.
        start +=
            ["** ", "* ", "__ "].iter().find(|mark| text[start..].starts_with(**mark)).map_or(0, |mark| mark.len());
        start = run_end(bytes, start, |byte| b" \t".contains(&byte));
        if let Some(range) = quoted(text, start).or_else(|| rejected_value(text, start)) {
            return self.graded(secrecy, range);
        }
        let line = json::prefix(&text[start..], MAX_VALUE_BYTES).split(['\r', '\n']).next().unwrap_or_default();
        match line.as_bytes() {
            // The value is on the next line, or in the next element.
            [] | [b'<', b'/', ..] if !is_code => return self.after_label(secrecy, at),
            [b'[', b'"' | b'\'', ..] if secrecy >= Secrecy::IfCode => return self.list_items(secrecy, start),
            [b'{' | b'[', b'"' | b'\'' | b' ' | b'}' | b']', ..] | [b'{' | b'['] => return None,
            _ => {}
        }
        if name.to_ascii_lowercase().ends_with("cookie")
            && bytes[at - 1] == b':'
            && line.split(' ').next().is_some_and(|first| first.contains('='))
        {
            return self.graded(Secrecy::Marked, start..run_end(bytes, start, |byte| !b"\r\n\"'".contains(&byte)));
        }
        let value_start = start + scheme_length(line);
        let end =
            shapes::card(bytes, value_start).map_or_else(|| self.value_end(secrecy, value_start), |card| card.end);
        let value = &text[value_start..end];
        let is_spaced = start > at && bytes[at - 1] == b'=';
        if value.chars().all(char::is_alphabetic) && value.len() < 16 && (!is_code || is_spaced) {
            let words = line.split([',', ';', '.', '(', '|']).next().unwrap_or_default().trim_end();
            let is_password = secrecy >= Secrecy::Password && !is_remark(words) && !is_spaced
                || crate::randomness::looks_random(value);
            return self.graded(secrecy, start..start + words.len()).filter(|_| is_password);
        }
        let is_expression = is_spaced && value.contains(['.', '(', '[']) && !value.contains(char::is_numeric);
        let is_quantity = !is_code && value.len() < 4 && secrecy != Secrecy::IfCode;
        self.graded(secrecy, start..end).filter(|_| !is_expression && !is_quantity)
    }

    /// Where an unquoted value ends. A password may hold any punctuation, so only what starts another field ends it.
    pub(super) fn value_end(&self, secrecy: Secrecy, start: usize) -> usize {
        let text = self.text;
        // Most such values turn out harmless, and may hold the next clue. So only a long token is read to its end.
        let beginning = json::prefix(&text[start..], MAX_PROBED_BYTES);
        let is_token = || {
            run_end(beginning.as_bytes(), 0, |byte| is_word(byte) || matches!(byte, b'.' | b'+' | b'/' | b'%'))
                == beginning.len()
        };
        let rest = if secrecy >= Secrecy::Always || is_token() { &text[start..] } else { beginning };
        let starts_field = |after: &str| {
            let name = run_end(json::prefix(after, 64).as_bytes(), 0, |byte| is_word(byte) || byte == b' ');
            name > 0 && matches!(after.as_bytes().get(name), Some(b'=' | b':')) || after.starts_with(['"', '\''])
        };
        let is_end = |(at, ch): &(usize, char)| match ch {
            '&' | ';' | ',' => starts_field(&rest[at + 1..]),
            '<' => rest[at + 1..].starts_with(['/', 'b']),
            '\\' => rest[at + 1..].starts_with(['n', 'r', '"']),
            '=' | ':' if secrecy < Secrecy::Always => starts_field(&rest[at + 1..]) && *at > 64,
            _ => ch.is_whitespace() || "\"`，。、）」".contains(*ch),
        };
        let mut value = &rest[..rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at)];
        value = value.trim_end_matches(['.', ',', ';', ':', '\'']);
        for (open, close) in [('{', '}'), ('[', ']'), ('(', ')')] {
            value = if value.contains(open) { value } else { value.trim_end_matches(close) };
        }
        // A code may be written in groups.
        let mut end = start + value.len();
        while secrecy == Secrecy::IfCode
            && end - start < 20
            && text[..end].ends_with(|ch: char| ch.is_ascii_digit())
            && text[end..].starts_with(' ')
        {
            match run_end(text.as_bytes(), end + 1, |byte| byte.is_ascii_digit()) {
                further if further - end - 1 == value.len() && value.len() <= 4 => end = further,
                _ => break,
            }
        }
        end
    }

    /// The strings of a list that starts at `start`. It gives the last, and reports the others itself.
    fn list_items(&mut self, secrecy: Secrecy, start: usize) -> Option<Found> {
        let mut at = start + 1;
        while let Some(range) = quoted(self.text, at) {
            at = run_end(self.text.as_bytes(), range.end + 1, |byte| b", ".contains(&byte));
            self.found.extend(self.graded(secrecy, range));
        }
        None
    }

    /// For `value="…"`: what `name="…"` or the like says in the same tag, object or YAML item.
    fn named_nearby(&mut self, at: usize) -> Secrecy {
        let text = self.text;
        let from = (at.saturating_sub(160)..at).find(|from| text.is_char_boundary(*from)).unwrap_or(at);
        let before = text[from..at].rsplit(['<', '{', '>', '}']).next().unwrap_or_default();
        let before = before.rsplit("- ").next().unwrap_or_default();
        let before = &before[before.rfind("value").unwrap_or(0)..];
        let after = json::prefix(&text[at..], 320).split(['<', '{', '>', '}', '\n']).next().unwrap_or_default();
        let mut strongest = Secrecy::None;
        for part in [before, after] {
            let mut is_named = false;
            for word in part.split(|ch: char| !super::is_name_char(ch)).filter(|word| !word.is_empty()) {
                strongest = strongest.max(if is_named { self.names.get(word).secrecy } else { Secrecy::None });
                is_named = listed("name key id type autocomplete field", word);
            }
        }
        strongest
    }
}

/// Whether a text starts with two plain words that say something about a password.
fn opens_remark(text: &str) -> bool {
    let words = json::prefix(text.trim_start_matches(' '), MAX_PROBED_BYTES);
    let words = words[..run_end(words.as_bytes(), 0, |byte| byte.is_ascii_alphabetic() || byte == b' ')].trim_end();
    words.contains(' ') && is_remark(words)
}

/// What a validator repeats after a field's name: `rejected value [X]`, `Invalid value: "X"`.
fn rejected_value(text: &str, start: usize) -> Option<Range<usize>> {
    let (verdict, rest) = json::prefix(&text[start..], 16).split_once(" value")?;
    if !listed("rejected invalid illegal bad", verdict) || !rest.starts_with([':', ' ']) {
        return None;
    }
    let open = run_end(text.as_bytes(), start + verdict.len() + " value".len(), |byte| b": ".contains(&byte));
    quoted(text, open).or_else(|| {
        let line = around(text, open, MAX_VALUE_BYTES).1.strip_prefix('[')?;
        // The value may hold a bracket itself.
        let length = line.find("];").or_else(|| line.rfind(']')).unwrap_or(line.len());
        Some(open + 1..open + 1 + length)
    })
}

/// What may stand between a name and its sign.
pub(super) fn closes_name(byte: u8) -> bool {
    matches!(byte, b' ' | b'"' | b'\'' | b'\\' | b']' | b'*' | b'`')
}

/// What lies between the quotes that open at `start`. A text that was cut may never close them.
pub(super) fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    const QUOTES: [(&str, &str); 9] = [
        ("\\\"", "\\\""),
        ("'", "'"),
        ("`", "`"),
        ("**", "**"),
        ("“", "”"),
        ("‘", "’"),
        ("«", "»"),
        ("「", "」"),
        ("&quot;", "&quot;"),
    ];
    let rest = text.get(start..)?;
    if rest.starts_with('"') {
        let end = json::string_end(text.as_bytes(), start + 1);
        return Some(start + 1..end - usize::from(end > start + 1 && text[..end].ends_with('"')));
    }
    let (open, close) = QUOTES.iter().find(|(open, _)| rest.starts_with(open))?;
    // A quote that closes itself is closed by the next clue's, at the latest.
    let inner = json::prefix(&rest[open.len()..], if open == close { usize::MAX } else { MAX_VALUE_BYTES });
    let length = inner.find(close).unwrap_or(inner.len());
    let length = inner[..length].find('\n').unwrap_or(length);
    (length > 0 || open.len() == 1 && *open != "`").then_some(start + open.len()..start + open.len() + length)
}
