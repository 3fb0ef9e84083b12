//! When each step starts: which overlap, and where the recorded pace matters.

use machvive_mask::words;
use serde_json::Value;

use super::role::lists;
use super::{Call, Step};
use crate::values::{field_names, for_each_leaf};

/// The longest pause that is kept before a step that asks how some work stands.
const LONGEST_PACE_MS: f64 = 30_000.0;
/// The same before a tool that seems to read, but which cannot be asked again since it does not say so.
const LONGEST_READ_PACE_MS: f64 = 2_000.0;
/// A page that has just loaded may show a button before it listens to it.
const AFTER_LOAD_MS: f64 = 200.0;
const BEFORE_ACTION_MS: f64 = 50.0;
/// A step that follows another within this time may have cut its effects short, or been caused by it.
pub(crate) const CLOSE_MS: f64 = machvive_flow::limits::AFTER_END_MS;

const UNDER_WAY: &str = "accepted pending preparing processing progress queued running scheduled started starting";
const ASKS_FOR_STATE: &str = "check poll progress ready result status";
const TELLS_STATE: &str = "done finished percent phase progress ready";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// The recorded time since the steps before it had ended, or since the flow began.
    pub gap_ms: f64,
    /// How much of that time a replay keeps.
    pub pace_ms: f64,
    /// If it began while an earlier call was running: how long after the step before it.
    pub overlap_ms: Option<f64>,
    /// It was recorded on another page load than the step before it, which does not say that it loaded one.
    pub follows_navigation: bool,
}

impl Step {
    /// When it ended in the recording, in milliseconds since 1970.
    pub(crate) fn ended_at(&self) -> f64 {
        let ended = self.call().filter(|call| !call.never_answered());
        self.started_at.millis() as f64 + ended.map_or(0.0, |call| call.duration_ms)
    }

    /// Whether it loaded a page in the recording.
    pub fn loads_page(&self) -> bool {
        self.effects.as_ref().and_then(|effects| effects.landed.as_ref()).is_some_and(|landed| landed.status.is_some())
    }
}

/// Sets the timing of one flow's steps. `began_at` is absent for calls without a flow.
pub(super) fn set(steps: &mut [Step], began_at: Option<f64>) {
    let (mut busy_until, mut previous_start) = (began_at.unwrap_or(f64::INFINITY), f64::INFINITY);
    let (mut is_work_under_way, mut has_written, mut has_loaded) = (false, false, began_at.is_some());
    for (index, step) in steps.iter_mut().enumerate() {
        let start = step.started_at.millis() as f64;
        let gap_ms = (start - busy_until).max(0.0);
        // Starts are rounded down to a millisecond.
        let overlaps = start > 0.0 && previous_start <= start && start + 1.0 < busy_until;
        let longest = match step.call() {
            Some(call) if is_work_under_way || (has_written && asks_for_state(call, step.answer())) => LONGEST_PACE_MS,
            Some(call) if has_written && began_at.is_some() && call.seems_to_read() && !call.is_read_only() => {
                LONGEST_READ_PACE_MS
            }
            _ if has_loaded => AFTER_LOAD_MS,
            Some(_) => 0.0,
            None => BEFORE_ACTION_MS,
        };
        let overlap_ms = overlaps.then_some(start - previous_start);
        step.timing = Timing { gap_ms, pace_ms: gap_ms.min(longest), overlap_ms, ..step.timing };

        busy_until = if index == 0 { step.ended_at() } else { busy_until.max(step.ended_at()) };
        previous_start = start;
        has_written |= !step.call().is_some_and(Call::is_read_only);
        has_loaded = step.loads_page();
        is_work_under_way = step.answer().is_some_and(tells_of_work);
    }
}

fn asks_for_state(call: &Call, answer: Option<&Value>) -> bool {
    let mut tells_state = false;
    for_each_leaf(answer.unwrap_or_default(), "", &mut |pointer, _| {
        let mut name = field_names(pointer).next().unwrap_or_default().into_iter();
        tells_state |= pointer.matches('/').count() <= 4 && name.any(|word| lists(TELLS_STATE, &word));
    });
    tells_state || words(&call.tool).iter().any(|word| lists(ASKS_FOR_STATE, word))
}

/// Whether an answer says that some work has begun and is not done.
fn tells_of_work(answer: &Value) -> bool {
    let mut found = false;
    for_each_leaf(answer, "", &mut |pointer, leaf| {
        let said = match leaf {
            Value::String(text) if text.len() <= 80 => words(text),
            Value::Bool(true) => field_names(pointer).next().unwrap_or_default(),
            _ => return,
        };
        found |= said.iter().any(|word| lists(UNDER_WAY, word));
    });
    found
}
