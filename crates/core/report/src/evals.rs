//! One webmcp-evals case that expects the recorded calls, in order.

use serde_json::{Value, json};

use machvive_mask as mask;
use machvive_model::Recording;
use machvive_replay::diff::pointer::child;
use machvive_replay::{Plan, Step};

pub fn write(recording: &Recording) -> String {
    let plan = Plan::new(recording);
    let steps = plan.steps.iter().filter(|step| step.params.is_object());
    let calls: Vec<_> = steps.map(|step| (&step.tool, arguments(&step.params, "", step))).collect();

    let asked: Vec<_> = calls.iter().map(|(tool, arguments)| request(tool, arguments)).collect();
    let expected: Vec<_> =
        calls.iter().map(|(tool, given)| json!({ "functionName": tool, "arguments": given })).collect();
    let case = json!({
        "name": super::title(recording),
        "messages": [{ "role": "user", "type": "message", "content": format!("Use {}.", asked.join(", then ")) }],
        "expectedCall": expected,
    });
    format!("{:#}\n", Value::Array(vec![case]))
}

fn any() -> Value {
    json!({ "$any": true })
}

/// The params, with a matcher for each value that a model cannot be expected to repeat.
fn arguments(value: &Value, pointer: &str, step: &Step) -> Value {
    match value {
        Value::Object(members) => {
            members.iter().map(|(key, member)| (key.clone(), arguments(member, &child(pointer, key), step))).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, item)| arguments(item, &child(pointer, &at.to_string()), step)).collect()
        }
        leaf if step.has_input_within(pointer) || leaf.as_str().is_some_and(mask::is_cut) => any(),
        leaf => leaf.clone(),
    }
}

/// A recording has no prompt, so this one spells the call out.
fn request(tool: &str, arguments: &Value) -> String {
    let known =
        arguments.as_object().into_iter().flatten().filter(|(_, value)| !value.to_string().contains("\"$any\""));
    let known: Vec<_> = known.map(|(name, value)| format!("{name} {value}")).collect();
    if known.is_empty() { tool.to_owned() } else { format!("{tool} with {}", known.join(" and ")) }
}
