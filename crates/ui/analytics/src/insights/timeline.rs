//! Calls and registrations along one axis of time, with a lane for each tool.

use crate::insights::chart::Histogram;
use crate::insights::{Dataset, Span};
use machvive_model::Status;
use machvive_model::query::{RegistrationEvent, RegistrationKind};

/// How many steps a lane has. Drawing costs the same for ten calls as for a hundred thousand.
pub const STEPS: usize = 160;
const ACTIVITY_BUCKETS: usize = 64;

/// For each step of time, what one tool was doing.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub tool: String,
    pub count: usize,
    pub registered: [bool; STEPS],
    pub ok: [bool; STEPS],
    pub failed: [bool; STEPS],
    pub unfinished: [bool; STEPS],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    pub span: Span,
    pub activity: Histogram,
    /// By the tool's name.
    pub lanes: Vec<Lane>,
}

impl Timeline {
    /// Covers `span` if there is one, else every call and registration. `registrations` are oldest first.
    pub fn of(dataset: &Dataset, registrations: &[RegistrationEvent], span: Option<Span>) -> Self {
        let span = span.unwrap_or_else(|| {
            let ends = dataset.calls.iter().flat_map(|call| [call.started_at, call.started_at + call.duration_ms]);
            Span::around(ends.chain(registrations.iter().map(|event| event.at)))
        });
        let mut activity = Histogram::new(ACTIVITY_BUCKETS);
        let (names, places) = dataset.busiest();
        let mut lanes: Vec<Lane> = names.into_iter().map(Lane::new).collect();
        for call in dataset.calls.iter() {
            activity.count(span.bucket(call.started_at, ACTIVITY_BUCKETS), call.status);
            let Some(lane) = places[call.tool].map(|place| &mut lanes[place]) else { continue };
            lane.count += 1;
            let marks = match call.status {
                Status::Ok => &mut lane.ok,
                Status::Error => &mut lane.failed,
                _ => &mut lane.unfinished,
            };
            let first = span.bucket(call.started_at, STEPS);
            marks[first..=span.bucket(call.started_at + call.duration_ms, STEPS).max(first)].fill(true);
        }
        for event in registrations.iter().filter(|event| event.at <= span.to) {
            let registered = event.kind == RegistrationKind::Registered;
            // A tool that came and went within one step keeps that step.
            let step = span.bucket(event.at, STEPS) + usize::from(!registered && event.at >= span.from);
            lane_of(&mut lanes, &event.tool).registered[step..].fill(registered);
        }
        lanes.retain(|lane| lane.count > 0 || lane.registered.contains(&true));
        Self { span, activity, lanes }
    }
}

impl Lane {
    fn new(tool: &str) -> Self {
        let off = [false; STEPS];
        Self { tool: tool.to_owned(), count: 0, registered: off, ok: off, failed: off, unfinished: off }
    }
}

fn lane_of<'a>(lanes: &'a mut Vec<Lane>, tool: &str) -> &'a mut Lane {
    let place = lanes.binary_search_by(|lane| lane.tool.as_str().cmp(tool)).unwrap_or_else(|place| {
        lanes.insert(place, Lane::new(tool));
        place
    });
    &mut lanes[place]
}

/// The position, oldest first, of the call of `tool` that is closest to a moment, if one is within `reach` of it.
pub fn nearest_call(dataset: &Dataset, tool: &str, at: f64, reach: f64) -> Option<usize> {
    let tool = dataset.tools.iter().position(|name| name == tool)?;
    let calls = dataset.calls.iter().enumerate().filter(|(_, call)| call.tool == tool);
    calls
        .map(|(position, call)| (position, (call.started_at - at).max(at - call.started_at - call.duration_ms)))
        .filter(|&(_, distance)| distance <= reach)
        .min_by(|left, right| left.1.total_cmp(&right.1))
        .map(|(position, _)| position)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::insights::chart::blocks;

    const SPAN: Option<Span> = Some(Span { from: 0.0, to: STEPS as f64 });

    fn event(tool: &str, registered: bool, at: f64) -> RegistrationEvent {
        let kind = if registered { RegistrationKind::Registered } else { RegistrationKind::Unregistered };
        RegistrationEvent { tool: tool.to_owned(), kind, at }
    }

    #[test]
    fn a_call_covers_its_duration_in_the_lane_of_its_tool() {
        let dataset = Dataset::of(
            &["search", "pay"],
            &[(0, 10.0, 0.0, Status::Ok), (1, 20.0, 9.5, Status::Error), (0, 150.0, 500.0, Status::Pending)],
        );
        let lanes = Timeline::of(&dataset, &[], SPAN).lanes;
        assert_eq!((&*lanes[0].tool, blocks(&lanes[0].failed)), ("pay", "M20 0h10v100h-10z".to_owned()));
        assert_eq!(blocks(&lanes[1].ok), "M10 0h1v100h-1z");
        assert_eq!(blocks(&lanes[1].unfinished), "M150 0h10v100h-10z");
    }

    #[test]
    fn a_tool_is_drawn_for_as_long_as_it_was_registered() {
        let events = [
            event("gone_before", true, -9.0),
            event("gone_before", false, -5.0),
            event("checkout", true, 10.0),
            event("checkout", false, 10.2),
            event("checkout", true, 100.0),
            event("later", true, 999.0),
        ];
        let lanes = Timeline::of(&Dataset::default(), &events, SPAN).lanes;
        assert_eq!(lanes.len(), 1);
        assert_eq!(blocks(&lanes[0].registered), "M10 0h1v100h-1zM100 0h60v100h-60z");
    }

    #[test]
    fn without_a_span_it_covers_calls_to_their_end_and_registrations() {
        let dataset = Dataset::of(&["a"], &[(0, 100.0, 50.0, Status::Ok)]);
        assert_eq!(Timeline::of(&dataset, &[event("a", true, 40.0)], None).span, Span { from: 40.0, to: 150.0 });
    }

    #[test]
    fn a_click_finds_the_nearest_call_of_that_tool() {
        let dataset = Dataset::of(
            &["a", "b"],
            &[(0, 0.0, 40.0, Status::Ok), (1, 50.0, 0.0, Status::Ok), (0, 60.0, 0.0, Status::Ok)],
        );
        let found = [20.0, 44.0, 50.0, 57.0].map(|at| nearest_call(&dataset, "a", at, 5.0));
        assert_eq!(found, [Some(0), Some(0), None, Some(2)]);
    }
}
