//! One replay in this page: the engine, what the user has asked of it, and who is watching.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{Function, JSON};
use machvive_bridge::call_log::CallLog;
use machvive_bridge::replayer::ReplayServices;
use machvive_model::replay::{Options, REPLAY_EVENT, State};
use machvive_model::{Observation, Recording};
use machvive_replay::{Masking, Replay, Settings, leave_out_replays, leave_out_return};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, CustomEventInit};

use crate::calls::Calls;
use crate::wakeup::Wakeup;
use crate::{crossing, driver, now, rewind, window};

const STOPPED: &str = "The replay was stopped.";
/// In the page, our own timers cannot be told from the page's. This is how long the recorder waits for quiet.
const LINGER_MS: f64 = 500.0;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    Ready,
    Playing,
    /// Playing, until the current step has its report.
    Stepping,
    Paused,
    Done,
    /// Handed to the next page. It comes back if this one does, from the back/forward cache.
    Away,
    Closed,
}

/// Masks as the page's log does, which so learns the secrets that a replay is given.
struct LogMasking(CallLog);

impl Masking for LogMasking {
    fn json(&mut self, json: &str) -> String {
        self.0.mask_json(json, None)
    }

    fn descriptor(&self, json: &str) -> String {
        self.0.mask_descriptor(json)
    }
}

pub struct Session {
    /// Never borrowed across an `await`, nor while the page's code runs.
    pub replay: RefCell<Replay>,
    pub recording: String,
    pub own_flow: Option<String>,
    pub services: ReplayServices,
    pub wakeup: Wakeup,
    pub calls: Calls,
    mode: Cell<Mode>,
    /// Whether the task that runs the steps is alive.
    pub is_driving: Cell<bool>,
    pub is_asking: Cell<bool>,
    /// The panel was told that nothing needs consent, so it has not asked for any.
    pub is_unconfirmed: Cell<bool>,
    /// The engine has been told how this document arrived.
    pub knows_document: Cell<bool>,
    /// A navigation has brought the replay to this document, whose calls so far the engine has not been told of.
    pub has_arrived: Cell<bool>,
    /// The next page has been given the replay already.
    pub is_stored: Cell<bool>,
    /// What the probe saw while the replay was away.
    pub held: RefCell<Vec<Observation>>,
    pub ended_at: Cell<f64>,
    pub listeners: RefCell<Vec<Function>>,
    page_events: RefCell<Vec<EventListener>>,
}

/// The steps to replay. `own_flow` is the flow that this tab was recording when the replay was planned.
pub fn read_recording(text: &str, own_flow: Option<&str>) -> Result<Recording, JsError> {
    let mut recording = Recording::parse(text)?;
    leave_out_replays(&mut recording);
    own_flow.iter().for_each(|flow| leave_out_return(&mut recording, flow));
    Ok(recording)
}

impl Session {
    /// `recording` is what [`read_recording`] makes of `text`.
    pub fn new(
        text: String,
        recording: &Recording,
        own_flow: Option<String>,
        services: ReplayServices,
        settings: Settings,
    ) -> Rc<Self> {
        let settings = Settings { linger_ms: LINGER_MS, is_synthetic: true, ..settings };
        Rc::new(Self {
            replay: RefCell::new(Replay::new(recording, LogMasking(services.log()).into(), settings)),
            recording: text,
            own_flow,
            services,
            wakeup: Wakeup::default(),
            calls: Calls::default(),
            mode: Cell::new(Mode::Ready),
            is_driving: Cell::default(),
            is_asking: Cell::default(),
            is_unconfirmed: Cell::default(),
            knows_document: Cell::default(),
            has_arrived: Cell::default(),
            is_stored: Cell::default(),
            held: RefCell::default(),
            ended_at: Cell::default(),
            listeners: RefCell::default(),
            page_events: RefCell::default(),
        })
    }

    pub fn configure(&self, options: &Options) -> Result<(), JsError> {
        for rule in &options.ignore {
            let rule = rule.parse()?;
            self.tell(|replay| replay.ignore(rule));
        }
        self.tell(|replay| options.secrets.iter().for_each(|(name, value)| replay.provide(name, value)));
        Ok(())
    }

    /// Tells the engine something, and has the driver ask it what follows.
    pub fn tell(&self, news: impl FnOnce(&mut Replay)) {
        news(&mut self.replay.borrow_mut());
        self.wakeup.wake();
    }

    pub fn observe(&self, observation: Observation) {
        match self.mode() {
            Mode::Away => self.held.borrow_mut().push(observation),
            _ => self.tell(|replay| replay.observe(observation, now())),
        }
    }

    /// The ids of the recorded calls.
    pub fn call_ids(&self) -> Vec<String> {
        let replay = self.replay.borrow();
        replay.plan().steps.iter().filter(|step| step.call().is_some()).map(|step| step.heading.id.clone()).collect()
    }

    /// Whether it is yet to load the first page of the flow that this tab has recorded.
    pub fn will_reload_own_flow(&self) -> bool {
        let replay = self.replay.borrow();
        let first_flow = replay.current().and_then(|step| step.heading.flow.as_ref());
        replay.will_reload() && first_flow.is_some() && first_flow == self.own_flow.as_ref()
    }

    pub fn mode(&self) -> Mode {
        self.mode.get()
    }

    pub fn is_over(&self) -> bool {
        matches!(self.mode(), Mode::Done | Mode::Closed)
    }

    pub fn is_busy(&self) -> bool {
        self.is_driving.get() && !self.is_over()
    }

    pub fn state(&self) -> State {
        match self.mode() {
            Mode::Ready => State::Ready,
            Mode::Done | Mode::Closed => State::Done,
            _ if !self.replay.borrow().running_steps().is_empty() => State::Running,
            Mode::Paused => State::Paused,
            _ if self.is_asking.get() => State::Asking,
            _ => State::Waiting,
        }
    }

    pub fn set_mode(self: &Rc<Self>, mode: Mode) {
        if self.is_over() {
            return;
        }
        self.mode.set(mode);
        self.watch_page();
        // A step that has begun is seen to its end, even in a pause.
        let has_work = matches!(self.state(), State::Running | State::Waiting) && mode != Mode::Away;
        if has_work && !self.is_driving.replace(true) {
            wasm_bindgen_futures::spawn_local(driver::drive(self.clone()));
        }
        self.changed();
    }

    fn watch_page(self: &Rc<Self>) {
        let on = |name, act: fn(&Rc<Session>)| {
            let session = Rc::downgrade(self);
            EventListener::new(&window(), name, move |_| session.upgrade().iter().for_each(act))
        };
        if self.page_events.borrow().is_empty() {
            self.page_events.replace(vec![on("pagehide", crossing::leave), on("pageshow", crossing::come_back)]);
        }
    }

    /// Skips what is left, and tells the page of the report.
    pub fn finish(&self) {
        if self.is_over() {
            return;
        }
        self.replay.borrow_mut().stop(STOPPED);
        crossing::take_back(self);
        self.end();
        self.calls.abort_all();

        self.teach_gate();
        let report = serde_json::to_string(&self.replay.borrow().report()).unwrap_or_default();
        let init = CustomEventInit::new();
        init.set_detail(&JSON::parse(&self.services.log().clear_json(&report, None)).unwrap_or_default());
        if let Ok(event) = CustomEvent::new_with_event_init_dict(REPLAY_EVENT, &init) {
            _ = window().dispatch_event(&event);
        }
    }

    /// Tells the log's gate of the people whom the reports may mention.
    pub fn teach_gate(&self) {
        let (log, traffic) = (self.services.log(), self.replay.borrow_mut().take_traffic());
        log.learn_people(self.replay.borrow().given_people());
        traffic.iter().for_each(|json| drop(log.clear_json(json, None)));
    }

    /// Ends without a word to the page, as for a replay that an earlier page has announced.
    pub fn end(&self) {
        self.mode.set(Mode::Done);
        self.ended_at.set(now());
        rewind::end();
        self.changed();
    }

    pub fn close(&self) {
        if matches!(self.mode(), Mode::Ready | Mode::Away) {
            self.replay.borrow_mut().stop(STOPPED);
        } else {
            self.finish();
        }
        self.mode.set(Mode::Closed);
        self.changed();
    }

    pub fn changed(&self) {
        self.wakeup.wake();
        let listeners = self.listeners.borrow().clone();
        for listener in listeners {
            if let Err(error) = listener.call0(&JsValue::UNDEFINED) {
                web_sys::console::error_1(&error);
            }
        }
    }
}
