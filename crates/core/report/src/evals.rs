//! Cases for webmcp-evals that expect the recorded calls, in order.

use machvive_mask as mask;
use machvive_model::{Recording, pointer};
use machvive_replay::Plan;
use machvive_replay::plan::{Call, Template};
use serde_json::{Value, json};

/// webmcp-evals stops a model after six steps by default, and its closing words are one of them.
const CALLS_A_CASE: usize = 5;

pub fn write(recording: &Recording) -> String {
    let (plan, title) = (Plan::new(recording), super::title(recording));
    let mut parts = Vec::new();
    for flow in &plan.flows {
        let calls = plan.steps[flow.steps.clone()].iter().filter_map(|step| Some((step.call()?, step.answer())));
        let calls: Vec<_> = calls.filter(|(call, _)| call.params.recorded.is_object()).collect();
        let mut before: &[_] = &[];
        parts.extend(calls.chunks(CALLS_A_CASE).map(|part| case(std::mem::replace(&mut before, part), part)));
    }
    let count = parts.len();
    let named = parts.into_iter().zip(1..).map(|((messages, expected), number)| {
        let name = if count == 1 { title.clone() } else { format!("{title} (part {number} of {count})") };
        json!({ "name": name, "messages": messages, "expectedCall": expected })
    });
    format!("{:#}\n", named.collect::<Value>())
}

/// A call, and its recorded answer.
type Answered<'a> = (&'a Call, Option<&'a Value>);

/// A case's messages, which start with the calls of the case before it, and the calls that it expects.
fn case(before: &[Answered], calls: &[Answered]) -> (Vec<Value>, Vec<Value>) {
    let ask = |calls: &[Answered]| {
        let asked: Vec<_> = calls.iter().map(|(call, _)| request(&call.tool, &arguments_of(call))).collect();
        json!({ "role": "user", "type": "message", "content": format!("Use {}.", asked.join(", then ")) })
    };
    let mut messages: Vec<_> = before.first().map(|_| ask(before)).into_iter().collect();
    for (call, answer) in before {
        let response = answer.filter(|it| it.is_object()).cloned().unwrap_or_else(|| json!({ "result": answer }));
        messages.push(
            json!({ "role": "model", "type": "functioncall", "name": call.tool, "arguments": call.params.recorded }),
        );
        messages.push(json!({ "role": "user", "type": "functionresponse", "name": call.tool, "response": response }));
    }
    messages.push(ask(calls));
    let expected = calls.iter().map(|(call, _)| json!({ "functionName": call.tool, "arguments": arguments_of(call) }));
    (messages, expected.collect())
}

fn arguments_of(call: &Call) -> Value {
    arguments(&call.params.recorded, "", &call.params)
}

/// The params, with a matcher for each value that a model cannot be expected to repeat.
fn arguments(value: &Value, at: &str, params: &Template) -> Value {
    let inner = |key: &str, member| arguments(member, &pointer::join(at, key), params);
    match value {
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), inner(key, member))).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| inner(&index.to_string(), item)).collect(),
        // The prompt gives a stand-in, so the model can repeat it.
        Value::String(text) if mask::is_stand_in(text) => value.clone(),
        leaf if params.has_input_within(at) || leaf.as_str().is_some_and(mask::is_cut) => json!({ "$any": true }),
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
