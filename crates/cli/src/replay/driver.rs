//! Does in a page what the replay engine asks for, and tells it what happened.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use machvive_flow::Millis;
use machvive_model::Descriptor;
use machvive_replay::address::Address;
use machvive_replay::{self as engine, Answer, BUSY_MS, Command, LONGEST_IDLE_WAIT_MS, Replay};
use serde_json::Value;

use super::schedule::Turn;
use crate::browser::{CallId, Ending, Page, PageCall};
use crate::clock::Clock;

/// A page whose scripts do not give way for this long, after a call has hung, is in an endless loop.
const FROZEN_AFTER: Duration = Duration::from_secs(3);

pub struct Driver<'a, 's> {
    pub page: &'a mut Page,
    pub replay: &'a mut Replay,
    /// It is ended as soon as the flow is done with the server, while the last step is still watched.
    pub turn: Option<&'a Turn<'s>>,
    clock: Clock,
    /// The calls that are running, by their steps.
    calls: BTreeMap<usize, CallId>,
    /// What the engine was last told of the page.
    view: View,
    descriptors: Vec<Descriptor>,
    /// Nothing can be read from such a page, but the step that froze it still gets its verdict.
    pub is_frozen: bool,
}

#[derive(Default, PartialEq)]
struct View {
    tool_changes: u64,
    is_loading: bool,
}

impl<'a> Driver<'a, '_> {
    pub fn new(page: &'a mut Page, replay: &'a mut Replay) -> Self {
        let (clock, calls, view) = (Clock::start(), BTreeMap::new(), View::default());
        Self { page, replay, turn: None, clock, calls, view, descriptors: Vec::new(), is_frozen: false }
    }

    /// Plays until more steps have their reports. `on_begin` gets the index of each step as it begins.
    pub fn play_on(&mut self, on_begin: impl Fn(usize)) -> Result<()> {
        loop {
            self.pass_on_news()?;
            let (url, is_loading) = (self.page.url(), self.view.is_loading);
            let command =
                self.replay.next(self.clock.read(), &engine::Page { url, is_loading, tools: &self.descriptors });
            if matches!(command, Command::Open { .. } | Command::Call { .. } | Command::Act { .. }) {
                self.page.expect_dialogs(self.replay.dialogs());
                on_begin(self.replay.position());
            }
            match command {
                Command::Open { url } => self.page.start_loading(&url)?,
                Command::Call { step, tool, params } => self.call(step, tool, &params)?,
                Command::Cancel { step } => self.cancel(step)?,
                Command::Act { gesture } => {
                    let url = self.page.url().to_owned();
                    let miss = self.page.perform(&gesture)?;
                    self.pass_on_news()?;
                    self.replay.acted(miss.map_or(Ok(()), Err), &url, self.clock.read());
                }
                Command::ReadText => {
                    let texts = self.read_text()?;
                    self.replay.page_text(&texts, self.clock.read());
                }
                Command::ReadRemains { fields } => {
                    let texts = self.read_text()?;
                    let filled = if self.is_frozen { None } else { self.page.are_filled(&fields)? };
                    self.pass_on_news()?;
                    self.replay.page_remains(&texts, &filled.unwrap_or_default(), self.clock.read());
                }
                Command::Idle if self.is_frozen => {}
                Command::Idle => _ = self.page.idle(LONGEST_IDLE_WAIT_MS)?,
                Command::Wait { until } => self.wait(until)?,
                Command::Ask => self.replay.stop_asking(),
                Command::Judged | Command::Done => return Ok(()),
            }
        }
    }

    fn read_text(&mut self) -> Result<Vec<String>> {
        if self.is_frozen {
            return Ok(Vec::new());
        }
        if !self.page.idle(BUSY_MS)? {
            self.replay.page_is_busy(self.clock.read());
        }
        Ok(self.page.visible_text()?.unwrap_or_default())
    }

    fn call(&mut self, step: usize, tool: usize, params: &Value) -> Result<()> {
        let tool = self.page.tools()[tool].clone();
        let is_foreign =
            |url: &str| url.starts_with("http") && Address::new(url).origin != Address::new(self.page.url()).origin;
        if self.page.frame_of(&tool).is_some_and(is_foreign) {
            self.replay.call_is_unwatched(step);
        }
        let id = self.page.start_call(&tool, params)?;
        self.calls.insert(step, id);
        let planned = &self.replay.plan().steps[step];
        let Some(recorded) = planned.call() else { return Ok(()) };
        if !recorded.completion.is_empty() {
            self.page.wait_for_filled_form(id)?;
            self.replay.form_filled(self.clock.read());
        } else if planned.effects.is_none() || !recorded.never_answered() || planned.loads_page() {
            // Someone submitted it in the recording, but how was not recorded.
            self.page.submit_waiting_form(id)?;
        }
        Ok(())
    }

    fn cancel(&mut self, step: usize) -> Result<()> {
        if let Some(id) = self.calls.remove(&step) {
            self.page.end_call(id)?;
            self.is_frozen = !self.page.is_loading() && !self.page.is_responsive(FROZEN_AFTER);
        }
        Ok(())
    }

    fn wait(&mut self, until: Millis) -> Result<()> {
        self.turn.take_if(|_| self.replay.is_done_with_server()).inspect(|turn| turn.end());
        while self.page.wait_for_event(self.clock.until(until))? {
            if self.pass_on_news()? {
                return Ok(());
            }
        }
        // A slow page answers this only after the work that it has queued, so it is not taken for a quiet one.
        if self.calls.is_empty() && !self.is_frozen && !self.page.is_loading() {
            self.page.flush_observations()?;
        }
        Ok(())
    }

    /// Tells the engine what has happened, and says whether anything has.
    fn pass_on_news(&mut self) -> Result<bool> {
        let now = self.clock.read();
        let (observations, page_calls) = (self.page.take_observations(), self.page.take_page_calls());
        let ended: Vec<_> =
            self.calls.iter().map(|(step, id)| (*step, *id)).filter(|(_, id)| self.page.has_ended(*id)).collect();
        let view = View { tool_changes: self.page.tool_changes(), is_loading: self.page.is_loading() };
        let has_news = !observations.is_empty() || !page_calls.is_empty() || !ended.is_empty() || view != self.view;

        observations.into_iter().for_each(|observation| self.replay.observe(observation, now));
        for news in page_calls {
            match news {
                PageCall::Started { id, tool } => self.replay.page_call_started(id, &tool),
                PageCall::Ended { id, ending } => {
                    self.replay.page_call_ended(id, answer(ending).unwrap_or(Answer::Navigated), now);
                }
            }
        }
        for (step, id) in ended {
            self.calls.remove(&step);
            match answer(self.page.end_call(id)?) {
                Some(answer) => self.replay.answered(step, answer, now),
                None => self.replay.not_called(step, now),
            }
        }
        // Ending a call can drop its tool.
        if self.page.tool_changes() != self.view.tool_changes {
            self.descriptors = self.page.descriptors();
        }
        self.view = View { tool_changes: self.page.tool_changes(), ..view };
        Ok(has_news)
    }
}

/// `None` if the tool was not called.
fn answer(ending: Ending) -> Option<Answer> {
    match ending {
        Ending::Returned(answer) => Some(Answer::Returned(answer.text)),
        Ending::Threw(thrown) => Some(Answer::Threw(thrown.message)),
        Ending::Navigated => Some(Answer::Navigated),
        Ending::TimedOut => Some(Answer::TimedOut),
        Ending::Gone => None,
    }
}
