//! Unsaved changes as one small text, which a page that is going away can still write to web storage.

use std::rc::Rc;

use machvive_model::Time;

use crate::lines::{Parser, Writer, lines, push_numbers, read_numbers, read_time};
use crate::{Change, Changes, Clearing, Descriptors, Head, Logs, Row, Write};

/// Web storage is the page's, and has about 5 MB in all.
pub const MAX_BYTES: usize = 512_000;

/// The room for a journal that is written ahead of a call.
pub const AHEAD_BYTES: usize = 64_000;

const VERSION: i64 = 1;

/// What starts the line of each kind of write. A capture has no mark, and a put comes back as an offer.
const MARKS: [(&str, Write); 5] =
    [("x", Write::Delete), ("a", Write::Amend), ("u", Write::Update), ("o", Write::Offer), ("o", Write::Put)];

/// The body of a call for whose values there was no room.
const NO_ROOM: &str = r#"{"params":"[cut as the page closed]"}"#;

/// The changes to both logs that a page has not saved.
pub struct Journal(Changes);

impl Journal {
    /// All that `logs` would lose if the page went now, and `more`.
    pub fn of(logs: &Logs, more: Vec<Change>) -> Self {
        let mut changes = logs.calls.at_risk();
        changes.list.extend(logs.flows.at_risk().list.into_iter().chain(more));
        changes.consolidate();
        Self(changes)
    }

    /// The call that is starting, and the changes just before it. It is quick to make, however much is unsaved.
    pub fn ahead(logs: &Logs) -> Self {
        let latest = [&logs.calls, &logs.flows].map(|log| log.latest_at_risk(AHEAD_BYTES / 4));
        let mut changes = Changes::from(latest.concat());
        changes.consolidate();
        Self(changes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.list.is_empty() && self.0.clearing.is_none()
    }

    /// At most `room` bytes. Values are cut, the largest first, before any row is left out.
    pub fn encode(&self, descriptors: &Descriptors, room: usize) -> String {
        let (list, mut left_out) = (&self.0.list, 0);
        // For each attempt: the largest value that is kept whole.
        for most in [usize::MAX, 64 << 10, 8 << 10, 1024, 128] {
            if let Some(text) = self.attempt(descriptors, Some(most), 0, room) {
                return text;
            }
        }
        loop {
            match self.attempt(descriptors, None, left_out, room) {
                None if left_out < list.len() => left_out += (list.len() - left_out).div_ceil(8),
                text => return text.unwrap_or_default(),
            }
        }
    }

    fn attempt(&self, descriptors: &Descriptors, most: Option<usize>, left_out: usize, room: usize) -> Option<String> {
        let Changes { clearing, list, evicted, .. } = &self.0;
        let mut writer = Writer::default();
        let evicted = *evicted as i64 + list[..left_out].iter().filter(|(_, row)| row.is_call()).count() as i64;
        push_numbers(&mut writer.out, &[VERSION, clearing.map_or(-1, |it| it.through.millis()), evicted]);
        push_numbers(&mut writer.out, clearing.map(|it| it.at.millis()).as_slice());
        writer.out.push('\n');
        let mut keys = Vec::new();
        for (write, row) in &list[left_out..] {
            let mark = MARKS.iter().find(|(_, marked)| marked == write).map_or("", |(mark, _)| mark);
            // Should the whole row reach IndexedDB after all, its higher revision wins.
            let lesser = || Head { revision: row.head.revision.saturating_sub(1), ..row.head.clone() };
            match most.filter(|_| *write != Write::Delete) {
                Some(most) if row.body().len() <= most && row.body().len() > room => return None,
                Some(most) if row.body().len() <= most => writer.push(mark, row),
                Some(most) => writer.push(mark, &Row::new(lesser(), row.id(), row.shrunk(most).body())),
                None => writer.push(mark, &Row::new(lesser(), row.id(), "")),
            }
            if !keys.contains(&&row.context().descriptor) {
                keys.push(&row.context().descriptor);
            }
            if writer.out.len() > room {
                return None;
            }
        }
        for key in keys {
            let fits = |json: &&str| writer.out.len() + key.len() + json.len() + 3 <= room;
            if let Some(json) = descriptors.get(key).filter(fits) {
                writer.out.extend(["#", key, "\t", json, "\n"]);
            }
        }
        Some(writer.out)
    }
}

/// Adds a journal's changes to those that `logs` have to save. Says whether it is of a version that we read.
pub fn adopt(text: &str, logs: &mut Logs) -> bool {
    let mut lines = lines(text);
    let mut header = [0; 3];
    let Some(cleared_at) = lines.next().and_then(|line| read_numbers(line, &mut header)).map(read_time) else {
        return false;
    };
    let [VERSION, through, evicted] = header else { return false };
    let through = (through >= 0).then_some(Time::from_millis(through));
    let clearing = through.map(|through| Clearing { through, at: cleared_at.unwrap_or(through) });
    let mut calls = Changes { clearing, evicted: evicted as u64, ..Changes::default() };
    let mut flows = Changes { clearing, ..Changes::default() };
    let mut parser = Parser::default();
    for line in lines {
        if let Some((key, json)) = line.strip_prefix('#').and_then(|line| line.split_once('\t')) {
            logs.descriptors.restore(key, json);
            continue;
        }
        let marked = MARKS.iter().find_map(|(mark, write)| Some((*write, line.strip_prefix(mark)?)));
        let (write, line) = marked.unwrap_or((Write::Capture, line));
        match parser.read(line) {
            Some(row) if write == Write::Amend && row.body().is_empty() => {}
            Some(row) if row.is_call() && row.body().is_empty() => {
                calls.list.push((write, Rc::new(Row::new(row.head.clone(), row.id(), NO_ROOM))));
            }
            Some(row) if row.is_call() => calls.list.push((write, Rc::new(row))),
            Some(row) if write == Write::Delete || !row.body().is_empty() => flows.list.push((write, Rc::new(row))),
            _ => {}
        }
    }
    logs.calls.defer(calls);
    logs.flows.defer(flows);
    true
}

/// Decides which calls have their start written ahead. Each such write stops the page for a moment, so in a burst only
/// the first calls get one.
#[derive(Default)]
pub struct WriteAhead {
    /// The writes so far are paid for by this time, at one for each `MS_A_WRITE`.
    paid_by_ms: f64,
}

impl WriteAhead {
    const MS_A_WRITE: f64 = 100.0;
    const BURST: f64 = 20.0;

    /// Whether a call that starts now gets one.
    pub fn allows(&mut self, now_ms: f64) -> bool {
        let paid_by_ms = self.paid_by_ms.max(now_ms) + Self::MS_A_WRITE;
        let allows = paid_by_ms - now_ms <= Self::BURST * Self::MS_A_WRITE;
        if allows {
            self.paid_by_ms = paid_by_ms;
        }
        allows
    }
}
