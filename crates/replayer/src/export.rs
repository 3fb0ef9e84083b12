//! Reads a recording that the log has just exported.
//!
//! The log has checked and masked it, so this does without `Recording::parse`, which would enlarge the download.

use machvive_recording::{Caller, Entry, Environment, Recording, Status};
use serde_json::Value;
use wasm_bindgen::JsError;

pub fn read(text: &str) -> Result<Recording, JsError> {
    let mut file: Value = serde_json::from_str(text).unwrap_or_default();
    let Some(Value::Array(entries)) = take(&mut file, "entries") else {
        return Err(JsError::new("The text is not a recording as callLog.exportAsync writes it."));
    };
    let environment = take(&mut file, "environment").map(|mut it| Environment {
        user_agent: take_text(&mut it, "userAgent"),
        url: take_text(&mut it, "url"),
        registry: take_text(&mut it, "registry"),
    });
    let Value::Object(descriptors) = take(&mut file, "descriptors").unwrap_or(Value::Object(Default::default())) else {
        return Err(JsError::new("The recording's descriptors are not an object."));
    };
    Ok(Recording {
        exported_at: take_text(&mut file, "exportedAt").unwrap_or_default(),
        note: take_text(&mut file, "note"),
        environment,
        descriptors,
        entries: entries.into_iter().map(entry).collect(),
        ..Recording::default()
    })
}

fn entry(mut value: Value) -> Entry {
    let call = &mut value;
    Entry {
        id: take_text(call, "id").unwrap_or_default(),
        tool: take_text(call, "tool").unwrap_or_default(),
        status: take_text(call, "status").and_then(|name| Status::from_name(&name)).unwrap_or_default(),
        started_at: take_text(call, "startedAt").unwrap_or_default(),
        duration_ms: take(call, "durationMs").and_then(|number| number.as_f64()).unwrap_or_default(),
        params: take(call, "params").unwrap_or_default(),
        result: take(call, "result"),
        plain_result: take(call, "plainResult"),
        error: take_text(call, "error"),
        error_name: take_text(call, "errorName"),
        stack: take_text(call, "stack"),
        caller: take_text(call, "caller").and_then(|name| Caller::from_name(&name)),
        url: take_text(call, "url"),
        visit: take_text(call, "visit"),
        descriptor: take_text(call, "descriptor"),
        stable_key: take_text(call, "stableKey"),
        note: take_text(call, "note"),
        other: value.as_object_mut().map(std::mem::take).unwrap_or_default(),
    }
}

fn take(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.shift_remove(key)
}

fn take_text(object: &mut Value, key: &str) -> Option<String> {
    take(object, key)?.as_str().map(str::to_owned)
}
