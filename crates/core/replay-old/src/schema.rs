//! How a tool's schema has changed since the recording, which holds none of the secrets that a schema may spell out.

use machvive_model::Descriptor;
use serde_json::{Value, json};

use super::conceal::Mask;
use crate::diff::{self, Change};
use machvive_mask::placeholders;

const SECRET: &str = "[masked]";

pub(super) fn changes(recorded: &Descriptor, now: &Descriptor, mask: &Mask) -> Vec<Change> {
    // Each step asks, and most schemas are as they were.
    if recorded.input_schema == now.input_schema {
        return Vec::new();
    }
    let mut changes = diff::compare(&without_secrets(recorded, mask), &without_secrets(now, mask), None);
    // The page that was recorded may have had secret names of its own.
    changes.retain(|change| change.now.is_none() || change.recorded.as_ref().is_none_or(|value| value != SECRET));
    changes
}

fn without_secrets(tool: &Descriptor, mask: &Mask) -> Value {
    let mut text = mask.0.descriptor(&json!({ "inputSchema": tool.input_schema }).to_string());
    // The two sides may have been masked under different keys.
    for range in placeholders(&text).collect::<Vec<_>>().into_iter().rev() {
        text.replace_range(range, SECRET);
    }
    serde_json::from_str::<Value>(&text).map_or(Value::Null, |mut descriptor| descriptor["inputSchema"].take())
}
