//! What the driver must do next.

use machvive_flow::Millis;
use machvive_model::{Descriptor, Gesture, Target};
use serde_json::Value;

use super::{Answer, Replay};

/// The page, as the driver sees it now.
pub struct Page<'a> {
    pub url: &'a str,
    /// A document is on its way, or is not yet parsed.
    pub is_loading: bool,
    /// The top frame's come first.
    pub tools: &'a [Descriptor],
}

/// What [`Replay::next`] asks for. Do it, then ask again.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Load this page afresh, even if the tab is on it. It is on the tested origin.
    Open {
        url: String,
    },
    /// Start the call of [`Page::tools`]`[tool]`, and do not wait. Tell [`Replay::answered`] or [`Replay::not_called`].
    Call {
        step: usize,
        tool: usize,
        params: Value,
    },
    /// Abort this step's call. It needs no answer.
    Cancel {
        step: usize,
    },
    /// Try a gesture once, and tell [`Replay::acted`]. It is never an address, and never unrepeatable.
    Act {
        gesture: Box<Gesture>,
    },
    /// Give the page's visible text to [`Replay::page_text`].
    ReadText,
    /// Give that text, and whether each of these fields holds something, to [`Replay::page_remains`].
    ReadRemains {
        fields: Vec<Target>,
    },
    /// Let the page run until it has nothing to do, but no longer than [`crate::LONGEST_IDLE_WAIT_MS`].
    Idle,
    /// Ask again at this time, or as soon as anything happens. Flush the probe first.
    Wait {
        until: Millis,
    },
    /// One or more steps have got their reports, and the next has not begun.
    Judged,
    /// The next step needs a secret that was given on an earlier page. Provide it, or stop the asking.
    Ask,
    Done,
}

/// `Err` is what the driver must do before the replay can get further.
pub(super) type Turn = Result<(), Command>;

pub(super) fn wait_until(until: Millis, now: Millis) -> Turn {
    if now < until { Err(Command::Wait { until }) } else { Ok(()) }
}

impl Replay {
    /// Decides what happens next.
    pub fn next(&mut self, now: Millis, page: &Page) -> Command {
        while self.current().is_some() {
            match self.turn(now, page) {
                Ok(()) => {}
                Err(Command::Wait { until }) => return Command::Wait { until: until.min(self.first_deadline()) },
                Err(command) => return command,
            }
        }
        Command::Done
    }

    fn turn(&mut self, now: Millis, page: &Page) -> Turn {
        self.give_up_late_call(now)?;
        self.await_document(now, page)?;
        self.complete_form(now)?;
        let index = self.next_index();
        match self.plan.steps.get(index) {
            Some(step) if self.state.begun.is_empty() => {
                self.open_flow(step.flow, now, page)?;
                self.state.watch.await_idle()?;
                self.begin(index, now, page)
            }
            Some(step) if step.timing.overlap_ms.is_some() && !self.has_hung() => self.begin(index, now, page),
            _ if !self.state.running.is_empty() => Err(Command::Wait { until: Millis::INFINITY }),
            _ => self.settle(now, page),
        }
    }

    /// Of the calls that run, the oldest has the first deadline, but for one that was cancelled in the recording.
    fn first_deadline(&self) -> Millis {
        let deadlines = self.state.running.iter().take(64).map(|&step| self.begun(step).deadline);
        deadlines.fold(Millis::INFINITY, Millis::min)
    }

    fn give_up_late_call(&mut self, now: Millis) -> Turn {
        let late = self.state.running.iter().take(64).copied().find(|&step| self.begun(step).deadline <= now);
        let Some(step) = late else { return Ok(()) };
        self.answered(step, Answer::TimedOut, now);
        Err(Command::Cancel { step })
    }

    /// Nothing is done to a page that is about to go, or that has not come.
    fn await_document(&mut self, now: Millis, page: &Page) -> Turn {
        let is_expected = self.running_steps().iter().rev().take(8).any(|step| step.loads_page())
            || self.plan.steps.get(self.next_index()).is_some_and(|step| step.timing.follows_navigation)
            || !self.state.flow.is_open;
        let watch = &mut self.state.watch;
        if page.is_loading
            && watch.navigating_since.is_none()
            && watch.loaded_at.is_none_or(|at| at < self.state.began_at)
        {
            watch.navigating_since = Some(now);
            watch.is_loading = true;
        }
        let Some(since) = watch.navigating_since else { return Ok(()) };
        // The probe does not run on every page, such as the browser's own error page, so the driver's word counts too.
        watch.is_loading |= page.is_loading;
        let is_over = watch.is_loading && !page.is_loading;
        if !is_over {
            // A download or a refused prompt leaves the page here, and no event says so.
            let is_coming = is_expected || watch.has_left || page.is_loading;
            wait_until(since + if is_coming { self.settings.timeout_ms } else { self.settings.wait_ms }, now)?;
        }
        if is_over || page.is_loading {
            watch.loaded_at = Some(now);
        }
        (watch.navigating_since, watch.is_loading) = (None, false);
        Ok(())
    }
}
