//! How a recording uses its server: what it reads and changes there, and whether it gets things that expire.

use std::collections::BTreeSet;

use machvive_mask::words;
use machvive_model::{Descriptor, Effects, Entry, Gesture, Recording, Request};

use super::role::lists;
use super::{Call, Plan};
use crate::address::Address;

/// The words of a path that name no data.
const COMMON: &str = "api json rest v";
/// What is sent to such a path is never read back by a page.
const TELEMETRY: &str = "analytics beacon collect envelope rum telemetry";
/// A `POST` to such an address may change data, but a page often sends it on a timer, by chance, or only to read.
const INCIDENTAL: &str = "alive analytics batch cgi collector csp csrf event events flags heartbeat impression \
    impressions ingest insights keepalive log logging logs metric metrics monitoring negotiate nextjs pageview ping \
    poll presence query refresh search session socket sockjs stats suggest telemetry token trace traces track tracking \
    tunnel vitals";

/// What a recording's steps do to the data on a server, as far as its requests show.
#[derive(Clone, Debug, Default)]
pub struct ServerUse {
    pub writes: bool,
    /// It writes over a WebSocket, so nothing tells which data it changes.
    writes_anywhere: bool,
    /// The words in the paths of its requests, such as `orders`.
    subjects: BTreeSet<String>,
}

impl ServerUse {
    /// With `is_mocked`, the recorded requests do not reach the server.
    pub fn of(recording: &Recording, is_mocked: bool) -> Self {
        let is_read_only = |call: &Entry| {
            recording.descriptor_of(call).is_some_and(|it| Descriptor::from_json(&it.to_string()).is_read_only())
        };
        let mut found = Self::default();
        for call in &recording.entries {
            match call.effects.as_deref().filter(|_| !call.edited) {
                Some(effects) => found.add(effects, !is_read_only(call), true, is_mocked),
                // Nothing is known of it but what its tool says.
                None => found.writes |= !is_read_only(call),
            }
        }
        for flow in &recording.flows {
            flow.opening.iter().for_each(|opening| found.add(opening, false, false, is_mocked));
            flow.actions.iter().for_each(|it| found.add(&it.effects, true, may_submit(&it.gesture), is_mocked));
        }
        found
    }

    fn add(&mut self, effects: &Effects, may_write: bool, may_submit: bool, is_mocked: bool) {
        let requests = || effects.requests.iter().filter(|request| !is_mocked && !request.resource);
        let subjects = requests().flat_map(|request| words(Address::new(&request.url).path));
        self.subjects.extend(subjects.filter(|word| !lists(COMMON, word)));
        // A form's method is not recorded. One that is sent by GET lands on an address with a query.
        let loaded = effects.landed.as_ref().filter(|landed| landed.status.is_some());
        let may_post = may_submit && loaded.is_some_and(|landed| Address::new(&landed.url).query.is_empty());
        self.writes |= may_write && (effects.socket || may_post || requests().any(changes_data));
        self.writes_anywhere |= may_write && effects.socket;
    }

    /// Whether the two may give other results if they run at once, or in the other order.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let shares_data = self.writes_anywhere || other.writes_anywhere || !self.subjects.is_disjoint(&other.subjects);
        (self.writes && other.writes) || ((self.writes || other.writes) && shares_data)
    }
}

impl Plan {
    /// The requests by which the step at `index` changed data, and which it must therefore send again.
    pub fn required_writes(&self, index: usize) -> impl Iterator<Item = &Request> {
        let step = &self.steps[index];
        let effects = step.effects.iter().filter(|_| !step.call().is_some_and(Call::is_read_only));
        effects.flat_map(|effects| &effects.requests).filter(move |request| {
            let has_worked = request.status.is_some_and(|status| status < 400);
            let is_plainly_write = request.method != "POST" || request.status == Some(201);
            has_worked && changes_data(request) && (is_plainly_write || self.is_deliberate_post(index, request))
        })
    }

    /// Trackers, heartbeats and searches use `POST` too, and a run may do without those.
    fn is_deliberate_post(&self, index: usize, post: &Request) -> bool {
        let (step, Address { origin, path, .. }) = (&self.steps[index], Address::new(&post.url));
        let subdomain = origin.split_once('.').filter(|(_, rest)| rest.contains('.')).map_or("", |(first, _)| first);
        let is_incidental = words(path).iter().chain(&words(subdomain)).any(|word| lists(INCIDENTAL, word));
        let may_be_query = is_graphql(post) && !sent_text(post).is_some_and(|text| text.contains("mutation"));
        // What a page also sends while nobody changes anything, it sends by itself.
        let is_routine = || {
            let flow = &self.flows[step.flow];
            let reads = self.steps[flow.steps.clone()].iter().filter(|it| it.call().is_some_and(Call::is_read_only));
            let idle = flow.opening.iter().chain(reads.filter_map(|read| read.effects.as_ref()));
            idle.flat_map(|it| &it.requests).any(|other| other.method == "POST" && other.url == post.url)
        };
        // Another site is the app's backend, and no tracker, if the page also reads from it.
        let is_read_beside = |other: &Request| {
            let other_address = Address::new(&other.url);
            let has_same_root = other_address.path.split('/').nth(1) == path.split('/').nth(1);
            other.method == "GET" && other_address.origin == origin && has_same_root
        };
        let is_own = || site_of(origin) == site_of(&step.origin) || self.requests().any(is_read_beside);
        !post.keepalive && !is_incidental && !may_be_query && (is_graphql(post) || !is_routine()) && is_own()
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

/// Whether a request may change data that a page can read back.
pub(crate) fn changes_data(request: &Request) -> bool {
    let is_query = || {
        is_graphql(request)
            && sent_text(request).is_some_and(|text| text.contains("\"query\"") && !text.contains("mutation"))
    };
    let is_telemetry = || words(Address::new(&request.url).path).iter().any(|word| lists(TELEMETRY, word));
    !lists("GET HEAD OPTIONS", &request.method) && !is_query() && !is_telemetry()
}

fn is_graphql(request: &Request) -> bool {
    words(Address::new(&request.url).path).last().is_some_and(|word| word == "graphql")
}

fn sent_text(request: &Request) -> Option<&str> {
    request.sent.as_ref()?.text.as_deref()
}

/// The last two labels of an origin's host, which `shop.example` and `api.shop.example` share.
fn site_of(origin: &str) -> Vec<&str> {
    let host = origin.rsplit('/').next().unwrap_or_default();
    host.split(':').next().unwrap_or_default().rsplit('.').take(2).collect()
}

fn may_submit(gesture: &Gesture) -> bool {
    match gesture {
        Gesture::Click { target, .. } => target.role.as_deref() != Some("link"),
        other => other.target().is_some(),
    }
}
