//! The contract's `Replay`.

use std::rc::Rc;

use js_sys::{Function, Promise};
use machvive_bridge::js::object;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::options::Options;
use crate::session::{Mode, Session};
use crate::to_js;

#[wasm_bindgen]
pub struct Replay {
    session: Rc<Session>,
}

impl Replay {
    pub fn of(session: Rc<Session>) -> Self {
        Self { session }
    }

    fn start(&self, mode: Mode) {
        if !self.session.is_unconfirmed.get() {
            self.session.machine.borrow_mut().allow_writes();
        }
        if self.session.state() == "asking" {
            self.session.asks.set(false);
        }
        self.session.set_mode(mode);
    }
}

#[wasm_bindgen]
impl Replay {
    pub fn steps(&self) -> js_sys::Array {
        let machine = self.session.machine.borrow();
        machine.steps().iter().map(|step| object(&[("id", (&step.id).into()), ("tool", (&step.tool).into())])).collect()
    }

    #[wasm_bindgen(js_name = writingTools)]
    pub fn writing_tools(&self) -> Promise {
        let session = self.session.clone();
        future_to_promise(async move {
            let live: Vec<_> =
                session.services.hub().tools(None).await.into_iter().map(|tool| tool.descriptor).collect();
            let machine = session.machine.borrow();
            let names = machine.writing_tools(&live);
            session.is_unconfirmed.set(names.is_empty());
            Ok(to_js(&names))
        })
    }

    pub fn status(&self) -> JsValue {
        let machine = self.session.machine.borrow();
        object(&[
            ("state", self.session.state().into()),
            ("done", machine.position().into()),
            ("total", machine.steps().len().into()),
            ("summary", to_js(&machine.summary())),
            ("secrets", to_js(&machine.lacking_secrets().collect::<Vec<_>>())),
        ])
    }

    pub fn subscribe(&self, listener: Function) -> JsValue {
        self.session.listeners.borrow_mut().push(listener.clone());
        let session = Rc::downgrade(&self.session);
        let undo =
            move || drop(session.upgrade().inspect(|it| it.listeners.borrow_mut().retain(|other| *other != listener)));
        Closure::<dyn Fn()>::new(undo).into_js_value()
    }

    pub fn provide(&self, name: &str, value: &str) {
        self.session.provide(name, value);
    }

    pub fn ignore(&self, pointer: &str) -> Result<(), JsError> {
        self.session.set_ignored(pointer, true)
    }

    pub fn unignore(&self, pointer: &str) -> Result<(), JsError> {
        self.session.set_ignored(pointer, false)
    }

    pub fn ignored(&self) -> JsValue {
        to_js(&self.session.machine.borrow().ignored().iter().map(|rule| rule.as_str()).collect::<Vec<_>>())
    }

    pub fn play(&self) {
        self.start(Mode::Playing);
    }

    pub fn step(&self) {
        self.start(Mode::Stepping);
    }

    pub fn pause(&self) {
        self.session.set_mode(Mode::Paused);
    }

    pub fn stop(&self) {
        self.session.finish();
    }

    pub fn results(&self, from: usize) -> JsValue {
        to_js(&self.session.machine.borrow().results(from))
    }

    #[wasm_bindgen(js_name = sideBySide)]
    pub fn side_by_side(&self, index: usize) -> JsValue {
        to_js(&self.session.machine.borrow().side_by_side(index))
    }

    pub fn finished(&self) -> Promise {
        let session = self.session.clone();
        future_to_promise(async move {
            // A replay that has gone on to the next page never finishes in this one.
            session.bell.until(|| session.is_over() && session.machine.borrow().current().is_none()).await;
            Ok(to_js(&session.machine.borrow().report()))
        })
    }

    /// Plays to the end with nobody to ask, and gives the report.
    #[wasm_bindgen(js_name = runToEnd)]
    pub fn run_to_end(&self, options: &JsValue) -> Result<Promise, JsError> {
        self.session.configure(&Options::read(options)?)?;
        self.session.asks.set(false);
        self.play();
        Ok(self.finished())
    }

    pub fn close(&self) {
        self.session.close();
    }
}
