//! Compares a recorded answer with a live one.

mod align;
mod rows;

use machvive_model::replay::{Difference, DifferenceKind, Why};
pub use rows::side_by_side;
use serde_json::Value;

use crate::ignore;
use crate::values::embedded;

/// Says why it is no failure that the value at a pointer has changed, if it is none.
pub type Excuse<'a> = &'a dyn Fn(&str, &Value, &Value) -> Option<Why>;

/// The changes from `recorded` to `now`, in the order of `recorded`.
pub fn compare(recorded: &Value, now: &Value, excuse: Excuse) -> Vec<Difference> {
    let mut changes = Vec::new();
    walk(Some(recorded), Some(now), "", excuse, &mut changes);
    changes
}

fn walk(recorded: Option<&Value>, now: Option<&Value>, at: &str, excuse: Excuse, out: &mut Vec<Difference>) {
    let mut why = None;
    if let Some((old, new)) = recorded.zip(now) {
        if old == new || old.as_f64().is_some_and(|number| Some(number) == new.as_f64()) {
            return;
        }
        let inner = embedded(old, at).zip(embedded(new, at));
        let (old, new) = inner.as_ref().map_or((old, new), |(old, new)| (old, new));
        if let Some(members) = align::members(old, new, at) {
            out.extend(members.reordered.map(|[old, new]| reordering(at, old, new)));
            return members.pairs.iter().for_each(|pair| walk(pair.recorded, pair.now, &pair.pointer, excuse, out));
        }
        why = excuse(at, old, new);
    }
    let (recorded, now) = (recorded.cloned(), now.cloned());
    out.push(Difference { pointer: at.to_owned(), recorded, now, why, ..Difference::default() });
}

fn reordering(list: &str, recorded: Value, now: Value) -> Difference {
    let name = if list.is_empty() { "The list".to_owned() } else { format!("The list {list}") };
    Difference {
        kind: Some(DifferenceKind::Order),
        pointer: ignore::place(DifferenceKind::Order, list),
        message: Some(format!("{name} is in another order.")),
        recorded: Some(recorded),
        now: Some(now),
        why: None,
    }
}
