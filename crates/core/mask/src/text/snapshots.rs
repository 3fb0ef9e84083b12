//! A field's value in an accessibility snapshot, as Playwright and Chrome DevTools write one.

use std::ops::Range;

use machvive_model::json;
use machvive_model::text::range_in;

use super::assignments::quoted;
use super::{Found, Scan};
use crate::names::of_purpose;
use crate::runs::around;

const MAX_LABEL_BYTES: usize = 80;
const MAX_NODE_BYTES: usize = 1024;

impl Scan<'_> {
    /// `textbox "Password" [ref=e5]: X` or `textbox "Password" value="X"`; `at` is in the label.
    pub(super) fn snapshot_field(&self, at: usize) -> Option<Found> {
        let (before, after) = around(self.text, at, MAX_LABEL_BYTES);
        let (role, label_lead) = before.rsplit_once(" \"")?;
        if !(role.ends_with("textbox") || role.ends_with("spinbutton")) || label_lead.contains('"') {
            return None;
        }
        let label_end = at + after.find('"')?;
        self.graded(of_purpose(&self.text[at - label_lead.len()..label_end]), node_value(self.text, label_end + 1)?)
    }
}

/// `at` is after the node's label.
fn node_value(text: &str, at: usize) -> Option<Range<usize>> {
    let mut lines = json::prefix(&text[at..], MAX_NODE_BYTES).lines();
    let line = lines.next()?;
    if let Some(attribute) = line.find(" value=\"") {
        return quoted(text, at + attribute + " value=".len());
    }
    let value = match line.split_once(':')?.1.trim() {
        // A node with properties, such as `- /placeholder: …`, has its value on a line after them.
        "" => lines.map(str::trim).find(|line| !line.starts_with("- /"))?.strip_prefix("- text: ")?,
        value => value,
    };
    let range = range_in(text, value);
    quoted(text, range.start).or(Some(range))
}
