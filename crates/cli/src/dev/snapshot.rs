//! The document and the settings at one moment, and the dashboard's views of their tools.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use machvive_audit::Finding;
use machvive_openapi::dashboard::{Detail, InputPlace, State, ToolRow};
use machvive_openapi::{Api, Operation, Plan, Route, Settings, Tool, emit};
use machvive_replay::address::Address;
use serde_json::json;

use super::forward;
use crate::audit::report::Tally;

self_cell::self_cell! {
    /// A plan borrows its document, and costs too much to make again for each request.
    struct Planned {
        owner: Arc<Api>,
        #[covariant]
        dependent: Plan,
    }
}

pub struct Snapshot {
    planned: Planned,
    /// With the keys that the plan has given out.
    pub settings: Settings,
    /// The user's choice, which stands for every server of the document.
    chosen_server: Option<String>,
}

impl Snapshot {
    pub fn new(api: Arc<Api>, mut settings: Settings, base_url: Option<String>) -> Self {
        let planned = Planned::new(api, |api| Plan::new(api, &mut settings));
        Self { planned, chosen_server: base_url.or_else(|| settings.base_url.clone()), settings }
    }

    pub fn api(&self) -> &Api {
        self.planned.borrow_owner()
    }

    pub fn plan(&self) -> &Plan<'_> {
        self.planned.borrow_dependent()
    }

    pub fn index_of(&self, key: &str) -> Result<usize> {
        let index = self.plan().tools.iter().position(|tool| tool.stable_key == key);
        index.with_context(|| format!("no tool has the key {key}"))
    }

    /// The findings of the tool at `index`, or those about all the tools.
    pub fn findings(&self, index: Option<usize>) -> &[Finding] {
        let findings = &self.plan().findings;
        &findings[findings.partition_point(|it| it.index < index)..findings.partition_point(|it| it.index <= index)]
    }

    /// Where Run sends an operation's requests. `None` where that is a path on the app's own origin.
    pub fn server(&self, operation: Option<&Operation>) -> Option<String> {
        if let Some(chosen) = &self.chosen_server {
            return forward::base_url(chosen).ok();
        }
        let shared = self.api().servers.first();
        match operation.and_then(|operation| operation.servers.first()) {
            Some(path) if !path.contains("//") => {
                forward::base_url(&[Address::new(shared?).origin, path].concat()).ok()
            }
            own => forward::base_url(own.or(shared)?).ok(),
        }
    }
}

pub fn row(tool: &Tool, findings: &[Finding]) -> ToolRow {
    let (operation, Tally { errors, warnings }) = (tool.operation, Tally::of(findings));
    let text = [tool.name.as_str(), &operation.label, &operation.tags.join(" "), &tool.description()].join(" ");
    ToolRow {
        key: tool.stable_key.clone(),
        name: tool.name.clone(),
        method: operation.route.method.clone(),
        path: label_parts(&operation.label).1,
        risk: tool.risk(),
        state: tool.blocked.clone().map_or(State::switched(tool.is_enabled()), State::Blocked),
        errors,
        warnings,
        text: text.to_lowercase(),
    }
}

/// The tools that were shown before, or that `generate` had enabled, and that the plan does not have.
pub fn absent_rows(snapshot: &Snapshot, shown: Vec<ToolRow>) -> Vec<ToolRow> {
    let plan = snapshot.plan();
    let reasons: HashMap<_, _> = snapshot.api().skipped.iter().map(|it| (it.route.as_str(), &it.reason)).collect();
    let lost = plan.lost.iter().map(|lost| {
        let ((method, path), text) = (label_parts(&lost.route), format!("{} {}", lost.name, lost.route).to_lowercase());
        let (key, name, state) = (lost.key.clone(), lost.name.clone(), State::Broken(lost.reason.clone()));
        ToolRow { key, name, method, path, state, text, ..ToolRow::default() }
    });
    let earlier = shown.into_iter().map(|row| {
        let route = format!("{} {}", row.method, row.path);
        // A whole path is skipped where its own reference is broken.
        let state = match reasons.get(route.as_str()).or(reasons.get(row.path.as_str())) {
            Some(&reason) => State::Broken(reason.clone()),
            None if plan.excluded.contains(&route.as_str()) => State::Gone("safety.exclude drops it".into()),
            None => State::Gone("the document no longer has it".into()),
        };
        ToolRow { state, errors: 0, warnings: 0, ..row }
    });
    let mut keys: HashSet<_> = plan.tools.iter().map(|tool| tool.stable_key.clone()).collect();
    lost.chain(earlier).filter(|row| keys.insert(row.key.clone())).collect()
}

pub fn detail(snapshot: &Snapshot, index: usize) -> Result<Detail> {
    let (plan, tool) = (snapshot.plan(), &snapshot.plan().tools[index]);
    let server = snapshot.server(Some(tool.operation));
    let generated = emit::route(tool, plan);
    let mut route = json!(Route {
        server: server.clone(),
        writes_to_default_server: generated.writes_to_default_server && snapshot.chosen_server.is_none(),
        auth_advice: Some("Start machvive dev with --auth SCHEME=VALUE."),
        ..generated
    });
    route["inputSchema"] = tool.operation.input_schema.clone();
    Ok(Detail {
        descriptor: serde_json::from_value(tool.descriptor())?,
        route,
        server,
        inputs: InputPlace::all_of(tool.operation),
        findings: if tool.is_enabled() { snapshot.findings(Some(index)).to_vec() } else { plan.audit([tool]) },
        documented: tool.operation.description_or_route(),
        documented_risk: tool.operation.risk,
        caution: tool.caution().map(str::to_owned),
        rules_off: tool.overridden.rules_off.clone(),
    })
}

/// The method and the path of `GET /pets`.
fn label_parts(label: &str) -> (String, String) {
    let (method, path) = label.split_once(' ').unwrap_or_default();
    (method.to_owned(), path.to_owned())
}
