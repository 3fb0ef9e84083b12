//! Runs flows, each in a browser context of its own.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Context, Result};
use machvive_mask::{Cleared, Gate, is_secret_name, placeholders};
use machvive_model::replay::{Outcome, SecretRequest, StepReport};
use machvive_model::{Gesture, InputTraits};
use machvive_replay::plan::Secret;
use machvive_replay::{Ignore, MARK_PAGE, Plan, Replay, Settings};

use super::driver::Driver;
use super::mock::Mock;
use super::print;
use super::results::{FlowResult, Results, clear_step};
use super::suite::{Flow, Suite};
use crate::browser::{Browser, Limits, Page, Setup};
use crate::clock::millis;
use crate::masking::{MaskKey, PersonalOption};

/// Takes text for the terminal.
pub type Print<'a> = &'a dyn Fn(Cleared<String>) -> Result<()>;

/// Values for what recordings hide.
#[derive(Default)]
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
pub struct Choices {
    pub url: String,
    pub may_write: bool,
    pub ignore: Vec<Ignore>,
    pub secrets: Secrets,
    pub mock: bool,
    pub live_clock: bool,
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
            flows.push(self.run(flow, &mut self.choices.plan(flow, false), Some(print))?);
        } else {
            let run = |flow: &Flow| self.run(flow, &mut self.choices.plan(flow, false), None);
            in_parallel(&suite.flows, jobs, run, |result| {
                print(result.as_ref().map(print::flow))?;
                flows.push(result);
                Ok(())
            })?;
        }
        Ok(Results::of(flows))
    }

    /// Plays one flow to its end. Where the page fails us, the result says so.
    pub fn run(&self, flow: &Flow, replay: &mut Replay, print: Option<Print>) -> Result<Cleared<FlowResult>> {
        let started = Instant::now();
        let mut run = Run {
            runner: self,
            flow,
            gate: self.gate_for(flow, replay),
            print,
            steps: Vec::new(),
            result: FlowResult::of(flow),
        };
        let mock = self.choices.mock.then(|| Mock::new(replay.plan()));
        if let Err(error) = run.play(replay, mock.as_ref()) {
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
        gate
    }
}

/// One flow, while it runs.
struct Run<'a> {
    runner: &'a Runner,
    flow: &'a Flow,
    gate: Gate,
    print: Option<Print<'a>>,
    steps: Vec<Cleared<StepReport>>,
    result: FlowResult,
}

impl Run<'_> {
    fn play(&mut self, replay: &mut Replay, mock: Option<&Mock>) -> Result<()> {
        let mut page = self.open(replay, mock)?;
        let total = replay.plan().steps.len();
        let mut driver = Driver::new(&mut page, replay);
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

    fn open(&mut self, replay: &Replay, mock: Option<&Mock>) -> Result<Page> {
        let Runner { browser, setup, choices, .. } = self.runner;
        let mut page = browser.new_page(setup.clone())?;
        if let Some(flow) = replay.plan().flows.first()
            && let Some(start) = &flow.start
        {
            self.result.notes.extend(page.emulate(start)?);
            if !choices.live_clock && flow.started_at.millis() > 0 {
                page.set_clock(flow.started_at)?;
            }
        }
        page.add_script(MARK_PAGE)?;
        page.observe(replay.watch(), true)?;
        if let Some(mock) = mock.cloned() {
            page.answer_requests(move |request| mock.answer(request))?;
        }
        page.expect_dialogs(replay.dialogs());
        page.open(&replay.start_url())?;
        Ok(page)
    }

    /// Clears and prints the steps that have got their reports.
    fn take_steps(&mut self, replay: &Replay) -> Result<()> {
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

/// Works on up to `jobs` items at once, and hands over the results in the items' order.
pub fn in_parallel<Item: Sync, Done: Send>(
    items: &[Item],
    jobs: usize,
    work: impl Fn(&Item) -> Result<Done> + Sync,
    mut take: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..jobs.min(items.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|index| *index < items.len());
                std::iter::from_fn(claim).try_for_each(|index| sender.send((index, work(&items[index]))).ok());
            });
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, done) in receiver {
            early.insert(index, done);
            while let Some(done) = early.remove(&due) {
                take(done?)?;
                due += 1;
            }
        }
        Ok(())
    })
}
