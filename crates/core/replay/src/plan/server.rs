//! How a recording uses its server: what it reads and changes there, and whether it gets things that expire.

use std::collections::BTreeSet;

use machvive_mask::words;
use machvive_model::{Gesture, Request};

use super::role::lists;
use super::{Call, Plan, Step, StepKind};
use crate::address::Address;

/// The words of a path that name no data.
const COMMON: &str = "api json rest v";
/// What is sent to such a path is never read back by a page.
const TELEMETRY: &str = "analytics beacon collect envelope rum telemetry";

/// What a recording's steps do to the data on a server, as far as its requests show.
#[derive(Clone, Debug, Default)]
pub struct ServerUse {
    pub writes: bool,
    /// The words in the paths of its requests, such as `orders`.
    subjects: BTreeSet<String>,
}

impl ServerUse {
    /// Whether the two may give other results if they run at once, or in the other order.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        (self.writes && other.writes) || ((self.writes || other.writes) && !self.subjects.is_disjoint(&other.subjects))
    }
}

impl Plan {
    /// With `is_mocked`, the recorded requests do not reach the server.
    pub fn server_use(&self, is_mocked: bool) -> ServerUse {
        let writes = |step: &Step| {
            let sends = !is_mocked && step.effects.iter().flat_map(|it| &it.requests).any(changes_data);
            // Of a call without effects nothing is known but what its tool says.
            !step.call().is_some_and(Call::is_read_only) && (sends || step.effects.is_none() || may_post_form(step))
        };
        let subjects = self.requests().filter(|_| !is_mocked).flat_map(|it| words(Address::new(&it.url).path));
        ServerUse {
            writes: self.steps.iter().any(writes),
            subjects: subjects.filter(|it| !lists(COMMON, it)).collect(),
        }
    }

    /// Whether the page got a token or an expiry from its server, which it may then check against its own clock.
    pub fn gets_expiring_data(&self) -> bool {
        let answers = self.requests().filter_map(|request| request.received.as_ref()?.text.as_ref());
        answers
            .map(|text| text.to_ascii_lowercase())
            .any(|text| ["expir", "token", "jwt"].iter().any(|it| text.contains(it)))
    }

    fn requests(&self) -> impl Iterator<Item = &Request> {
        let openings = self.flows.iter().filter_map(|flow| flow.opening.as_ref());
        let effects = openings.chain(self.steps.iter().filter_map(|step| step.effects.as_ref()));
        effects.flat_map(|it| &it.requests).filter(|request| !request.resource)
    }
}

fn changes_data(request: &Request) -> bool {
    let words = words(Address::new(&request.url).path);
    let sent = request.sent.as_ref().and_then(|body| body.text.as_ref());
    let is_query = words.last().is_some_and(|it| it == "graphql")
        && sent.is_some_and(|text| text.contains("\"query\"") && !text.contains("mutation"));
    !lists("GET HEAD OPTIONS", &request.method) && !is_query && !words.iter().any(|word| lists(TELEMETRY, word))
}

/// A form's method is not recorded. One that is sent by GET lands on an address with a query.
fn may_post_form(step: &Step) -> bool {
    let is_plain_move = match &step.kind {
        StepKind::Action(act) => match &act.gesture {
            Gesture::Click { target, .. } => target.role.as_deref() == Some("link"),
            other => other.target().is_none(),
        },
        StepKind::Call(_) => false,
    };
    step.loads_page() && !is_plain_move && step.landing().is_some_and(|url| Address::new(url).query.is_empty())
}
