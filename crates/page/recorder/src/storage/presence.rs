//! Tells a live tab's pending calls from those of a tab that crashed.
//!
//! A visit holds a Web Lock while it has a pending call that others can see. The browser lets go of it with the tab.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Promise};
use machvive_bridge::data::from_js;
use machvive_log::{Row, Write};
use machvive_model::Status;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::open_log::OpenLog;
use crate::{capture, visit};

const LOCK: &str = "machvive-webmcp-visit:";

// Both throw outside a secure context.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], catch)]
    fn request(name: &str, hold: &JsValue) -> Result<Promise, JsValue>;
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], catch)]
    fn query() -> Result<Promise, JsValue>;
}

#[derive(Deserialize)]
struct Locks {
    held: Vec<Lock>,
    pending: Vec<Lock>,
}

#[derive(Deserialize)]
struct Lock {
    name: String,
}

thread_local! {
    /// Calling it lets go of the lock.
    static RELEASE: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Should another tab look before the lock is granted, the call's end corrects the mark.
pub fn hold_if_running() {
    if capture::running_count() == 0 || RELEASE.with_borrow(Option::is_some) {
        return;
    }
    let released = Promise::new(&mut |resolve, _| RELEASE.set(Some(resolve)));
    let hold = Closure::<dyn FnMut() -> Promise>::once(move || released);
    if let Ok(done) = request(&[LOCK, visit::id()].concat(), hold.as_ref()) {
        spawn_local(async move {
            _ = JsFuture::from(done).await;
            drop(hold);
        });
    }
}

pub fn release_if_idle() {
    if capture::running_count() == 0 {
        release();
    }
}

pub fn release() {
    _ = RELEASE.take().map(|release| release.call0(&JsValue::UNDEFINED));
}

/// Marks the pending calls of visits that are gone.
pub async fn interrupt_abandoned(log: &OpenLog) -> Option<()> {
    let is_foreign =
        |row: &&Rc<Row>| row.head.status == Status::Pending && !["", visit::id()].contains(&&*row.context().visit);
    let pending: Vec<_> = log.logs().calls.rows().iter().filter(is_foreign).cloned().collect();
    pending.first()?;
    let locks: Locks = from_js(&JsFuture::from(query().ok()?).await.ok()?).ok()?;
    let live: Vec<_> =
        locks.held.iter().chain(&locks.pending).filter_map(|lock| lock.name.strip_prefix(LOCK)).collect();
    let abandoned = pending.iter().filter(|row| !live.contains(&&*row.context().visit));
    log.logs().calls.write_all(Write::Update, abandoned.map(|row| Rc::new(row.interrupted())));
    Some(())
}
