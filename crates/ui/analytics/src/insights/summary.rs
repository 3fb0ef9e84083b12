//! Count, error rate and percentiles, for each tool and for all together.

use crate::insights::chart::Histogram;
use crate::insights::{Call, Columns, Ending, Span};

const ACTIVITY_BUCKETS: usize = 20;
/// Under 1 ms, under 2 ms, under 4 ms and so on; the last takes 16 s and more.
const DURATION_BUCKETS: usize = 16;

/// The figures of a set of calls. Rates and durations cover the calls that ended as `ok` or `error`.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    pub count: usize,
    pub errors: usize,
    /// From 0 to 1.
    pub error_rate: Option<f64>,
    pub p50: Option<f64>,
    pub p95: Option<f64>,
    /// Calls over the time that the whole summary covers.
    pub activity: Histogram,
    /// Calls by duration, on a doubling scale.
    pub durations: Histogram,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub total: Figures,
    /// By name, so that rows keep their place as calls come in.
    pub tools: Vec<(String, Figures)>,
}

impl Summary {
    /// Takes time in proportion to the number of calls.
    pub fn of(columns: &Columns) -> Self {
        let span = Span::around(columns.started_at.iter().copied());
        let mut total = Tally::new();
        let (names, places) = columns.busiest();
        let mut tallies: Vec<Tally> = names.iter().map(|_| Tally::new()).collect();
        for call in columns.calls() {
            let moment = span.bucket(call.started_at, ACTIVITY_BUCKETS);
            total.add(call, moment);
            if let Some(place) = places[call.tool] {
                tallies[place].add(call, moment);
            }
        }
        let tools = names.into_iter().zip(tallies).map(|(name, tally)| (name.to_owned(), tally.finish())).collect();
        Self { total: total.finish(), tools }
    }
}

struct Tally {
    figures: Figures,
    /// The bits of each duration, which order as the durations do because none is negative.
    durations: Vec<u64>,
}

impl Tally {
    fn new() -> Self {
        let (activity, durations) = (Histogram::new(ACTIVITY_BUCKETS), Histogram::new(DURATION_BUCKETS));
        let figures = Figures { count: 0, errors: 0, error_rate: None, p50: None, p95: None, activity, durations };
        Self { figures, durations: Vec::new() }
    }

    fn add(&mut self, call: Call, moment: usize) {
        self.figures.count += 1;
        self.figures.errors += usize::from(call.ending == Ending::Error);
        self.figures.activity.count(moment, call.ending);
        if call.ending != Ending::Unfinished {
            let duration = if call.duration_ms > 0.0 { call.duration_ms } else { 0.0 };
            let doublings = (duration as u32).checked_ilog2().map_or(0, |log| log as usize + 1);
            self.figures.durations.count(doublings.min(DURATION_BUCKETS - 1), call.ending);
            self.durations.push(duration.to_bits());
        }
    }

    fn finish(mut self) -> Figures {
        let finished = self.durations.len();
        Figures {
            error_rate: (finished > 0).then(|| self.figures.errors as f64 / finished as f64),
            p50: self.percentile(50),
            p95: self.percentile(95),
            ..self.figures
        }
    }

    /// By nearest rank, so it is always the duration of a real call.
    fn percentile(&mut self, percent: usize) -> Option<f64> {
        let rank = (self.durations.len() * percent).div_ceil(100).checked_sub(1)?;
        Some(f64::from_bits(*self.durations.select_nth_unstable(rank).1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        for (count, p50, p95) in [(1, 1.0, 1.0), (2, 1.0, 2.0), (20, 10.0, 19.0), (100, 50.0, 95.0), (101, 51.0, 96.0)]
        {
            let calls: Vec<_> = (1..=count).rev().map(|ms| (0, 0.0, f64::from(ms), 0)).collect();
            let total = Summary::of(&Columns::of(&["a"], &calls)).total;
            assert_eq!((total.p50, total.p95), (Some(p50), Some(p95)), "{count} calls");
        }
    }

    #[test]
    fn unfinished_calls_count_but_have_no_rate_or_duration() {
        let calls = [(0, 0.0, 4.0, 0), (0, 1.0, 8.0, 1), (0, 2.0, 9000.0, 3), (1, 3.0, 0.0, 2)];
        let summary = Summary::of(&Columns::of(&["pay", "hang", "filtered_out"], &calls));
        let rows: Vec<_> = summary.tools.iter().map(|(name, f)| (&**name, f.count, f.error_rate, f.p95)).collect();
        assert_eq!(rows, [("hang", 1, None, None), ("pay", 3, Some(0.5), Some(8.0))]);
        assert_eq!((summary.total.count, summary.total.errors), (4, 1));
    }

    #[test]
    fn odd_durations_stay_on_the_scale() {
        let calls = [-5.0, f64::NAN, 0.4, 1.0, 3.9, 1e300].map(|ms| (0, 0.0, ms, 0));
        let total = Summary::of(&Columns::of(&["a"], &calls)).total;
        assert_eq!(total.durations.calls, [3, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
        assert_eq!(total.p50, Some(0.4));
    }
}
