//! The audit's findings for the listed tools, and the rules that the user switched off.

use std::collections::{BTreeMap, HashMap};

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use machvive_bridge::validator::{Finding, RULES_OFF_KEY, RulesOff};
use machvive_kit::browser::{recall, remember};
use machvive_model::json;
use serde::Serialize;
use serde_json::value::RawValue;
use wasm_bindgen_futures::spawn_local;

use crate::listing::PageTool;
use crate::registry::Registry;

/// Tools are audited once they have stopped changing for this long.
const QUIET_MS: u32 = 200;

#[derive(Clone, Copy)]
pub struct Audit {
    registry: Registry,
    /// By the tool's key. Those about the whole list are under `None`.
    findings: RwSignal<HashMap<Option<String>, Vec<Finding>>>,
    off: RwSignal<RulesOff>,
    /// The descriptors that `findings` are about, as JSON text. Tools are listed again far more often than they change.
    audited: StoredValue<String>,
}

/// A descriptor, with what else the audit needs to know of the tool.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Audited<'a> {
    #[serde(flatten)]
    descriptor: BTreeMap<String, Box<RawValue>>,
    secret_params: Vec<String>,
    unnamed_controls: Option<u32>,
    /// Tells tools of the same name in different frames apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
}

impl Audit {
    pub fn new(registry: Registry) -> Self {
        let audit = Self {
            registry,
            audited: StoredValue::default(),
            findings: RwSignal::default(),
            off: RwSignal::new(stored_off().unwrap_or_default()),
        };
        Effect::new(move |_| {
            let has_tools = registry.tools.read().as_ref().is_some_and(|tools| !tools.is_empty());
            // The effect keeps its latest timer; dropping the one before cancels it.
            (has_tools && !registry.is_changing.get()).then(|| Timeout::new(QUIET_MS, move || audit.start()))
        });
        audit
    }

    /// The findings about one tool, or about the whole list.
    pub fn findings(self, key: Option<&str>) -> Vec<Finding> {
        self.findings.read().get(&key.map(str::to_owned)).cloned().unwrap_or_default()
    }

    pub fn rules_off(self, tool: &str) -> Vec<String> {
        self.off.read().of(tool).to_vec()
    }

    pub fn switch(self, tool: &str, rule: &str, off: bool) {
        // Another tab may have changed them; where storage is blocked, only memory has them.
        let mut rules = stored_off().unwrap_or_else(|| self.off.get_untracked());
        rules.set(tool, rule, off);
        remember(RULES_OFF_KEY, serde_json::to_string(&rules).ok().as_deref());
        self.off.set(rules);
        self.audited.set_value(String::new());
        self.start();
    }

    fn start(self) {
        spawn_local(async move { _ = self.run().await });
    }

    async fn run(self) -> Option<()> {
        let validator = self.registry.host()?.validator().await.ok()?;
        let tools = self.registry.tools.try_get_untracked()??;
        let descriptors = serde_json::to_string(&tools.iter().map(audited).collect::<Vec<_>>()).ok()?;
        if *self.audited.read_value() == descriptors {
            return None;
        }
        let mut findings = HashMap::<_, Vec<_>>::new();
        for finding in validator.audit_tools(&descriptors, &self.off.read_untracked()).unwrap_or_default() {
            let key = finding.index.and_then(|index| tools.get(index)).map(|tool| tool.listing.key.clone());
            findings.entry(key).or_default().push(finding);
        }
        self.findings.set(findings);
        self.audited.set_value(descriptors);
        Some(())
    }
}

fn stored_off() -> Option<RulesOff> {
    serde_json::from_str(&recall(RULES_OFF_KEY)?).ok()
}

fn audited(tool: &PageTool) -> Audited<'_> {
    let listing = &tool.listing;
    Audited {
        descriptor: json::read(&tool.descriptor).unwrap_or_default(),
        secret_params: tool.secret_params(),
        unnamed_controls: tool.unnamed_controls(),
        source: listing.frame.as_ref().map(|_| &listing.key[listing.name.len()..]),
    }
}
