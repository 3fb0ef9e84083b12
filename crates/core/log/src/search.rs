//! Looks for a text in what a person sees of a call, and not in the names of the members that hold it.

use std::sync::atomic::{AtomicU32, Ordering};

use machvive_model::{duration_text, json};

use crate::{Row, TextEntry};

static SEARCHES: AtomicU32 = AtomicU32::new(0);

/// A full-text search. Rows remember its verdict, so repeating it on a live log reads only the new ones.
pub struct Search {
    text: String,
    number: u32,
    /// The text as it is, and as a JSON string has it where that differs.
    needles: Vec<Needle>,
}

impl Search {
    pub fn new(text: &str) -> Self {
        let (lower, upper) = (text.to_lowercase(), text.to_uppercase());
        let mut needles = vec![Needle::new(&lower, &upper)];
        if json::escape(&lower) != lower {
            needles.push(Needle::new(&json::escape(&lower), &json::escape(&upper)));
        }
        Self { text: text.to_owned(), number: SEARCHES.fetch_add(1, Ordering::Relaxed) + 1, needles }
    }

    /// What is sought.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn matches(&self, row: &Row) -> bool {
        if row.searched.get().0 != self.number {
            row.searched.set((self.number, self.is_in_columns(row) || self.is_in_body(row)));
        }
        row.searched.get().1
    }

    fn is_in(&self, text: &str) -> bool {
        self.needles.iter().any(|needle| needle.is_in(text))
    }

    fn is_in_columns(&self, row: &Row) -> bool {
        let may_be_duration = self.text.starts_with(|first: char| first.is_ascii_digit() || first == '<');
        [&row.context().tool, &row.context().url, row.head.status.as_str()].into_iter().any(|text| self.is_in(text))
            // Ids are random letters, in which any short text turns up.
            || row.id().eq_ignore_ascii_case(&self.text)
            || may_be_duration && duration_text(row.head.duration_ms).starts_with(&self.text)
    }

    fn is_in_body(&self, row: &Row) -> bool {
        // Params come first and the result next, so most hits need no more than this look.
        self.is_in(row.body())
            && (self.is_in_first_values(row) || row.entry().is_some_and(|entry| self.is_in_rest(entry)))
    }

    fn is_in_first_values(&self, row: &Row) -> bool {
        json::children(row.body()).any(|(name, value)| matches!(name, "params" | "result") && self.is_in(value))
    }

    fn is_in_rest(&self, entry: TextEntry) -> bool {
        let requests = entry.effects.iter().flat_map(|effects| &effects.requests);
        requests.filter_map(|request| request.status).any(|status| status.to_string() == self.text)
            || self
                .is_in_texts(&serde_json::to_string(&(entry.thrown(), entry.effects, entry.note)).unwrap_or_default())
    }

    /// Looks in the strings of a JSON value, and not in its keys.
    fn is_in_texts(&self, value: &str) -> bool {
        match json::string(value) {
            Some(text) => self.is_in(&text),
            None => json::children(value).any(|(_, child)| self.is_in_texts(child)),
        }
    }
}

/// Horspool's search, with either case accepted at each byte.
struct Needle {
    bytes: Vec<[u8; 2]>,
    skips: [u8; 256],
}

impl Needle {
    fn new(lower: &str, upper: &str) -> Self {
        let upper = if upper.len() == lower.len() { upper.to_owned() } else { lower.to_ascii_uppercase() };
        let bytes: Vec<_> = lower.bytes().zip(upper.bytes()).map(<[u8; 2]>::from).collect();
        let mut skips = [bytes.len().clamp(1, 255) as u8; 256];
        for (cases, to_end) in bytes.iter().zip((1..bytes.len()).rev()) {
            cases.iter().for_each(|byte| skips[usize::from(*byte)] = to_end.min(255) as u8);
        }
        Self { bytes, skips }
    }

    fn is_in(&self, text: &str) -> bool {
        let Some(&[last_lower, last_upper]) = self.bytes.last() else { return true };
        let (text, mut end) = (text.as_bytes(), self.bytes.len() - 1);
        while end < text.len() {
            let byte = text[end];
            if byte == last_lower || byte == last_upper {
                let window = &text[end + 1 - self.bytes.len()..];
                if self.bytes.iter().zip(window).all(|([lower, upper], byte)| byte == lower || byte == upper) {
                    return true;
                }
            }
            end += usize::from(self.skips[usize::from(byte)]);
        }
        false
    }
}
