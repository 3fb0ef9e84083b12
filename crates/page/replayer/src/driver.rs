//! Does to the page what the engine asks for.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{Reflect, Symbol};
use machvive_bridge::hub::{Hub, ListedTool};
use machvive_bridge::probe::{Observing, Probe};
use machvive_model::{Descriptor, Gesture};
use machvive_replay::address::Address;
use machvive_replay::{BUSY_MS, Command, LONGEST_IDLE_WAIT_MS, Page, REPLAY_MARK};
use wasm_bindgen::prelude::*;

use crate::session::{Mode, Session};
use crate::{calls, crossing, now, page_url, rewind, window};

/// Runs until the session is paused or over.
pub async fn drive(session: Rc<Session>) {
    let (hub, probe) = (session.services.hub(), session.services.probe());
    let _driving = Driving::begin(&session, &probe);
    let _calls = hub.watch(Rc::new(calls::Watcher(Rc::downgrade(&session))));
    if session.has_arrived.take() {
        calls::tell_of_earlier(&session);
    }
    let wakeup = session.wakeup.clone();
    let tools_changed = Rc::new(Cell::new(true));
    let _tools = hub.watch_tools({
        let (changed, wakeup) = (tools_changed.clone(), wakeup.clone());
        move || {
            changed.set(true);
            wakeup.wake();
        }
    });
    let document = window().document().expect_throw("a window has a document");
    let _parsed = EventListener::new(&document, "readystatechange", move |_| wakeup.wake());

    let (mut listed, mut tools) = (Vec::new(), Vec::<Descriptor>::new());
    while !must_halt(&session) {
        if session.mode() == Mode::Away {
            session.wakeup.next(f64::INFINITY).await;
        } else if tools_changed.take() || session.calls.has_missed_tool.take() {
            listed = list_tools(&hub).await;
            tools = listed.iter().map(ListedTool::descriptor).collect();
        } else {
            probe.flush();
            let page = Page { url: &page_url(), is_loading: document.ready_state() == "loading", tools: &tools };
            let begins_own_flow = session.will_reload_own_flow();
            let command = session.replay.borrow_mut().next(now(), &page);
            if begins_own_flow && matches!(command, Command::Open { .. }) && rewind::begin(&session.services.log()) {
                session.replay.borrow_mut().set_doubt(None);
            }
            obey(&session, &probe, command, &listed).await;
        }
    }
    session.is_driving.set(false);
}

fn must_halt(session: &Session) -> bool {
    session.is_over() || (session.mode() == Mode::Paused && session.replay.borrow().running_steps().is_empty())
}

/// This window's tools come first.
async fn list_tools(hub: &Hub) -> Vec<ListedTool> {
    let (own, framed): (Vec<_>, Vec<_>) = hub.tools().await.into_iter().partition(|tool| tool.frame().is_none());
    [own, framed].concat()
}

async fn obey(session: &Rc<Session>, probe: &Probe, command: Command, tools: &[ListedTool]) {
    if matches!(command, Command::Call { .. } | Command::Act { .. }) {
        probe.answer_dialogs(Some(&session.replay.borrow().dialogs()));
    }
    if command == Command::Judged {
        crossing::take_back(session);
        session.teach_gate();
    }
    if session.is_asking.replace(command == Command::Ask) != (command == Command::Ask) {
        session.changed();
    }
    match command {
        Command::Open { url } => open(&url),
        Command::Call { step, tool, params } => {
            calls::start(session, step, &tools[tool], &params);
            session.changed();
        }
        Command::Cancel { step } => session.calls.abort(step),
        Command::Act { gesture } => {
            let url = page_url();
            let outcome = probe.perform(&gesture);
            session.tell(|replay| replay.acted(outcome, &url, now()));
            if matches!(*gesture, Gesture::Back | Gesture::Forward) {
                crossing::hand_over_early(session);
            }
            session.changed();
        }
        Command::ReadText => {
            let texts = read_text(session, probe).await;
            session.tell(|replay| replay.page_text(&texts, now()));
        }
        Command::ReadRemains { fields } => {
            let (texts, filled) = (read_text(session, probe).await, probe.are_filled(&fields));
            probe.flush();
            session.tell(|replay| replay.page_remains(&texts, &filled, now()));
        }
        Command::Idle => _ = session.wakeup.idle(LONGEST_IDLE_WAIT_MS).await,
        Command::Wait { until } => session.wakeup.next(until - now()).await,
        Command::Ask => session.wakeup.next(f64::INFINITY).await,
        Command::Judged if session.replay.borrow().current().is_none() => session.finish(),
        Command::Judged if session.mode() == Mode::Stepping => session.set_mode(Mode::Paused),
        Command::Judged => session.changed(),
        Command::Done => session.finish(),
    }
}

async fn read_text(session: &Session, probe: &Probe) -> Vec<String> {
    if !session.wakeup.idle(BUSY_MS).await {
        session.tell(|replay| replay.page_is_busy(now()));
    }
    probe.visible_text()
}

/// Loads a page afresh, even where its address differs from this one's only in the fragment.
pub fn open(url: &str) {
    let (here, location) = (page_url(), window().location());
    let document = |url| Address { fragment: "", ..Address::new(url) };
    if document(url) == document(&here) && url.contains('#') {
        _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(url)));
        _ = location.reload();
    } else {
        // Unlike a reload, this restores no field, and sends no form again.
        _ = location.assign(url);
    }
}

/// While a replay drives the page, no input counts as a person's and no call as an agent's.
pub fn set_driven(probe: &Probe, is_driven: bool) {
    probe.set_driven(is_driven);
    _ = Reflect::set(&window(), &Symbol::for_(REPLAY_MARK), &is_driven.into());
}

/// While this lives, the probe reports to the engine and answers dialogs.
struct Driving {
    probe: Probe,
    _observing: Observing,
}

impl Driving {
    fn begin(session: &Rc<Session>, probe: &Probe) -> Self {
        set_driven(probe, true);
        let (watch, dialogs) = (session.replay.borrow().watch(), session.replay.borrow().dialogs());
        probe.answer_dialogs(Some(&dialogs));
        // A new listener is told how the document arrived, which is no news after a pause.
        let is_news = Rc::new(Cell::new(!session.knows_document.replace(true)));
        let (session, listens) = (session.clone(), is_news.clone());
        let observing = probe.observe(Some(watch), move |observation| {
            if listens.get() {
                session.observe(observation);
            }
        });
        is_news.set(true);
        Self { probe: probe.clone(), _observing: observing }
    }
}

impl Drop for Driving {
    fn drop(&mut self) {
        self.probe.answer_dialogs(None);
        set_driven(&self.probe, false);
    }
}
