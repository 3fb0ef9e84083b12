//! Reads a recording into rows, in slices, so that a page can stay responsive between them.

use std::collections::VecDeque;
use std::rc::Rc;

use machvive_mask::Masker;
use machvive_model::query::ImportPlan;
use machvive_model::{ImportedReport, ReadError, Reader, Recording, Time};

use crate::{Context, Contexts, Descriptors, Logs, Row, TextEntry, Write, content_key, mask_and_cut};

/// How many calls one slice reads or masks at most, and how many bytes.
const SLICE_CALLS: usize = 1000;
const SLICE_BYTES: usize = 512 << 10;
/// The share of the work that is done once the file has been read.
const READ_SHARE: f64 = 0.4;

/// A file on its way into a log. It changes nothing until it has all been read.
pub struct Import<'a> {
    /// `None` once every entry has been read.
    reader: Option<Reader<'a>>,
    /// Schemas say what is secret, and may follow the entries. So these wait until the file has been read.
    unmasked: VecDeque<(TextEntry, &'a str)>,
    /// The file without its entries.
    rest: Recording,
    descriptors: Descriptors,
    contexts: Contexts,
    calls: Vec<Rc<Row>>,
    flow_rows: Vec<Rc<Row>>,
    now: Time,
    /// Kept here, because the log takes the masker's own whenever it is read.
    rescan: bool,
}

impl<'a> Import<'a> {
    pub fn open(file: &'a str, now: Time) -> Result<Self, ReadError> {
        Ok(Self {
            reader: Some(Reader::open(file)?),
            unmasked: VecDeque::new(),
            rest: Recording::default(),
            descriptors: Descriptors::default(),
            contexts: Contexts::default(),
            calls: Vec::new(),
            flow_rows: Vec::new(),
            now,
            rescan: false,
        })
    }

    /// Does one slice. Returns the progress from 0 to 1, or `None` when it is done.
    pub fn step(&mut self, masker: &mut Masker) -> Result<Option<f64>, ReadError> {
        let Some(mut reader) = self.reader.take() else { return Ok(self.mask_slice(masker)) };
        let mut slice = Slice::default();
        while let Some((mut entry, text)) = reader.next_entry()? {
            compact(&mut entry);
            let is_full = slice.add(text);
            self.unmasked.push_back((entry, text));
            if is_full {
                return Ok(Some(self.reader.insert(reader).progress() * READ_SHARE));
            }
        }
        self.rest = reader.finish()?;
        for (key, descriptor) in std::mem::take(&mut self.rest.descriptors) {
            self.descriptors.insert(&key, &descriptor.to_string(), masker);
        }
        masker.mask_recording(&mut self.rest);
        Ok(Some(READ_SHARE))
    }

    fn mask_slice(&mut self, masker: &mut Masker) -> Option<f64> {
        let mut slice = Slice::default();
        while let Some((entry, text)) = self.unmasked.pop_front() {
            let is_full = slice.add(text);
            self.add_call(entry, text, masker);
            if is_full {
                break;
            }
        }
        self.rescan |= masker.wants_rescan();
        if !self.unmasked.is_empty() {
            let masked = self.calls.len() as f64 / (self.calls.len() + self.unmasked.len()) as f64;
            return Some(READ_SHARE + (1.0 - READ_SHARE) * masked);
        }
        self.add_flows_and_reports();
        // An early call of the file may hold what a later one passed as a secret.
        if self.rescan {
            for row in self.calls.iter_mut().chain(&mut self.flow_rows) {
                if let Some(masked) = row.without_echoes(masker) {
                    *row = Rc::new(masked);
                }
            }
        }
        None
    }

    fn add_call(&mut self, mut entry: TextEntry, text: &str, masker: &mut Masker) {
        let mut scope = self.descriptors.scope(&entry);
        mask_and_cut(&mut entry, masker, &mut scope);
        let turn = self.calls.len() as u32;
        if entry.id.is_empty() {
            // The same each time that the file is read. It is made after masking, or it would be a hash of secrets.
            entry.id = format!("{}-{turn}", content_key(&serde_json::to_string(&entry).unwrap_or_default()));
        }
        if entry.is_undated_in(text) {
            entry.started_at = self.calls.last().map_or(self.now, |previous| previous.started_at());
        }
        let share = |context| self.contexts.share(Context { imported_at: Some(self.now), ..context });
        self.calls.push(Rc::new(Row::from_entry(entry, turn, share)));
    }

    fn add_flows_and_reports(&mut self) {
        let Recording { exported_at, note, environment, ignore, mut imports, flows, .. } =
            std::mem::take(&mut self.rest);
        for flow in &flows {
            let actions = flow.actions.iter().map(|action| Row::action(&flow.id, action, Some(self.now)));
            self.flow_rows.extend(actions.chain([Row::flow_start(flow, Some(self.now))]).map(Rc::new));
        }
        if note.is_some() || environment.is_some() || !ignore.is_empty() {
            let calls = self.calls.iter().map(|row| row.id().to_owned()).collect();
            imports.push(ImportedReport { exported_at, note, environment, ignore, calls });
        }
        self.flow_rows.extend(imports.iter().map(|report| Rc::new(Row::imported_report(report, self.now))));
    }

    /// What adding the file to these logs would do.
    pub fn plan(&self, logs: &Logs) -> ImportPlan {
        let added = new_rows(&self.calls, &logs.calls);
        let ids = self.calls.iter().map(|row| row.id().to_owned()).collect();
        ImportPlan { ids, added: added.len(), pushed_out: logs.calls.would_push_out(&added) }
    }

    /// Adds what the logs lack. Returns how many calls were new, and how many had to go to make room.
    pub fn add_to(self, logs: &mut Logs) -> (usize, u64) {
        let (calls, evicted) = (new_rows(&self.calls, &logs.calls), logs.calls.evicted);
        let added = calls.len();
        // A log's own export, imported again, tells it nothing.
        if added > 0 {
            logs.flows.write_all(Write::Put, new_rows(&self.flow_rows, &logs.flows));
        }
        logs.descriptors.absorb(self.descriptors);
        logs.calls.write_all(Write::Put, calls);
        (added, logs.calls.evicted - evicted)
    }
}

fn new_rows(rows: &[Rc<Row>], log: &crate::Log) -> Vec<Rc<Row>> {
    let mut ids = log.ids();
    ids.reserve(rows.len());
    rows.iter().filter(|row| ids.insert(row.id())).cloned().collect()
}

/// A row is one line, and a file may be indented.
fn compact(entry: &mut TextEntry) {
    for value in [&mut entry.params, &mut entry.result, &mut entry.plain_result].into_iter().flatten() {
        *value = value.compacted();
    }
}

#[derive(Default)]
struct Slice {
    calls: usize,
    bytes: usize,
}

impl Slice {
    /// Says whether the slice is now full.
    fn add(&mut self, entry: &str) -> bool {
        self.calls += 1;
        self.bytes += entry.len();
        self.calls >= SLICE_CALLS || self.bytes >= SLICE_BYTES
    }
}
