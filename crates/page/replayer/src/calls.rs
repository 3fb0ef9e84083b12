//! Makes the replay's calls, and tells the engine of those that the page makes by itself.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::{Rc, Weak};

use js_sys::JSON;
use machvive_bridge::data::to_js;
use machvive_bridge::hub::{CallEnd, CallEnding, CallNumber, CallStart, ListedTool, Observer};
use machvive_bridge::{js, thrown};
use machvive_model::Caller;
use machvive_replay::Answer;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, Element};

use crate::now;
use crate::session::{Mode, Session};

/// The replay's calls that have no outcome yet.
#[derive(Default)]
pub struct Calls {
    aborts: RefCell<HashMap<usize, AbortController>>,
    /// The step and the tool of each that the hub has not reported as started.
    sent: RefCell<VecDeque<(usize, String)>>,
    steps: RefCell<HashMap<CallNumber, usize>>,
    /// A tool that navigates may be gone before the registry passes its answer on, so the wrapper's word is kept.
    endings: RefCell<HashMap<usize, CallEnd>>,
    /// A listed tool was no longer there.
    pub has_missed_tool: Cell<bool>,
}

impl Calls {
    pub fn abort(&self, step: usize) {
        self.forget(step).inspect(|abort| abort.abort());
    }

    pub fn abort_all(&self) {
        self.aborts.take().values().for_each(AbortController::abort);
    }

    fn forget(&self, step: usize) -> Option<AbortController> {
        self.sent.borrow_mut().retain(|(sent, _)| *sent != step);
        self.endings.borrow_mut().remove(&step);
        self.aborts.borrow_mut().remove(&step)
    }

    /// Lets go of all calls as the page goes, and gives the answers that the tools have given.
    pub fn take_answers(&self) -> Vec<(usize, Answer)> {
        self.aborts.take();
        self.endings.take().into_iter().map(|(step, end)| (step, answer_of(&end))).collect()
    }
}

/// Sends a step's call. The engine is told when it has ended.
pub fn start(session: &Rc<Session>, step: usize, tool: &ListedTool, params: &Value) {
    let abort = AbortController::new().expect_throw("every browser has AbortController");
    session.calls.aborts.borrow_mut().insert(step, abort.clone());
    session.calls.sent.borrow_mut().push_back((step, tool.name()));
    let hub = session.services.hub();
    let outcome = hub.run(tool, &to_js(params), Caller::Replay, &abort.signal());

    let (session, registration) = (session.clone(), tool.registration());
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = outcome.await;
        let never_ran = outcome.ending() == CallEnding::Threw && outcome.call().is_none() && registration.is_some();
        let was_gone = never_ran && hub.tools().await.iter().all(|tool| tool.registration() != registration);
        if session.calls.forget(step).is_none() {
            return;
        }
        if was_gone {
            session.calls.has_missed_tool.set(true);
            session.tell(|replay| replay.not_called(step, now()));
        } else {
            let answer = answer(outcome.ending(), &outcome.value(), outcome.text());
            session.tell(|replay| replay.answered(step, answer, now()));
        }
    });
}

/// Tells the engine of the calls that the page made as it loaded, before the replayer was there.
pub fn tell_of_earlier(session: &Session) {
    let log = session.services.log();
    for (number, entry) in (1..).map_while(|number| Some((number, log.entry::<Value>(&log.id_of_call(number))?))) {
        let answer = match (entry.plain_result.or(entry.result), entry.error) {
            (Some(result), _) => Some(Answer::Returned(result.to_string())),
            (None, error) => error.map(Answer::Threw),
        };
        session.tell(|replay| {
            replay.page_call_started(number.into(), &entry.tool);
            answer.into_iter().for_each(|answer| replay.page_call_ended(number.into(), answer, now()));
        });
    }
}

fn answer_of(end: &CallEnd) -> Answer {
    answer(end.ending, &end.value, end.text.as_ref().map(String::from))
}

fn answer(ending: CallEnding, value: &JsValue, text: Option<String>) -> Answer {
    let as_json = || JSON::stringify(value).ok().filter(|_| value.is_object())?.as_string();
    match ending {
        CallEnding::Returned => Answer::Returned(text.or_else(as_json).unwrap_or_else(|| js::display(value).into())),
        CallEnding::Submitted => Answer::Navigated,
        CallEnding::Cancelled => Answer::TimedOut,
        CallEnding::Threw | CallEnding::Unserialisable => Answer::Threw(thrown::read(value).message),
    }
}

/// Hears of every call in this document.
pub struct Watcher(pub Weak<Session>);

impl Watcher {
    fn session(&self) -> Option<Rc<Session>> {
        self.0.upgrade().filter(|session| session.mode() != Mode::Away)
    }
}

impl Observer for Watcher {
    fn started(&self, start: CallStart) {
        let Some(session) = self.session() else { return };
        let (name, mut sent) = (start.tool.name(), session.calls.sent.borrow_mut());
        let own = sent.iter().position(|(_, tool)| *tool == name).filter(|_| start.caller == Caller::Replay);
        match own.and_then(|at| sent.remove(at)) {
            Some((step, _)) => _ = session.calls.steps.borrow_mut().insert(start.call, step),
            None => session.tell(|replay| replay.page_call_started(start.call.into(), &name)),
        }
    }

    fn waiting(&self, _call: CallNumber, _form: Element) {
        self.session().inspect(|session| session.tell(|replay| replay.form_filled(now())));
    }

    fn ended(&self, end: CallEnd) {
        let Some(session) = self.session() else { return };
        let step = session.calls.steps.borrow_mut().remove(&end.call);
        match step {
            Some(step) => _ = session.calls.endings.borrow_mut().insert(step, end),
            None => {
                let answer = answer_of(&end);
                session.tell(|replay| replay.page_call_ended(end.call.into(), answer, now()));
            }
        }
    }
}
