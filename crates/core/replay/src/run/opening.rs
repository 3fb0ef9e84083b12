//! Opens a flow's first page, and judges what that page does before the first step.

use machvive_flow::Millis;
use machvive_model::{Effects, Observation};

use super::next::{Turn, wait_until};
use super::progress::FlowRun;
use super::settle::{QUIET_MS, UNRECORDED_MS};
use super::{Command, Finding, Page, Replay};
use crate::address::{self, Address};

impl Replay {
    /// Goes to the start of a flow, and lets that page come to rest. This is no step.
    pub(super) fn open_flow(&mut self, index: usize, now: Millis, page: &Page) -> Turn {
        if self.state.flow.index != Some(index) {
            let reloads = self.will_reload();
            self.state.has_unasked_secrets |= reloads && self.asks;
            self.state.flow = FlowRun { index: Some(index), began_at: now, ..FlowRun::default() };
            self.state.page_calls.retain(|_| index == 0 && !reloads);
            self.state.called.clear();
            let is_fresh = (index == 0 && !reloads) || self.plan.flows[index].continues;
            let origin = Address::new(&self.settings.url).origin;
            let is_there = |url: &str| address::comparable(url, origin) == address::comparable(page.url, origin);
            if let Some(url) = self.start_of(index).filter(|url| !(is_fresh && is_there(url))) {
                self.state.watch.expect_document(now);
                return Err(Command::Open { url });
            }
        }
        if self.state.flow.is_open {
            return Ok(());
        }
        let watch = &self.state.watch;
        let ready_at = self.state.flow.began_at.max(watch.loaded_at.unwrap_or_default());
        if self.plan.flows[index].start.is_some() {
            let quiet_at = if watch.in_flight.is_empty() { watch.active_at + QUIET_MS } else { Millis::INFINITY };
            wait_until(quiet_at.min(ready_at + UNRECORDED_MS), now)?;
        }
        self.state.watch.await_idle()?;
        let mut opening = Effects { text: Vec::new(), ..self.state.watch.effects() };
        let opening_finding = self.judge_opening(index, &opening, now);
        self.note_opening_writes(&opening);
        opening.requests.retain(|request| request.has_failed());
        self.state.flow = FlowRun {
            is_open: true,
            opening,
            opening_finding,
            start_url: page.url.to_owned(),
            ..self.state.flow.clone()
        };
        self.state.ended_at = ready_at;
        self.state.watch.restart(now);
        Ok(())
    }

    /// What has gone wrong that did not as the recorded page opened. Without that record, nothing is known to be new.
    fn judge_opening(&mut self, flow: usize, live: &Effects, now: Millis) -> Option<Finding> {
        self.plan.flows[flow].opening.as_ref()?;
        // A page greets its trackers as it opens, and a test machine often cannot reach them.
        let (origin, mut own) = (Address::new(&self.settings.url).origin, live.clone());
        own.requests.retain(|request| request.status.is_some() || Address::new(&request.url).origin == origin);
        let mut changes = self.new_troubles(self.position(), &own, now);
        for message in changes.iter_mut().filter_map(|change| change.message.as_mut()) {
            message.insert_str(0, "Before this step: ");
        }
        let opening = (self.settings.for_update || !changes.is_empty()).then(|| Box::new(self.mask.data(live)));
        Some(Finding { changes: self.mask.data(&changes), opening, ..Finding::default() })
    }

    /// A recorder misses what the scripts before its own do. On a page that lacks it, so must the replay.
    pub(super) fn is_past_earlier_scripts(&mut self, observation: &Observation) -> bool {
        let end = (self.next_index() + 1).min(self.plan.steps.len());
        let opening = self.current().and_then(|step| self.plan.flows[step.flow].opening.as_ref());
        let steps = self.plan.steps[self.position()..end].iter().filter_map(|step| step.effects.as_ref());
        let mut landings =
            opening.filter(|_| !self.state.flow.is_open).into_iter().chain(steps).flat_map(|it| &it.landed);
        let watch = &mut self.state.watch;
        match observation {
            Observation::Parsing { scripts } if watch.has_left && !watch.has_recorder => {
                let landing = landings.find(|landed| landed.status.is_some());
                let is_early = landing
                    .or(opening.and_then(|it| it.landed.as_ref()))
                    .is_some_and(|it| *scripts <= it.earlier_scripts);
                std::mem::replace(&mut watch.is_early, is_early) && !is_early
            }
            Observation::Landed { .. } | Observation::RecorderStarted => std::mem::take(&mut watch.is_early),
            _ => false,
        }
    }
}

impl Finding {
    /// Takes the finding of the flow's opening into that of its first step.
    pub(super) fn add_opening(&mut self, Finding { changes, opening, .. }: Finding) {
        if let Some(opening) = opening.as_ref().filter(|_| !changes.is_empty()) {
            let effects = self.effects.get_or_insert_default();
            effects.errors.splice(..0, opening.errors.iter().cloned());
            effects.requests.splice(..0, opening.failed_requests().cloned());
        }
        self.changes.splice(..0, changes);
        self.opening = opening;
    }
}
