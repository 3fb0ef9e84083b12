//! What the page has done in this run, since the current steps began.

use machvive_flow::{Millis, Timeline};
use machvive_model::{Dialog, Effects, Landing, NavigationKind, Observation, RemovedText, Request};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Command;
use super::next::Turn;

/// The timeline's one step, which is started again for each group of steps.
const CURRENT: &str = "current";
/// The recorder keeps a text only if it stays for longer than this, or until the next step.
const BRIEF_MS: Millis = 400.0;
const MOST_TEXTS: usize = 5_000;
const MOST_ADDRESSES: usize = 100;
/// In one step. Some pages never stop changing.
const MOST_IDLE_WAITS: u8 = 3;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Watch {
    timeline: Timeline,
    /// When the page last did anything.
    pub active_at: Millis,
    /// Since when another document is on its way.
    pub navigating_since: Option<Millis>,
    /// The old document has gone, so the new one is sure to come.
    pub has_left: bool,
    /// The driver has said that it is loading.
    pub is_loading: bool,
    /// When a document was last ready.
    pub loaded_at: Option<Millis>,
    /// The addresses that the page has had.
    pub addresses: Vec<String>,
    /// Where the page has asked to go.
    destination: Option<String>,
    /// A page on which the replay could not run, and from which a person has come back.
    pub unseen: Option<String>,
    /// How many dialogs it has opened.
    pub dialogs: usize,
    /// The document's own recorder has started.
    #[serde(skip)]
    pub has_recorder: bool,
    /// What the document has done so far, it did in scripts that the recording did not see.
    #[serde(skip)]
    pub is_early: bool,
    /// When a request or a page was last answered, and when the last of the timers that count will fire.
    pub answered_at: Millis,
    pub timers_end_at: Millis,
    /// Text has changed since the page was last idle.
    has_new_text: bool,
    idle_waits: u8,
    /// The requests that have no answer yet.
    #[serde(skip)]
    pub in_flight: FxHashMap<u32, Request>,
    #[serde(skip)]
    pub shown: Vec<Shown>,
    /// The same, while the steps before ran.
    #[serde(skip)]
    pub shown_before: Vec<Shown>,
    /// The texts that have gone and not come back: in these steps, and in those before.
    #[serde(skip)]
    pub removed: Vec<RemovedText>,
    #[serde(skip)]
    pub removed_before: Vec<RemovedText>,
    #[serde(skip)]
    pub requests_before: Vec<Request>,
    pub dialogs_before: Vec<Dialog>,
    #[serde(skip)]
    positions: FxHashMap<u32, usize>,
}

#[derive(Clone)]
pub(super) struct Shown {
    pub text: String,
    at: Millis,
    /// It went again at once, as "Saving" does.
    pub was_brief: bool,
}

impl Default for Watch {
    fn default() -> Self {
        let mut timeline = Timeline::default();
        timeline.start(CURRENT, 0.0);
        Self {
            timeline,
            active_at: 0.0,
            navigating_since: None,
            has_left: false,
            is_loading: false,
            loaded_at: None,
            addresses: Vec::new(),
            destination: None,
            unseen: None,
            dialogs: 0,
            has_recorder: false,
            is_early: false,
            answered_at: 0.0,
            timers_end_at: 0.0,
            has_new_text: false,
            idle_waits: 0,
            in_flight: FxHashMap::default(),
            shown: Vec::new(),
            shown_before: Vec::new(),
            removed: Vec::new(),
            removed_before: Vec::new(),
            requests_before: Vec::new(),
            dialogs_before: Vec::new(),
            positions: FxHashMap::default(),
        }
    }
}

impl Watch {
    pub fn observe(&mut self, observation: Observation, now: Millis) {
        match &observation {
            Observation::Request { id, request, done } => {
                if *done || request.status.is_some() {
                    self.in_flight.remove(id);
                    self.answered_at = now;
                } else {
                    self.in_flight.insert(*id, Request { sent: None, ..request.clone() });
                }
            }
            Observation::Text { change } => {
                self.has_new_text = true;
                self.removed.retain(|text| !change.back.contains(&text.id));
                self.removed_before.retain(|text| !change.back.contains(&text.id));
                self.removed.extend(change.removed.iter().take(MOST_TEXTS - self.removed.len()).cloned());
                for at in change.gone.iter().filter_map(|id| self.positions.remove(id)) {
                    self.shown[at].was_brief = now - self.shown[at].at < BRIEF_MS;
                }
                for text in change.shown.iter().take(MOST_TEXTS - self.shown.len()) {
                    self.positions.insert(text.id, self.shown.len());
                    self.shown.push(Shown { text: text.text.clone(), at: now, was_brief: false });
                }
            }
            Observation::Navigating { kind, url, .. } => {
                self.expect_document(now);
                self.destination = (*kind == NavigationKind::Navigate).then(|| url.clone());
            }
            Observation::Leaving | Observation::Arrived { .. } => {
                if let Observation::Arrived { kind, .. } = &observation {
                    self.unseen = self.destination.take().filter(|_| *kind == NavigationKind::Back);
                }
                (self.navigating_since, self.has_left) = (Some(now), true);
                (self.has_recorder, self.timers_end_at) = (false, 0.0);
                self.in_flight.clear();
                self.positions.clear();
                self.removed.clear();
                self.removed_before.clear();
            }
            Observation::Landed { landing } => {
                (self.answered_at, self.has_new_text) = (now, true);
                if std::mem::take(&mut self.has_left) {
                    (self.navigating_since, self.is_loading, self.loaded_at) = (None, false, Some(now));
                }
                if self.addresses.last() != Some(&landing.url) && self.addresses.len() < MOST_ADDRESSES {
                    self.addresses.push(landing.url.clone());
                }
            }
            Observation::Dialog { .. } => self.dialogs += 1,
            _ => {}
        }
        use Observation::{Action, Calling, Console, Driven, SocketMessage, Timer};
        if !matches!(
            observation,
            Action { .. } | Console { .. } | Calling { .. } | Timer { .. } | Driven | SocketMessage
        ) {
            self.active_at = now;
        }
        self.timeline.observe(observation, now);
    }

    /// A framework shows a change before it has done its work on it, such as running effects and adding listeners.
    pub fn await_idle(&mut self) -> Turn {
        if !std::mem::take(&mut self.has_new_text) || self.idle_waits >= MOST_IDLE_WAITS {
            return Ok(());
        }
        self.idle_waits += 1;
        Err(Command::Idle)
    }

    /// Notes that another document has been asked for.
    pub fn expect_document(&mut self, now: Millis) {
        (self.navigating_since, self.has_left, self.is_loading) = (Some(now), false, false);
    }

    pub fn effects(&self) -> Effects {
        self.timeline.effects(CURRENT).unwrap_or_default()
    }

    /// Starts afresh. What comes later belongs to the next steps.
    pub fn restart(&mut self, now: Millis) {
        Effects { requests: self.requests_before, dialogs: self.dialogs_before, .. } = self.effects();
        let landing = Landing { url: self.timeline.url().to_owned(), ..Landing::default() };
        self.timeline = Timeline::default();
        self.timeline.observe(Observation::Landed { landing }, now);
        self.timeline.start(CURRENT, now);
        self.shown_before = std::mem::take(&mut self.shown);
        self.removed_before = std::mem::take(&mut self.removed);
        self.positions.clear();
        self.addresses.clear();
        (self.dialogs, self.unseen, self.idle_waits, self.timers_end_at) = (0, None, 0, 0.0);
        self.in_flight.clear();
    }

    /// What the probe must read.
    pub fn reading(&self) -> machvive_model::Watch {
        self.timeline.watch()
    }
}
