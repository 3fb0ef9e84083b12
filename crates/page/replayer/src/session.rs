//! One replay in this page: the machine, what the user has asked of it, and who is watching.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::Function;
use machvive_replay::Replay;
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, CustomEventInit};

use crate::host::{self, Services};
use crate::options::{Limits, Options};
use crate::wait::Bell;
use crate::{crossing, run, to_js};

const FINISHED_EVENT: &str = "machvive-webmcp-replay";
const STOPPED: &str = "The replay was stopped.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Ready,
    Playing,
    /// Playing, until the current step has finished.
    Stepping,
    Paused,
    Done,
    /// Replaced, or handed to the next page.
    Closed,
}

/// The running call, as the hub's observers see it.
#[derive(Default)]
pub struct Call {
    pub started_at: f64,
    pub id: Option<f64>,
    /// The arguments of [`host::answer`].
    pub ending: Option<[JsValue; 3]>,
}

pub struct Session {
    /// Never borrowed across an `await`, nor while a listener is called.
    pub machine: RefCell<Replay>,
    pub recording: String,
    pub services: Services,
    pub limits: Limits,
    pub bell: Bell,
    mode: Cell<Mode>,
    /// Whether the task that runs the steps is alive.
    pub is_running: Cell<bool>,
    /// Whether a lacking secret is asked for, because a navigation has dropped those that were given.
    pub asks: Cell<bool>,
    pub was_given_secrets: Cell<bool>,
    /// The panel was told that every tool is read-only, so it has not asked for a confirmation.
    pub is_unconfirmed: Cell<bool>,
    /// No call has been made on this page, which a navigation has brought us to.
    pub has_just_arrived: Cell<bool>,
    pub call: RefCell<Call>,
    /// When the replay ended.
    pub ended_at: Cell<f64>,
    pub listeners: RefCell<Vec<Function>>,
    page_hide: RefCell<Option<EventListener>>,
}

impl Session {
    pub fn new(recording: String, services: Services, limits: Limits) -> Result<Rc<Self>, JsError> {
        Ok(Rc::new(Self {
            machine: RefCell::new(Replay::new(&machvive_model::Recording::parse(&recording)?, services.clone().into())),
            recording,
            services,
            limits,
            bell: Bell::default(),
            mode: Cell::new(Mode::Ready),
            is_running: Cell::default(),
            asks: Cell::default(),
            was_given_secrets: Cell::default(),
            is_unconfirmed: Cell::default(),
            has_just_arrived: Cell::default(),
            call: RefCell::default(),
            ended_at: Cell::default(),
            listeners: RefCell::default(),
            page_hide: RefCell::default(),
        }))
    }

    pub fn configure(&self, options: &Options) -> Result<(), JsError> {
        options.ignore.iter().try_for_each(|pointer| self.set_ignored(pointer, true))?;
        options.secrets.iter().for_each(|(name, value)| self.provide(name, value));
        Ok(())
    }

    pub fn set_ignored(&self, pointer: &str, is_ignored: bool) -> Result<(), JsError> {
        let rule = pointer.parse()?;
        let mut rules = self.machine.borrow().ignored().to_vec();
        rules.retain(|other| *other != rule);
        rules.extend(is_ignored.then_some(rule));
        self.machine.borrow_mut().set_ignored(rules);
        self.changed();
        Ok(())
    }

    pub fn provide(&self, name: &str, value: &str) {
        self.machine.borrow_mut().provide(name, value);
        self.was_given_secrets.set(true);
        self.changed();
    }

    pub fn mode(&self) -> Mode {
        self.mode.get()
    }

    pub fn is_over(&self) -> bool {
        matches!(self.mode(), Mode::Done | Mode::Closed)
    }

    pub fn is_busy(&self) -> bool {
        self.is_running.get() && !self.is_over()
    }

    pub fn is_asking(&self) -> bool {
        self.asks.get() && self.machine.borrow().needs_secret()
    }

    /// The contract's `ReplayStatus.state`.
    pub fn state(&self) -> &'static str {
        match self.mode() {
            Mode::Ready => "ready",
            Mode::Done | Mode::Closed => "done",
            _ if self.machine.borrow().is_calling() => "running",
            Mode::Paused => "paused",
            _ if self.is_asking() => "asking",
            _ => "waiting",
        }
    }

    /// Plays, steps or pauses.
    pub fn set_mode(self: &Rc<Self>, mode: Mode) {
        if self.is_over() {
            return;
        }
        self.mode.set(mode);
        self.watch_page_hide();
        if mode != Mode::Paused && !self.is_running.replace(true) {
            wasm_bindgen_futures::spawn_local(run::steps(self.clone()));
        }
        self.changed();
    }

    fn watch_page_hide(self: &Rc<Self>) {
        let session = Rc::downgrade(self);
        let leave = move |_: &web_sys::Event| drop(session.upgrade().inspect(|session| crossing::leave(session)));
        self.page_hide.replace(web_sys::window().map(|window| EventListener::new(&window, "pagehide", leave)));
    }

    /// Skips what is left, and tells the page of the report.
    pub fn finish(&self) {
        if self.is_over() {
            return;
        }
        self.machine.borrow_mut().stop(STOPPED);
        self.mode.set(Mode::Done);
        self.ended_at.set(host::now());
        self.changed();

        let init = CustomEventInit::new();
        init.set_detail(&to_js(&self.machine.borrow().report()));
        if let (Some(window), Ok(event)) =
            (web_sys::window(), CustomEvent::new_with_event_init_dict(FINISHED_EVENT, &init))
        {
            let _ = window.dispatch_event(&event);
        }
    }

    /// For a replay that ended on the previous page, which has announced it.
    pub fn show_as_done(&self) {
        self.mode.set(Mode::Done);
    }

    pub fn close(&self) {
        if self.mode() == Mode::Ready {
            self.machine.borrow_mut().stop(STOPPED);
        } else {
            self.finish();
        }
        self.abandon();
        self.page_hide.take();
    }

    /// Does nothing more in this page.
    pub fn abandon(&self) {
        self.mode.set(Mode::Closed);
        self.bell.ring();
    }

    pub fn changed(&self) {
        self.bell.ring();
        let listeners = self.listeners.borrow().clone();
        for listener in listeners {
            if let Err(error) = listener.call0(&JsValue::UNDEFINED) {
                web_sys::console::error_1(&error);
            }
        }
    }
}
