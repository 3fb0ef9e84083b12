//! A call as observers see it: from just before its tool runs until it ends, on any registry.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{JsString, Object};
use machvive_model::Caller;
use machvive_model::hub::CallEnding;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::js::events::{AbortWatch, check_signal};
use crate::js::{self, Fallible, tasks};
use crate::tools::Tool;
use crate::{observers, page};

#[wasm_bindgen]
extern "C" {
    /// What a caller asks for. It is an object of JavaScript's, because the tool may be in another frame's module.
    #[derive(Clone, PartialEq)]
    pub type Request;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Request) -> String;
    #[wasm_bindgen(method, setter)]
    fn set_name(this: &Request, name: &str);
    #[wasm_bindgen(method, getter = caller)]
    fn caller_name(this: &Request) -> String;
    #[wasm_bindgen(method, setter)]
    fn set_caller(this: &Request, caller: &str);
    /// The params as JSON text, where we have it.
    #[wasm_bindgen(method, getter)]
    pub fn input(this: &Request) -> Option<JsString>;
    #[wasm_bindgen(method, setter)]
    pub fn set_input(this: &Request, text: Option<&JsString>);
    #[wasm_bindgen(method, getter)]
    pub fn signal(this: &Request) -> Option<AbortSignal>;
    #[wasm_bindgen(method, setter)]
    fn set_signal(this: &Request, signal: Option<&AbortSignal>);
    /// Where the caller wants to learn more than a registry tells.
    #[wasm_bindgen(method, getter)]
    pub fn outcome(this: &Request) -> Option<Outcome>;
    #[wasm_bindgen(method, setter)]
    pub fn set_outcome(this: &Request, outcome: &Outcome);

    /// An `Outcome` of `js/contracts/hub.ts`. The tool's document fills in what its observers were told.
    #[derive(Clone)]
    pub type Outcome;
    #[wasm_bindgen(method, getter = ending)]
    fn ending_name(this: &Outcome) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_ending(this: &Outcome, ending: JsValue);
    #[wasm_bindgen(method, getter)]
    pub fn value(this: &Outcome) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_value(this: &Outcome, value: &JsValue);
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &Outcome) -> JsValue;
    #[wasm_bindgen(method, setter)]
    pub fn set_text(this: &Outcome, text: &JsValue);
    #[wasm_bindgen(method, getter = durationMs)]
    pub fn duration_ms(this: &Outcome) -> Option<f64>;
    #[wasm_bindgen(method, setter = durationMs)]
    fn set_duration_ms(this: &Outcome, duration: f64);
    #[wasm_bindgen(method, setter)]
    pub fn set_call(this: &Outcome, call: Option<u32>);
}

impl Request {
    pub fn new(name: &str, caller: Caller, signal: Option<&AbortSignal>) -> Self {
        let request: Self = Object::new().unchecked_into();
        request.set_name(name);
        request.set_caller(caller.as_str());
        request.set_signal(signal);
        request
    }

    pub fn caller(&self) -> Caller {
        Caller::from_name(&self.caller_name()).unwrap_or(Caller::Script)
    }
}

impl Outcome {
    pub fn new() -> Self {
        Object::new().unchecked_into()
    }

    pub fn ended_as(&self, ending: CallEnding) -> bool {
        self.ending_name() == js::to_js(&ending)
    }

    pub fn end(&self, ending: CallEnding, value: &JsValue) {
        self.set_ending(js::to_js(&ending));
        self.set_value(value);
    }
}

thread_local! {
    static LAST_NUMBER: Cell<u32> = const { Cell::new(0) };
}

pub struct Call {
    pub number: u32,
    /// The caller's, and when the tool began.
    outcome: Option<(Outcome, f64)>,
    has_ended: Cell<bool>,
    cancellation: Cell<Option<AbortWatch>>,
}

impl Call {
    /// Tells the observers that `tool` is about to run for a request that came through the registry.
    pub fn start(tool: &Tool, params: &JsValue, request: &Request) -> Rc<Self> {
        let is_replayed = page::is_replaying() && request.caller() != Caller::Inspector;
        let caller = if is_replayed { Caller::Replay } else { request.caller() };
        let mut call = Self::start_directly(tool, params, caller, request.input().as_ref());
        call.outcome = request.outcome().map(|outcome| (outcome, tasks::now_ms()));
        let (call, signal) = (Rc::new(call), request.signal());
        if let Err(reason) = check_signal(signal.as_ref()) {
            call.end(CallEnding::Cancelled, &reason);
        } else if let Some(signal) = signal {
            let watched = call.clone();
            let watch = AbortWatch::new(&signal, move |reason| watched.end(CallEnding::Cancelled, &reason));
            call.cancellation.set(Some(watch));
        }
        call
    }

    /// Tells the observers that `tool` is about to run. `text` is the params' JSON text, if that is at hand.
    pub fn start_directly(tool: &Tool, params: &JsValue, caller: Caller, text: Option<&JsString>) -> Self {
        let number = LAST_NUMBER.get() + 1;
        LAST_NUMBER.set(number);
        observers::started(number, &tool.registration, params, caller, text);
        Self { number, outcome: None, has_ended: Cell::new(false), cancellation: Cell::default() }
    }

    /// Tells the observers how the call ended, unless they know.
    pub fn end(&self, ending: CallEnding, value: &JsValue) {
        self.end_with_text(ending, value, None);
    }

    /// As [`Self::end`], for an object result whose JSON text may be at hand.
    pub fn end_with_text(&self, ending: CallEnding, value: &JsValue, text: Option<&JsString>) {
        if self.has_ended.replace(true) {
            return;
        }
        self.cancellation.take();
        if let Some((outcome, began)) = &self.outcome {
            outcome.end(ending, value);
            outcome.set_duration_ms(tasks::now_ms() - began);
            outcome.set_call(Some(self.number));
        }
        observers::ended(self.number, ending, value, text);
    }

    /// Ends the call with what its tool returned. Gives an object's JSON text, which is made only this once.
    pub fn end_with_result(&self, value: &JsValue) -> Fallible<Option<JsString>> {
        let text = if js::is_object(value) { js::to_json(value) } else { Ok(None) };
        match &text {
            Ok(text) => self.end_with_text(CallEnding::Returned, value, text.as_ref()),
            Err(error) => self.end(CallEnding::Unserialisable, error),
        }
        text
    }

    /// As [`Self::end_with_result`], and gives the text that an agent receives.
    pub fn end_as_text(&self, value: &JsValue) -> Fallible<JsString> {
        match self.end_with_result(value)? {
            Some(text) => Ok(text),
            None if js::is_object(value) => Ok("undefined".into()),
            None => js::to_text(value),
        }
    }
}
