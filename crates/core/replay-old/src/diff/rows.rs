//! Two results, pretty-printed side by side.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use super::align::members;
use super::pointer::embedded;
use super::{Change, shorten};

/// Equal lines that are kept on each side of a change.
const CONTEXT: usize = 3;
/// A diff up to this long is shown whole.
const SHORT: usize = 40;
const MOST_ROWS: usize = 2_000;
const LONGEST_LINE: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RowKind {
    Same,
    Different,
    Volatile,
    /// Stands for lines that are left out.
    Gap,
}

/// One line. A side is `None` where that result has no such line.
#[derive(Debug, Serialize)]
pub struct Row {
    pub kind: RowKind,
    pub depth: usize,
    pub pointer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
}

/// Lays out two results, given the changes between them. Long runs of equal lines are folded.
pub fn side_by_side(recorded: Option<&Value>, now: Option<&Value>, changes: &[Change]) -> Vec<Row> {
    let kind = |change: &Change| if change.why.is_some() { RowKind::Volatile } else { RowKind::Different };
    let kinds = changes.iter().map(|change| (change.pointer.as_str(), kind(change))).collect();
    let mut layout = Layout { kinds, rows: Vec::new() };
    layout.pair(recorded, now, None, "", 0);
    fold(layout.rows)
}

struct Layout<'a> {
    kinds: HashMap<&'a str, RowKind>,
    rows: Vec<Row>,
}

impl Layout<'_> {
    fn pair(&mut self, recorded: Option<&Value>, now: Option<&Value>, key: Option<&str>, pointer: &str, depth: usize) {
        let kind = self.kinds.get(pointer).copied().unwrap_or(RowKind::Same);
        if let (RowKind::Same, Some(old), Some(new)) = (kind, recorded, now) {
            let inner = embedded(old, pointer).zip(embedded(new, pointer));
            let (old, new) = inner.as_ref().map_or((old, new), |(old, new)| (old, new));
            if let Some(pairs) = members(old, new, pointer).filter(|pairs| !pairs.is_empty()) {
                let (open, close) = brackets(old);
                self.bracket(label(key) + open, pointer, depth);
                for pair in pairs {
                    self.pair(pair.recorded, pair.now, pair.key, &pair.pointer, depth + 1);
                }
                return self.bracket(close.to_owned(), pointer, depth);
            }
        }

        let [mut old, mut new] = [recorded, now].map(|side| {
            let mut lines = Vec::new();
            side.inspect(|value| print(value, key, 0, &mut lines));
            lines.into_iter()
        });
        while let lines @ ((Some(_), _) | (_, Some(_))) = (old.next(), new.next()) {
            self.rows.push(Row { kind, depth, pointer: pointer.to_owned(), recorded: lines.0, now: lines.1 });
        }
    }

    fn bracket(&mut self, text: String, pointer: &str, depth: usize) {
        let pointer = pointer.to_owned();
        self.rows.push(Row { kind: RowKind::Same, depth, pointer, recorded: Some(text.clone()), now: Some(text) });
    }
}

fn print(value: &Value, key: Option<&str>, level: usize, lines: &mut Vec<String>) {
    let indent = "  ".repeat(level);
    let (open, close) = brackets(value);
    let inner: Vec<_> = match value {
        Value::Object(members) => members.iter().map(|(key, member)| (Some(key.as_str()), member)).collect(),
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        _ => Vec::new(),
    };
    if inner.is_empty() {
        return lines.push(indent + &label(key) + &shorten(&value.to_string(), LONGEST_LINE));
    }
    lines.push(indent.clone() + &label(key) + open);
    for (key, member) in inner {
        print(member, key, level + 1, lines);
    }
    lines.push(indent + close);
}

fn brackets(container: &Value) -> (&'static str, &'static str) {
    if container.is_array() { ("[", "]") } else { ("{", "}") }
}

fn label(key: Option<&str>) -> String {
    key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default()
}

fn fold(rows: Vec<Row>) -> Vec<Row> {
    let total = rows.len();
    let mut shown = vec![total <= SHORT; total];
    for at in (0..total).filter(|&at| at == 0 || rows[at].kind != RowKind::Same) {
        shown[at.saturating_sub(CONTEXT)..total.min(at + CONTEXT + 1)].fill(true);
    }
    // A gap takes a line itself.
    for at in 1..total {
        shown[at] |= shown[at - 1] && shown.get(at + 1).is_none_or(|next| *next);
    }
    let gap =
        |text: String| Row { kind: RowKind::Gap, depth: 0, pointer: String::new(), recorded: Some(text), now: None };
    let equal_lines = |count: usize| (count > 0).then(|| gap(format!("{count} equal lines")));

    let (mut folded, mut hidden) = (Vec::new(), 0);
    for (at, row) in rows.into_iter().enumerate() {
        if folded.len() >= MOST_ROWS {
            folded.push(gap(format!("{} more lines", total - at)));
            break;
        } else if shown[at] {
            folded.extend(equal_lines(std::mem::take(&mut hidden)));
            folded.push(row);
        } else {
            hidden += 1;
        }
    }
    folded.extend(equal_lines(hidden));
    folded
}
