//! Writes a recording through the gate, in slices, so that a page can stay responsive between them.

use std::rc::Rc;

use machvive_mask::{Cleared, Gate};
use machvive_model::json::{self, push_formatted, push_line_break};
use machvive_model::query::ExportChoices;
use machvive_model::{Environment, Recording, Time};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::query::distinct;
use crate::{CONTEXT_BYTES, Context, Logs, Row};

/// About how much one slice reads or writes.
const SLICE_BYTES: usize = 512 << 10;
/// As for `JSON.stringify`.
const MAX_INDENT: usize = 10;

/// A recording's text, slice by slice. The first slices are empty: the gate reads every call before it clears any.
pub struct Export {
    calls: Vec<Rc<Row>>,
    gate: Gate,
    indent: usize,
    stage: Stage,
}

enum Stage {
    /// The gate has read this many calls. The recording has all but its entries.
    Reading(usize, Box<Recording>),
    /// This many calls are written.
    Writing(usize),
    Done,
}

impl Export {
    pub fn new(logs: &Logs, choices: ExportChoices, environment: Environment, now: Time, mut gate: Gate) -> Self {
        let takes_all = choices.ids.is_none() && choices.flows.is_none();
        let [ids, flows] = [&choices.ids, &choices.flows].map(|ids| ids.iter().flatten().map(String::as_str));
        let (ids, whole_flows): (FxHashSet<_>, FxHashSet<_>) = (ids.collect(), flows.collect());
        let is_chosen = |row: &Row| takes_all || ids.contains(row.id()) || whole_flows.contains(&*row.context().flow);
        let calls: Vec<_> = logs.calls.rows().iter().filter(|row| is_chosen(row)).cloned().collect();
        logs.newest(CONTEXT_BYTES, |row| !is_chosen(row)).for_each(|row| row.show_to(&mut gate));

        let flows = logs.flow_rows(|_| true).into_iter();
        let flows = flows.filter_map(|rows| match whole_flows.contains(rows.id) {
            true => Some(rows.whole()),
            false => rows.part(is_chosen),
        });
        let keys = distinct(&calls, |context| &context.descriptor).1.into_iter().map(|row| &row.context().descriptor);
        let descriptors = keys.filter_map(|key| Some((key.clone(), json::read(logs.descriptors.get(key)?).ok()?)));
        let imports = logs.imports(&calls);
        let mut ignore = choices.ignore.clone().unwrap_or_default();
        for rule in imports.iter().flat_map(|report| &report.ignore) {
            if !ignore.contains(rule) {
                ignore.push(rule.clone());
            }
        }
        let rest = Recording {
            exported_at: now,
            note: choices.note.clone().filter(|note| !note.is_empty()),
            environment: Some(environment),
            imports,
            ignore,
            descriptors: descriptors.collect(),
            flows: flows.collect(),
            ..Recording::default()
        };
        let indent = choices.space.map_or(2, |space| space as usize).min(MAX_INDENT);
        Self { calls, gate, indent, stage: Stage::Reading(0, Box::new(rest)) }
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let share = |count: usize| count as f64 / self.calls.len().max(1) as f64 / 2.0;
        match self.stage {
            Stage::Reading(count, _) => share(count),
            Stage::Writing(count) => 0.5 + share(count),
            Stage::Done => 1.0,
        }
    }

    /// The calls of the slice that starts at `from`.
    fn slice(&self, from: usize) -> std::ops::Range<usize> {
        let mut bytes = 0;
        let within = |row: &&Rc<Row>| {
            let before = bytes;
            bytes += row.bytes() + 256;
            before < SLICE_BYTES
        };
        from..from + self.calls[from..].iter().take_while(within).count()
    }

    fn read(&mut self, from: usize, rest: Box<Recording>) -> String {
        let slice = self.slice(from);
        let mut contexts = FxHashSet::default();
        for row in &self.calls[slice.clone()] {
            let context = row.context();
            if contexts.insert(std::ptr::from_ref(context)) {
                self.gate.learn_entry(&context.tool, &context.to_json());
            }
            self.gate.learn_entry(&context.tool, row.body());
        }
        if slice.end < self.calls.len() {
            self.stage = Stage::Reading(slice.end, rest);
            return String::new();
        }
        self.stage = Stage::Writing(0);
        let rest = serde_json::to_string(&self.gate.recording(*rest)).unwrap_or_default();
        self.gate.end_learning();
        let mut out = String::new();
        // The list of entries is the last member, and is left open.
        push_formatted(&mut out, rest.trim_end_matches("[]}"), self.indent, 0);
        out + "["
    }

    fn write(&mut self, from: usize) -> String {
        let (slice, mut out) = (self.slice(from), String::with_capacity(2 * SLICE_BYTES));
        // Many calls share a context. Its cleared text holds until the gate learns more.
        let mut contexts = FxHashMap::<*const Context, (usize, Cleared<String>)>::default();
        let mut entry = String::new();
        for at in slice.clone() {
            let (row, gate) = (&self.calls[at], &mut self.gate);
            let context = row.context();
            if contexts.get(&std::ptr::from_ref(context)).is_none_or(|(learnt, _)| *learnt != gate.learnt()) {
                contexts.insert(context, (gate.learnt(), gate.entry(&context.tool, &context.to_json())));
            }
            entry.clear();
            row.push_json(
                &mut entry,
                &contexts[&std::ptr::from_ref(context)].1,
                &gate.entry(&context.tool, row.body()),
            );
            out.push_str(if at > 0 { "," } else { "" });
            self.break_line(&mut out, 2);
            push_formatted(&mut out, &entry, self.indent, 2);
        }
        if slice.end < self.calls.len() {
            self.stage = Stage::Writing(slice.end);
            return out;
        }
        if !self.calls.is_empty() {
            self.break_line(&mut out, 1);
        }
        out.push(']');
        self.break_line(&mut out, 0);
        out + "}"
    }

    fn break_line(&self, out: &mut String, level: usize) {
        if self.indent > 0 {
            push_line_break(out, self.indent * level);
        }
    }
}

impl Iterator for Export {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Reading(from, rest) => Some(self.read(from, rest)),
            Stage::Writing(from) => Some(self.write(from)),
            Stage::Done => None,
        }
    }
}
