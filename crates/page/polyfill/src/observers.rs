//! Tells the recorder and the panels what happens. What they throw goes no further.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{JsString, Reflect};
use machvive_model::Caller;
use machvive_model::hub::CallEnding;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::guard::{Callback, Invocation};
use crate::js::{self, Fallible};
use crate::tools::{self, Registration};

/// How many refusals an observer that comes late is told of.
const KEPT_REFUSALS: usize = 50;

#[wasm_bindgen]
extern "C" {
    /// An `Observer` of `js/contracts/hub.ts`. It may lack any of its methods.
    #[derive(Clone, PartialEq)]
    type Observer;
    #[wasm_bindgen(method, catch)]
    fn registered(this: &Observer, tool: &Registration) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn unregistered(this: &Observer, tool: &Registration) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn refused(this: &Observer, name: &str, reason: &JsString) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn started(
        this: &Observer,
        call: u32,
        tool: &Registration,
        params: &JsValue,
        caller: &JsValue,
        text: Option<&JsString>,
    ) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn waiting(this: &Observer, call: u32, form: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn ended(
        this: &Observer,
        call: u32,
        ending: &JsValue,
        value: &JsValue,
        text: Option<&JsString>,
    ) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn seen(this: &Observer, name: &str) -> Result<(), JsValue>;
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    Registered,
    Unregistered,
    Refused,
    Started,
    Waiting,
    Ended,
    Seen,
}

thread_local! {
    /// Shared with the calls that are telling them.
    static OBSERVERS: RefCell<Rc<Vec<Observer>>> = RefCell::default();
    static REFUSALS: RefCell<VecDeque<(String, JsString)>> = RefCell::default();
}

/// `hub.observe`.
pub fn observe(invocation: &Invocation) -> Fallible {
    let observer: Observer = invocation.argument(0).unchecked_into();
    OBSERVERS.with_borrow_mut(|observers| Rc::make_mut(observers).push(observer.clone()));
    for tool in tools::all() {
        _ = observer.registered(&tool.registration);
    }
    for (name, reason) in REFUSALS.with_borrow(VecDeque::clone) {
        _ = observer.refused(&name, &reason);
    }
    let undo =
        move |_, _| OBSERVERS.with_borrow_mut(|observers| Rc::make_mut(observers).retain(|other| *other != observer));
    Ok(Callback::new(undo).into_function().into())
}

fn tell(method: Method, call: &dyn Fn(&Observer) -> Fallible<()>) {
    for observer in OBSERVERS.with_borrow(Rc::clone).iter() {
        // Catching the error for a missing method would take far longer than this look.
        if Reflect::get(observer, &js::to_js(&method)).is_ok_and(|method| method.is_function()) {
            _ = call(observer);
        }
    }
}

pub fn registered(tool: &Registration) {
    tell(Method::Registered, &|observer| observer.registered(tool));
}

pub fn unregistered(tool: &Registration) {
    tell(Method::Unregistered, &|observer| observer.unregistered(tool));
}

pub fn refused(name: &str, error: &JsValue) {
    let reason = crate::guard::message_of(error);
    REFUSALS.with_borrow_mut(|refusals| {
        if refusals.len() == KEPT_REFUSALS {
            refusals.pop_front();
        }
        refusals.push_back((name.to_owned(), reason.clone()));
    });
    tell(Method::Refused, &|observer| observer.refused(name, &reason));
}

pub fn started(call: u32, tool: &Registration, params: &JsValue, caller: Caller, text: Option<&JsString>) {
    tell(Method::Started, &|observer| observer.started(call, tool, params, &js::to_js(&caller), text));
}

pub fn waiting(call: u32, form: &JsValue) {
    tell(Method::Waiting, &|observer| observer.waiting(call, form));
}

pub fn ended(call: u32, ending: CallEnding, value: &JsValue, text: Option<&JsString>) {
    tell(Method::Ended, &|observer| observer.ended(call, &js::to_js(&ending), value, text));
}

pub fn seen(name: &str) {
    tell(Method::Seen, &|observer| observer.seen(name));
}
