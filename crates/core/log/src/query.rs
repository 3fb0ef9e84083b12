//! Filters and sorts the log, and describes the result to a list or a chart.

use std::rc::Rc;

use machvive_model::query::{CallFilter, CallRow, Facets, Order, Trouble, VisitSummary};
use machvive_model::{Landing, json};
use rustc_hash::FxHashMap;

use crate::{Context, Row, Search, TextEntry};

const PREVIEW_BYTES: usize = 160;

/// The calls that matched a filter at one moment.
pub struct View {
    /// Oldest first.
    rows: Vec<Rc<Row>>,
    /// Indexes into `rows`, in the filter's order.
    order: Vec<u32>,
}

impl View {
    /// `rows` are oldest first. `search` is the filter's text, kept by the caller so that it can be repeated cheaply.
    pub fn new<'a>(rows: impl IntoIterator<Item = &'a Rc<Row>>, filter: &CallFilter, search: Option<&Search>) -> Self {
        let passes = |row: &&Rc<Row>| matches(filter, row) && search.is_none_or(|search| search.matches(row));
        let rows: Vec<_> = rows.into_iter().filter(passes).cloned().collect();
        let mut order: Vec<_> = (0..rows.len() as u32).rev().collect();
        let duration = |at: &u32| rows[*at as usize].head.duration_ms;
        match filter.order.unwrap_or_default() {
            Order::Newest => {}
            Order::Oldest => order.reverse(),
            Order::Slowest => order.sort_by(|a, b| duration(b).total_cmp(&duration(a))),
            Order::Fastest => order.sort_by(|a, b| duration(a).total_cmp(&duration(b))),
        }
        Self { rows, order }
    }

    /// Oldest first.
    pub fn rows(&self) -> &[Rc<Row>] {
        &self.rows
    }

    fn in_order(&self) -> impl Iterator<Item = &Row> {
        self.order.iter().map(|at| &*self.rows[*at as usize])
    }

    /// What a list shows of at most `count` calls, from index `start` of the filter's order.
    pub fn list(&self, start: usize, count: usize) -> Vec<CallRow> {
        self.in_order().skip(start).take(count).map(list_row).collect()
    }

    /// A call's index in the filter's order.
    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.in_order().position(|row| row.id() == id)
    }

    /// For each call the number of its tool, and the tools in order of first use.
    pub fn tools(&self) -> (Vec<u32>, Vec<String>) {
        let (numbers, firsts) = distinct(&self.rows, |context| &context.tool);
        (numbers, firsts.into_iter().map(|row| row.context().tool.clone()).collect())
    }

    /// The tools and visits that a filter can choose from.
    pub fn facets(&self) -> Facets {
        let (numbers, firsts) = distinct(&self.rows, |context| &context.visit);
        let visit = |first: &Row| {
            let Context { visit, url, .. } = first.context();
            VisitSummary { id: visit.clone(), url: url.clone(), started_at: first.started_at(), count: 0 }
        };
        let mut visits: Vec<_> = firsts.into_iter().map(visit).collect();
        numbers.into_iter().for_each(|number| visits[number as usize].count += 1);
        visits.retain(|visit| !visit.id.is_empty());
        Facets { tools: self.tools().1, visits }
    }
}

fn matches(filter: &CallFilter, row: &Row) -> bool {
    let is = |wanted: &Option<String>, text: &str| wanted.as_ref().is_none_or(|it| it.is_empty() || it == text);
    let is_within = |number: f64, least: Option<f64>, most: Option<f64>| {
        least.is_none_or(|least| number >= least) && most.is_none_or(|most| number <= most)
    };
    filter.status.is_none_or(|status| status == row.head.status)
        && filter.caller.is_none_or(|caller| Some(caller) == row.head.caller)
        && is_within(row.started_at().millis() as f64, filter.from, filter.to)
        && is_within(row.head.duration_ms, filter.min_duration_ms, filter.max_duration_ms)
        && is(&filter.tool, &row.context().tool)
        && is(&filter.visit, &row.context().visit)
        && is(&filter.flow, &row.context().flow)
        && filter.trouble.is_none_or(|trouble| troubles_of(row).contains(&trouble))
}

fn troubles_of(row: &Row) -> &[Trouble] {
    row.troubles.get_or_init(|| row.entry().as_ref().map(TextEntry::troubles).unwrap_or_default().into())
}

fn list_row(row: &Row) -> CallRow {
    let entry: TextEntry = row.entry().unwrap_or_default();
    let known = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    let landed = entry.effects.as_ref().and_then(|effects| effects.landed.clone());
    CallRow {
        id: row.id().to_owned(),
        tool: row.context().tool.clone(),
        status: row.head.status,
        started_at: row.started_at(),
        duration_ms: row.head.duration_ms,
        caller: row.head.caller,
        visit: known(&row.context().visit),
        flow: known(&row.context().flow),
        url: known(&row.context().url),
        landed: landed.map(|landing| Landing { json_ld: Vec::new(), ..landing }),
        preview: entry.params.as_ref().map_or("", |params| json::prefix(params.as_str(), PREVIEW_BYTES)).to_owned(),
        has_note: entry.note.as_ref().is_some_and(|note| !note.is_empty()),
        edited: entry.edited,
        troubles: entry.troubles(),
    }
}

/// Numbers the distinct values of one member of the rows' contexts, in order of first use.
/// Returns each row's number, and the first row with each value.
pub(crate) fn distinct(rows: &[Rc<Row>], member: fn(&Context) -> &str) -> (Vec<u32>, Vec<&Row>) {
    let mut places: FxHashMap<&str, usize> = FxHashMap::default();
    let mut firsts = Vec::new();
    let mut numbers = Vec::with_capacity(rows.len());
    for row in rows {
        let place = *places.entry(member(row.context())).or_insert(firsts.len());
        if place == firsts.len() {
            firsts.push(&**row);
        }
        numbers.push(place as u32);
    }
    (numbers, firsts)
}
