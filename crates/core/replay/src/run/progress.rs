//! How far a replay has come: all that it takes across a navigation.

use std::collections::BTreeSet;

use machvive_flow::Millis;
use machvive_model::Effects;
use machvive_model::replay::Difference;
use serde::{Deserialize, Serialize};

use super::carry::Carried;
use super::finding::Finding;
use super::texts::WantedText;
use super::watch::Watch;
use super::writes::MovedWrites;
use super::{Answer, Replay};
use crate::ignore::Ignore;

/// A replay's state, but for its findings. It holds live values unmasked, and no secret that was given.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    pub(super) carried: Carried,
    pub(super) may_write: bool,
    pub(super) watch: Watch,
    pub(super) flow: FlowRun,
    /// The steps that have begun and have no finding yet. More than one, where they overlap.
    pub(super) begun: Vec<Begun>,
    /// Those of them whose call or gesture is not over, by their index in the plan.
    pub(super) running: BTreeSet<usize>,
    /// When the latest step began, and when the latest ended.
    pub(super) began_at: Millis,
    pub(super) ended_at: Millis,
    /// When the page had done all that is expected of the current steps.
    pub(super) settled_at: Option<Millis>,
    /// When the driver last found the page too busy to be idle.
    pub(super) busy_at: Millis,
    /// Since when the next step's tool or target is looked for.
    pub(super) sought_since: Option<Millis>,
    /// When a gesture was last tried, and when the page's text was last read.
    pub(super) tried_at: Millis,
    pub(super) text_read_at: Millis,
    /// The page made the latest step's call, and so may make the next.
    pub(super) follows_page_call: bool,
    /// The calls that the page made by itself since our last step.
    pub(super) page_calls: Vec<PageCall>,
    /// The tools that the probe saw it call. A driver may see nothing else of such a call.
    pub(super) called: Vec<String>,
    pub(super) called_at: Millis,
    /// The page was loaded again before the user was asked for secrets.
    pub(super) has_unasked_secrets: bool,
    pub(super) doubt: Option<String>,
    ignored: Vec<String>,
}

/// The state of the current flow.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct FlowRun {
    /// An index into `Plan::flows`. `None` before the first.
    pub index: Option<usize>,
    pub is_open: bool,
    pub began_at: Millis,
    pub start_url: String,
    /// What went wrong as its first page opened, which is no step's doing.
    pub opening: Effects,
    /// What is new in that, until the first step's report takes it.
    pub opening_finding: Option<Finding>,
    /// A step has differed, so later ones are likely to, and get less time.
    pub has_failed: bool,
    /// The tools that were waited for in vain.
    pub missed: Vec<String>,
    pub writes: MovedWrites,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Begun {
    pub finding: Finding,
    /// How many of its notes were known before the call.
    pub notes_before: usize,
    /// When it first began, and when its latest call did.
    pub first_at: Millis,
    pub began_at: Millis,
    /// When the running call is given up.
    pub deadline: Millis,
    pub params: serde_json::Value,
    /// The tool on the page is read-only.
    pub may_repeat: bool,
    /// The answers that differed, while the call is made again.
    pub attempts: Vec<Finding>,
    pub repeat_at: Option<Millis>,
    /// The page made the call, under this number.
    pub page_call: Option<u64>,
    /// How many of the gestures that complete its form are done, and when the next may be.
    pub completed: usize,
    pub complete_at: Millis,
    /// The page went away in place of an answer.
    pub has_navigated: bool,
    pub has_hung: bool,
    pub lacks_write: bool,
    pub texts: Option<Vec<WantedText>>,
    /// What it should have removed or emptied, and the page still had when it was last read.
    #[serde(skip)]
    pub remains: Option<Vec<Difference>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PageCall {
    pub id: u64,
    pub tool: String,
    pub answer: Option<Answer>,
}

impl Replay {
    /// The replay's state, for [`Self::resume`] on the next page. It must be sealed before it is stored.
    pub fn progress(&self) -> (Progress, Vec<Finding>) {
        let ignored = self.ignored.iter().map(Ignore::to_string).collect();
        let mut progress = Progress { ignored, ..self.state.clone() };
        for begun in &mut progress.begun {
            begun.params.take();
        }
        (progress, self.findings.clone())
    }

    /// Takes up where a replay of the same recording left off.
    pub fn resume(&mut self, progress: Progress, findings: Vec<Finding>) {
        if findings.len() + progress.begun.len() > self.plan.steps.len() {
            return self.stop("The replay could not go on, as its recording has changed.");
        }
        (self.state, self.findings) = (progress, findings);
        self.state.carried.fit_to(&self.plan);
        for (link, value) in self.plan.links.iter().zip(&self.state.carried.values) {
            if let Some(value) = value.as_ref().filter(|_| machvive_mask::is_placeholder(&link.recorded)) {
                self.mask.learn(std::slice::from_ref(value));
            }
        }
        self.set_ignored(self.state.ignored.iter().filter_map(|rule| rule.parse().ok()).collect());
    }
}
