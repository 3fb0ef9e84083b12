//! Pairs the members of two objects, or the rows of two lists.

use std::collections::VecDeque;

use machvive_mask::words;
use machvive_model::pointer::join;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

/// The last words of the names that may tell a list's rows apart, best first.
const ROW_NAMES: [&str; 9] = ["id", "uuid", "sku", "slug", "key", "code", "number", "name", "title"];

/// A member on one side, or both.
pub struct Pair<'a> {
    pub pointer: String,
    /// `None` in a list.
    pub key: Option<&'a str>,
    pub recorded: Option<&'a Value>,
    pub now: Option<&'a Value>,
}

pub struct Members<'a> {
    pub pairs: Vec<Pair<'a>>,
    /// If the rows that both lists have are in another order: their ids, as recorded and as now.
    pub reordered: Option<[Value; 2]>,
}

/// The pairs, unless the two are not containers of one kind. The order of an object's members means nothing.
pub fn members<'a>(recorded: &'a Value, now: &'a Value, pointer: &str) -> Option<Members<'a>> {
    match (recorded, now) {
        (Value::Object(old), Value::Object(new)) => {
            let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
            let pair = |key: &'a String| Pair {
                pointer: join(pointer, key),
                key: Some(key),
                recorded: old.get(key),
                now: new.get(key),
            };
            Some(Members { pairs: keys.map(pair).collect(), reordered: None })
        }
        (Value::Array(old), Value::Array(new)) => {
            let by_position = || Members { pairs: by_position(old, new, pointer), reordered: None };
            Some(by_id(old, new, pointer).unwrap_or_else(by_position))
        }
        _ => None,
    }
}

fn row<'a>(list: &str, at: usize, recorded: Option<&'a Value>, now: Option<&'a Value>) -> Pair<'a> {
    Pair { pointer: join(list, &at.to_string()), key: None, recorded, now }
}

/// An equal tail stays paired, so that one inserted item is one difference.
fn by_position<'a>(old: &'a [Value], new: &'a [Value], pointer: &str) -> Vec<Pair<'a>> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let (old_front, old_tail) = old.split_at(old.len() - tail);
    let (new_front, new_tail) = new.split_at(new.len() - tail);

    let front = (0..old_front.len().max(new_front.len())).map(|at| (old_front.get(at), new_front.get(at)));
    let both = front.chain(old_tail.iter().zip(new_tail).map(|(old, new)| (Some(old), Some(new))));
    both.enumerate().map(|(at, (recorded, now))| row(pointer, at, recorded, now)).collect()
}

/// Pairs rows by their id. Rows with no id are paired only if the lists differ in nothing but their order.
fn by_id<'a>(old: &'a [Value], new: &'a [Value], pointer: &str) -> Option<Members<'a>> {
    let key = id_key(old, new);
    let id = |row: &'a Value| key.map_or(row, |key| &row[key]);
    let mut places: FxHashMap<&Value, VecDeque<usize>> = FxHashMap::default();
    new.iter().enumerate().for_each(|(at, row)| places.entry(id(row)).or_default().push_back(at));
    let mut partners: Vec<_> = old.iter().map(|row| places.get_mut(id(row))?.pop_front()).collect();

    let is_permutation = old.len() == new.len() && partners.iter().all(Option::is_some);
    let has_only_new_ids =
        || old.len() == new.len() && old.iter().zip(new).all(|(old, new)| agreement(old, new, key) == 1.0);
    if !is_permutation && (key.is_none() || partners.iter().all(Option::is_none) || has_only_new_ids()) {
        return None;
    }
    let as_recorded: Vec<usize> = partners.iter().flatten().copied().collect();
    let reordered = (!as_recorded.is_sorted()).then(|| {
        let mut as_now = as_recorded.clone();
        as_now.sort_unstable();
        [&as_recorded, &as_now].map(|order| order.iter().map(|&at| id(&new[at]).clone()).collect())
    });

    // A row that this run made has another id, and is known by the rest of it.
    let taken: FxHashSet<usize> = as_recorded.into_iter().collect();
    let mut added: VecDeque<_> = (0..new.len()).filter(|at| !taken.contains(at)).collect();
    for (row, partner) in old.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
        let alike = added.iter().take(8).position(|&at| agreement(row, &new[at], key) >= 0.5);
        *partner = alike.and_then(|position| added.remove(position));
    }
    let recorded =
        partners.iter().enumerate().map(|(at, new_at)| row(pointer, at, Some(&old[at]), new_at.map(|at| &new[at])));
    let pairs = recorded.chain(added.into_iter().map(|at| row(pointer, at, None, Some(&new[at])))).collect();
    Some(Members { pairs, reordered })
}

/// The member that every row has, with a value of its own.
fn id_key<'a>(old: &'a [Value], new: &[Value]) -> Option<&'a str> {
    let rank = |key: &str| {
        let words = words(key);
        Some((ROW_NAMES.iter().position(|name| words.last().is_some_and(|last| last == name))?, words.len()))
    };
    let mut keys: Vec<_> =
        old.first()?.as_object()?.keys().filter_map(|key| Some((rank(key)?, key.as_str()))).collect();
    keys.sort_by_key(|(rank, _)| *rank);
    let tells_apart = |key: &str, rows: &[Value]| {
        let mut seen = FxHashSet::default();
        rows.iter().all(|row| (row[key].is_string() || row[key].is_number()) && seen.insert(&row[key]))
    };
    keys.into_iter().map(|(_, key)| key).find(|key| tells_apart(key, old) && tells_apart(key, new))
}

/// The share of a row's members, other than its id, that the other row has too.
fn agreement(old: &Value, new: &Value, id_key: Option<&str>) -> f64 {
    let others = || old.as_object().into_iter().flatten().filter(|(key, _)| Some(key.as_str()) != id_key);
    match others().count() {
        0 => 1.0,
        count => others().filter(|(key, value)| new.get(key) == Some(value)).count() as f64 / count as f64,
    }
}
