//! A tool's input schema, while params and body fields are added to it.

use serde_json::{Map, Value, json};

#[derive(Default)]
pub(super) struct Input {
    properties: Map<String, Value>,
    required: Vec<String>,
}

impl Input {
    pub fn has(&self, key: &str) -> bool {
        self.properties.contains_key(key)
    }

    /// Adds a property as `name`, or with `prefix` before it while that is taken. Returns its key.
    pub fn add(&mut self, name: &str, prefix: &str, schema: Value, required: bool) -> String {
        let mut key = name.to_owned();
        while self.has(&key) {
            key = format!("{prefix}_{key}");
        }
        self.properties.insert(key.clone(), schema);
        self.required.extend(required.then(|| key.clone()));
        key
    }

    pub fn into_schema(self, defs: Map<String, Value>) -> Value {
        let mut schema = json!({ "type": "object" });
        schema["properties"] = self.properties.into();
        if !self.required.is_empty() {
            schema["required"] = self.required.into();
        }
        if !defs.is_empty() {
            schema["$defs"] = defs.into();
        }
        schema
    }
}
