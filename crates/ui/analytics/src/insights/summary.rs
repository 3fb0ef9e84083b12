//! Count, error rate and percentiles, for each tool and for all together.

use crate::insights::chart::Histogram;
use crate::insights::{Call, Dataset, Span};
use machvive_model::Status;

pub const ACTIVITY_BUCKETS: usize = 20;
/// The milliseconds at which each bucket of durations begins. The last has no end.
pub const DURATION_BUCKETS: [f64; 14] =
    [0.0, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0, 5000.0, 10_000.0];

/// The figures of a set of calls. Rates and durations cover the calls that ended as `ok` or `error`.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    pub count: usize,
    pub errors: usize,
    /// From 0 to 1.
    pub error_rate: Option<f64>,
    pub p50: Option<f64>,
    pub p95: Option<f64>,
    pub max: Option<f64>,
    /// Calls over the summary's span.
    pub activity: Histogram,
    /// Calls in each of [`DURATION_BUCKETS`].
    pub durations: Histogram,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// From the first call's start to the last one's.
    pub span: Span,
    pub total: Figures,
    /// By name, so that rows keep their place as calls come in.
    pub tools: Vec<(String, Figures)>,
}

impl Summary {
    /// Takes time in proportion to the number of calls.
    pub fn of(dataset: &Dataset) -> Self {
        let span = Span::around(dataset.calls.iter().map(|call| call.started_at));
        let (names, places) = dataset.busiest();
        let mut calls_of_tools = vec![Vec::new(); names.len()];
        for &call in &dataset.calls {
            if let Some(place) = places[call.tool] {
                calls_of_tools[place].push(call);
            }
        }
        let tools = names.into_iter().zip(calls_of_tools).map(|(name, calls)| (name.into(), Figures::of(&calls, span)));
        Self { span, total: Figures::of(&dataset.calls, span), tools: tools.collect() }
    }
}

impl Figures {
    fn of(calls: &[Call], span: Span) -> Self {
        let mut activity = Histogram::new(ACTIVITY_BUCKETS);
        let mut durations = Histogram::new(DURATION_BUCKETS.len());
        let mut finished = Vec::new();
        for call in calls {
            activity.count(span.bucket(call.started_at, ACTIVITY_BUCKETS), call.status);
            if call.is_finished() {
                let duration = call.duration_ms.max(0.0);
                durations.count(DURATION_BUCKETS.partition_point(|&start| start <= duration) - 1, call.status);
                finished.push(duration);
            }
        }
        let errors = calls.iter().filter(|call| call.status == Status::Error).count();
        let error_rate = (!finished.is_empty()).then(|| errors as f64 / finished.len() as f64);
        let [p50, p95, max] = [50, 95, 100].map(|percent| percentile(&mut finished, percent));
        Self { count: calls.len(), errors, error_rate, p50, p95, max, activity, durations }
    }
}

/// By nearest rank, so it is always the duration of a real call.
fn percentile(durations: &mut [f64], percent: usize) -> Option<f64> {
    let rank = (durations.len() * percent).div_ceil(100).checked_sub(1)?;
    Some(*durations.select_nth_unstable_by(rank, f64::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        for (count, p50, p95) in [(1, 1.0, 1.0), (2, 1.0, 2.0), (20, 10.0, 19.0), (100, 50.0, 95.0), (101, 51.0, 96.0)]
        {
            let calls: Vec<_> = (1..=count).rev().map(|ms| (0, 0.0, f64::from(ms), Status::Ok)).collect();
            let total = Summary::of(&Dataset::of(&["a"], &calls)).total;
            assert_eq!([total.p50, total.p95, total.max], [p50, p95, count.into()].map(Some), "{count} calls");
        }
    }

    #[test]
    fn unfinished_calls_count_but_have_no_rate_or_duration() {
        let calls = [
            (0, 0.0, 4.0, Status::Ok),
            (0, 1.0, 8.0, Status::Error),
            (0, 2.0, 9000.0, Status::Cancelled),
            (1, 3.0, 0.0, Status::Pending),
        ];
        let summary = Summary::of(&Dataset::of(&["pay", "hang", "filtered_out"], &calls));
        let rows: Vec<_> = summary.tools.iter().map(|(name, f)| (&**name, f.count, f.error_rate, f.p95)).collect();
        assert_eq!(rows, [("hang", 1, None, None), ("pay", 3, Some(0.5), Some(8.0))]);
        assert_eq!((summary.total.count, summary.total.errors), (4, 1));
    }

    #[test]
    fn odd_durations_stay_on_the_scale() {
        let calls = [-5.0, f64::NAN, 0.4, 1.0, 3.9, 1e300].map(|ms| (0, 0.0, ms, Status::Ok));
        let total = Summary::of(&Dataset::of(&["a"], &calls)).total;
        assert_eq!(total.durations.calls, [3, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
        assert_eq!(total.p50, Some(0.4));
    }
}
