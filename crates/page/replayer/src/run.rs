//! Runs a session's steps against the page.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use gloo_events::EventListener;
use machvive_bridge::js::{get, object};
use machvive_replay::Answer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::AbortController;

use crate::host::{self, Tool, Undo};
use crate::session::{Call, Mode, Session};
use crate::to_js;

/// Runs until the session is paused or over.
pub async fn steps(session: Rc<Session>) {
    let runner = Runner { session: session.clone(), is_leaving: Rc::default(), tools_changed: Rc::default() };
    let raise = |flag: &Rc<Cell<bool>>| {
        let (flag, bell) = (flag.clone(), session.bell.clone());
        move || {
            flag.set(true);
            bell.ring();
        }
    };
    let on_change = Closure::<dyn Fn()>::new(raise(&runner.tools_changed));
    let _tools = Undo(session.services.hub().on_tools_changed(on_change.as_ref()));
    let on_leave = raise(&runner.is_leaving);
    let _leaving = web_sys::window().map(|window| EventListener::new(&window, "beforeunload", move |_| on_leave()));
    let _endings = runner.observe_endings();

    while !runner.must_halt() && session.machine.borrow().current().is_some() {
        let before = session.machine.borrow().position();
        runner.step().await;
        if session.mode() == Mode::Stepping && session.machine.borrow().position() > before {
            session.set_mode(Mode::Paused);
        } else {
            session.changed();
        }
    }
    session.is_running.set(false);
    if session.machine.borrow().current().is_none() {
        session.finish();
    }
}

struct Runner {
    session: Rc<Session>,
    /// A navigation has begun. Calling a tool now would call it on the wrong page.
    is_leaving: Rc<Cell<bool>>,
    tools_changed: Rc<Cell<bool>>,
}

impl Runner {
    fn must_halt(&self) -> bool {
        self.session.is_over() || self.session.mode() == Mode::Paused
    }

    /// Finishes the current step, unless the session is halted first.
    async fn step(&self) {
        let Session { machine, bell, .. } = &*self.session;
        self.let_page_settle().await;
        bell.until(|| !self.session.is_asking() || self.must_halt()).await;
        if self.must_halt() || machine.borrow_mut().skip_if_blocked() {
            return;
        }
        let tool = self.find_tool().await;
        if self.must_halt() || self.is_leaving.get() {
            return;
        }
        let Some(tool) = tool else { return machine.borrow_mut().miss() };
        let params = machine.borrow_mut().begin(&tool.descriptor);
        if let Some(params) = params {
            self.call(&tool, to_js(&params)).await;
        }
    }

    async fn let_page_settle(&self) {
        let Session { machine, bell, limits, has_just_arrived, .. } = &*self.session;
        if let Some(document) = web_sys::window().and_then(|window| window.document()) {
            let ringer = bell.clone();
            let _parsed = EventListener::new(&document, "readystatechange", move |_| ringer.ring());
            bell.within(limits.timeout(), || document.ready_state() != "loading" || self.must_halt()).await;
        }
        let grace = machine.borrow().navigation_grace(limits.wait());
        if !has_just_arrived.get() {
            bell.within(grace, || self.is_leaving.get() || self.must_halt()).await;
        }
        // A download or a refused prompt leaves the page here, and no event says so.
        if self.is_leaving.get() {
            bell.within(if grace.is_zero() { limits.wait() } else { limits.timeout() }, || self.must_halt()).await;
            self.is_leaving.set(false);
        }
    }

    async fn find_tool(&self) -> Option<Tool> {
        let Session { machine, bell, limits, services, .. } = &*self.session;
        let (name, key) = machine.borrow().current().map(|step| (step.tool.clone(), step.stable_key.clone()))?;
        let deadline = host::now() + machine.borrow().patience(limits.wait()).as_millis() as f64;
        loop {
            self.tools_changed.set(false);
            let tools = services.hub().tools(Some((&name, key.as_deref()))).await;
            let found = machine.borrow().current()?.choose(&tools, |tool| &tool.descriptor).cloned();
            let left = Duration::from_millis((deadline - host::now()) as u64);
            let is_interrupted = || self.must_halt() || self.is_leaving.get();
            if found.is_some() || left.is_zero() || is_interrupted() {
                return found;
            }
            bell.within(left, || self.tools_changed.get() || is_interrupted()).await;
        }
    }

    async fn call(&self, tool: &Tool, params: JsValue) {
        let session = &self.session;
        let Ok(abort) = AbortController::new() else { return session.finish() };
        let cancel_after = session.machine.borrow().current().and_then(|step| step.cancelled_after_ms);
        let limit = cancel_after.map_or(session.limits.timeout(), |ms| Duration::from_millis(ms as u64 + 1));
        session.call.replace(Call { started_at: host::now(), ..Call::default() });
        session.has_just_arrived.set(false);
        session.changed();

        let outcome = JsFuture::from(session.services.hub().invoke(&tool.listed, params, "replay", &abort.signal()));
        let answer = Rc::new(RefCell::new(None));
        let (slot, bell) = (answer.clone(), session.bell.clone());
        spawn_local(async move {
            let outcome = outcome.await.unwrap_or_default();
            slot.replace(Some(host::answer(&get(&outcome, "ending"), &get(&outcome, "value"), &get(&outcome, "text"))));
            bell.ring();
        });
        session.bell.within(limit, || answer.borrow().is_some() || session.is_over()).await;
        let answer = answer.take().unwrap_or_else(|| {
            abort.abort();
            Answer::TimedOut
        });
        let is_submitted = answer == Answer::Navigated;
        if session.mode() != Mode::Closed {
            let duration = host::now() - session.call.take().started_at;
            session.machine.borrow_mut().finish(answer, duration);
        }
        // A form's submission begins in a later task.
        if is_submitted && session.mode() == Mode::Playing && session.machine.borrow().current().is_some() {
            session.bell.within(Duration::from_millis(200), || self.is_leaving.get()).await;
        }
    }

    /// A tool that navigates may be gone before the registry passes its answer on, so the wrapper's word is kept.
    fn observe_endings(&self) -> Undo {
        let (at_start, at_end) = (Rc::downgrade(&self.session), Rc::downgrade(&self.session));
        let started = move |id: f64, _tool: JsValue, _params: JsValue, caller: String| {
            if let Some(session) = at_start.upgrade().filter(|_| caller == "replay") {
                session.call.borrow_mut().id.get_or_insert(id);
            }
        };
        let ended = move |id: f64, ending: JsValue, value: JsValue, text: JsValue| {
            if let Some(session) = at_end.upgrade().filter(|session| session.call.borrow().id == Some(id)) {
                session.call.borrow_mut().ending = Some([ending, value, text]);
            }
        };
        let observer = object(&[
            ("started", Closure::<dyn Fn(f64, JsValue, JsValue, String)>::new(started).into_js_value()),
            ("ended", Closure::<dyn Fn(f64, JsValue, JsValue, JsValue)>::new(ended).into_js_value()),
        ]);
        Undo(self.session.services.hub().observe(&observer))
    }
}
