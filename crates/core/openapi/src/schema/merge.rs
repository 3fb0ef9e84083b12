//! `allOf`, and a reference with keywords beside it, as one schema where that means the same.

use serde_json::{Value, json};

use super::{Purpose, Schema};

/// The nearer schema's word counts for these.
const ANNOTATIONS: [&str; 6] = ["title", "description", "default", "examples", "format", "deprecated"];

/// Joins `own` keywords with the `parts` that they extend.
pub(super) fn all_of(mut parts: Vec<Schema>, own: Schema, purpose: Purpose) -> Schema {
    if parts.is_empty() {
        return own;
    }
    if own.is_empty() && parts.len() == 1 {
        return parts.remove(0);
    }
    let mut merged = Schema::new();
    let mut apart = Vec::new();
    for mut part in parts.into_iter().chain([own]) {
        if part.iter().all(|(keyword, value)| merged.get(keyword).is_none_or(|held| fits(keyword, held, value))) {
            part.into_iter().for_each(|(keyword, value)| absorb(&mut merged, keyword, value, purpose));
        } else {
            super::dialect::finish(&mut part, purpose);
            apart.push(Value::Object(part));
        }
    }
    if !apart.is_empty() {
        absorb(&mut merged, "allOf".into(), apart.into(), purpose);
    }
    merged
}

fn fits(keyword: &str, held: &Value, value: &Value) -> bool {
    held == value || ANNOTATIONS.contains(&keyword) || matches!(keyword, "properties" | "required" | "allOf")
}

fn absorb(merged: &mut Schema, keyword: String, value: Value, purpose: Purpose) {
    match (keyword.as_str(), merged.get_mut(&keyword), value) {
        ("required" | "allOf", Some(Value::Array(held)), Value::Array(more)) => {
            let new: Vec<_> = more.into_iter().filter(|item| !held.contains(item)).collect();
            held.extend(new);
        }
        ("properties", Some(Value::Object(held)), Value::Object(more)) => {
            for (name, property) in more {
                let slot = held.entry(name).or_insert_with(|| json!({}));
                *slot = match (slot.take(), property) {
                    (Value::Object(earlier), Value::Object(later)) => all_of(vec![earlier], later, purpose).into(),
                    (Value::Bool(true), other) | (other, Value::Bool(true)) => other,
                    _ => false.into(),
                };
            }
        }
        (_, _, value) => drop(merged.insert(keyword, value)),
    }
}
