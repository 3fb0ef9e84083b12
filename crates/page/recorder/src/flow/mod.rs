//! Records this tab's flow: gives the probe's observations to [`Tab`], and its news to the logs.

mod calls;
mod crossing;
mod frames;
mod inbox;
mod start_storage;

use std::cell::RefCell;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use machvive_bridge::probe::{Probe, ProbeSubscription};
use machvive_flow::{Millis, Now, StepChange, Tab};
use machvive_log::{CallKey, JsonText, TextEntry};
use machvive_mask::Scope;
use machvive_model::query::RecordingOptions;
use machvive_model::{Observation, Watch};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::capture::store;
use crate::clock;
use crate::masking::with_masker;
pub use calls::{before_call, call_ended, call_started};
use frames::Place;
use inbox::{Held, Inbox};

/// While a step is open, its news reaches the log at least this often. Each time, all of the step is masked again.
const TICK_MS: Millis = 500.0;

struct FlowRecorder {
    tab: Tab<CallKey>,
    probe: Probe,
    place: Place,
    subscription: ProbeSubscription,
    inbox: Inbox,
    /// Whether the inbox has been told to let observations gather.
    inbox_waits: bool,
    watch: Option<Watch>,
    tick: Option<Timeout>,
    before_unload: Option<EventListener>,
    /// The document has arrived, and has not left.
    is_shown: bool,
    /// The zero of the page's steady clock, as a time that the next page shares.
    time_origin: f64,
}

thread_local! {
    static RECORDER: RefCell<Option<FlowRecorder>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = performance, js_name = timeOrigin)]
    static TIME_ORIGIN: f64;
}

/// Runs `work`, and then does what the flow's new state asks for. `work` must not call the probe's `flush`.
fn with<T>(work: impl FnOnce(&mut FlowRecorder) -> T) -> Option<T> {
    enter(|recorder| {
        let result = work(recorder);
        recorder.keep_up();
        result
    })
}

/// As [`with`], for work that leaves the probe and the timer as they are.
fn enter<T>(work: impl FnOnce(&mut FlowRecorder) -> T) -> Option<T> {
    // A page that has wrapped its timers or its storage may call us from within.
    RECORDER.with(|recorder| Some(work(recorder.try_borrow_mut().ok()?.as_mut()?)))
}

fn start(probe: Probe, subscription: ProbeSubscription, inbox: Inbox, place: Place) {
    let tab = Tab::default();
    // The previous page may have left a step open, and only the first observation will tell.
    let watch = Some(tab.timeline().watch());
    subscription.watch(watch);
    let time_origin = TIME_ORIGIN.with(|origin| *origin);
    let recorder = FlowRecorder {
        tab,
        probe,
        place,
        subscription,
        inbox,
        inbox_waits: false,
        watch,
        tick: None,
        before_unload: None,
        is_shown: false,
        time_origin,
    };
    RECORDER.set(Some(recorder));
}

/// Takes in what the probe has seen so far.
#[wasm_bindgen(js_name = readInbox)]
pub fn read_inbox() {
    let held = enter(|recorder| recorder.inbox.take()).unwrap_or_default();
    if !held.is_empty() {
        with(|recorder| held.into_iter().for_each(|held| recorder.observe(held)));
    }
}

/// Gives the logs all that is known so far.
pub fn flush() {
    flush_probe();
    with(FlowRecorder::store_changes);
}

/// The probe calls us back, so nothing may be borrowed meanwhile.
fn flush_probe() {
    let probe = RECORDER.with(|recorder| Some(recorder.try_borrow().ok()?.as_ref()?.probe.clone()));
    probe.inspect(Probe::flush);
    read_inbox();
}

/// Ends this tab's flow, and gives the id of the next.
pub fn start_flow(name: Option<&str>) -> Option<String> {
    calls::close_steps();
    let name = name.map(str::trim).filter(|name| !name.is_empty());
    let name = name.map(|name| with_masker(|masker| masker.mask_text(name, &mut Scope::default())));
    enter(|recorder| recorder.note_storage());
    with(|recorder| recorder.tab.start_flow(name))
}

/// The id of this tab's flow, once it has a call.
pub fn current_flow() -> Option<String> {
    with(|recorder| recorder.tab.logged_flow().map(str::to_owned))?
}

/// Masks an address of this page, with what was typed in the tab too.
pub fn mask_address(url: &str) -> String {
    let in_flow = enter(|recorder| with_masker(|masker| recorder.tab.mask_address(url, masker)));
    in_flow.unwrap_or_else(|| with_masker(|masker| masker.mask_text(url, &mut Scope::default())))
}

pub fn options() -> RecordingOptions {
    with(|recorder| recorder.tab.timeline().options()).unwrap_or_default()
}

pub fn configure(options: RecordingOptions) {
    read_inbox();
    with(|recorder| recorder.tab.configure(options));
}

impl FlowRecorder {
    fn steady_ms(&self) -> Millis {
        self.time_origin + clock::elapsed_ms()
    }

    fn observe(&mut self, Held { observation, elapsed_ms, time }: Held) {
        if matches!(observation, Observation::Arrived { .. }) {
            self.resume();
        }
        if !self.is_shown {
            return;
        }
        if matches!(observation, Observation::Landed { .. } | Observation::Action { .. }) {
            self.discard_saved();
        }
        if matches!(observation, Observation::Action { .. }) && self.tab.timeline().options().actions {
            self.note_storage_if_first();
        }
        let is_leaving = observation == Observation::Leaving;
        self.tab.observe(observation, Now { steady: self.time_origin + elapsed_ms, time });
        if is_leaving {
            self.save();
        } else {
            self.store_backlog();
        }
    }

    fn store_backlog(&mut self) {
        if self.tab.timeline().is_backlogged() {
            self.store_changes();
        }
    }

    fn store_changes(&mut self) {
        if !self.tab.has_changed() {
            return;
        }
        let amend =
            |tab: &Tab<CallKey>, call: &str, members| tab.key_of(call).map(|key| store::amend_call(key, members));
        for change in with_masker(|masker| self.tab.take_changes(masker)) {
            match change {
                StepChange::Action(action) => self.tab.logged_flow().map(|flow| store::put_action(flow, &action)),
                StepChange::Opening(opening) => self.tab.logged_flow().map(|flow| store::put_opening(flow, &opening)),
                StepChange::CallEffects { call, effects } => {
                    amend(&self.tab, &call, TextEntry { effects: Some(effects), ..TextEntry::default() })
                }
                StepChange::FormAnswer { call, json_ld } => {
                    let result = Some(JsonText::serialised(Value::from(json_ld).to_string()));
                    amend(&self.tab, &call, TextEntry { result, ..TextEntry::default() })
                }
            };
        }
    }

    /// Has the probe read only while something is recorded, and keeps a timer going only while there is work for it.
    fn keep_up(&mut self) {
        self.guard_crossing();
        let timeline = self.tab.timeline();
        let is_guest = matches!(self.place, Place::Guest(_));
        let watch = timeline.watch_now().filter(|_| !is_guest || timeline.is_any_open());
        if watch != self.watch {
            self.subscription.watch(watch);
            self.watch = watch;
        }
        if self.tick.is_none() && self.is_shown {
            let until_deadline = timeline.next_deadline().map(|deadline| (deadline - self.steady_ms()).min(TICK_MS));
            let delay = until_deadline.or(self.tab.has_changed().then_some(TICK_MS));
            self.tick = delay.map(|ms| Timeout::new(ms.ceil() as u32, tick));
        }
        // With no step open, the next observation may open one, and the probe must then read more at once.
        let waits = self.tick.is_some() && self.is_shown && timeline.is_any_open();
        if std::mem::replace(&mut self.inbox_waits, waits) != waits {
            self.inbox.set_waits(waits);
        }
    }
}

fn tick() {
    flush_probe();
    with(|recorder| {
        recorder.tick = None;
        recorder.store_changes();
        recorder.tab.advance(recorder.steady_ms());
    });
}
