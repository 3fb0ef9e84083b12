//! Starts a step, once its time has come and the page has its tool or its target.

use machvive_flow::Millis;
use machvive_model::replay::Outcome;
use machvive_model::{Descriptor, Gesture};
use serde_json::Value;

use super::next::{Turn, wait_until};
use super::progress::Begun;
use super::{Command, Finding, Page, Replay, schema};
use crate::address::{self, Address};
use crate::plan::timing::CLOSE_MS;
use crate::plan::{Act, Call, Source, StepKind, Supply, Template};
use crate::values::scalar_text;

/// How long a step waits for a navigation that the recording shows but that has not begun.
const NAVIGATION_GRACE_MS: Millis = 2_000.0;
/// How much later than recorded the page may make a call by itself.
const PAGE_CALL_GRACE_MS: Millis = 250.0;
/// The same for a call within another.
const NESTED_CALL_GRACE_MS: Millis = 20.0;
/// A person need not take their time again while a call waits for them.
const LONGEST_OVERLAPPING_ACTION_MS: Millis = 500.0;
/// How long a form gets to be filled, where the driver does not say that it is.
const FILLING_MS: Millis = 1_500.0;

impl Replay {
    pub(super) fn begun(&self, step: usize) -> &Begun {
        &self.state.begun[step - self.position()]
    }

    pub(super) fn begun_mut(&mut self, step: usize) -> &mut Begun {
        let at = step - self.position();
        &mut self.state.begun[at]
    }

    /// How long something may take to appear.
    pub(super) fn patience(&self) -> Millis {
        let wait = self.settings.wait_ms;
        if self.state.flow.has_failed { wait.min((wait / 5.0).max(1_000.0)) } else { wait }
    }

    pub(super) fn begin(&mut self, index: usize, now: Millis, page: &Page) -> Turn {
        if self.claim_page_call(index, now, page) {
            return Ok(());
        }
        self.await_turn(index, now, page)?;
        if let Some(reason) = self.blocker(index)? {
            return self.rule(Outcome::Skipped, reason, now);
        }
        match &self.plan.steps[index].kind {
            StepKind::Call(call) if call.is_by_page => self.await_page_call(index, now, page),
            StepKind::Call(_) => self.begin_call(index, now, page),
            StepKind::Action(act) => {
                let gesture = self.gesture(act);
                if let Some(url) = self.address_to_open(index, &gesture) {
                    self.add_begun(index, None, now, page);
                    self.state.watch.expect_document(now);
                    return Err(Command::Open { url });
                }
                self.try_gesture(index, gesture, now)
            }
        }
    }

    /// Keeps the recorded pace, and the recorded order among steps that overlap.
    fn await_turn(&self, index: usize, now: Millis, page: &Page) -> Turn {
        let (step, state) = (&self.plan.steps[index], &self.state);
        let timing = step.timing;
        let previous = self.plan.steps[..index].last().filter(|previous| previous.flow == step.flow);
        let is_by_script = step.effects.is_some() && step.call().is_some_and(|call| call.is_by_script);

        if let Some(offset) = timing.overlap_ms.filter(|_| !state.begun.is_empty()) {
            let began_before =
                |&running: &usize| self.plan.steps[running].ended_at() <= step.started_at.millis() as f64 + 1.0;
            if state.running.iter().take(64).any(began_before) {
                return Err(Command::Wait { until: Millis::INFINITY });
            }
            let offset = match step.call() {
                None => offset.min(LONGEST_OVERLAPPING_ACTION_MS),
                Some(_) if is_by_script && previous.is_some_and(|it| it.tool() != step.tool()) => {
                    offset
                        + previous
                            .map_or(0.0, |it| (it.ended_at() - step.started_at.millis() as f64) / 4.0)
                            .clamp(0.0, NESTED_CALL_GRACE_MS)
                }
                // Calls that began together are sent together, with no timer between them.
                Some(_) if offset <= 2.0 => 0.0,
                Some(_) => offset,
            };
            return wait_until(state.began_at + offset.min(self.settings.timeout_ms), now);
        }

        let loaded_at = state.watch.loaded_at.unwrap_or_default();
        let is_elsewhere = step.effects.is_some()
            && !state.flow.has_failed
            && previous.is_some()
            && !self.is_on_path_of(index, page.url, now);
        if (timing.follows_navigation && loaded_at < state.began_at) || is_elsewhere {
            // An app that changed its address by itself between the two steps gets as long as it had.
            let path = |url| Address::new(url).path;
            let has_moved = previous.is_some_and(|it| path(it.landing().unwrap_or(&it.url)) != path(&step.url));
            let recorded_ms = if is_elsewhere && has_moved { timing.gap_ms.min(self.settings.timeout_ms) } else { 0.0 };
            wait_until(state.ended_at + recorded_ms + self.settings.wait_ms.min(NAVIGATION_GRACE_MS), now)?;
        }
        let follows_action = previous.is_some_and(|it| it.call().is_none()) || state.follows_page_call;
        let may_come_by_itself = is_by_script && follows_action && timing.gap_ms <= CLOSE_MS;
        let pace = if may_come_by_itself { timing.gap_ms + PAGE_CALL_GRACE_MS } else { timing.pace_ms };
        wait_until(state.ended_at.max(loaded_at) + pace, now)
    }

    /// Why a step cannot be run, whatever the page offers.
    fn blocker(&self, index: usize) -> Result<Option<String>, Command> {
        let (step, carried) = (&self.plan.steps[index], &self.state.carried);
        let supplies = || step.templates().flat_map(Template::supplies);
        let was_dropped =
            |from| matches!(from, Supply::Secret(at) if carried.was_given[at] && carried.secrets[at].is_none());
        let is_due = self.state.has_unasked_secrets && self.lacking_secrets().next().is_some();
        if self.asks && (is_due || supplies().any(was_dropped)) {
            return Err(Command::Ask);
        }
        let lack = match supplies().find(|&from| carried.supply(&self.plan, from).is_none()) {
            None => None,
            Some(Supply::Secret(at)) => {
                Some(format!("The secret {} was not given.", self.plan.secrets[at].request.name))
            }
            Some(Supply::Link(at)) if self.state.running.contains(&self.plan.links[at].step) => {
                return Err(Command::Wait { until: Millis::INFINITY });
            }
            Some(Supply::Link(at)) => {
                let link = &self.plan.links[at];
                let lack = match &link.source {
                    Source::Answer(place) if place.pointer.is_empty() => "return in its result".to_owned(),
                    Source::Answer(place) => format!("return in {}", place.pointer),
                    Source::Landing => "have in its address".to_owned(),
                    Source::Text => "show".to_owned(),
                };
                let (number, title) = (link.step + 1, &self.plan.steps[link.step].heading.title);
                Some(format!("It needs a value that step {number} ({title}) did not {lack}."))
            }
        };
        let repeats_action = step.call().is_none_or(|call| !call.completion.is_empty());
        let unconfirmed =
            (repeats_action && !self.state.may_write).then(|| "Repeating actions was not confirmed.".to_owned());
        Ok(step.obstacle.clone().or(lack).or(unconfirmed))
    }

    /// Ends the next step without running it.
    pub(super) fn rule(&mut self, outcome: Outcome, note: String, now: Millis) -> Turn {
        self.state.sought_since = None;
        self.state.began_at = now;
        self.state.begun.push(Begun { finding: Finding::ruled(outcome, note), first_at: now, ..Begun::default() });
        Ok(())
    }

    fn begin_call(&mut self, index: usize, now: Millis, page: &Page) -> Turn {
        let since = *self.state.sought_since.get_or_insert(now);
        let Some(call) = self.plan.steps[index].call() else { return Ok(()) };
        let Some(found) = call.choose(page.tools) else {
            let was_missed = self.state.flow.missed.contains(&call.tool);
            wait_until(since + if was_missed { self.settings.wait_ms / 10.0 } else { self.patience() }, now)?;
            self.state.flow.missed.extend((!was_missed).then(|| call.tool.clone()));
            return self.rule(Outcome::Missing, format!("The page registered no tool named {}.", call.tool), now);
        };
        let tool = &page.tools[found];
        if !self.state.may_write && !tool.is_read_only() {
            let reason = format!("{} is not read-only on this page, and that was not confirmed.", tool.name);
            return self.rule(Outcome::Skipped, reason, now);
        }
        let params = self.fill(&call.params, Some(tool));
        let deadline = now + self.time_for(index, call);
        self.state.page_calls.clear();
        self.state.called.clear();
        let begun = self.add_begun(index, Some(tool), now, page);
        (begun.params, begun.deadline, begun.may_repeat) = (params.clone(), deadline, tool.is_read_only());
        self.state.running.insert(index);
        Err(Command::Call { step: index, tool: found, params })
    }

    /// How long a call may run.
    pub(super) fn time_for(&self, index: usize, call: &Call) -> Millis {
        let is_left_waiting =
            call.never_answered() && self.plan.steps[index].effects.is_some() && !self.plan.navigates(index);
        let recorded = call.cancelled_after_ms().map(|ms| ms + 1.0).or(is_left_waiting.then_some(CLOSE_MS));
        recorded.unwrap_or(Millis::INFINITY).min(self.settings.timeout_ms)
    }

    /// Notes that a step has begun, with what can be said of it beforehand.
    pub(super) fn add_begun(
        &mut self,
        index: usize,
        tool: Option<&Descriptor>,
        now: Millis,
        page: &Page,
    ) -> &mut Begun {
        let step = &self.plan.steps[index];
        let mut finding = Finding { notes: self.notes_on_inputs(index), ..Finding::default() };
        if let Some((call, tool)) = step.call().zip(tool) {
            if tool.name != call.tool {
                finding.notes.insert(0, format!("The tool is now named {}; its stableKey is the same.", tool.name));
            }
            if let Some(recorded) = &call.descriptor {
                finding.schema_changes = schema::changes(recorded, tool, &self.mask);
            }
        }
        if self.settings.for_update {
            finding.url = self.mask.data(&page.url.to_owned());
            finding.given = self.given_for_update(index);
        }
        let state = &mut self.state;
        (state.began_at, state.ended_at, state.sought_since, state.follows_page_call) = (now, now, None, false);
        let (notes_before, complete_at) = (finding.notes.len(), now + FILLING_MS);
        state.begun.push(Begun {
            finding,
            notes_before,
            first_at: now,
            began_at: now,
            complete_at,
            ..Begun::default()
        });
        self.begun_mut(index)
    }

    fn notes_on_inputs(&self, index: usize) -> Vec<String> {
        let (step, carried) = (&self.plan.steps[index], &self.state.carried);
        let mut notes = Vec::new();
        for input in step.templates().flat_map(|template| &template.inputs) {
            let note = input.slots.iter().find_map(|slot| match slot.from {
                Supply::Link(at) => {
                    let link = &self.plan.links[at];
                    let is_new = scalar_text(carried.values[at].as_ref()?).is_some_and(|text| text != link.recorded);
                    let place = if step.call().is_some() { &input.pointer } else { "It" };
                    is_new.then(|| format!("{place} has the new value from step {}.", link.step + 1))
                }
                Supply::Secret(_) => None,
            });
            notes.extend(note.filter(|note| notes.last() != Some(note)));
        }
        notes
    }

    fn fill(&self, template: &Template, tool: Option<&Descriptor>) -> Value {
        template.fill(tool, &mut |from| self.state.carried.supply(&self.plan, from))
    }

    fn gesture(&self, act: &Act) -> Gesture {
        serde_json::from_value(self.fill(&act.template, None)).unwrap_or_else(|_| act.gesture.clone())
    }

    /// A typed address, or a page that was gone back to and that this run has not been on.
    fn address_to_open(&self, index: usize, gesture: &Gesture) -> Option<String> {
        let step = &self.plan.steps[index];
        let flow = &self.plan.flows[step.flow];
        let recorded = match gesture {
            Gesture::Address { to } => to,
            Gesture::Back | Gesture::Forward => {
                let to = step.landing()?;
                let is_same = |url: &str| address::comparable(url, "") == address::comparable(to, "");
                let mut earlier = self.plan.steps[flow.steps.start..index].iter();
                let is_known = earlier.any(|it| is_same(&it.url) || it.landing().is_some_and(is_same));
                Some(to).filter(|_| !is_known && !flow.start.as_ref().is_some_and(|start| is_same(&start.url)))?
            }
            _ => return None,
        };
        Address::new(recorded).on(Address::new(&self.settings.url).origin)
    }

    fn try_gesture(&mut self, index: usize, gesture: Gesture, now: Millis) -> Turn {
        wait_until(self.retry_at, now)?;
        self.state.sought_since.get_or_insert(now);
        self.state.page_calls.clear();
        self.state.called.clear();
        (self.trying, self.state.tried_at) = (Some(index), now);
        Err(Command::Act { gesture: Box::new(gesture) })
    }

    /// Does what a person did to a form that a call had filled.
    pub(super) fn complete_form(&mut self, now: Millis) -> Turn {
        let remaining = |&step: &usize| {
            let begun = self.begun(step);
            Some((step, self.plan.steps[step].call()?.completion.get(begun.completed)?, begun.complete_at))
        };
        let Some((step, act, complete_at)) = self.state.running.iter().take(64).find_map(remaining) else {
            return Ok(());
        };
        wait_until(complete_at, now)?;
        self.try_gesture(step, self.gesture(act), now)
    }
}
