//! The lazy part of `js/contracts/replayer.ts`.

use js_sys::{Function, Promise};
use machvive_mask::{Cleared, Gate, Review};
use machvive_model::replay::{DiffRow, Options, Report, ReportFile, Status, StepHeading, StepReport, Writes};
use machvive_model::{Recording, Thrown};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::call_log::CallLog;
use crate::data::{from_js, to_js};
use crate::hub::{Hub, Subscription};
use crate::probe::Probe;
use crate::thrown;

#[wasm_bindgen]
extern "C" {
    /// What the page gives the replayer.
    #[derive(Clone)]
    pub type ReplayServices;
    #[wasm_bindgen(method, getter)]
    pub fn hub(this: &ReplayServices) -> Hub;
    #[wasm_bindgen(method, getter)]
    pub fn log(this: &ReplayServices) -> CallLog;
    #[wasm_bindgen(method, getter)]
    pub fn probe(this: &ReplayServices) -> Probe;

    /// Plans replays and writes bug reports.
    #[derive(Clone)]
    pub type ReplayerPart;
    #[wasm_bindgen(method, catch, js_name = prepare)]
    fn js_prepare(
        this: &ReplayerPart,
        recording: &JsValue,
        services: &ReplayServices,
        options: &JsValue,
    ) -> Result<ReplayHandle, JsValue>;
    #[wasm_bindgen(method, js_name = current)]
    fn js_current(this: &ReplayerPart, services: &ReplayServices) -> Promise;
    #[wasm_bindgen(method, catch, js_name = report)]
    fn js_report(this: &ReplayerPart, recording: &str, format: &str) -> Result<JsValue, JsValue>;

    /// One replay in this page.
    #[derive(Clone, PartialEq)]
    pub type ReplayHandle;
    /// Gives the value that a `SecretRequest` of this name asks for.
    #[wasm_bindgen(method)]
    pub fn provide(this: &ReplayHandle, name: &str, value: &str);
    #[wasm_bindgen(method)]
    pub fn unignore(this: &ReplayHandle, rule: &str);
    /// The recording's rules, and those added since.
    #[wasm_bindgen(method)]
    pub fn ignored(this: &ReplayHandle) -> Vec<String>;
    /// The ids of its calls.
    #[wasm_bindgen(method, js_name = callIds)]
    pub fn call_ids(this: &ReplayHandle) -> Vec<String>;
    /// Runs to the end.
    #[wasm_bindgen(method)]
    pub fn play(this: &ReplayHandle);
    /// Runs one step, then pauses.
    #[wasm_bindgen(method)]
    pub fn step(this: &ReplayHandle);
    #[wasm_bindgen(method)]
    pub fn pause(this: &ReplayHandle);
    /// Cancels the running call and skips the rest.
    #[wasm_bindgen(method)]
    pub fn stop(this: &ReplayHandle);
    /// Stops, and forgets this replay.
    #[wasm_bindgen(method)]
    pub fn close(this: &ReplayHandle);

    #[wasm_bindgen(method, js_name = steps)]
    fn js_steps(this: &ReplayHandle) -> JsValue;
    #[wasm_bindgen(method, js_name = writes)]
    fn js_writes(this: &ReplayHandle) -> Promise;
    #[wasm_bindgen(method, js_name = status)]
    fn js_status(this: &ReplayHandle) -> JsValue;
    #[wasm_bindgen(method, js_name = subscribe)]
    fn js_subscribe(this: &ReplayHandle, listener: &Closure<dyn Fn()>) -> Function;
    #[wasm_bindgen(method, catch, js_name = ignore)]
    fn js_ignore(this: &ReplayHandle, rule: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = results)]
    fn js_results(this: &ReplayHandle, from: usize) -> JsValue;
    #[wasm_bindgen(method, js_name = sideBySide)]
    fn js_side_by_side(this: &ReplayHandle, index: usize) -> JsValue;
    #[wasm_bindgen(method, js_name = verdict)]
    fn js_verdict(this: &ReplayHandle) -> JsValue;
}

/// A bug report that may leave, and what the gate did to it.
pub struct BugReport {
    pub text: Cleared<String>,
    pub file_name: String,
    pub mime_type: String,
    pub review: Review,
}

fn refusal(error: JsValue) -> Box<Thrown> {
    Box::new(thrown::read(&error))
}

impl ReplayerPart {
    /// Plans a replay of a recording's text and makes it the current one. It runs nothing.
    pub fn prepare(
        &self,
        recording: &JsValue,
        services: &ReplayServices,
        options: &Options,
    ) -> Result<ReplayHandle, Box<Thrown>> {
        self.js_prepare(recording, services, &to_js(options)).map_err(refusal)
    }

    /// This tab's replay. One that a navigation interrupted is picked up, and goes on by itself.
    pub async fn current(&self, services: &ReplayServices) -> Result<Option<ReplayHandle>, Box<Thrown>> {
        let current = JsFuture::from(self.js_current(services)).await.map_err(refusal)?;
        Ok(current.is_object().then(|| current.unchecked_into()))
    }

    /// Passes a recording through `gate`, and writes it as a bug report in a format such as `html`.
    pub fn report(&self, recording: Recording, format: &str, mut gate: Gate) -> Result<BugReport, Box<Thrown>> {
        let recording = gate.recording(recording);
        let file = self.js_report(&serde_json::to_string(&recording).unwrap_or_default(), format).map_err(refusal)?;
        let ReportFile { text, file_name, mime_type } = from_js(&file).unwrap_or_default();
        Ok(BugReport { text: crate::call_log::cleared(text), file_name, mime_type, review: gate.review() })
    }
}

impl ReplayHandle {
    /// The steps, in the order in which they run.
    pub fn steps(&self) -> Vec<StepHeading> {
        from_js(&self.js_steps()).unwrap_or_default()
    }

    /// What needs consent. Ask once, before the first [`Self::play`] or [`Self::step`].
    pub async fn writes(&self) -> Result<Writes, Box<Thrown>> {
        let writes = JsFuture::from(self.js_writes()).await.map_err(refusal)?;
        Ok(from_js(&writes).unwrap_or_default())
    }

    pub fn status(&self) -> Status {
        from_js(&self.js_status()).unwrap_or_default()
    }

    /// Calls back after each change of [`Self::status`].
    pub fn subscribe(&self, listener: impl Fn() + 'static) -> Subscription {
        let listener = Closure::new(listener);
        Subscription::new(self.js_subscribe(&listener), Box::new(listener))
    }

    /// Ignores one more place, in the finished steps too.
    pub fn ignore(&self, rule: &str) -> Result<(), Box<Thrown>> {
        self.js_ignore(rule).map_err(refusal)
    }

    /// The finished steps from index `from` on.
    pub fn results(&self, from: usize) -> Vec<StepReport> {
        from_js(&self.js_results(from)).unwrap_or_default()
    }

    /// A finished call's recorded and live answers, line by line.
    pub fn side_by_side(&self, index: usize) -> Vec<DiffRow> {
        from_js(&self.js_side_by_side(index)).unwrap_or_default()
    }

    /// The report so far, without its steps.
    pub fn verdict(&self) -> Report {
        from_js(&self.js_verdict()).unwrap_or_default()
    }
}
