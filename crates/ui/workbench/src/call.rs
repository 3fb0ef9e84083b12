//! Running a session's tool.

use js_sys::{Date, JSON};
use leptos::prelude::*;
use machvive_kit::js;
use send_wrapper::SendWrapper;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortController;

use crate::Session;
use crate::saved::Run;
use crate::workbench::JSON_TAB;

const MAX_RUNS: usize = 20;

/// A tool's latest call.
#[derive(Clone)]
pub(crate) enum Call {
    None,
    Running { since: f64, cancel: SendWrapper<AbortController> },
    Ended { duration_ms: f64, outcome: SendWrapper<Outcome> },
}

/// An `Outcome` of `js/contracts/hub.ts`.
#[derive(Clone)]
pub(crate) struct Outcome {
    pub ending: Ending,
    /// The result, or what was thrown.
    pub value: JsValue,
    /// What an agent receives.
    pub text: JsValue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Returned,
    /// The tool returned a result with `isError`.
    ReportedError,
    Threw,
    Unserialisable,
    Cancelled,
    Submitted,
}

impl Outcome {
    fn read(outcome: &JsValue) -> Self {
        let (mut value, text) = (js::get(outcome, "value"), js::get(outcome, "text"));
        let mut ending = match js::get(outcome, "ending").as_string().as_deref() {
            Some("returned") => Ending::Returned,
            Some("submitted") => Ending::Submitted,
            Some("cancelled") => Ending::Cancelled,
            Some("unserialisable") => Ending::Unserialisable,
            _ => Ending::Threw,
        };
        if ending == Ending::Returned && text.is_string() {
            // The page may change its object later; the text is how it was. A tool that we could not wrap gives only text.
            let is_result = |parsed: &JsValue| value.is_object() || js::get(parsed, "content").is_array();
            value = js::parse(&text.clone().into()).filter(is_result).unwrap_or(value);
            if js::get(&value, "isError").is_truthy() {
                ending = Ending::ReportedError;
            }
        }
        Self { ending, value, text }
    }
}

pub(crate) fn now() -> f64 {
    window().performance().map_or(0.0, |clock| clock.now())
}

impl Session {
    /// Runs the tool unless its input is refused, which `anyway` overrides. Returns false for refused input.
    pub(crate) async fn run(&self, anyway: bool) -> bool {
        // The user may look at another tool while the validator loads, and only a used session is kept.
        self.used.set(true);
        self.judged().await;
        if self.is_running_untracked() || !self.registered.get_untracked() {
            return true;
        }
        self.input.borrow_mut().form.reveal_errors();
        self.review();
        let (listed, params) = {
            let input = self.input.borrow();
            let mistyped = self.tab.get_untracked() == JSON_TAB && input.raw_fault().is_some();
            if mistyped || !input.faithful || !(anyway || input.problems.is_empty()) {
                return false;
            }
            (input.tool.listed.clone(), input.value.to_string())
        };
        let (Ok(cancel), Ok(params)) = (AbortController::new(), JSON::parse(&params)) else { return false };
        let input = self.without_secrets(None);
        let partial = input != self.input.borrow().value;
        // The call may take the page away.
        self.save();

        let (at, since) = (Date::now(), now());
        self.call.set(Call::Running { since, cancel: SendWrapper::new(cancel.clone()) });
        let calling = self.services.hub().invoke(&listed, &params, "inspector", &cancel.signal());
        let answer = JsFuture::from(calling).await.unwrap_or_default();
        // The time from here also holds our own redrawing.
        let duration_ms = js::get(&answer, "durationMs").as_f64().unwrap_or(now() - since);
        let outcome = Outcome::read(&answer);

        let succeeded = matches!(outcome.ending, Ending::Returned | Ending::Submitted);
        self.runs.update(|runs| {
            runs.insert(0, Run { at, duration_ms, succeeded, input, partial });
            runs.truncate(MAX_RUNS);
        });
        self.call.set(Call::Ended { duration_ms, outcome: SendWrapper::new(outcome) });
        self.save();
        true
    }

    pub(crate) fn is_running(&self) -> bool {
        matches!(*self.call.read(), Call::Running { .. })
    }

    fn is_running_untracked(&self) -> bool {
        untrack(|| self.is_running())
    }
}
