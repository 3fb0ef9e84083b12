//! Counts as bars and SVG paths.

use std::fmt::Write;

use machvive_model::Status;

/// The height of a chart's `viewBox`.
pub const HEIGHT: u32 = 100;
/// How much of the `viewBox`'s width each bar takes, with its gap.
pub const PITCH: usize = 10;
/// One call beside thousands still shows.
const LEAST_HEIGHT: u32 = 8;

/// How many calls fell into each bucket, and how many of those failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    pub calls: Vec<u32>,
    pub errors: Vec<u32>,
}

impl Histogram {
    pub fn new(buckets: usize) -> Self {
        Self { calls: vec![0; buckets], errors: vec![0; buckets] }
    }

    pub fn count(&mut self, bucket: usize, status: Status) {
        self.calls[bucket] += 1;
        self.errors[bucket] += u32::from(status == Status::Error);
    }

    pub fn peak(&self) -> u32 {
        self.calls.iter().copied().max().unwrap_or(0)
    }

    /// The bars of all calls, and the bars of errors to draw over them, on one scale.
    pub fn paths(&self) -> [String; 2] {
        [&self.calls, &self.errors].map(|counts| bars(counts, self.peak()))
    }
}

/// The heights of a bar and of its errors. A short bar is all red only if all its calls failed.
pub fn stacked_heights(calls: u32, errors: u32, peak: u32) -> [u32; 2] {
    let whole = bar_height(calls, peak);
    let room = if errors < calls { whole - LEAST_HEIGHT / 2 } else { whole };
    [whole, bar_height(errors, peak).min(room)]
}

/// From 0 to [`HEIGHT`].
fn bar_height(count: u32, peak: u32) -> u32 {
    if count == 0 { 0 } else { (count * HEIGHT / peak).max(LEAST_HEIGHT) }
}

fn bars(counts: &[u32], peak: u32) -> String {
    let mut path = String::new();
    for (bucket, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let height = bar_height(count, peak);
        _ = write!(path, "M{} {HEIGHT}v-{height}h8v{height}z", bucket * PITCH + 1);
    }
    path
}

/// One full-height block for each run of buckets that are on.
pub fn blocks(on: &[bool]) -> String {
    let mut path = String::new();
    let mut start = 0;
    for run in on.chunk_by(|left, right| left == right) {
        if run[0] {
            _ = write!(path, "M{start} 0h{0}v{HEIGHT}h-{0}z", run.len());
        }
        start += run.len();
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_share_the_scale_of_calls_and_a_rare_one_still_shows() {
        let histogram = Histogram { calls: vec![1000, 0, 500], errors: vec![1, 0, 250] };
        let [calls, errors] = histogram.paths();
        assert_eq!(calls, "M1 100v-100h8v100zM21 100v-50h8v50z");
        assert_eq!(errors, "M1 100v-8h8v8zM21 100v-25h8v25z");
    }

    #[test]
    fn a_short_bar_still_shows_the_calls_that_worked() {
        let heights = [(0, 0), (5, 0), (5, 1), (5, 5)].map(|(calls, errors)| stacked_heights(calls, errors, 1000));
        assert_eq!(heights, [[0, 0], [8, 0], [8, 4], [8, 8]]);
    }

    #[test]
    fn no_calls_draw_nothing() {
        assert_eq!(Histogram::new(3).paths(), ["", ""]);
    }

    #[test]
    fn neighbours_join_into_one_block() {
        assert_eq!(blocks(&[true, true, false, true]), "M0 0h2v100h-2zM3 0h1v100h-1z");
    }
}
