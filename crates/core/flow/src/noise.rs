//! Finds the places of a page that change by themselves, such as a clock or a ticker.

use std::collections::HashMap;

use crate::Millis;

/// A place is noise after this many changes that no step explains.
const STRAY_CHANGES: u8 = 2;
/// A step explains this many changes of one place: "Saving…", then "Saved".
const CHANGES_PER_CAUSE: u8 = 2;
/// A place that has been still for this long starts afresh.
const STILL_MS: Millis = 6000.0;
const MAX_PLACES: usize = 2000;

#[derive(Clone, Debug, Default)]
struct Place {
    changed_at: Millis,
    stray: u8,
    cause: u64,
    since_cause: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Noise {
    places: HashMap<u32, Place>,
    cause: u64,
}

impl Noise {
    /// Something happened that the page may answer with changes.
    pub fn note_cause(&mut self) {
        self.cause += 1;
    }

    /// Counts a change, and says whether it is the one that shows the place to be noise.
    pub fn note_change(&mut self, place: u32, in_step: bool, now: Millis) -> bool {
        if self.places.len() >= MAX_PLACES {
            self.places.retain(|_, place| place.stray >= STRAY_CHANGES && now - place.changed_at < STILL_MS);
            if self.places.len() >= MAX_PLACES / 2 {
                self.places.clear();
            }
        }
        let place = self.places.entry(place).or_default();
        if now - place.changed_at >= STILL_MS {
            *place = Place::default();
        }
        if place.cause != self.cause {
            (place.cause, place.since_cause) = (self.cause, 0);
        }
        place.changed_at = now;
        place.since_cause = place.since_cause.saturating_add(1);
        let is_stray = !in_step || place.since_cause > CHANGES_PER_CAUSE;
        place.stray = place.stray.saturating_add(is_stray.into());
        is_stray && place.stray == STRAY_CHANGES
    }

    pub fn is_noise(&self, place: u32) -> bool {
        self.places.get(&place).is_some_and(|place| place.stray >= STRAY_CHANGES)
    }
}
