//! Import and export, each in slices, so that a page can stay responsive between them.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::query::distinct;
use super::{Descriptors, EntryParser, Log, Row};
use machvive_mask::{Masker, Scope};
use machvive_model::json::{self, push_formatted, push_line_break};
use machvive_model::{ReadError, Reader, Time};

/// About how much one step reads or writes.
const SLICE_BYTES: usize = 512 << 10;

/// A file on its way into a log. It changes nothing until it has all been read.
pub struct Import<'a> {
    /// `None` once every entry has been parsed.
    reader: Option<Reader<'a>>,
    parser: EntryParser,
    /// The file's calls, in its order.
    pub rows: Vec<Rc<Row>>,
    pub descriptors: Descriptors,
    masked: usize,
    now: i64,
    /// Kept here, because the log takes the masker's own whenever it is read.
    look_back: Option<Scope>,
}

impl<'a> Import<'a> {
    /// `now` is the start of calls that give none.
    pub fn open(file: &'a str, now: i64) -> Result<Self, ReadError> {
        let mut parser = EntryParser::for_file();
        parser.started = now;
        Ok(Self {
            reader: Some(Reader::open(file)?),
            parser,
            rows: Vec::new(),
            descriptors: Descriptors::default(),
            masked: 0,
            now,
            look_back: None,
        })
    }

    /// Does one slice. Returns the progress from 0 to 1, or `None` when it is done.
    pub fn step(&mut self, masker: &mut Masker) -> Result<Option<f64>, ReadError> {
        let Some(mut reader) = self.reader.take() else { return Ok(self.mask_slice(masker)) };
        let mut bytes = 0;
        while let Some(mut entry) = reader.next_entry::<Box<serde_json::value::RawValue>>()? {
            if entry.started_at == Time::default() {
                entry.started_at = Time::from_millis(self.parser.started);
            }
            let entry = serde_json::to_string(&entry).unwrap_or_default();
            self.rows.extend(self.parser.parse(&entry).map(Rc::new));
            bytes += entry.len();
            if bytes >= SLICE_BYTES {
                return Ok(Some(self.reader.insert(reader).progress() * 0.7));
            }
        }
        // Schemas say what is secret, and may follow the entries: so masking starts only now.
        let rest = reader.finish()?;
        for (key, descriptor) in &rest.descriptors {
            self.descriptors.insert(key, &descriptor.to_string(), masker);
        }
        Ok(Some(0.7))
    }

    fn mask_slice(&mut self, masker: &mut Masker) -> Option<f64> {
        let mut bytes = 0;
        while let Some(row) = self.rows.get_mut(self.masked).filter(|_| bytes < SLICE_BYTES) {
            bytes += row.bytes();
            *row = Rc::new(row.masked(masker, &mut self.descriptors.scope(&row.context.descriptor)).with_id(self.now));
            self.masked += 1;
        }
        if let Some(scope) = masker.look_back() {
            self.look_back.get_or_insert_default().absorb(scope);
        }
        if self.masked < self.rows.len() {
            return Some(0.7 + 0.3 * self.masked as f64 / self.rows.len() as f64);
        }
        // An early call of the file may hold what a later one passed as a secret.
        if let Some(mut scope) = self.look_back.take() {
            for row in &mut self.rows {
                if let Some(scrubbed) = row.without_echoes(masker, &mut scope) {
                    *row = Rc::new(scrubbed);
                }
            }
        }
        None
    }

    /// The calls that the log does not have.
    pub fn new_rows(&self, log: &Log) -> Vec<Rc<Row>> {
        let mut ids: FxHashSet<&str> = log.ids();
        ids.reserve(self.rows.len());
        self.rows.iter().filter(|row| ids.insert(row.id())).cloned().collect()
    }
}

/// A recording's text, slice by slice.
pub struct Export {
    rows: Vec<Rc<Row>>,
    /// Everything before the first entry, until it has been given out.
    head: String,
    written: usize,
    space: usize,
    done: bool,
}

impl Export {
    /// `header` is an open JSON object of the members that come before the descriptors.
    pub fn new(rows: Vec<Rc<Row>>, descriptors: &Descriptors, mut header: String, space: usize) -> Self {
        header.push_str(",\"descriptors\":{");
        for row in distinct(&rows, |context| &context.descriptor).1 {
            if let Some(descriptor) = descriptors.get(&row.context.descriptor) {
                json::push_member(&mut header, &row.context.descriptor, descriptor);
            }
        }
        header.push_str("},\"entries\":");
        let mut head = String::new();
        push_formatted(&mut head, &header, space, 0);
        Self { rows, head: head + "[", written: 0, space, done: false }
    }

    /// How much has been given out, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.done { 1.0 } else { self.written as f64 / self.rows.len().max(1) as f64 }
    }

    fn break_line(&self, out: &mut String, level: usize) {
        if self.space > 0 {
            push_line_break(out, self.space * level);
        }
    }
}

impl Iterator for Export {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        if self.done {
            return None;
        }
        let (mut out, mut entry) = (std::mem::take(&mut self.head), String::new());
        out.reserve(SLICE_BYTES + 4096);
        while let Some(row) = self.rows.get(self.written) {
            if self.written > 0 {
                out.push(',');
            }
            self.break_line(&mut out, 2);
            if self.space == 0 {
                row.push_json(&mut out);
            } else {
                entry.clear();
                row.push_json(&mut entry);
                push_formatted(&mut out, &entry, self.space, 2);
            }
            self.written += 1;
            if out.len() >= SLICE_BYTES {
                return Some(out);
            }
        }
        if self.written > 0 {
            self.break_line(&mut out, 1);
        }
        out.push(']');
        self.break_line(&mut out, 0);
        self.done = true;
        Some(out + "}")
    }
}
