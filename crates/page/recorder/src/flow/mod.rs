//! Records this tab's flow: gives the probe's observations to [`Tab`], and its news to the logs.

mod calls;
mod crossing;
mod frames;

use std::cell::RefCell;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use machvive_bridge::probe::{Observing, Probe};
use machvive_flow::{Millis, Now, StepChange, Tab};
use machvive_log::{CallKey, TextEntry};
use machvive_mask::Scope;
use machvive_model::query::RecordingOptions;
use machvive_model::{HeldJson, Observation, Watch};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::capture::store;
use crate::clock;
use crate::masking::with_masker;
pub use calls::{before_call, call_ended, call_started};
use frames::Place;

/// While a step settles, its news reaches the log this often.
const TICK_MS: u32 = 100;

struct FlowRecorder {
    tab: Tab<CallKey>,
    probe: Probe,
    place: Place,
    observing: Option<Observing>,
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
    RECORDER.with(|recorder| {
        // A page that has wrapped its timers or its storage may call us from within.
        let mut recorder = recorder.try_borrow_mut().ok()?;
        let recorder = recorder.as_mut()?;
        let result = work(recorder);
        recorder.keep_up();
        Some(result)
    })
}

fn start(probe: Probe, place: Place) {
    let tab = Tab::default();
    // The previous page may have left a step open, and only the first observation will tell.
    let watch = Some(tab.timeline().watch());
    let time_origin = TIME_ORIGIN.with(|origin| *origin);
    let recorder = FlowRecorder {
        tab,
        probe: probe.clone(),
        place,
        observing: None,
        watch,
        tick: None,
        before_unload: None,
        is_shown: false,
        time_origin,
    };
    RECORDER.set(Some(recorder));
    let observing = probe.observe(watch, |observation| _ = with(|recorder| recorder.observe(observation)));
    with(|recorder| recorder.observing = Some(observing));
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
}

/// Ends this tab's flow, and gives the id of the next.
pub fn start_flow(name: Option<&str>) -> Option<String> {
    calls::close_steps();
    let name = name.map(str::trim).filter(|name| !name.is_empty());
    let name = name.map(|name| with_masker(|masker| masker.mask_text(name, &mut Scope::default())));
    with(|recorder| recorder.tab.start_flow(name))
}

/// The id of this tab's flow, once it has a call.
pub fn current_flow() -> Option<String> {
    with(|recorder| recorder.tab.logged_flow().map(str::to_owned))?
}

pub fn options() -> RecordingOptions {
    with(|recorder| recorder.tab.timeline().options()).unwrap_or_default()
}

pub fn configure(options: RecordingOptions) {
    with(|recorder| recorder.tab.configure(options));
}

impl FlowRecorder {
    fn steady_ms(&self) -> Millis {
        self.time_origin + clock::elapsed_ms()
    }

    fn now(&self) -> Now {
        Now { steady: self.steady_ms(), time: clock::now() }
    }

    fn observe(&mut self, observation: Observation) {
        if matches!(observation, Observation::Arrived { .. }) {
            self.resume();
        }
        if !self.is_shown {
            return;
        }
        if matches!(observation, Observation::Landed { .. } | Observation::Action { .. }) {
            self.discard_saved();
        }
        let is_leaving = observation == Observation::Leaving;
        self.tab.observe(observation, self.now());
        if is_leaving {
            self.save();
        } else if self.tab.timeline().is_backlogged() {
            self.store_changes();
        }
    }

    fn store_changes(&mut self) {
        if !self.tab.has_changed() {
            return;
        }
        let amend =
            |tab: &Tab<CallKey>, call: &str, members| tab.key_of(call).map(|key| store::amend_call(key, &members));
        for change in with_masker(|masker| self.tab.take_changes(masker)) {
            match change {
                StepChange::Action(action) => self.tab.logged_flow().map(|flow| store::put_action(flow, &action)),
                StepChange::CallEffects { call, effects } => {
                    amend(&self.tab, &call, TextEntry { effects: Some(effects), ..TextEntry::default() })
                }
                StepChange::FormAnswer { call, json_ld } => {
                    let result = Some(HeldJson::from_text(Value::from(json_ld).to_string()));
                    amend(&self.tab, &call, TextEntry { result, ..TextEntry::default() })
                }
            };
        }
    }

    /// Has the probe read only while a step is open, and keeps a timer going only while there is work for it.
    fn keep_up(&mut self) {
        self.guard_crossing();
        let timeline = self.tab.timeline();
        let watch = timeline.is_any_open().then(|| timeline.watch());
        if let Some(observing) = self.observing.as_ref().filter(|_| watch != self.watch) {
            observing.watch(watch);
            self.watch = watch;
        }
        if self.tick.is_none() && self.is_shown && (timeline.next_deadline().is_some() || self.tab.has_changed()) {
            self.tick = Some(Timeout::new(TICK_MS, tick));
        }
    }
}

fn tick() {
    flush();
    with(|recorder| {
        recorder.tick = None;
        recorder.tab.advance(recorder.steady_ms());
    });
}
