//! Listening to the page's events and signals.

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal, Event, EventTarget};

use super::Fallible;
use crate::guard::Callback;

/// A listener that lives until the garbage collector takes it.
pub fn listener(on_event: impl Fn(Event) + 'static) -> Function {
    Callback::new(move |event, _| on_event(event.unchecked_into())).into_function()
}

/// Listens in the capture phase, ahead of the page's own listeners. The same listener is added only once.
pub fn listen(target: &JsValue, event: &str, listener: &Function) {
    _ = target.unchecked_ref::<EventTarget>().add_event_listener_with_callback_and_bool(event, listener, true);
}

/// Whether the event's listeners are still being called.
pub fn is_being_dispatched(event: &Event) -> bool {
    event.event_phase() != Event::NONE
}

pub fn abort_controller() -> AbortController {
    AbortController::new().unwrap_throw()
}

/// Fails with the reason of a signal that has aborted.
pub fn check_signal(signal: Option<&AbortSignal>) -> Fallible<()> {
    signal.filter(|signal| signal.aborted()).map_or(Ok(()), |signal| Err(signal.reason()))
}

/// Waits for a signal to abort. It listens on a dependent signal, where the page can neither stop nor fake the event.
#[must_use = "dropping this stops the watch"]
pub struct AbortWatch {
    dependent: AbortSignal,
    _callback: Callback,
}

impl AbortWatch {
    /// `on_abort` gets the reason.
    pub fn new(signal: &AbortSignal, on_abort: impl Fn(JsValue) + 'static) -> Self {
        let (dependent, signal) = (AbortSignal::any(&Array::of1(signal)), signal.clone());
        let callback = Callback::new(move |_, _| on_abort(signal.reason()));
        dependent.set_onabort(Some(callback.function()));
        Self { dependent, _callback: callback }
    }
}

impl Drop for AbortWatch {
    fn drop(&mut self) {
        self.dependent.set_onabort(None);
    }
}
