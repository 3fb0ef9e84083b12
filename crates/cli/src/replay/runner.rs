//! Runs flows, each in a browser context of its own.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Context, Result};
use machvive_mask::{Cleared, Gate, is_secret_name, placeholders};
use machvive_model::replay::{Outcome, SecretRequest, StepReport};
use machvive_model::{Gesture, InputTraits, Time};
use machvive_replay::plan::{PlannedFlow, Secret, ServerUse};
use machvive_replay::{Ignore, MARK_PAGE, Plan, Replay, Settings};

use super::driver::Driver;
use super::mock::Mock;
use super::print;
use super::results::{FlowResult, Results, clear_step};
use super::schedule::{Schedule, Turn};
use super::suite::{Flow, Suite};
use crate::browser::{Browser, Limits, Page, Setup};
use crate::clock::{millis, now};
use crate::masking::{MaskKey, PersonalOption};

/// Code that checks a token allows for a clock that is this far off.
const TOLERATED_SKEW_MS: i64 = 30_000;
const PASSED_UNDISTURBED: &str =
    "It differed while other flows were changing data, and passed when run again without them.";
const PASSED_WITH_LIVE_CLOCK: &str = "It differed with the recorded clock, which a token's expiry may not suit, and passed \
    when run again at the real time. --live-clock saves the first run.";

const LACKS_STORAGE: &str = "The page had data in web storage when this flow was recorded, and has none here. That may \
    explain a difference. Give the data with --storage-state, or record the flow in a new private window.";

/// Takes text for the terminal.
pub type Print<'a> = &'a dyn Fn(Cleared<String>) -> Result<()>;

/// Values for what recordings hide.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Such as `PASSWORD`.
    pub by_name: HashMap<String, String>,
    /// By the placeholder or the stand-in that a recording has.
    pub by_text: HashMap<String, String>,
}

impl Secrets {
    /// The values that a plan asks for, with their requests. The environment gives those that are not here.
    fn given<'a>(&self, plan: &'a Plan) -> Vec<(&'a SecretRequest, String)> {
        let known: HashMap<_, _> =
            self.by_text.iter().filter_map(|(text, it)| Some((plan.secret_for(text)?, it))).collect();
        let value = |(index, Secret { request, .. }): (usize, &'a Secret)| {
            let own = self.by_name.get(&request.name).or(known.get(&index).copied()).cloned();
            // CI systems set a secret that they do not have to the empty string.
            Some((request, own.or_else(|| std::env::var(request.variable()).ok()).filter(|it| !it.is_empty())?))
        };
        plan.secrets.iter().enumerate().filter_map(value).collect()
    }
}

/// How flows are replayed.
#[derive(Clone)]
pub struct Choices {
    pub url: String,
    pub may_write: bool,
    pub ignore: Vec<Ignore>,
    pub secrets: Secrets,
    pub mock: bool,
    pub live_clock: bool,
    /// No flow depends on what another does to the server.
    pub independent: bool,
    pub screenshots: bool,
    pub key: MaskKey,
    pub personal: PersonalOption,
    pub limits: Limits,
}

impl Choices {
    /// A replay that has not begun.
    pub fn plan(&self, flow: &Flow, for_update: bool) -> Replay {
        let (wait_ms, timeout_ms) = (millis(self.limits.wait), millis(self.limits.timeout));
        let settings = Settings { wait_ms, timeout_ms, for_update, ..Settings::new(&self.url) };
        let mut replay = Replay::new(&flow.recording, self.key.masker().into(), settings);
        self.ignore.iter().for_each(|rule| replay.ignore(rule.clone()));
        let given = self.secrets.given(replay.plan()).into_iter().map(|(request, value)| (request.name.clone(), value));
        given.collect::<Vec<_>>().iter().for_each(|(name, value)| replay.provide(name, value));
        if self.may_write {
            replay.allow_writes();
        }
        replay
    }

    pub(super) fn schedule(&self, suite: &Suite, jobs: usize) -> Schedule {
        let server_use = |flow: &Flow| match self.independent {
            true => ServerUse::default(),
            false => ServerUse::of(&flow.recording, self.mock),
        };
        Schedule::new(suite.flows.iter().map(server_use).collect(), jobs)
    }

    /// The secrets without which a suite cannot run.
    pub fn lacking_secrets(&self, suite: &Suite) -> Vec<SecretRequest> {
        let lacking =
            |flow| Vec::from_iter(self.plan(flow, false).lacking_secrets().filter(|it| it.stand_in.is_none()).cloned());
        suite.flows.iter().flat_map(lacking).collect()
    }
}

pub struct Runner {
    pub browser: Browser,
    pub setup: Setup,
    pub choices: Choices,
}

impl Runner {
    /// Prints a lone flow step by step, and several flow by flow.
    pub fn run_all(&self, suite: &Suite, jobs: usize, print: Print) -> Result<Cleared<Results>> {
        let mut flows = Vec::new();
        if let [flow] = suite.flows.as_slice() {
            flows.push(self.judge(flow, None, Some(print))?);
        } else {
            let schedule = self.choices.schedule(suite, jobs);
            let run = |turn: &Turn| {
                let (index, flow) = (turn.flow, &suite.flows[turn.flow]);
                let result = self.judge(flow, Some(turn), None)?;
                if !result.has_differed() || !schedule.may_be_disturbed(index) {
                    return Ok(result);
                }
                let again = schedule.undisturbed(index, || self.judge(flow, None, None))?;
                Ok(again.map(|again| again.noting_if_ok(PASSED_UNDISTURBED)))
            };
            schedule.run(run, |result| {
                print(result.as_ref().map(print::flow))?;
                flows.push(result);
                Ok(())
            })?;
        }
        Ok(Results::of(flows))
    }

    /// Plays one flow, and plays it again at the real time if the recorded clock may be why it differs.
    fn judge(&self, flow: &Flow, turn: Option<&Turn>, print: Option<Print>) -> Result<Cleared<FlowResult>> {
        let mut replay = self.choices.plan(flow, false);
        let result = self.run(flow, &mut replay, turn, print)?;
        let is_shifted = |it: &PlannedFlow| {
            self.restored_time(it).is_some_and(|then| (now().millis() - then.millis()).abs() > TOLERATED_SKEW_MS)
        };
        let may_have_token = self.setup.storage.is_some() || (!self.choices.mock && replay.plan().gets_expiring_data());
        if !(result.has_differed() && may_have_token && replay.plan().flows.iter().any(is_shifted)) {
            return Ok(result);
        }
        let live = Self {
            browser: self.browser.clone(),
            setup: self.setup.clone(),
            choices: Choices { live_clock: true, ..self.choices.clone() },
        };
        let again = live.judge(flow, turn, None)?;
        Ok(if again.ok { again.map(|again| again.noting_if_ok(PASSED_WITH_LIVE_CLOCK)) } else { result })
    }

    /// The time to which the page's clock is set as a flow begins.
    fn restored_time(&self, flow: &PlannedFlow) -> Option<Time> {
        Some(flow.started_at).filter(|time| flow.start.is_some() && !self.choices.live_clock && time.millis() > 0)
    }

    /// Plays one flow to its end. Where the page fails us, the result says so.
    pub fn run(
        &self,
        flow: &Flow,
        replay: &mut Replay,
        turn: Option<&Turn>,
        print: Option<Print>,
    ) -> Result<Cleared<FlowResult>> {
        let page = self.browser.new_page(self.setup.clone());
        let had_storage = flow.recording.flows.iter().any(|it| it.start.has_storage);
        replay.set_doubt((had_storage && self.setup.storage.is_none()).then_some(LACKS_STORAGE));
        turn.inspect(|turn| turn.wait());
        let started = Instant::now();
        let mut run = Run {
            runner: self,
            flow,
            gate: self.gate_for(flow, replay),
            turn,
            print,
            steps: Vec::new(),
            result: FlowResult::of(flow),
        };
        let mock = self.choices.mock.then(|| Mock::new(replay.plan()));
        if let Err(error) = page.and_then(|page| run.play(page, replay, mock.as_ref())) {
            run.result.error = Some(format!("{error:#}"));
            replay.stop("The replay broke off.");
            run.print = None;
            run.take_steps(replay)?;
        }
        let Run { mut gate, steps, mut result, .. } = run;
        let verdict = replay.verdict();
        (result.ok, result.summary) = (verdict.ok && result.error.is_none(), verdict.summary);
        result.notes.extend(verdict.notes);
        result.requests = mock.map(|mock| mock.requests());
        result.duration_ms = millis(started.elapsed());
        Ok(result.clear(&mut gate, steps))
    }

    /// A gate that knows the flow's secrets and personal data, wherever a report may echo them.
    pub fn gate_for(&self, flow: &Flow, replay: &Replay) -> Gate {
        let mut masker = self.choices.key.masker();
        let given = self.choices.secrets.given(replay.plan());
        given.iter().filter(|(request, _)| request.stand_in.is_none()).for_each(|(_, value)| masker.learn(value));
        let mut gate = self.choices.personal.gate(&masker);
        gate.recording(flow.recording.clone());
        gate.learn_people(replay.given_people());
        gate
    }
}

/// One flow, while it runs.
struct Run<'a, 's> {
    runner: &'a Runner,
    flow: &'a Flow,
    gate: Gate,
    turn: Option<&'a Turn<'s>>,
    print: Option<Print<'a>>,
    steps: Vec<Cleared<StepReport>>,
    result: FlowResult,
}

impl Run<'_, '_> {
    fn play(&mut self, mut page: Page, replay: &mut Replay, mock: Option<&Mock>) -> Result<()> {
        self.open(&mut page, replay, mock)?;
        let total = replay.plan().steps.len();
        let mut driver = Driver::new(&mut page, replay);
        driver.turn = self.turn;
        while driver.replay.current().is_some() {
            let first = self.steps.len();
            let progress = self.print.and_then(|_| print::Progress::show(first + 1, total));
            driver
                .play_on(|step| mock.into_iter().for_each(|mock| mock.set_step(step)))
                .with_context(|| format!("the replay of {} broke off", self.flow.file_name))?;
            drop(progress);
            self.take_steps(driver.replay)?;
            if self.runner.choices.screenshots && !driver.is_frozen {
                self.take_screenshots(driver.page, first);
            }
        }
        if !driver.is_frozen {
            // A request that the last tool has begun by navigating is let through.
            let _ = page.finish_navigation();
        }
        self.result.notes.extend(page.take_refusal());
        Ok(())
    }

    fn open(&mut self, page: &mut Page, replay: &Replay, mock: Option<&Mock>) -> Result<()> {
        if let Some(flow) = replay.plan().flows.first()
            && let Some(start) = &flow.start
        {
            self.result.notes.extend(page.emulate(start)?);
            self.runner.restored_time(flow).into_iter().try_for_each(|time| page.set_clock(time))?;
        }
        page.add_script(MARK_PAGE)?;
        page.observe(replay.watch(), true)?;
        if let Some(mock) = mock.cloned() {
            page.answer_requests(move |request| mock.answer(request))?;
        }
        page.expect_dialogs(replay.dialogs());
        page.open(&replay.start_url())?;
        Ok(())
    }

    /// Clears and prints the steps that have got their reports.
    fn take_steps(&mut self, replay: &mut Replay) -> Result<()> {
        replay.take_traffic().iter().for_each(|json| drop(self.gate.json(json)));
        for step in replay.results(self.steps.len()) {
            let step = clear_step(&mut self.gate, step)?;
            if let Some(print) = self.print {
                print(step.as_ref().map(|step| print::step(self.steps.len() + 1, replay.plan().steps.len(), step)))?;
            }
            self.steps.push(step);
        }
        Ok(())
    }

    fn take_screenshots(&mut self, page: &mut Page, first: usize) {
        let has_failed = |index: &usize| matches!(self.steps[*index].outcome, Outcome::Different | Outcome::Missing);
        let failed: Vec<_> = (first..self.steps.len()).filter(has_failed).collect();
        if failed.is_empty() {
            return;
        }
        match page.screenshot(|input| is_secret_name(&input.name) || took_secret(self.flow, input)) {
            Ok(image) => self.result.screenshots.extend(failed.into_iter().map(|index| (index, image.clone()))),
            Err(error) => self.result.notes.push(format!("Step {} has no screenshot: {error}.", failed[0] + 1)),
        }
    }
}

/// Whether the flow has a masked value for this input.
fn took_secret(flow: &Flow, input: &InputTraits) -> bool {
    let is_masked = |text: &str| placeholders(text).next().is_some();
    let is_typed = |gesture: &Gesture| matches!(gesture, Gesture::Edit { target, value } if target.input.as_ref() == Some(input) && is_masked(value));
    flow.recording.flows.iter().flat_map(|flow| &flow.actions).any(|action| is_typed(&action.gesture))
        || flow.recording.entries.iter().any(|entry| entry.params()[&input.name].as_str().is_some_and(is_masked))
}
