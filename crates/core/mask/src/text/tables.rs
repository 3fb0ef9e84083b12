//! A secret's column in CSV or in a Markdown table.

use std::ops::Range;

use machvive_model::text::range_in;

use super::Scan;
use crate::runs::around;
use crate::secrecy::Secrecy;

/// A longer line is not taken for a table's heading.
const MAX_HEADING_BYTES: usize = 300;

impl Scan<'_> {
    /// Reports the cells below `word`, if it is the last of a heading's cell.
    pub(super) fn table_column(&mut self, secrecy: Secrecy, word: Range<usize>) {
        let text = self.text;
        let (before, after) = around(text, word.end, MAX_HEADING_BYTES);
        let Some(rows) = text[word.end + after.len()..].strip_prefix('\n') else { return };
        let rest_of_cell = after.trim_start_matches([' ', '"', '*', '\r']);
        let is_separator = |separator: &char| {
            rest_of_cell.starts_with(*separator) || rest_of_cell.is_empty() && before.contains(*separator)
        };
        let Some(separator) = ['|', '\t', ',', ';'].into_iter().find(is_separator) else { return };
        // Each line of a table is read for each secret column of its heading, and for no word below that.
        let is_heading = match separator {
            '|' => rows.trim_start_matches(['|', ' ', ':']).starts_with("--"),
            _ => !before.contains(", ") && !after.contains(", ") && !before.contains(char::is_numeric),
        };
        let heading_end = word.end + after.len();
        if !is_heading || heading_end < self.table_end && heading_end != self.heading_end {
            return;
        }
        self.heading_end = heading_end;
        let column = before.matches(separator).count();
        let columns = column + after.matches(separator).count() + 1;
        for row in rows.lines() {
            let cells = cells(row, separator);
            self.table_end = range_in(text, row).end + 1;
            let Some(cell) = cells.get(column).filter(|_| cells.len() == columns) else { return };
            let value = cell.trim().trim_matches(['"', '`']);
            self.found
                .extend(self.graded(secrecy, range_in(text, value)).filter(|_| value.contains(char::is_alphanumeric)));
        }
    }
}

fn cells(row: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_cell = |ch: char| {
        is_quoted ^= ch == '"';
        ch == separator && !is_quoted
    };
    row.split(ends_cell).collect()
}
