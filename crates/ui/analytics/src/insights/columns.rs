/// How many tools get a row or a lane of their own. An imported file may name any number.
pub const MOST_TOOLS: usize = 200;

/// How a call ended, as far as statistics care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Ok,
    Error,
    /// Pending, cancelled, interrupted or only seen: neither a verdict nor a duration of the tool's own.
    Unfinished,
}

/// One row of [`Columns`].
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub started_at: f64,
    pub duration_ms: f64,
    pub ending: Ending,
    pub tool: usize,
}

/// Calls as the log hands them over: one item of each column for each call, oldest first.
#[derive(Debug, Default)]
pub struct Columns {
    /// Milliseconds since 1970.
    pub started_at: Vec<f64>,
    pub duration_ms: Vec<f64>,
    /// 0 is ok and 1 is error.
    pub status: Vec<u8>,
    /// An index into `tools`.
    pub tool: Vec<u32>,
    pub tools: Vec<String>,
}

impl Columns {
    /// The calls, oldest first.
    pub fn calls(&self) -> impl Iterator<Item = Call> {
        let times = self.started_at.iter().zip(&self.duration_ms);
        times.zip(self.status.iter().zip(&self.tool)).map(|((&started_at, &duration_ms), (status, &tool))| Call {
            started_at,
            duration_ms,
            ending: match status {
                0 => Ending::Ok,
                1 => Ending::Error,
                _ => Ending::Unfinished,
            },
            tool: tool as usize,
        })
    }

    /// For each of the busiest tools, its latest `most` calls, as indices that count from the newest call.
    pub fn latest_of_each_tool(&self, most: usize) -> Vec<Vec<usize>> {
        let (names, places) = self.busiest();
        let mut latest = vec![Vec::new(); names.len()];
        for (age, &tool) in self.tool.iter().rev().enumerate() {
            if let Some(place) = places[tool as usize].filter(|&place| latest[place].len() < most) {
                latest[place].push(age);
            }
        }
        latest
    }

    /// The [`MOST_TOOLS`] tools with the most calls, in order of name, and each tool's place among them.
    pub(crate) fn busiest(&self) -> (Vec<&str>, Vec<Option<usize>>) {
        let mut counts = vec![0_u32; self.tools.len()];
        self.tool.iter().for_each(|&tool| counts[tool as usize] += 1);
        let mut by_count: Vec<usize> = Vec::new();
        for (tool, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            by_count.insert(by_count.partition_point(|&other| counts[other] >= count), tool);
            by_count.truncate(MOST_TOOLS);
        }
        let mut by_name: Vec<usize> = Vec::new();
        for tool in by_count {
            by_name.insert(by_name.partition_point(|&other| self.tools[other] < self.tools[tool]), tool);
        }
        let mut places = vec![None; self.tools.len()];
        by_name.iter().enumerate().for_each(|(place, &tool)| places[tool] = Some(place));
        (by_name.into_iter().map(|tool| self.tools[tool].as_str()).collect(), places)
    }
}

/// A stretch of time, in milliseconds since 1970. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub from: f64,
    pub to: f64,
}

impl Span {
    /// The shortest span, of at least 10 ms, that holds every moment.
    pub fn around(moments: impl Iterator<Item = f64>) -> Self {
        let (from, to) = moments.fold((f64::MAX, f64::MIN), |(from, to), at| (from.min(at), to.max(at)));
        let from = if from > to { 0.0 } else { from };
        Self { from, to: to.max(from + 10.0) }
    }

    pub fn length(self) -> f64 {
        self.to - self.from
    }

    /// Which of `buckets` equal parts holds a moment. Moments outside go to the nearer end.
    pub fn bucket(self, at: f64, buckets: usize) -> usize {
        (((at - self.from) / self.length() * buckets as f64) as usize).min(buckets - 1)
    }

    /// The moment at a fraction of the way.
    pub fn at(self, fraction: f64) -> f64 {
        self.from + self.length() * fraction
    }
}

#[cfg(test)]
impl Columns {
    /// From `(tool, started_at, duration_ms, status)`.
    pub(crate) fn of(tools: &[&str], calls: &[(u32, f64, f64, u8)]) -> Self {
        Self {
            tool: calls.iter().map(|call| call.0).collect(),
            started_at: calls.iter().map(|call| call.1).collect(),
            duration_ms: calls.iter().map(|call| call.2).collect(),
            status: calls.iter().map(|call| call.3).collect(),
            tools: tools.iter().map(|&tool| tool.to_owned()).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_never_empty() {
        assert_eq!(Span::around([].into_iter()), Span { from: 0.0, to: 10.0 });
        assert_eq!(Span::around([5.0].into_iter()), Span { from: 5.0, to: 15.0 });
        assert_eq!(Span::around([90.0, -20.0, 40.0].into_iter()), Span { from: -20.0, to: 90.0 });
    }

    #[test]
    fn past_the_limit_the_busiest_tools_are_kept() {
        let names: Vec<String> = (0..1000).map(|tool| format!("tool{tool:03}")).collect();
        let calls: Vec<_> = (0..1000).chain([999]).map(|tool| (tool, 0.0, 0.0, 0)).collect();
        let columns = Columns::of(&names.iter().map(String::as_str).collect::<Vec<_>>(), &calls);
        let (kept, places) = columns.busiest();
        assert_eq!((kept.len(), kept[0], kept[MOST_TOOLS - 1]), (MOST_TOOLS, "tool000", "tool999"));
        assert_eq!((places[999], places[500]), (Some(MOST_TOOLS - 1), None));
    }

    #[test]
    fn a_rare_tool_keeps_its_latest_calls_beside_a_busy_one() {
        let columns = Columns::of(&["rare", "busy"], &[0, 1, 1, 1].map(|tool| (tool, 0.0, 0.0, 0)));
        assert_eq!(columns.latest_of_each_tool(2), [vec![0, 1], vec![3]]);
    }

    #[test]
    fn every_moment_has_a_bucket() {
        let span = Span { from: 100.0, to: 200.0 };
        let buckets = [0.0, 100.0, 149.0, 150.0, 200.0, 900.0, f64::NAN].map(|at| span.bucket(at, 10));
        assert_eq!(buckets, [0, 0, 4, 5, 9, 9, 0]);
    }
}
