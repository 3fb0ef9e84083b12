//! Finds and replaces the parts of a text.

use std::ops::Range;

/// Where `part`, which is a slice of `text`, lies in it.
///
/// ```
/// let text = "tea, or tea";
/// assert_eq!(machvive_model::text::range_in(text, &text[8..]), 8..11);
/// ```
pub fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Replacements for parts of one text. Of two that overlap, the one that starts first, or else the longer,
/// or else the later, is made.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn push(&mut self, range: Range<usize>, replacement: String) {
        self.0.push((range, replacement));
    }

    /// Replaces `part`, which is a slice of `text`.
    pub fn replace(&mut self, text: &str, part: &str, replacement: String) {
        self.push(range_in(text, part), replacement);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes back the latest edits, as far as they lie after `index`.
    pub fn undo_after(&mut self, index: usize) {
        while self.0.pop_if(|(range, _)| range.start > index).is_some() {}
    }

    /// Whether the latest edit lies after `index`.
    pub fn has_any_after(&self, index: usize) -> bool {
        self.0.last().is_some_and(|(range, _)| range.start > index)
    }

    /// The edited text, if it differs.
    pub fn apply(mut self, text: &str) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        self.0.reverse();
        self.0.sort_by(|(a, _), (b, _)| a.start.cmp(&b.start).then(b.end.cmp(&a.end)));
        let (mut out, mut copied) = (String::with_capacity(text.len() + text.len() / 16 + 32), 0);
        for (range, replacement) in &self.0 {
            if range.start >= copied {
                out.extend([&text[copied..range.start], replacement]);
            }
            copied = copied.max(range.end);
        }
        out.push_str(&text[copied..]);
        (out != text).then_some(out)
    }
}
