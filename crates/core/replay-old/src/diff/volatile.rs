//! Finds the parts of a text that differ from run to run by their nature.

use std::ops::Range;

use super::pointer::field_names;
use super::{History, Why};
use machvive_mask as mask;

/// `9` stands for a digit, `x` for a hex digit, `a` for a letter and `_` for `T` or a space.
const UUID: &str = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/// The longest come first. Each is a whole moment: a date alone is data.
const TIMESTAMPS: &[&str] = &[
    "9999-99-99_99:99:99",
    "9999-99-99T99:99",
    "aaa, 99 aaa 9999 99:99:99",
    "aaa aaa 99 9999 99:99:99",
    "99/99/9999, 99:99:99",
    "99.99.9999, 99:99:99",
];

/// A part of a text.
pub struct Span {
    pub range: Range<usize>,
    pub why: Why,
}

/// The placeholders, timestamps and UUIDs of a text, in order.
pub fn spans(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut placeholders = mask::placeholders(text).peekable();
    let (mut found, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        let starts_word = at == 0 || !bytes[at - 1].is_ascii_alphanumeric();
        let span = match placeholders.next_if(|range| range.start == at) {
            Some(range) => Some((range.len(), Why::Masked)),
            None if starts_word => volatile_at(&bytes[at..]),
            None => None,
        };
        found.extend(span.map(|(length, why)| Span { range: at..at + length, why }));
        at += span.map_or(1, |(length, _)| length);
    }
    found
}

/// Why two texts differ, if they do only in their volatile parts.
pub fn only_difference(recorded: &str, now: &str, history: &dyn History) -> Option<Why> {
    let (old_spans, new_spans) = (spans(recorded), spans(now));
    let (mut old_at, mut new_at, mut why) = (0, 0, None);
    for (old, new) in old_spans.iter().zip(&new_spans) {
        if old.why != new.why || recorded[old_at..old.range.start] != now[new_at..new.range.start] {
            return None;
        }
        let part = &recorded[old.range.clone()];
        if *part != now[new.range.clone()] {
            if old.why != Why::Masked && history.is_fixed(part) {
                return None;
            }
            why = why.or(Some(old.why));
        }
        (old_at, new_at) = (old.range.end, new.range.end);
    }
    why.filter(|_| recorded[old_at..] == now[new_at..])
}

fn volatile_at(text: &[u8]) -> Option<(usize, Why)> {
    if starts_like(text, UUID) {
        return Some((UUID.len(), Why::Uuid));
    }
    let mut length = TIMESTAMPS.iter().find(|shape| starts_like(text, shape))?.len();
    if starts_like(&text[length..], ".9") {
        length += 1 + text[length + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    }
    length +=
        ["Z", "+99:99", "-99:99"].iter().find(|zone| starts_like(&text[length..], zone)).map_or(0, |zone| zone.len());
    Some((length, Why::Timestamp))
}

fn starts_like(text: &[u8], shape: &str) -> bool {
    let fits = |(wanted, found): (u8, &u8)| match wanted {
        b'9' => found.is_ascii_digit(),
        b'x' => found.is_ascii_hexdigit(),
        b'a' => found.is_ascii_alphabetic(),
        b'_' => matches!(found, b'T' | b' '),
        literal => literal == *found,
    };
    text.len() >= shape.len() && shape.bytes().zip(text).all(fits)
}

/// Whether a number is a Unix time, in seconds or milliseconds, by its size and its field's name.
pub fn is_unix_time(number: &str, pointer: &str) -> bool {
    const TIME_WORDS: &[&str] = &[
        "at",
        "created",
        "date",
        "epoch",
        "exp",
        "expires",
        "expiry",
        "iat",
        "modified",
        "ms",
        "now",
        "time",
        "timestamp",
        "ts",
        "updated",
    ];
    let is_recent = |seconds: f64| (1e9..4.2e9).contains(&seconds);
    super::number(number).is_some_and(|number| is_recent(number) || is_recent(number / 1000.0))
        && field_names(pointer)
            .next()
            .and_then(|mut words| words.pop())
            .is_some_and(|word| TIME_WORDS.contains(&&*word))
}
