/// A stretch of time, in milliseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub from: f64,
    pub to: f64,
}

impl Span {
    /// The shortest span, of at least 10 ms, that holds every moment.
    pub fn around(moments: impl IntoIterator<Item = f64>) -> Self {
        let (from, to) = moments.into_iter().fold((f64::MAX, f64::MIN), |(from, to), at| (from.min(at), to.max(at)));
        let from = if from > to { 0.0 } else { from };
        Self { from, to: to.max(from + 10.0) }
    }

    pub fn length(self) -> f64 {
        self.to - self.from
    }

    /// Which of `buckets` equal parts holds a moment. Moments outside go to the nearer end.
    pub fn bucket(self, at: f64, buckets: usize) -> usize {
        (((at - self.from) * buckets as f64 / self.length()) as usize).min(buckets - 1)
    }

    /// The first and the last whole millisecond that [`Self::bucket`] puts into a bucket.
    pub fn part(self, bucket: usize, buckets: usize) -> Self {
        let start = |bucket: usize| self.from + (self.length() * bucket as f64 / buckets as f64).ceil();
        Self { from: start(bucket), to: if bucket + 1 == buckets { self.to } else { start(bucket + 1) - 1.0 } }
    }

    /// The moment at a fraction of the way.
    pub fn at(self, fraction: f64) -> f64 {
        self.from + self.length() * fraction
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_never_empty() {
        assert_eq!(Span::around([]), Span { from: 0.0, to: 10.0 });
        assert_eq!(Span::around([5.0]), Span { from: 5.0, to: 15.0 });
        assert_eq!(Span::around([90.0, -20.0, 40.0]), Span { from: -20.0, to: 90.0 });
    }

    #[test]
    fn every_moment_has_a_bucket() {
        let span = Span { from: 100.0, to: 200.0 };
        let buckets = [0.0, 100.0, 149.0, 150.0, 200.0, 900.0, f64::NAN].map(|at| span.bucket(at, 10));
        assert_eq!(buckets, [0, 0, 4, 5, 9, 9, 0]);
    }

    #[test]
    fn a_part_holds_exactly_the_moments_of_its_bucket() {
        for length in 10..200 {
            let span = Span { from: 1.8e12, to: 1.8e12 + f64::from(length) };
            for at in (0..=length).map(|offset| span.from + f64::from(offset)) {
                let holders: Vec<_> =
                    (0..20).filter(|&n| span.part(n, 20).from <= at && at <= span.part(n, 20).to).collect();
                assert_eq!(holders, [span.bucket(at, 20)]);
            }
        }
    }
}
