//! Keeps one flow for a tab whose frames load our script too, and so each have a recorder.
//!
//! The recorder of the outermost page hosts the flow and records the actions. A frame's recorder joins it for each call.

use js_sys::Function;
use machvive_bridge::data::{from_js, to_js};
use machvive_bridge::probe::{Probe, ProbeSubscription};
use machvive_model::query::RecordingOptions;
use machvive_model::{FLOW_KEY, Time};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use wasm_bindgen::prelude::*;

use super::{Inbox, RECORDER, calls, enter};

#[wasm_bindgen]
extern "C" {
    /// As `js/recorder/flows.ts` describes it.
    #[derive(Clone)]
    pub type FlowHost;
    #[wasm_bindgen(method, catch)]
    fn join(this: &FlowHost, started_at: f64) -> Result<JsValue, JsValue>;
}

pub(super) enum Place {
    /// `guest` closes the steps of the frame that made the latest call.
    Host {
        is_top: bool,
        guest: Option<Function>,
    },
    Guest(FlowHost),
}

impl Place {
    /// The item of `sessionStorage` that carries the flow to the next page. A tab's frames share that storage.
    pub fn storage_key(&self) -> Option<&'static str> {
        match self {
            Self::Host { is_top: true, .. } => Some(FLOW_KEY),
            Self::Host { is_top: false, .. } => Some("machvive-webmcp-flow:frame"),
            Self::Guest(_) => None,
        }
    }
}

/// What a host tells a guest.
#[derive(Serialize, Deserialize)]
struct Joined {
    flow: SmolStr,
    options: RecordingOptions,
}

/// Starts to record, as the host of the tab's flow or as a guest of `host`.
#[wasm_bindgen(js_name = recordFlow)]
pub fn record_flow(probe: Probe, subscription: ProbeSubscription, inbox: Inbox, is_top: bool, host: Option<FlowHost>) {
    super::start(probe, subscription, inbox, host.map_or(Place::Host { is_top, guest: None }, Place::Guest));
}

/// For a guest whose frame goes away, while the probe stays.
#[wasm_bindgen(js_name = stopRecordingFlow)]
pub fn stop_recording_flow() {
    calls::close_steps();
    RECORDER.take();
}

/// For a guest, when a call starts elsewhere in the tab.
#[wasm_bindgen(js_name = closeSteps)]
pub fn close_steps() {
    calls::close_steps();
}

/// For the host, when a call starts in a guest's frame.
#[wasm_bindgen(js_name = admitGuest)]
pub fn admit_guest(started_at: f64, close_its_steps: Function) -> JsValue {
    calls::close_steps();
    let flow = host_call(Time::from_millis(started_at as i64), Some(close_its_steps));
    to_js(&flow.map(|flow| Joined { flow, options: super::options() }))
}

pub(super) fn flow_for_call(started_at: Time) -> Option<SmolStr> {
    let host = enter(|recorder| match &recorder.place {
        Place::Guest(host) => Some(host.clone()),
        Place::Host { .. } => None,
    })?;
    let Some(host) = host else { return host_call(started_at, None) };
    let Joined { flow, options } = from_js(&host.join(started_at.millis() as f64).ok()?).ok()?;
    super::configure(options);
    Some(flow)
}

fn host_call(started_at: Time, caller: Option<Function>) -> Option<SmolStr> {
    let (flow, earlier_guest) = enter(|recorder| {
        let flow = recorder.log_flow(started_at);
        let Place::Host { guest, .. } = &mut recorder.place else { return (flow, None) };
        (flow, std::mem::replace(guest, caller))
    })?;
    _ = earlier_guest.map(|close_its_steps| close_its_steps.call0(&JsValue::UNDEFINED));
    Some(flow)
}
