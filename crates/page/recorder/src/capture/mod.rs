//! The hub's observer: logs each call when it starts, and completes it when it ends.

mod contexts;
pub mod store;
mod values;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use machvive_bridge::data::from_js;
use machvive_bridge::hub::{self, CallEnd, CallEnding, CallNumber, CallStart, Observer, Registration};
use machvive_log::{CallKey, Head, Members, Row, Write};
use machvive_mask::Scope;
use machvive_model::Status;
use machvive_model::query::{RegistrationEvent, RegistrationKind};
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;

use crate::masking::with_masker;
use crate::{clock, flow, open_log, visit};
use contexts::ToolContext;
pub use contexts::forget_all as forget_contexts;
use values::Masked;

const KEPT_REGISTRATIONS: usize = 2000;

struct Running {
    row: Rc<Row>,
    scope: Scope,
    since_ms: f64,
}

thread_local! {
    static RUNNING: RefCell<FxHashMap<CallNumber, Running>> = RefCell::default();
    static REGISTRATIONS: RefCell<VecDeque<RegistrationEvent>> = RefCell::default();
}

/// The hub's `Observer`. `earlier` lists the registrations from before this module started.
#[wasm_bindgen]
pub fn observer(earlier: &JsValue) -> JsValue {
    REGISTRATIONS.set(from_js(earlier).unwrap_or_default());
    let (observer, closures) = hub::js_observer(Rc::new(Capture));
    // The recorder observes for as long as the page lives.
    std::mem::forget(closures);
    observer
}

/// The calls that have not ended.
pub fn running() -> Vec<Rc<Row>> {
    RUNNING.with_borrow(|running| running.values().map(|call| call.row.clone()).collect())
}

pub fn running_count() -> usize {
    RUNNING.with_borrow(FxHashMap::len)
}

pub fn registrations() -> VecDeque<RegistrationEvent> {
    REGISTRATIONS.with_borrow(Clone::clone)
}

struct Capture;

impl Observer for Capture {
    fn registered(&self, tool: Registration) {
        note_registration(&tool, RegistrationKind::Registered);
    }

    fn unregistered(&self, tool: Registration) {
        contexts::forget(&tool);
        note_registration(&tool, RegistrationKind::Unregistered);
    }

    fn started(&self, CallStart { call, tool, params, caller, text }: CallStart) {
        let (position, now_ms) = (visit::next_position(), clock::elapsed_ms());
        let flow = flow::before_call(caller, position.started_at);
        let ToolContext { mut context, mut scope, is_form } = contexts::of(&tool, flow.as_deref().unwrap_or_default());
        let Masked { mut members, found_secret } = Masked::params(&params, text, &mut scope);
        if found_secret {
            contexts::on_this_page(&mut context);
        }
        let id = visit::call_id(call);
        if flow.is_some() {
            members.push_no_effects();
            let key = CallKey { id: id.as_str().into(), tool: context.tool.as_str().into(), position };
            flow::call_started(key, is_form, scope.clone(), now_ms);
        }
        let (revision, status, caller) = (Head::FIRST_REVISION, Status::Pending, Some(caller));
        let head = Head { position, revision, status, duration_ms: 0.0, caller, context };
        let row = Rc::new(Row::call(head, &id, &members));
        RUNNING.with_borrow_mut(|running| running.insert(call, Running { row: row.clone(), scope, since_ms: 0.0 }));
        for log in open_log::capturing() {
            log.logs_as_they_are().calls.write(Write::Capture, row.clone());
            log.started(&row, now_ms);
        }
        // The duration is the tool's own, without ours and the listeners'.
        RUNNING.with_borrow_mut(|running| running.get_mut(&call).map(|call| call.since_ms = clock::elapsed_ms()));
    }

    fn ended(&self, end: CallEnd) {
        let Some(Running { row: started, mut scope, since_ms }) = RUNNING.with_borrow_mut(|all| all.remove(&end.call))
        else {
            return;
        };
        let now_ms = clock::elapsed_ms();
        let duration_ms = ((now_ms - since_ms) * 100.0).round() / 100.0;
        let is_submitted = end.ending == CallEnding::Submitted;
        let (Masked { members, found_secret }, status) = Masked::outcome(end, &mut scope);
        flow::call_ended(started.id(), is_submitted, &scope, now_ms);
        for log in open_log::capturing() {
            let mut logs = log.logs_as_they_are();
            // It may have been given a note or masked further while it ran, or have been removed.
            let current = logs.calls.current(&started).cloned();
            let earlier = current.as_ref().unwrap_or(&started);
            // Twice, to be later than a copy that another tab has marked as interrupted.
            let head = Head { status, duration_ms, ..earlier.head.revised().revised() };
            let mut row = earlier.with_members(head, &members);
            if found_secret || current.is_none() {
                row = with_masker(|masker| row.without_echoes(masker)).unwrap_or(row);
            }
            let row = Rc::new(row);
            logs.calls.write(Write::Update, row.clone());
            drop(logs);
            log.added(&row);
        }
    }

    fn seen(&self, name: String) {
        let (position, context) = (visit::next_position(), contexts::by_name_alone(name));
        let head = Head { position, revision: Head::FIRST_REVISION, status: Status::Seen, context, ..Head::default() };
        let row = Rc::new(Row::call(head, &visit::new_id(), &Members::default()));
        for log in open_log::capturing() {
            log.logs_as_they_are().calls.write(Write::Capture, row.clone());
            log.added(&row);
        }
    }
}

fn note_registration(tool: &Registration, kind: RegistrationKind) {
    let event = RegistrationEvent { tool: tool.name(), kind, at: clock::now().millis() as f64 };
    REGISTRATIONS.with_borrow_mut(|events| {
        if events.len() >= KEPT_REGISTRATIONS {
            events.pop_front();
        }
        events.push_back(event);
    });
    open_log::all().for_each(|log| log.events.wake_subscribers());
}
