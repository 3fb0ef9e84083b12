//! How much a log may hold, and what gives way: first the oldest bodies and large values, then the oldest rows.

use std::rc::Rc;

use machvive_model::cut::cut;
use machvive_model::{Action, json};

use crate::{JsonText, Row, TextEntry};

/// A value of more bytes than this is cut when the log is short of room.
const LARGE_VALUE_BYTES: usize = 1024;

/// How much a log may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub rows: usize,
    pub bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { rows: 10_000, bytes: 128_000_000 }
    }
}

impl Limits {
    /// A log that is over its bytes is brought down to this, so that it is not over again with the next call.
    pub(crate) fn low_water(self) -> usize {
        self.bytes - self.bytes / 16
    }
}

/// How much has yet to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Excess {
    pub rows: usize,
    pub bytes: usize,
}

impl Excess {
    /// Counts something as gone, and says whether any excess was left before it.
    pub fn take(&mut self, rows: usize, bytes: usize) -> bool {
        let was_left = *self != Self::default();
        *self = Self { rows: self.rows.saturating_sub(rows), bytes: self.bytes.saturating_sub(bytes) };
        was_left
    }

    /// How many of the first runs of rows are sure to hold all that must go. Each run is its rows, its bytes, and
    /// whether any was imported: such a row may be younger than its place says, so it is not counted on.
    pub fn reach(mut self, runs: impl Iterator<Item = (usize, usize, bool)>) -> usize {
        runs.take_while(|&(rows, bytes, imported)| if imported { self.take(0, 0) } else { self.take(rows, bytes) })
            .count()
    }

    /// For each row, whether it goes. The oldest go, and an imported row is as old as its import.
    pub fn choose<'a>(mut self, rows: impl Iterator<Item = &'a Rc<Row>>) -> Vec<bool> {
        let mut by_age: Vec<_> = rows.enumerate().collect();
        by_age.sort_by_key(|(_, row)| row.context().imported_at.unwrap_or(row.started_at()));
        let mut goes = vec![false; by_age.len()];
        for (place, _) in by_age.into_iter().take_while(|(_, row)| self.take(1, row.bytes())) {
            goes[place] = true;
        }
        goes
    }
}

/// Shrinks large rows, from the first on, until `excess` bytes are freed or none is left. Returns the bytes freed.
pub(crate) fn shrink_oldest<'a>(rows: impl Iterator<Item = &'a mut Rc<Row>>, excess: usize) -> usize {
    let mut freed = 0;
    for row in rows.filter(|row| row.can_shrink()) {
        let mut smaller = row.shrunk(LARGE_VALUE_BYTES);
        smaller.is_shrunk = true;
        freed += row.bytes() - smaller.bytes();
        *row = Rc::new(smaller);
        if freed >= excess {
            break;
        }
    }
    freed
}

impl Row {
    pub(crate) fn can_shrink(&self) -> bool {
        self.body().len() > LARGE_VALUE_BYTES && !self.is_shrunk
    }

    /// This row without its requests' bodies, and with each value of more than `most` bytes cut.
    pub(crate) fn shrunk(&self, most: usize) -> Self {
        let call = || {
            let mut entry: TextEntry = self.entry()?;
            entry.effects.iter_mut().for_each(|effects| effects.drop_bodies());
            cut_values(&mut entry, most, most / 8);
            Some(Self::from_entry(entry, 0, Rc::new).body().to_owned())
        };
        let action = || {
            let mut action: Action = json::read(self.body()).ok()?;
            action.effects.drop_bodies();
            serde_json::to_string(&action).ok()
        };
        let body = if self.is_call() { call() } else { action() };
        let smaller = body.as_deref().filter(|body| body.len() < self.body().len());
        Self::new(self.head.clone(), self.id(), smaller.unwrap_or(self.body()))
    }
}

/// Cuts a value of more than `most` bytes down to `keep`.
pub(crate) fn cut_value(value: &mut JsonText, most: usize, keep: usize) {
    if value.as_str().len() > most {
        *value = JsonText::serialised(cut(value.as_str(), keep));
    }
}

/// Cuts each of the page's values that has more than `most` bytes down to `keep`. A note is never cut.
pub(crate) fn cut_values(entry: &mut TextEntry, most: usize, keep: usize) {
    for value in [&mut entry.params, &mut entry.result, &mut entry.plain_result].into_iter().flatten() {
        cut_value(value, most, keep);
    }
    for text in [&mut entry.error, &mut entry.stack] {
        if let Some(large) = text.take_if(|text| text.len() > most) {
            *text = json::read(&cut(&json::quote(&large), keep)).ok();
        }
    }
    for value in entry.other.values_mut() {
        let text = value.to_string();
        if text.len() > most {
            *value = json::read(&cut(&text, keep)).unwrap_or_default();
        }
    }
}
