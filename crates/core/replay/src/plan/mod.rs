//! What a recording asks of a replay: its steps, the values that pass between them, and the secrets that it lacks.

mod flows;
mod links;
pub mod place;
pub(crate) mod role;
mod secrets;
mod server;
mod step;
mod template;
pub(crate) mod timing;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub use flows::{leave_out_replays, leave_out_return, split};
pub use links::{Link, Source};
use machvive_mask as mask;
use machvive_model::{self as model, Action, Descriptor, Effects, Entry, Flow, Recording, Start, Time};
use rustc_hash::{FxHashMap, FxHashSet};
pub use secrets::Secret;
pub use server::ServerUse;
pub(crate) use server::changes_data;
pub use step::{Act, Call, Step, StepKind};
pub use template::{Input, Slot, Supply, Template, wants_number};
pub use timing::Timing;

use crate::address::Address;
use crate::expect::counters::Counters;
use crate::expect::{Expectation, Pattern};
use crate::values::field_names;
use links::Linker;

/// Of the links with one text, such as `1`, only this many of the latest are considered.
const MOST_CANDIDATES: usize = 32;

/// A frame's first call starts its recorder, and that time is no part of the call's duration.
const CALL_START_MS: f64 = 250.0;

/// A recording, read for replay.
pub struct Plan {
    pub flows: Vec<PlannedFlow>,
    /// The steps of each flow in turn.
    pub steps: Vec<Step>,
    pub links: Vec<Link>,
    pub secrets: Vec<Secret>,
    /// The links by their recorded text, in the order of their steps.
    links_by_text: FxHashMap<String, Vec<usize>>,
    links_by_step: Vec<Vec<usize>>,
    secrets_by_text: FxHashMap<String, usize>,
    first_given: FxHashMap<String, usize>,
    counters: OnceCell<Counters>,
}

/// The steps of one tab, or the calls that belong to no flow.
pub struct PlannedFlow {
    pub name: Option<String>,
    /// `None` for calls without a flow, which start on whatever page is tested.
    pub start: Option<Start>,
    pub started_at: Time,
    /// What its first page did before the first step, if that was recorded.
    pub opening: Option<Effects>,
    pub steps: Range<usize>,
    /// Its earliest steps are left out, so it did not begin on a page that had just loaded.
    pub is_cut: bool,
    /// It goes on in the page in which the flow before it ended.
    pub continues: bool,
}

impl PlannedFlow {
    pub(crate) fn is_in_utc(&self) -> bool {
        self.start.as_ref().and_then(|start| start.time_zone.as_ref()).is_some_and(|zone| zone.ends_with("UTC"))
    }
}

impl Plan {
    /// Plans a masked recording.
    pub fn new(recording: &Recording) -> Self {
        let read =
            |(key, descriptor): (_, &serde_json::Value)| (key, Rc::new(Descriptor::from_json(&descriptor.to_string())));
        let descriptors: FxHashMap<&String, _> = recording.descriptors.iter().map(read).collect();
        let (mut flows, mut steps, mut last_visit) = (Vec::new(), Vec::new(), None);
        for (flow, calls) in flows::group(recording) {
            let first = steps.len();
            steps.extend(steps_of(flow, &calls, flows.len(), &descriptors));
            step::mark_page_calls(&mut steps[first..]);
            timing::set(&mut steps[first..], flow.map(|flow| flow.started_at.millis() as f64));
            flows.push(PlannedFlow {
                name: flow.and_then(|flow| flow.name.clone()),
                start: flow.map(|flow| flow.start.clone()),
                started_at: flow.map_or_else(|| calls[0].started_at, |flow| flow.started_at),
                opening: flow.and_then(|flow| flow.opening.as_deref().cloned()),
                steps: first..steps.len(),
                is_cut: flow.is_some_and(|flow| flow.cut),
                continues: last_visit.is_some() && last_visit == calls.first().and_then(|call| call.visit.as_ref()),
            });
            last_visit = calls.last().and_then(|call| call.visit.as_ref());
        }

        let Linker { links, secrets, first_given, .. } = Linker::link(&mut steps);
        let mut links_by_step = vec![Vec::new(); steps.len()];
        links.iter().enumerate().for_each(|(index, link)| links_by_step[link.step].push(index));
        let mut links_by_text: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &index in links_by_step.iter().flatten() {
            links_by_text.entry(links[index].recorded.clone()).or_default().push(index);
        }
        let (secrets, secrets_by_text) = (secrets.all, secrets.indexes);
        let counters = OnceCell::new();
        Self { flows, steps, links, secrets, links_by_text, links_by_step, secrets_by_text, first_given, counters }
    }

    /// The patterns that the step at `index` must fit.
    pub fn expectation(&self, index: usize) -> Expectation<'_> {
        Expectation { plan: self, index }
    }

    /// The texts that the step at `index` must remove, each with a pattern for each of its lines.
    pub fn removals(&self, index: usize) -> impl Iterator<Item = (&str, Vec<Pattern>)> {
        // A list may have been drawn again only once the next step had begun.
        let next = self.after(index).filter(|next| next.timing.gap_ms < timing::CLOSE_MS);
        let is_back = move |text: &str| next.is_some_and(|it| it.texts().any(|own| text.lines().next() == Some(own)));
        // A page that is drawn by the server in this run never has the copy that went, only the one that stayed.
        let step = &self.steps[index];
        let stayed = move |text: &str| step.loads_page() && step.texts().any(|own| text.lines().next() == Some(own));
        let texts = step.removed().iter().filter(move |text| !is_back(text) && !stayed(text));
        let lines = move |text: &str| Vec::from_iter(text.lines().map(|line| self.expectation(index).text(line)));
        // A text that is all placeholder would fit any other.
        let has_words = |line: &Pattern| line.parts.iter().any(|part| part.gap.is_none());
        texts.map(move |text| (text.as_str(), lines(text))).filter(move |(_, lines)| lines.iter().any(has_words))
    }

    /// The links whose values the step at `index` gives.
    pub fn generated_by(&self, index: usize) -> &[usize] {
        &self.links_by_step[index]
    }

    /// The step after the one at `index`, if that is of the same flow.
    pub fn after(&self, index: usize) -> Option<&Step> {
        self.steps.get(index + 1).filter(|next| next.flow == self.steps[index].flow)
    }

    /// Whether the recording went on in a new page after this step, whose answer then races the navigation.
    pub fn navigates(&self, index: usize) -> bool {
        self.steps[index].loads_page() || self.after(index).is_some_and(|next| next.timing.follows_navigation)
    }

    /// The index of the secret behind a placeholder or a stand-in.
    pub fn secret_for(&self, hidden: &str) -> Option<usize> {
        self.secrets_by_text.get(hidden).copied()
    }

    pub(crate) fn first_given(&self, text: &str) -> Option<usize> {
        self.first_given.get(text).copied()
    }

    pub(crate) fn counters(&self) -> &Counters {
        self.counters.get_or_init(|| Counters::new(self))
    }

    /// The newest link for each part that is a generated value, of a text that the step at `index` gave.
    pub(crate) fn links_in(&self, index: usize, pointer: &str, text: &str) -> Vec<(Range<usize>, usize)> {
        let step = &self.steps[index];
        let mut found = Vec::new();
        for part in place::parts(text) {
            let Some(candidates) = self.links_by_text.get(part.text()) else { continue };
            let role = part.role(step.tool(), pointer);
            let is_echo = |link| {
                let has_link = |input: &&Input| input.slots.iter().any(|slot| slot.from == Supply::Link(link));
                let name = |pointer| field_names(pointer).next();
                let mut inputs = step.templates().flat_map(|template| &template.inputs).filter(has_link);
                part.is_whole() && inputs.any(|input| name(&input.pointer) == name(pointer))
            };
            let fits = |link: &Link| link.role == role || link.role.hands_over(&link.recorded, &role);
            // A masked answer is compared as masked. Only a page's text has the value itself.
            let counts = |link: &Link| {
                !mask::is_placeholder(&link.recorded)
                    || (link.step == index && !matches!(link.source, Source::Answer(_)))
            };
            let so_far = &candidates[..candidates.partition_point(|&link| self.links[link].step <= index)];
            let latest = so_far[so_far.len().saturating_sub(MOST_CANDIDATES)..].iter().copied();
            let fitting =
                latest.filter(|&link| counts(&self.links[link]) && (fits(&self.links[link]) || is_echo(link)));
            let best = fitting.max_by_key(|&link| (self.links[link].role == role, self.links[link].step));
            found.extend(best.map(|link| (part.range, link)));
        }
        found
    }
}

fn steps_of(
    flow: Option<&Flow>,
    calls: &[&Entry],
    index: usize,
    descriptors: &FxHashMap<&String, Rc<Descriptor>>,
) -> Vec<Step> {
    let place = (index, flow.map_or("", |flow| Address::new(&flow.start.url).origin));
    let mut recorded = match flow {
        Some(flow) => flow.steps(calls.iter().copied()),
        None => calls.iter().copied().map(model::Step::Call).collect(),
    };
    let descriptor_of = |entry: &Entry| entry.descriptor.as_ref().and_then(|key| descriptors.get(key)).cloned();
    let mut completions =
        take_framed_completions(&mut recorded, |it| descriptor_of(it).is_some_and(|it| it.waits_for_person()));
    for action in flow.iter().flat_map(|flow| &flow.actions) {
        completions.entry(action.call.as_deref().unwrap_or_default()).or_default().push(action);
    }
    let (mut steps, mut visits, mut has_loaded) = (Vec::new(), FxHashSet::default(), false);
    for step in recorded {
        let planned = match step {
            model::Step::Action(action) => Step::of_action(action, flow.map_or("", |flow| &flow.id), place),
            model::Step::Call(entry) => {
                let descriptor = descriptor_of(entry);
                let completion = completions.get(entry.id.as_str()).filter(|_| !entry.id.is_empty());
                let mut step = Step::of_call(entry, descriptor, completion.map_or(&[], Vec::as_slice), place);
                let is_new_page = entry.visit.as_deref().is_some_and(|visit| visits.insert(visit) && visits.len() > 1);
                step.timing.follows_navigation = is_new_page && !has_loaded;
                has_loaded = false;
                step
            }
        };
        has_loaded |= planned.loads_page();
        steps.push(planned);
    }
    steps
}

/// Takes out what a person did in a frame while a form call waited, by the call's id.
///
/// A frame's own recorder has the call, and that of the page has the actions, so the recording does not join them.
fn take_framed_completions<'a>(
    steps: &mut Vec<model::Step<'a>>,
    is_form: impl Fn(&Entry) -> bool,
) -> FxHashMap<&'a str, Vec<&'a Action>> {
    let (mut completions, mut waiting) = (FxHashMap::<_, Vec<_>>::default(), None);
    steps.retain(|step| match *step {
        model::Step::Call(entry) => {
            waiting = Some(entry).filter(|entry| is_form(entry)).or(waiting);
            true
        }
        model::Step::Action(action) => {
            let is_framed = action.gesture.target().is_some_and(|target| !target.frames.is_empty());
            let runs = |call: &&Entry| {
                (action.started_at.millis() - call.started_at.millis()) as f64 <= call.duration_ms + CALL_START_MS
            };
            let call = waiting.filter(runs).filter(|_| is_framed);
            call.inspect(|call| completions.entry(call.id.as_str()).or_default().push(action)).is_none()
        }
    });
    completions
}
