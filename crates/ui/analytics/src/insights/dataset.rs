use machvive_model::{Status, query::CallColumns};
use std::cmp::Reverse;

/// How many tools get a row or a lane of their own. An imported file may name any number.
pub const MOST_TOOLS: usize = 200;

/// What statistics need of a call.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// Milliseconds since 1970.
    pub started_at: f64,
    pub duration_ms: f64,
    pub status: Status,
    /// An index into the dataset's `tools`.
    pub tool: usize,
}

impl Call {
    /// Whether the tool itself ended it. Any other call has neither a verdict nor a duration of the tool's own.
    pub fn is_finished(self) -> bool {
        matches!(self.status, Status::Ok | Status::Error)
    }
}

/// The calls that a chart covers.
#[derive(Debug, Default)]
pub struct Dataset {
    /// Oldest first.
    pub calls: Vec<Call>,
    pub tools: Vec<String>,
}

impl From<CallColumns> for Dataset {
    fn from(CallColumns { started_at, duration_ms, status, tool, tools }: CallColumns) -> Self {
        let call = |at: usize| Call {
            started_at: started_at[at],
            duration_ms: duration_ms[at],
            status: status[at],
            tool: tool[at] as usize,
        };
        Self { calls: (0..tool.len()).map(call).collect(), tools }
    }
}

impl Dataset {
    /// For each of the busiest tools, the positions of its latest `most` calls, newest first.
    pub fn latest_of_each_tool(&self, most: usize) -> Vec<Vec<usize>> {
        let (names, places) = self.busiest();
        let mut latest = vec![Vec::new(); names.len()];
        for (position, call) in self.calls.iter().enumerate().rev() {
            if let Some(place) = places[call.tool].filter(|&place| latest[place].len() < most) {
                latest[place].push(position);
            }
        }
        latest
    }

    /// The [`MOST_TOOLS`] tools with the most calls, in order of name, and each tool's place among them.
    pub(super) fn busiest(&self) -> (Vec<&str>, Vec<Option<usize>>) {
        let mut counts = vec![0_u32; self.tools.len()];
        self.calls.iter().for_each(|call| counts[call.tool] += 1);
        let mut busiest: Vec<usize> = (0..self.tools.len()).filter(|&tool| counts[tool] > 0).collect();
        busiest.sort_by_key(|&tool| Reverse(counts[tool]));
        busiest.truncate(MOST_TOOLS);
        busiest.sort_by_key(|&tool| &self.tools[tool]);
        let mut places = vec![None; self.tools.len()];
        busiest.iter().enumerate().for_each(|(place, &tool)| places[tool] = Some(place));
        (busiest.into_iter().map(|tool| self.tools[tool].as_str()).collect(), places)
    }
}

#[cfg(test)]
impl Dataset {
    /// From `(tool, started_at, duration_ms, status)`.
    pub(super) fn of(tools: &[&str], calls: &[(usize, f64, f64, Status)]) -> Self {
        let call = |&(tool, started_at, duration_ms, status)| Call { started_at, duration_ms, status, tool };
        Self { calls: calls.iter().map(call).collect(), tools: tools.iter().map(|&tool| tool.to_owned()).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_limit_the_busiest_tools_are_kept() {
        let names: Vec<String> = (0..1000).map(|tool| format!("tool{tool:03}")).collect();
        let calls: Vec<_> = (0..1000).chain([999]).map(|tool| (tool, 0.0, 0.0, Status::Ok)).collect();
        let dataset = Dataset::of(&names.iter().map(String::as_str).collect::<Vec<_>>(), &calls);
        let (kept, places) = dataset.busiest();
        assert_eq!((kept.len(), kept[0], kept[MOST_TOOLS - 1]), (MOST_TOOLS, "tool000", "tool999"));
        assert_eq!((places[999], places[500]), (Some(MOST_TOOLS - 1), None));
    }

    #[test]
    fn a_rare_tool_keeps_its_latest_calls_beside_a_busy_one() {
        let dataset = Dataset::of(&["rare", "busy"], &[0, 1, 1, 1].map(|tool| (tool, 0.0, 0.0, Status::Ok)));
        assert_eq!(dataset.latest_of_each_tool(2), [vec![3, 2], vec![0]]);
    }
}
