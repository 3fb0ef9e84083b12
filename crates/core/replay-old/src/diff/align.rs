//! Pairs the members of two objects or two arrays.

use serde_json::Value;

use super::pointer::child;

/// A member on one side, or both.
pub struct Pair<'a> {
    pub pointer: String,
    /// `None` in an array.
    pub key: Option<&'a str>,
    pub recorded: Option<&'a Value>,
    pub now: Option<&'a Value>,
}

/// The pairs, unless the two are not containers of one kind. The order of an object's members means nothing.
pub fn members<'a>(recorded: &'a Value, now: &'a Value, pointer: &str) -> Option<Vec<Pair<'a>>> {
    match (recorded, now) {
        (Value::Object(old), Value::Object(new)) => {
            let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
            let pair = |key: &'a String| Pair {
                pointer: child(pointer, key),
                key: Some(key),
                recorded: old.get(key),
                now: new.get(key),
            };
            Some(keys.map(pair).collect())
        }
        (Value::Array(old), Value::Array(new)) => Some(items(old, new, pointer)),
        _ => None,
    }
}

/// Pairs by position, but an equal tail stays paired, so that one inserted item is one difference.
fn items<'a>(old: &'a [Value], new: &'a [Value], pointer: &str) -> Vec<Pair<'a>> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let (old_front, old_tail) = old.split_at(old.len() - tail);
    let (new_front, new_tail) = new.split_at(new.len() - tail);

    let front = (0..old_front.len().max(new_front.len())).map(|at| (old_front.get(at), new_front.get(at)));
    let pair =
        |(at, (recorded, now)): (usize, _)| Pair { pointer: child(pointer, &at.to_string()), key: None, recorded, now };
    front.chain(old_tail.iter().zip(new_tail).map(|(old, new)| (Some(old), Some(new)))).enumerate().map(pair).collect()
}
