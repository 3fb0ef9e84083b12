//! The agent's tab, and which of its steps each effect in it belongs to.

use std::time::Duration;

use anyhow::Result;
use machvive_flow::{Millis, Timeline};
use machvive_model::{Effects, Observation, Request};
use machvive_replay::BUSY_MS;
use serde_json::Value;

use crate::browser::{Browser, Ending, Page, Setup, Tool};
use crate::clock::Clock;

/// An answer waits until the page has been still for this long. What comes later still reaches the log.
const STILL: Duration = Duration::from_millis(15);
/// How often a running call looks whether the client still wants it.
const LOOK_UP: Duration = Duration::from_millis(50);

pub struct Tab {
    pub page: Page,
    timeline: Timeline,
    clock: Clock,
    /// When the last of the short timers that the page has set will fire.
    timers_end_at: Millis,
}

impl Tab {
    pub fn new(browser: &Browser, setup: Setup) -> Result<Self> {
        let (mut page, timeline) = (browser.new_page(setup)?, Timeline::default());
        page.observe(timeline.watch(), false)?;
        Ok(Self { page, timeline, clock: Clock::start(), timers_end_at: 0.0 })
    }

    /// Follows what the page has done since the last look, and gives the steps whose effects that changed.
    pub fn catch_up(&mut self) -> Result<Vec<(String, Effects)>> {
        self.page.watch_for(Duration::from_millis(1))?;
        self.observe();
        self.timeline.advance(self.clock.read());
        Ok(self.timeline.take_changed())
    }

    /// What the page did as it loaded, up to now or to the first call.
    pub fn opening(&self) -> Option<Box<Effects>> {
        self.timeline.opening().cloned().map(Box::new)
    }

    /// Says whether there was anything to observe.
    fn observe(&mut self) -> bool {
        let observations = self.page.take_observations();
        let mut has_any = false;
        for observation in observations {
            match observation {
                Observation::Timer { ms } => {
                    self.timers_end_at = self.timers_end_at.max(self.clock.read() + Millis::from(ms))
                }
                _ => {
                    has_any = true;
                    self.timeline.observe(observation, self.clock.read());
                }
            }
        }
        has_any
    }

    pub fn open(&mut self, step: &str, url: &str) -> Result<()> {
        self.timeline.start(step, self.clock.read());
        let opened = self.page.open(url);
        self.observe();
        self.timeline.end(step, self.clock.read());
        opened
    }

    /// Calls a tool, and cancels the call when time is up or nobody waits for it any more.
    pub fn call(&mut self, step: &str, tool: &Tool, params: &Value, is_wanted: impl Fn() -> bool) -> Result<Ending> {
        self.timeline.start(step, self.clock.read());
        self.timers_end_at = 0.0;
        let deadline = self.clock.read() + crate::clock::millis(self.page.limits().timeout);
        let call = self.page.start_call(tool, params)?;
        self.page.submit_waiting_form(call)?;
        while !self.page.has_ended(call) && is_wanted() && self.clock.read() < deadline {
            self.page.wait_for_event(LOOK_UP)?;
            self.observe();
        }
        self.timeline.end(step, self.clock.read());
        self.page.end_call(call)
    }

    /// Waits for the step's timers, requests and navigation, and gives its effects so far.
    pub fn settle(&mut self, step: &str) -> Result<Effects> {
        let is_running = |request: &Request| request.status.is_none() && request.failure.is_none();
        // An animation is never still.
        let mut patience = 10;
        // Only the timers so far are waited for, since one may set the next for ever.
        self.page.watch_for(STILL)?;
        let mut is_changing = self.observe();
        let mut pause = self.clock.until(self.timers_end_at);
        loop {
            self.page.watch_for(std::mem::replace(&mut pause, STILL))?;
            self.page.finish_navigation()?;
            if is_changing {
                self.page.idle(BUSY_MS)?;
            }
            self.page.flush_observations()?;
            patience -= i32::from(patience > 0);
            is_changing = self.observe() && patience > 0;
            self.timeline.advance(self.clock.read());
            let effects = self.timeline.effects(step).unwrap_or_default();
            if !self.timeline.is_open(step) || !(is_changing || effects.requests.iter().any(is_running)) {
                return Ok(effects);
            }
        }
    }
}
