//! Finds the places of a page that change by themselves, such as a clock or a ticker.

use rustc_hash::FxHashMap;

use crate::Millis;
use crate::limits::QUIET_MS;

/// A place is noise after this many changes that no step explains. Its first change never counts.
const STRAY_CHANGES: u8 = 2;
/// A step explains this many changes of one place: "Saving…", then "Saved".
const CHANGES_PER_CAUSE: u8 = 2;
/// A place that has been still for this long starts afresh.
const STILL_MS: Millis = 6000.0;
/// So does noise that has missed this many of its beats, as a page does that drew itself a few times while it started.
const MISSED_BEATS: f64 = 4.0;
const MAX_PLACES: usize = 2000;

#[derive(Clone, Debug, Default)]
struct Place {
    changed_at: Millis,
    /// The longest time between two of its changes.
    beat: Millis,
    stray: u8,
    cause: u64,
    since_cause: u8,
}

impl Place {
    fn is_still(&self, now: Millis) -> bool {
        let still_for = now - self.changed_at;
        still_for >= STILL_MS || self.stray >= STRAY_CHANGES && still_for > (MISSED_BEATS * self.beat).max(QUIET_MS)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Noise {
    places: FxHashMap<u32, Place>,
    cause: u64,
}

impl Noise {
    /// Something happened that the page may answer with changes.
    pub fn note_cause(&mut self) {
        self.cause += 1;
    }

    /// Counts a change, and says whether it is the one that shows the place to be noise.
    pub fn note_change(&mut self, id: u32, in_step: bool, now: Millis) -> bool {
        if self.places.len() >= MAX_PLACES {
            self.places.retain(|_, place| place.stray >= STRAY_CHANGES && !place.is_still(now));
            if self.places.len() >= MAX_PLACES / 2 {
                self.places.clear();
            }
        }
        let is_fresh = self.places.get(&id).is_none_or(|place| place.is_still(now));
        let place = self.places.entry(id).or_default();
        if is_fresh {
            *place = Place::default();
        } else {
            place.beat = place.beat.max(now - place.changed_at);
        }
        if place.cause != self.cause {
            (place.cause, place.since_cause) = (self.cause, 0);
        }
        place.changed_at = now;
        place.since_cause = place.since_cause.saturating_add(1);
        let is_stray = !is_fresh && (!in_step || place.since_cause > CHANGES_PER_CAUSE);
        place.stray = place.stray.saturating_add(is_stray.into());
        is_stray && place.stray == STRAY_CHANGES
    }

    pub fn is_noise(&self, id: u32, now: Millis) -> bool {
        self.places.get(&id).is_some_and(|place| place.stray >= STRAY_CHANGES && !place.is_still(now))
    }
}
