//! The polyfill's observer: logs each call when it starts, and completes it when it ends.

mod contexts;
mod ending;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use machvive_log::{Head, Row, push_masked};
use machvive_mask::Scope;
use machvive_model::json::push_digits;
use machvive_model::{Caller, Status};
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;

use crate::book::Reason;
use crate::describe::{describe, plain_json};
use crate::masking::with_masker;
use crate::{book, js, visit};
use contexts::Registration;
pub use contexts::forget_all as forget_contexts;

const KEPT_REGISTRATIONS: usize = 2000;

struct Running {
    row: Rc<Row>,
    scope: Scope,
    since: f64,
}

/// A tool's name, whether it came or went, and when.
pub type RegistrationEvent = (JsValue, &'static str, f64);

thread_local! {
    static RUNNING: RefCell<FxHashMap<u32, Running>> = RefCell::default();
    static REGISTRATIONS: RefCell<VecDeque<RegistrationEvent>> = RefCell::default();
}

/// The calls that have not ended.
pub fn running() -> Vec<Rc<Row>> {
    RUNNING.with_borrow(|running| running.values().map(|call| call.row.clone()).collect())
}

pub fn is_any_running() -> bool {
    RUNNING.with_borrow(|running| !running.is_empty())
}

pub fn registrations() -> VecDeque<RegistrationEvent> {
    REGISTRATIONS.with_borrow(Clone::clone)
}

fn note_registration(tool: &Registration, kind: &'static str) {
    let event = (tool.name(), kind, js::now() as f64);
    REGISTRATIONS.with_borrow_mut(|events| {
        if events.len() == KEPT_REGISTRATIONS {
            events.pop_front();
        }
        events.push_back(event);
    });
    book::all().for_each(book::Book::wake_subscribers);
}

#[wasm_bindgen]
pub fn registered(tool: &Registration) {
    note_registration(tool, "registered");
}

#[wasm_bindgen]
pub fn unregistered(tool: &Registration) {
    contexts::forget(tool);
    note_registration(tool, "unregistered");
}

#[wasm_bindgen]
pub fn started(call: u32, tool: &Registration, params: &JsValue, caller: &str, text: JsValue) {
    let position = visit::next_position();
    let (mut context, mut scope) = contexts::of(tool);
    let mut body = String::with_capacity(256) + "{";
    let mut has_new_secret = false;
    describe(params, &plain_json(params, text), &mut |json, _| {
        with_masker(|masker| {
            let known_before = masker.learnt();
            push_masked(&mut body, "params", json, masker, &mut scope);
            has_new_secret = masker.learnt() != known_before;
        });
    });
    body.push('}');
    if has_new_secret {
        contexts::on_this_page(&mut context);
    }
    let head = Head { position, revision: 2, status: Status::Pending, caller: Caller::from_name(caller), context };
    let row = Rc::new(Row::new(head, &visit::new_id(), "0", &body));
    RUNNING.with_borrow_mut(|running| running.insert(call, Running { row: row.clone(), scope, since: 0.0 }));
    for book in book::capturing() {
        book.log_as_it_is().put(row.clone());
        book.changed(Reason::Start, Some(&row));
    }
    // The duration is the tool's own, without ours and the listeners'.
    RUNNING.with_borrow_mut(|running| running.get_mut(&call).map(|call| call.since = js::elapsed()));
}

#[wasm_bindgen]
pub fn ended(call: u32, ending: &str, value: &JsValue, text: JsValue) {
    let Some(Running { row: started, mut scope, since }) = RUNNING.with_borrow_mut(|running| running.remove(&call))
    else {
        return;
    };
    let duration = duration_text(js::elapsed() - since);
    let known_before = with_masker(|masker| masker.learnt());
    let (status, members) = ending::describe_ending(ending, value, text, &mut scope);
    for book in book::capturing() {
        let mut log = book.log_as_it_is();
        // It may have been given a note or masked further while it ran, or have been pushed out.
        let current = log.current(&started).cloned();
        let pushed_out = current.is_none() && log.is_past_the_limit(&started);
        let mut row = current.as_ref().unwrap_or(&started).ended(status, &duration, &members);
        with_masker(|masker| {
            if masker.learnt() != known_before || current.is_none() {
                row = row.without_echoes(masker, &mut scope).unwrap_or_else(|| row.clone());
            }
        });
        let row = Rc::new(row);
        if !pushed_out {
            log.put(row.clone());
        }
        drop(log);
        book.added(&row);
    }
}

#[wasm_bindgen]
pub fn seen(name: &str) {
    let (position, context) = (visit::next_position(), contexts::by_name_alone(name));
    let head = Head { position, revision: 2, status: Status::Seen, caller: None, context };
    let row = Rc::new(Row::new(head, &visit::new_id(), "0", "{}"));
    for book in book::capturing() {
        book.log_as_it_is().put(row.clone());
        book.added(&row);
    }
}

/// Milliseconds to two places, as a JSON number.
fn duration_text(ms: f64) -> String {
    let hundredths = (ms * 100.0 + 0.5) as u64;
    let mut text = String::new();
    push_digits(&mut text, hundredths / 100, 10, 1);
    match hundredths % 100 {
        0 => {}
        fraction => {
            text.push('.');
            if fraction % 10 == 0 {
                push_digits(&mut text, fraction / 10, 10, 1)
            } else {
                push_digits(&mut text, fraction, 10, 2)
            }
        }
    }
    text
}
