//! The probe, which reads and drives the page's DOM, as `js/contracts/probe.ts` describes it.

use js_sys::JSON;
use machvive_model::{Dialog, Gesture, Miss, Observation, Start, Target, Watch};
use wasm_bindgen::prelude::*;

use crate::data::{from_js, to_js};
use crate::text::Text;

#[wasm_bindgen]
extern "C" {
    /// What `pageProbe()` gives.
    #[derive(Clone)]
    pub type Probe;

    #[wasm_bindgen(method, js_name = observe)]
    fn js_observe(this: &Probe, listener: &Closure<dyn Fn(JsValue)>, watch: JsValue) -> ProbeSubscription;
    /// Reports the changes that are still held back. The listeners run before this returns.
    #[wasm_bindgen(method)]
    pub fn flush(this: &Probe);
    #[wasm_bindgen(method, js_name = start)]
    fn js_start(this: &Probe) -> JsValue;
    /// While a replay drives the page, no input counts as a person's.
    #[wasm_bindgen(method, js_name = setDriven)]
    pub fn set_driven(this: &Probe, driven: bool);
    #[wasm_bindgen(method, js_name = find)]
    fn js_find(this: &Probe, target: JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = perform)]
    fn js_perform(this: &Probe, gesture: JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = answerDialogs)]
    fn js_answer_dialogs(this: &Probe, dialogs: JsValue);
    /// Every run of text that is visible, in the form in which steps record text.
    #[wasm_bindgen(method, js_name = visibleText)]
    pub fn visible_text(this: &Probe) -> Vec<String>;
    #[wasm_bindgen(method, js_name = areFilled)]
    fn js_are_filled(this: &Probe, fields: JsValue) -> JsValue;

    /// What the probe's `observe` gives.
    pub type ProbeSubscription;
    #[wasm_bindgen(method, js_name = watch)]
    fn js_watch(this: &ProbeSubscription, watch: JsValue);
    #[wasm_bindgen(method)]
    fn stop(this: &ProbeSubscription);
}

impl Probe {
    /// Calls `listener` with each observation. The first, on how the document arrived, come before this returns.
    pub fn observe(&self, watch: Option<Watch>, listener: impl Fn(Observation) + 'static) -> Observing {
        let listener = Closure::<dyn Fn(JsValue)>::new(move |observation| {
            if let Some(observation) = read_observation(&observation) {
                listener(observation);
            }
        });
        Observing { subscription: self.js_observe(&listener, to_js(&watch)), _listener: listener }
    }

    /// The page's address, viewport, locale and time zone.
    pub fn start(&self) -> Start {
        from_js(&self.js_start()).unwrap_or_default()
    }

    /// Whether the target can be used now.
    pub fn find(&self, target: &Target) -> Result<(), Miss> {
        from_js(&self.js_find(to_js(target))).map_or(Ok(()), Err)
    }

    /// Does a gesture with synthetic events. The page's listeners, and so ours, run before this returns.
    pub fn perform(&self, gesture: &Gesture) -> Result<(), Miss> {
        from_js(&self.js_perform(to_js(gesture))).map_or(Ok(()), Err)
    }

    /// Answers the next dialogs as these were, and dismisses any other. With `None`, dialogs are shown again.
    pub fn answer_dialogs(&self, dialogs: Option<&[Dialog]>) {
        self.js_answer_dialogs(to_js(&dialogs));
    }

    /// For each field, whether the page has it and it is not empty.
    pub fn are_filled(&self, fields: &[Target]) -> Vec<bool> {
        from_js(&self.js_are_filled(to_js(&fields))).unwrap_or_default()
    }
}

fn read_observation(observation: &JsValue) -> Option<Observation> {
    Observation::parse(Text::of(JSON::stringify(observation).ok()?.as_ref()).as_str()).ok()
}

impl ProbeSubscription {
    /// Sets what the probe reads: `Some` while a step is open, and `None` between steps. No listener runs.
    pub fn watch(&self, watch: Option<Watch>) {
        self.js_watch(to_js(&watch));
    }
}

/// A listener's subscription to the probe.
#[must_use = "dropping this unsubscribes"]
pub struct Observing {
    subscription: ProbeSubscription,
    _listener: Closure<dyn Fn(JsValue)>,
}

impl Observing {
    /// As [`ProbeSubscription::watch`].
    pub fn watch(&self, watch: Option<Watch>) {
        self.subscription.watch(watch);
    }
}

impl Drop for Observing {
    fn drop(&mut self) {
        self.subscription.stop();
    }
}
