//! Two results, pretty-printed side by side.

use std::collections::HashMap;

use machvive_model::replay::{DiffRow, DiffRowKind, Difference};
use serde_json::Value;

use super::align::members;
use crate::values::{embedded, shorten};

/// Equal lines that are kept on each side of a change.
const CONTEXT: usize = 3;
/// A diff up to this long is shown whole.
const SHORT: usize = 40;
const MOST_ROWS: usize = 2_000;
const LONGEST_LINE: usize = 2_000;

/// Lays out two results, given the changes between them. Long runs of equal lines are folded.
pub fn side_by_side(recorded: Option<&Value>, now: Option<&Value>, changes: &[Difference]) -> Vec<DiffRow> {
    let kind = |change: &Difference| if change.why.is_some() { DiffRowKind::Volatile } else { DiffRowKind::Different };
    let place = |it: &Difference| (it.pointer.clone(), it.recorded.is_some(), it.now.is_some());
    let kinds = changes.iter().map(|change| (place(change), kind(change))).collect();
    let mut layout = Layout { kinds, rows: Vec::new() };
    layout.pair(recorded, now, None, "", 0);
    fold(layout.rows)
}

struct Layout {
    /// By the pointer and by which sides are present, since an added row may have a recorded row's index.
    kinds: HashMap<(String, bool, bool), DiffRowKind>,
    rows: Vec<DiffRow>,
}

impl Layout {
    fn pair(&mut self, recorded: Option<&Value>, now: Option<&Value>, key: Option<&str>, pointer: &str, depth: usize) {
        let place = (pointer.to_owned(), recorded.is_some(), now.is_some());
        let kind = self.kinds.get(&place).copied().unwrap_or(DiffRowKind::Same);
        if let (DiffRowKind::Same, Some(old), Some(new)) = (kind, recorded, now) {
            let inner = embedded(old, pointer).zip(embedded(new, pointer));
            let (old, new) = inner.as_ref().map_or((old, new), |(old, new)| (old, new));
            if let Some(pairs) = members(old, new, pointer).map(|it| it.pairs).filter(|pairs| !pairs.is_empty()) {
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
            self.rows.push(DiffRow { kind, depth, pointer: pointer.to_owned(), recorded: lines.0, now: lines.1 });
        }
    }

    fn bracket(&mut self, text: String, pointer: &str, depth: usize) {
        let pointer = pointer.to_owned();
        self.rows.push(DiffRow {
            kind: DiffRowKind::Same,
            depth,
            pointer,
            recorded: Some(text.clone()),
            now: Some(text),
        });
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

fn fold(rows: Vec<DiffRow>) -> Vec<DiffRow> {
    let total = rows.len();
    let mut shown = vec![total <= SHORT; total];
    for at in (0..total).filter(|&at| at == 0 || rows[at].kind != DiffRowKind::Same) {
        shown[at.saturating_sub(CONTEXT)..total.min(at + CONTEXT + 1)].fill(true);
    }
    // A gap takes a line itself.
    for at in 1..total {
        shown[at] |= shown[at - 1] && shown.get(at + 1).is_none_or(|next| *next);
    }
    let gap = |text: String| DiffRow {
        kind: DiffRowKind::Gap,
        depth: 0,
        pointer: String::new(),
        recorded: Some(text),
        now: None,
    };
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
