//! Judges what the page did around a step: nothing may be worse than in the recording.

use machvive_flow::Millis;
use machvive_model::replay::{Difference, DifferenceKind};
use machvive_model::{Dialog, DialogKind, Effects, Landing, Request, Thrown};

use super::carry::{Carried, Known};
use super::finding::is_ignored;
use super::{Page, Replay};
use crate::address::{self, Address};
use crate::expect::{Fit, Pattern, Run};
use crate::plan::timing::CLOSE_MS;
use crate::plan::{PlannedFlow, Step};
use crate::{ignore, logged};

/// How many steps on each side are searched for an error or a failure that the page has anyway.
const NEARBY_STEPS: usize = 100;

pub(super) fn difference(
    kind: DifferenceKind,
    subject: &str,
    message: String,
    sides: [Option<String>; 2],
) -> Difference {
    let [recorded, now] = sides.map(|side| side.map(Into::into));
    Difference {
        kind: Some(kind),
        pointer: ignore::place(kind, subject),
        message: Some(message),
        recorded,
        now,
        why: None,
    }
}

/// A file's path without the eight signs that end its name, and its extension.
fn without_hash(path: &str) -> (&str, &str) {
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
    let start = stem.len().checked_sub(9).and_then(|at| stem.get(..at).filter(|_| stem[at..].starts_with(['-', '.'])));
    (start.unwrap_or(stem), extension)
}

/// `200`, or why there was no status.
fn result_of(request: &Request) -> String {
    request
        .status
        .map(|status| status.to_string())
        .or(request.failure.clone())
        .unwrap_or_else(|| "no answer".to_owned())
}

impl Replay {
    fn known(&self, step: usize, now: Millis) -> Known<'_> {
        Known { replay: self, step, now }
    }

    pub(super) fn counts(&self, index: usize, difference: &Difference) -> bool {
        !is_ignored(&difference.pointer, &self.plan.steps[index], &self.ignored)
    }

    /// Steps that overlap share what the page did, so only the last of them `is_blamed` for new trouble.
    pub(super) fn judge_effects(&mut self, index: usize, live: &Effects, is_blamed: bool, now: Millis, page: &Page) {
        self.learn_from_address(index, page.url, now);
        let step = &self.plan.steps[index];
        let Some(recorded) = &step.effects else { return };
        let mut changes = if is_blamed { self.new_troubles(index, live, now) } else { Vec::new() };
        changes.extend(self.landing_difference(index, live, page.url, now));
        changes.extend(self.lacking_dialogs(index, live, now));
        changes.extend(self.text_differences(index, now));
        changes.extend(self.begun(index).remains.iter().flatten().cloned());

        let is_back = |error: &Thrown| live.errors.iter().any(|live| self.is_same_error(index, error, live, now));
        // A browser may load a resource at another moment, or from its cache.
        let own_failures =
            || recorded.failed_requests().filter(|it| !it.resource && Address::new(&it.url).origin == step.origin);
        let fails_again =
            |request: &Request| live.failed_requests().any(|live| self.is_same_request(index, request, live, now));
        let reproduced = recorded.errors.iter().any(is_back) || own_failures().any(fails_again);
        let mut notes = Vec::new();
        notes.extend(
            recorded.errors.iter().filter(|it| !is_back(it)).map(|it| format!("The page no longer throws {it}.")),
        );
        notes.dedup();
        let name = |request: &Request| self.request_name(request, &step.origin);
        notes.extend(own_failures().filter(|it| !fails_again(it)).map(|it| format!("{} no longer fails.", name(it))));
        let unsent = self.unsent_writes(index, live, now);
        let is_difference = |request: &Request| {
            let place = ignore::place(DifferenceKind::Request, &name(request));
            unsent.iter().any(|(_, difference)| difference.pointer == place)
        };
        let unmade = self.unmade_requests(index, live, now).into_iter();
        let unmade = unmade.filter(|request| request.method != "GET" && !is_difference(request));
        notes.extend(unmade.map(|request| format!("The page did not send {}.", name(request))));
        if is_blamed && recorded.dialogs.is_empty() {
            notes.extend(live.dialogs.iter().map(|it| format!("The page opened a new dialog: \"{}\".", it.message)));
        }
        let has_record = !recorded.calls.is_empty()
            || !recorded.requests.is_empty()
            || !recorded.errors.is_empty()
            || !recorded.dialogs.is_empty()
            || !recorded.removed.is_empty()
            || !recorded.emptied.is_empty();
        let compared = has_record || recorded.landed.is_some() || step.texts().next().is_some() || !changes.is_empty();

        let (changes, notes) =
            if changes.is_empty() && notes.is_empty() { (changes, notes) } else { self.mask.data(&(changes, notes)) };
        let finding = &mut self.begun_mut(index).finding;
        finding.changes.extend(changes);
        finding.notes.extend(notes);
        finding.compared |= compared;
        finding.reproduced |= reproduced;
    }

    fn nearby_effects(&self, index: usize) -> impl Iterator<Item = &Effects> {
        let PlannedFlow { steps: flow, opening: recorded, .. } = &self.plan.flows[self.plan.steps[index].flow];
        let nearby = flow.start.max(index.saturating_sub(NEARBY_STEPS))..flow.end.min(index + NEARBY_STEPS);
        // What went wrong on the first page may go on, but a page that a step loads must answer for itself.
        let opening = Some(&self.state.flow.opening).filter(|_| !self.has_loaded());
        self.plan.steps[nearby].iter().filter_map(|step| step.effects.as_ref()).chain(recorded).chain(opening)
    }

    /// The errors and the failed requests that the recording does not have.
    pub(super) fn new_troubles(&self, index: usize, live: &Effects, now: Millis) -> Vec<Difference> {
        let origin = Address::new(&self.settings.url).origin;
        let mut found = Vec::new();
        // The console is not recorded as the first page opens, and a registry logs what a tool throws.
        let reads_console = self.state.flow.is_open && !self.state.begun.iter().any(|begun| begun.finding.threw);
        let caught = logged::errors(live).filter(|_| reads_console).map(|error| ("logs a new", error));
        for (how, error) in live.errors.iter().map(|error| ("has a new uncaught", error.clone())).chain(caught) {
            let is_same = |known: &Thrown| self.is_same_error(index, known, &error, now);
            let is_in = |it: &Effects| it.errors.iter().any(is_same) || logged::errors(it).any(|known| is_same(&known));
            if !self.nearby_effects(index).any(is_in) {
                let message = format!("The page {how} error: {error}");
                found.push(difference(
                    DifferenceKind::Error,
                    &error.to_string(),
                    message,
                    [None, Some(error.to_string())],
                ));
            }
        }
        for request in live.failed_requests().filter(|request| self.is_new_failure(index, request, now)) {
            let (name, recorded) = (self.request_name(request, origin), self.recorded_request(index, request, now));
            let message = match request.status {
                Some(status) => format!("{name} now fails with status {status}."),
                None if request.resource => format!("{name} now gives no file that the browser can use."),
                None => format!("{name} now gets no answer: {}", result_of(request)),
            };
            let sides = [recorded, Some(request)].map(|side| side.map(|it| format!("{name} → {}", result_of(it))));
            found.push(difference(DifferenceKind::Request, &name, message, sides));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|difference| seen.insert(difference.pointer.clone()));
        found
    }

    fn is_new_failure(&self, index: usize, live: &Request, now: Millis) -> bool {
        let is_same = |recorded: &&Request| self.is_same_request(index, recorded, live, now);
        let fails_alike = |recorded: &Request| {
            // A file that was served, though of no use, is not one that is gone.
            let is_gone_now = recorded.resource && recorded.status.is_none() && live.status.is_some();
            recorded.has_failed() && !is_gone_now && (recorded.status >= Some(500) || live.status < Some(500))
        };
        let mut own = self
            .running_steps()
            .iter()
            .filter_map(|step| step.effects.as_ref())
            .flat_map(|it| &it.requests)
            .filter(is_same)
            .peekable();
        if own.peek().is_some() {
            return !own.any(fails_alike);
        }
        let nearby = || self.nearby_effects(index).flat_map(|effects| &effects.requests);
        // A host that the recording never heard from, and that cannot be reached, is most often a blocked tracker.
        let host = Address::new(&live.url).origin;
        let is_stranger =
            host != Address::new(&self.settings.url).origin && nearby().all(|it| Address::new(&it.url).origin != host);
        !(nearby().filter(is_same).any(fails_alike) || (is_stranger && live.status.is_none()))
    }

    fn is_same_error(&self, index: usize, recorded: &Thrown, live: &Thrown, now: Millis) -> bool {
        let fits = || {
            self.plan.expectation(index).text(&recorded.message).fit(&live.message, &self.known(index, now)).is_some()
        };
        recorded.name == live.name && (recorded.message == live.message || fits())
    }

    /// By their method and their path. An API may be on another host in this run, and a query may hold anything.
    pub(super) fn is_same_request(&self, index: usize, recorded: &Request, live: &Request, now: Millis) -> bool {
        let [old, new] = [recorded, live].map(|request| address::comparable(Address::new(&request.url).path, ""));
        let without_digits = |path: &str| path.replace(|c: char| c.is_ascii_digit(), "");
        let fits = || self.plan.expectation(index).text(&old).fit(&new, &self.known(index, now)).is_some();
        let has_same_depth = old.matches('/').count() == new.matches('/').count();
        // A bundler names a file after its content, as in `logo-B4x_9aQz.svg`.
        let is_same_file = || recorded.resource && live.resource && without_hash(&old) == without_hash(&new);
        recorded.method == live.method
            && has_same_depth
            && (is_same_file() || without_digits(&old) == without_digits(&new) || fits())
    }

    /// `POST /api/cart`.
    pub(super) fn request_name(&self, request: &Request, own_origin: &str) -> String {
        let Address { origin, path, .. } = Address::new(&request.url);
        format!("{} {}{path}", request.method, if origin == own_origin { "" } else { origin })
    }

    pub(super) fn recorded_request(&self, index: usize, live: &Request, now: Millis) -> Option<&Request> {
        let recorded = &self.plan.steps[index].effects.as_ref()?.requests;
        recorded.iter().find(|recorded| self.is_same_request(index, recorded, live, now))
    }

    /// The recorded requests that the page has not made.
    pub(super) fn unmade_requests(&self, index: usize, live: &Effects, now: Millis) -> Vec<&Request> {
        let recorded = self.plan.steps[index].effects.iter().flat_map(|effects| &effects.requests);
        let made = || live.requests.iter().chain(&self.state.watch.requests_before);
        let recorded = recorded.filter(|recorded| !recorded.resource);
        recorded.filter(|recorded| !made().any(|live| self.is_same_request(index, recorded, live, now))).collect()
    }

    pub(super) fn lacking_dialogs(&self, index: usize, live: &Effects, now: Millis) -> Vec<Difference> {
        let recorded = self.plan.steps[index].effects.iter().flat_map(|effects| &effects.dialogs);
        let lacking = |(at, dialog): (usize, &Dialog)| {
            let pattern = self.plan.expectation(index).text(&dialog.message);
            let is_same = |live: &Dialog| {
                live.kind == dialog.kind && pattern.fit(&live.message, &self.known(index, now)).is_some()
            };
            let kind = match dialog.kind {
                DialogKind::Alert => "alert",
                DialogKind::Confirm => "confirmation",
                DialogKind::Prompt => "prompt",
            };
            let message = format!("The {kind} \"{}\" did not open.", dialog.message);
            let sides = [Some(dialog), live.dialogs.get(at)].map(|side| side.map(|it| it.message.clone()));
            let earlier = self.state.watch.dialogs_before.iter().filter(|_| self.state.follows_page_call);
            (!live.dialogs.iter().chain(earlier).any(is_same))
                .then(|| difference(DifferenceKind::Dialog, &dialog.message, message, sides))
        };
        recorded.enumerate().filter_map(lacking).collect()
    }

    /// A live address as it is compared, without what the tested address added to the recorded ones.
    fn comparable(&self, url: &str) -> String {
        let address = Address::new(url);
        let own = address.with_params(address.params().filter(|param| !self.added_params.iter().any(|it| it == param)));
        address::comparable(&own, Address::new(&self.settings.url).origin)
    }

    fn is_at(&self, index: usize, recorded: &str, live: &str, now: Millis) -> bool {
        self.plan.expectation(index).address(recorded).fit(&self.comparable(live), &self.known(index, now)).is_some()
    }

    /// Whether the page has the path on which a step was recorded.
    pub(super) fn is_on_path_of(&self, index: usize, url: &str, now: Millis) -> bool {
        let [recorded, live] = [&self.plan.steps[index].url, url].map(|url| Address::new(url).path);
        recorded == live || self.plan.steps[index].url.is_empty() || self.is_at(index, recorded, live, now)
    }

    fn learn_from_address(&mut self, index: usize, url: &str, now: Millis) {
        let Some(recorded) = self.plan.steps[index].landing() else { return };
        let (pattern, live): (Pattern, _) = (self.plan.expectation(index).address(recorded), self.comparable(url));
        let fit: Option<Fit> = pattern.fit(&live, &self.known(index, now));
        for (link, value) in fit.iter().flat_map(|fit| Carried::found_in(fit, &self.plan, index)) {
            self.state.carried.values[link] = Some(value);
        }
    }

    pub(super) fn landing_difference(
        &self,
        index: usize,
        live: &Effects,
        url: &str,
        now: Millis,
    ) -> Option<Difference> {
        let step = &self.plan.steps[index];
        let recorded = step.effects.as_ref()?.landed.as_ref();
        let unseen = self.state.watch.unseen.as_deref();
        let url = unseen.unwrap_or(url);
        let is_broken = unseen.is_some_and(|url| Address::new(url).origin == self.known(index, now).origin());
        let has_moved = live.landed.is_some() || self.has_loaded();
        let is_at = |recorded: &str| self.is_at(index, recorded, url, now);
        // A navigation that comes late is on record under the next step, or shows only in that step's address.
        let next = self.plan.after(index);
        let is_where_next_is = || {
            let landed_soon = next.filter(|next| next.timing.gap_ms < CLOSE_MS).and_then(Step::landing);
            next.is_some_and(|next| is_at(&next.url))
                || landed_soon.is_some_and(|it| self.is_at(index + 1, it, url, now))
        };
        let is_right = match recorded {
            None => {
                !has_moved
                    || is_at(&step.url)
                    || is_where_next_is()
                    || self.running_steps().iter().filter_map(Step::landing).any(is_at)
            }
            Some(recorded) => {
                let was_there =
                    || self.state.watch.addresses.iter().any(|it| self.is_at(index, &recorded.url, it, now));
                is_at(&recorded.url) || (was_there() && (is_where_next_is() || self.state.begun.len() > 1))
            }
        };
        let failure = |landing: Option<&Landing>| landing?.status.filter(|status| *status >= 400);
        let new_failure = failure(live.landed.as_ref()).filter(|_| failure(recorded).is_none());
        if is_right && new_failure.is_none() && !is_broken {
            return None;
        }
        let old = address::comparable(recorded.map_or(&step.url, |landing| &landing.url), &step.origin);
        let new = address::comparable(url, self.known(index, now).origin());
        let message = match new_failure {
            Some(status) => format!("The page landed on {new}, with status {status}."),
            None if is_broken => {
                format!("The page went to {new}, which did not load the call log. It may be an error page.")
            }
            None if recorded.is_none() => format!("The page went to {new}, where it had stayed on {old}."),
            None if !has_moved => format!("The page stayed on {new}, where it had gone to {old}."),
            None => format!("The page landed on {new}, not on {old}."),
        };
        let now = new_failure.map_or(new.clone(), |status| format!("{new} → {status}"));
        Some(difference(DifferenceKind::Landing, &old.clone(), message, [Some(old), Some(now)]))
    }
}
