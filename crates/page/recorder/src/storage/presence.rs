//! Tells a live tab's pending calls from those of a tab that crashed: a visit holds a Web Lock while it has any stored.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Array;
use machvive_log::{Action, Changes, Row};
use machvive_model::Status;
use wasm_bindgen::prelude::*;

use crate::book::Book;
use crate::js::{self, Pending};
use crate::{capture, visit};

const LOCK: &str = "machvive-webmcp-visit:";

thread_local! {
    /// Resolving it lets go of the lock.
    static HELD: RefCell<Option<Pending>> = const { RefCell::new(None) };
}

/// `undefined` outside a secure context.
fn locks() -> JsValue {
    js::get(&js::global("navigator"), "locks")
}

/// A lock keeps a page out of the back/forward cache, so it is held no longer than needed.
/// Should another tab look before it is granted, the call's end corrects the mark.
pub fn hold_if_running() {
    if !capture::is_any_running() || HELD.with_borrow(Option::is_some) {
        return;
    }
    let held = Pending::new();
    let until = held.promise.clone();
    HELD.set(Some(held));
    let request =
        js::call(&locks(), "request", &[&[LOCK, visit::id()].concat().into(), &js::callback(move |_| until.clone())]);
    _ = js::call(&request.unwrap_or_default(), "catch", &[&js::handler(drop)]);
}

pub fn release_if_idle() {
    if !capture::is_any_running() {
        HELD.take().inspect(|held| held.resolve(&JsValue::UNDEFINED));
    }
}

/// Marks the pending calls of visits that are gone.
pub async fn interrupt_abandoned(book: &Book) {
    let is_foreign =
        |row: &&Rc<Row>| row.status == Status::Pending && !["", visit::id()].contains(&row.context.visit.as_str());
    let pending: Vec<_> = book.log().rows().iter().filter(is_foreign).cloned().collect();
    if pending.is_empty() {
        return;
    }
    let Ok(query) = js::call(&locks(), "query", &[]) else { return };
    let Ok(state) = js::settled(&query).await else { return };
    let held: Vec<_> =
        Array::from(&js::get(&state, "held")).iter().map(|lock| js::display(&js::get(&lock, "name"))).collect();
    let is_gone = |row: &&Rc<Row>| !held.iter().any(|name| name.strip_prefix(LOCK) == Some(&row.context.visit));
    let mut log = book.log();
    let abandoned = pending.iter().filter(is_gone).filter(|row| log.current(row).is_some());
    let list = abandoned.map(|row| (Action::Offer, Rc::new(row.interrupted()))).collect();
    log.apply(Changes { list, ..Changes::default() });
}
