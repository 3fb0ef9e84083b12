//! The audit's findings for the listed tools, and the rules that the user switched off.

use std::collections::HashMap;

use gloo_timers::callback::Timeout;
use js_sys::{Array, JSON};
use leptos::prelude::*;
use machvive_form::json;
use machvive_kit::browser::{recall, remember};
use machvive_kit::js;
use machvive_workbench::Finding;
use serde_json::Value;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::listing::Entry;
use crate::registry::Registry;

/// Holds `{toolName: [ruleId]}`, which the analytics panel reads too.
const OFF_KEY: &str = "audit-off";
/// Tools are audited once they have stopped changing for this long.
const QUIET_MS: u32 = 200;

#[derive(Clone, Copy)]
pub struct Audit {
    registry: Registry,
    /// By the tool's key. Those about the whole list are under `""`, which no tool has.
    findings: RwSignal<HashMap<String, Vec<Finding>>>,
    off: RwSignal<Value>,
}

impl Audit {
    pub fn new(registry: Registry) -> Self {
        let audit = Self { registry, findings: RwSignal::default(), off: RwSignal::new(stored_off()) };
        Effect::new(move |_| {
            let has_tools = registry.tools.read().as_ref().is_some_and(|tools| !tools.is_empty());
            // The effect keeps its latest timer; dropping the one before cancels it.
            has_tools.then(|| Timeout::new(QUIET_MS, move || audit.start()))
        });
        audit
    }

    pub fn findings(self, key: &str) -> Vec<Finding> {
        self.findings.read().get(key).cloned().unwrap_or_default()
    }

    pub fn rules_off(self, tool: &str) -> Vec<String> {
        rules_of(&self.off.read(), tool)
    }

    pub fn switch(self, tool: &str, rule: String, off: bool) {
        let mut all = stored_off_or(self.off.get_untracked());
        let mut rules = rules_of(&all, tool);
        rules.retain(|other| *other != rule);
        rules.extend(off.then_some(rule));
        all[tool] = rules.into();
        remember(OFF_KEY, Some(&all.to_string()));
        self.off.set(all);
        self.start();
    }

    fn start(self) {
        spawn_local(async move { _ = self.run().await });
    }

    async fn run(self) -> Option<()> {
        let validator = self.registry.services.try_get_value()?.validator().await.ok()?;
        let tools = self.registry.tools.try_get_untracked()??;
        let descriptors = JSON::stringify(&tools.iter().map(audited).collect::<Array>()).ok()?;
        let found = validator
            .audit_tools(&String::from(descriptors), &serde_json::from_value(self.off.get_untracked()).ok()?)
            .ok()?;
        let found = serde_json::to_string(&found).ok()?;
        let mut findings = HashMap::<String, Vec<Finding>>::new();
        for finding in Finding::parse_all(&found) {
            let key = finding.index.and_then(|index| tools.get(index)).map(|entry| entry.tool.key.clone());
            findings.entry(key.unwrap_or_default()).or_default().push(finding);
        }
        self.findings.set(findings);
        Some(())
    }
}

fn stored_off() -> Value {
    stored_off_or(Value::Object(Default::default()))
}

/// Another tab may have changed it; where storage is blocked, only memory has it.
fn stored_off_or(fallback: Value) -> Value {
    recall(OFF_KEY).and_then(|text| json::parse(&text).ok()).filter(Value::is_object).unwrap_or(fallback)
}

fn rules_of(off: &Value, tool: &str) -> Vec<String> {
    off[tool].as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The descriptor that the audit reads.
fn audited(Entry { tool, listing }: &Entry) -> JsValue {
    let descriptor = tool.descriptor().unwrap_or_else(|| {
        let members = ["name", "title", "description", "inputSchema", "annotations"];
        js::object(&members.map(|member| (member, js::get(&tool.listed, member))))
    });
    js::set(&descriptor, "secretParams", &tool.secret_params().into_iter().map(JsValue::from).collect::<Array>());
    if listing.frame.is_some() {
        js::set(&descriptor, "source", &tool.key[tool.name.len()..].into());
    }
    descriptor
}
