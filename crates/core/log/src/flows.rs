//! The log of flows. It has a row for each flow's start, for each action, and for each imported report.

use std::rc::Rc;

use machvive_model::query::FlowSummary;
use machvive_model::{Action, Effects, Flow, ImportedReport, Start, Time, json};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::{Context, Head, Logs, Position, Row, Write, content_key};

impl Row {
    /// A flow without its actions. Its row has the flow's id.
    pub(crate) fn flow_start(flow: &Flow, imported_at: Option<Time>) -> Self {
        let Flow { id, name, started_at, start, opening, cut, actions: _ } = flow;
        let (id, name, start, opening) = (id.clone(), name.clone(), start.clone(), opening.clone());
        let start = Flow { id, name, started_at: *started_at, start, opening, cut: *cut, actions: Vec::new() };
        Self::record(&flow.id, &flow.id, flow.started_at, imported_at, &start)
    }

    pub(crate) fn action(flow: &str, action: &Action, imported_at: Option<Time>) -> Self {
        Self::record(flow, &action.id, action.started_at, imported_at, action)
    }

    /// It belongs to no flow.
    pub(crate) fn imported_report(report: &ImportedReport, imported_at: Time) -> Self {
        let id = content_key(&serde_json::to_string(report).unwrap_or_default());
        Self::record("", &id, report.exported_at.min(imported_at), Some(imported_at), report)
    }

    fn record(flow: &str, id: &str, started_at: Time, imported_at: Option<Time>, body: &impl Serialize) -> Self {
        let context = Rc::new(Context { flow: flow.to_owned(), imported_at, ..Context::default() });
        let position = Position { started_at, turn: 0 };
        let head = Head { position, revision: Head::FIRST_REVISION, context, ..Head::default() };
        Self::new(head, id, serde_json::to_string(body).unwrap_or_default())
    }

    /// A flow that has only this start or this action.
    pub(crate) fn as_flow(&self) -> Option<Flow> {
        match self.is_flow_start() {
            true => json::read(self.body()).ok(),
            false => Some(Flow { actions: vec![json::read(self.body()).ok()?], ..Flow::default() }),
        }
    }

    fn is_flow_start(&self) -> bool {
        self.id() == self.context().flow
    }
}

/// The rows of one flow.
#[derive(Default)]
pub(crate) struct FlowRows<'a> {
    pub id: &'a str,
    start: Option<&'a Row>,
    actions: Vec<&'a Row>,
    calls: Vec<&'a Row>,
}

impl FlowRows<'_> {
    /// The flow without its actions. If the limits have pushed its start out, it begins at its first step.
    fn without_actions(&self) -> Flow {
        self.start.and_then(|row| json::read(row.body()).ok()).unwrap_or_else(|| {
            let first_action = self.actions.first().and_then(|row| json::read(row.body()).ok());
            let flow = Flow { id: self.id.to_owned(), ..Flow::default() };
            starting_at_first_step(flow, first_action.as_ref(), self.calls.first().copied())
        })
    }

    pub fn whole(&self) -> Flow {
        let mut actions: Vec<Action> = self.actions.iter().filter_map(|row| json::read(row.body()).ok()).collect();
        // Ids count up, so of two in one millisecond the shorter came first.
        actions.sort_by_key(|action| (action.started_at, action.id.len()));
        Flow { actions, ..self.without_actions() }
    }

    /// The flow with only the actions that lead to a chosen call, if any is chosen.
    pub fn part(&self, is_chosen: impl Fn(&Row) -> bool) -> Option<Flow> {
        let first = self.calls.iter().position(|call| is_chosen(call))?;
        let mut flow = self.whole();
        if self.calls.iter().all(|call| is_chosen(call)) {
            return Some(flow);
        }
        flow.actions.retain(|action| {
            let next = self.calls.partition_point(|call| call.started_at() < action.started_at);
            let owner = match &action.call {
                Some(id) => self.calls.iter().rfind(|call| call.id() == id),
                None => self.calls.get(next),
            };
            owner.is_some_and(|call| is_chosen(call))
        });
        let first_action = flow.actions.first().cloned();
        Some(if first == 0 {
            flow
        } else {
            starting_at_first_step(flow, first_action.as_ref(), Some(self.calls[first]))
        })
    }
}

fn starting_at_first_step(flow: Flow, action: Option<&Action>, call: Option<&Row>) -> Flow {
    let action = action.map(|action| (action.started_at, action.url.clone()));
    let call = call.map(|call| (call.started_at(), call.context().url.clone()));
    let (started_at, url) = action.into_iter().chain(call).min_by_key(|(time, _)| *time).unwrap_or_default();
    Flow { started_at, start: Start { url, ..flow.start }, opening: None, cut: true, ..flow }
}

impl Logs {
    /// Stores a flow's name and start, or a change to them. Its actions go in by [`Self::put_action`].
    pub fn put_flow(&mut self, flow: &Flow) {
        self.put_record(Row::flow_start(flow, None));
    }

    /// Stores an action, or a change to one. It keeps its id and its start.
    pub fn put_action(&mut self, flow: &str, action: &Action) {
        self.put_record(Row::action(flow, action, None));
    }

    /// Stores what has become known of a flow's opening since [`Self::put_flow`].
    pub fn put_opening(&mut self, id: &str, opening: &Effects) {
        if let Some(flow) = self.flow_rows(|flow| flow == id).pop().map(|rows| rows.without_actions()) {
            self.put_flow(&Flow { opening: Some(Box::new(opening.clone())), ..flow });
        }
    }

    fn put_record(&mut self, mut row: Row) {
        match self.flows.current(&row) {
            Some(earlier) => row.head = earlier.head.revised(),
            // An earlier page may have stored it, and later knowledge makes a longer row.
            None => row.head.revision += 2 * row.bytes().min(1 << 20) as u32,
        }
        self.flows.write(Write::Capture, Rc::new(row));
    }

    /// Gives a flow another name, or none. Says whether there is such a flow.
    pub fn rename_flow(&mut self, id: &str, name: Option<String>) -> bool {
        let Some(flow) = self.flow_rows(|flow| flow == id).pop().map(|rows| rows.without_actions()) else {
            return false;
        };
        let mut row = Row::flow_start(&Flow { name, ..flow }, None);
        row.head = self.flows.current(&row).map_or(row.head.clone(), |earlier| earlier.head.revised());
        self.flows.write(Write::Put, Rc::new(row));
        true
    }

    /// A flow with its actions.
    pub fn flow(&self, id: &str) -> Option<Flow> {
        self.flow_rows(|flow| flow == id).first().map(FlowRows::whole)
    }

    /// The flows that have a call, oldest first.
    pub fn flow_summaries(&self) -> Vec<FlowSummary> {
        let summary = |rows: &FlowRows| {
            let Flow { id, name, started_at, start, .. } = rows.without_actions();
            FlowSummary { id, name, url: start.url, started_at, calls: rows.calls.len(), actions: rows.actions.len() }
        };
        self.flow_rows(|_| true).iter().filter(|rows| !rows.calls.is_empty()).map(summary).collect()
    }

    /// What imported files said about themselves. Each names those of its calls that are among `calls`.
    pub fn imports<'a>(&self, calls: impl IntoIterator<Item = &'a Rc<Row>>) -> Vec<ImportedReport> {
        let rows = self.flows.rows().iter().filter(|row| row.context().flow.is_empty());
        let mut reports: Vec<ImportedReport> = rows.filter_map(|row| json::read(row.body()).ok()).collect();
        if !reports.is_empty() {
            let ids: FxHashSet<_> = calls.into_iter().map(|row| row.id()).collect();
            reports.iter_mut().for_each(|report| report.calls.retain(|id| ids.contains(id.as_str())));
            reports.retain(|report| !report.calls.is_empty());
        }
        reports
    }

    /// The rows of each wanted flow, oldest first.
    pub(crate) fn flow_rows(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<FlowRows<'_>> {
        let mut flows: FxHashMap<&str, FlowRows> = FxHashMap::default();
        for row in self.flows.rows().iter().chain(self.calls.rows()) {
            let id = row.context().flow.as_str();
            if id.is_empty() || !is_wanted(id) {
                continue;
            }
            let rows = flows.entry(id).or_insert_with(|| FlowRows { id, ..FlowRows::default() });
            if row.is_call() {
                rows.calls.push(row);
            } else if row.is_flow_start() {
                rows.start = Some(row);
            } else {
                rows.actions.push(row);
            }
        }
        let mut flows: Vec<_> = flows.into_values().collect();
        flows.sort_by_key(|rows| (rows.start.or(rows.calls.first().copied()).map(Row::started_at), rows.id));
        flows
    }
}
