//! The contract's `Replay`.

use std::rc::Rc;

use js_sys::{Function, Promise};
use machvive_bridge::data::to_js;
use machvive_bridge::hub::ListedTool;
use machvive_model::replay::Status;
use machvive_replay::Ignore;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::read_options;
use crate::session::{Mode, Session};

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
            self.session.tell(machvive_replay::Replay::allow_writes);
        }
        if self.session.is_asking.take() {
            self.session.tell(machvive_replay::Replay::stop_asking);
        }
        self.session.set_mode(mode);
    }

    fn change(&self, change: impl FnOnce(&mut machvive_replay::Replay)) {
        self.session.tell(change);
        self.session.changed();
    }
}

#[wasm_bindgen]
impl Replay {
    pub fn steps(&self) -> JsValue {
        to_js(&self.session.replay.borrow().plan().steps.iter().map(|step| &step.heading).collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = callIds)]
    pub fn call_ids(&self) -> Vec<String> {
        self.session.call_ids()
    }

    pub fn writes(&self) -> Promise {
        let session = self.session.clone();
        future_to_promise(async move {
            let live: Vec<_> = session.services.hub().tools().await.iter().map(ListedTool::descriptor).collect();
            let writes = session.replay.borrow().writes(&live);
            session.is_unconfirmed.set(writes.is_empty());
            Ok(to_js(&writes))
        })
    }

    pub fn status(&self) -> JsValue {
        let replay = self.session.replay.borrow();
        to_js(&Status {
            state: self.session.state(),
            done: replay.position(),
            total: replay.plan().steps.len(),
            summary: replay.summary(),
            secrets: replay.lacking_secrets().filter(|_| !replay.will_reload()).cloned().collect(),
        })
    }

    pub fn subscribe(&self, listener: Function) -> JsValue {
        self.session.listeners.borrow_mut().push(listener.clone());
        let session = Rc::downgrade(&self.session);
        let undo =
            move || drop(session.upgrade().inspect(|it| it.listeners.borrow_mut().retain(|other| *other != listener)));
        Closure::<dyn Fn()>::new(undo).into_js_value()
    }

    pub fn provide(&self, name: &str, value: &str) {
        self.change(|replay| replay.provide(name, value));
    }

    pub fn ignore(&self, rule: &str) -> Result<(), JsError> {
        let rule = rule.parse()?;
        self.change(|replay| replay.ignore(rule));
        Ok(())
    }

    pub fn unignore(&self, rule: &str) {
        _ = rule.parse().map(|rule: Ignore| self.change(|replay| replay.unignore(&rule)));
    }

    pub fn ignored(&self) -> Vec<String> {
        self.session.replay.borrow().ignored().iter().map(Ignore::to_string).collect()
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
        to_js(&self.session.replay.borrow().results(from))
    }

    #[wasm_bindgen(js_name = sideBySide)]
    pub fn side_by_side(&self, index: usize) -> JsValue {
        to_js(&self.session.replay.borrow().side_by_side(index))
    }

    pub fn verdict(&self) -> JsValue {
        to_js(&self.session.replay.borrow().verdict())
    }

    /// Plays to the end with nobody to ask, and gives the report. It never does in a page that the replay has left.
    #[wasm_bindgen(js_name = runToEnd)]
    pub fn run_to_end(&self, options: &JsValue) -> Result<Promise, JsError> {
        self.session.configure(&read_options(options)?)?;
        self.session.tell(machvive_replay::Replay::stop_asking);
        self.play();
        let session = self.session.clone();
        Ok(future_to_promise(async move {
            session.wakeup.until(|| session.is_over()).await;
            Ok(to_js(&session.replay.borrow().report()))
        }))
    }

    pub fn close(&self) {
        self.session.close();
    }
}
