//! What a run found, flow by flow.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use machvive_mask::{Cleared, Gate};
use machvive_model::pointer;
use machvive_model::replay::{StepReport, Summary};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::mock::Requests;
use super::suite::Flow;

pub struct Results {
    pub flows: Vec<FlowResult>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FlowResult {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub ok: bool,
    pub summary: Summary,
    pub notes: Vec<String>,
    /// Why the flow could not be played to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Present under `--mock`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests: Option<Requests>,
    pub duration_ms: f64,
    #[serde(skip)]
    pub steps: Vec<StepReport>,
    /// A JPEG in base64, by the index of each failing step. The gate cannot look into these.
    #[serde(skip)]
    pub screenshots: BTreeMap<usize, String>,
}

impl Results {
    pub fn of(flows: Vec<Cleared<FlowResult>>) -> Cleared<Self> {
        Cleared::<Vec<_>>::from_iter(flows).map(|flows| Self { flows })
    }

    pub fn is_ok(&self) -> bool {
        self.flows.iter().all(|flow| flow.ok)
    }

    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        self.flows.iter().flat_map(|flow| &flow.steps).for_each(|step| summary.count(step.outcome));
        summary
    }
}

/// A replay's report, with each step's `file`, and with `flows`.
impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Step<'a> {
            #[serde(flatten)]
            step: &'a StepReport,
            file: &'a str,
        }

        let flows = &self.flows;
        let notes: Vec<_> = flows.iter().flat_map(|flow| &flow.notes).collect();
        let steps: Vec<_> =
            flows.iter().flat_map(|it| it.steps.iter().map(|step| Step { step, file: &it.file })).collect();
        json!({ "ok": self.is_ok(), "summary": self.summary(), "notes": notes, "steps": steps, "flows": flows })
            .serialize(serializer)
    }
}

impl FlowResult {
    pub fn of(flow: &Flow) -> Self {
        Self { file: flow.file_name.clone(), name: flow.name.clone(), ..Self::default() }
    }

    /// Whether it ran, and a step was not as recorded.
    pub fn has_differed(&self) -> bool {
        self.error.is_none() && self.summary.different + self.summary.missing > 0
    }

    pub fn noting_if_ok(mut self, note: &'static str) -> Self {
        self.notes.extend(self.ok.then(|| note.to_owned()));
        self
    }

    /// Such as `flows/shop.json › checkout`.
    pub fn title(&self) -> String {
        self.name.as_ref().map_or_else(|| self.file.clone(), |name| format!("{} › {name}", self.file))
    }

    /// Clears each text that can quote the page, and adds the steps.
    pub fn clear(mut self, gate: &mut Gate, steps: Vec<Cleared<StepReport>>) -> Cleared<Self> {
        let requests = self.requests.iter_mut().flat_map(|it| it.answered.iter_mut().chain(&mut it.passed_on));
        for text in self.name.iter_mut().chain(&mut self.notes).chain(&mut self.error).chain(requests) {
            *text = gate.text(text).into_inner();
        }
        Cleared::<Vec<_>>::from_iter(steps).map(|steps| Self { steps, ..self })
    }
}

pub fn clear_step(gate: &mut Gate, mut step: StepReport) -> Result<Cleared<StepReport>> {
    // A changed value stands apart from the names of its fields, by which the gate knows a name or a street.
    for change in step.differences.iter_mut().chain(&mut step.volatile).filter(|change| change.kind.is_none()) {
        let keys = pointer::keys(&change.pointer);
        for value in change.recorded.iter_mut().chain(&mut change.now) {
            let nested = keys.iter().rfold(value.take(), |inner, key| json!({ key: inner }));
            let unwrap = |outer: serde_json::Value, _| outer.as_object().and_then(|it| it.values().next().cloned());
            *value = keys.iter().try_fold(gate.value(nested).into_inner(), unwrap).unwrap_or_default();
        }
    }
    let cleared = gate.value(serde_json::to_value(step)?);
    let step = serde_json::from_value((*cleared).clone()).context("a step's report did not pass masking")?;
    Ok(cleared.map(|_| step))
}
