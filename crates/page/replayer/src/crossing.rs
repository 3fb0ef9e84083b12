//! Takes a replay across a navigation. It lies in sessionStorage only from one page's end to the next one's start.

use std::rc::Rc;

use machvive_replay::{Answer, Progress};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Storage;

use crate::host::{self, Services};
use crate::options::Options;
use crate::session::{Mode, Session};
use crate::to_js;

const KEY: &str = "machvive-webmcp-replay";

/// After this many milliseconds the user has been elsewhere, and would not expect calls to be made on returning.
const STALE_MS: f64 = 120_000.0;

fn storage() -> Option<Storage> {
    web_sys::window()?.session_storage().ok()?
}

/// Hands the session to the next page.
pub fn leave(session: &Session) {
    let was_done = session.mode() == Mode::Done;
    // A report follows only the navigation that its last step caused.
    let is_old = was_done && host::now() - session.ended_at.get() > f64::from(session.limits.wait);
    if is_old || session.mode() == Mode::Closed {
        return;
    }
    let call = session.call.take();
    let answer = call.ending.map_or(Answer::Navigated, |[ending, value, text]| host::answer(&ending, &value, &text));
    let mut machine = session.machine.borrow_mut();
    machine.finish(answer, host::now() - call.started_at);

    let mut progress = machine.progress();
    let state = json!({
        "leftAt": host::now(),
        "isPlaying": session.mode() == Mode::Playing,
        "wasDone": was_done,
        "wasGivenSecrets": session.was_given_secrets.get(),
        "isUnconfirmed": session.is_unconfirmed.get(),
        "waitMs": session.limits.wait,
        "timeoutMs": session.limits.timeout,
    });
    session.abandon();
    let store = |progress: &Progress, calls: Value| {
        storage()?.set_item(KEY, &serde_json::to_string(&(&state, progress, calls)).ok()?).ok()
    };
    // Where the recording does not fit, the next page gets it from the log by its ids.
    if store(&progress, session.recording.as_str().into()).is_none() {
        progress.lighten();
        if store(&progress, machine.steps().iter().map(|step| step.id.as_str()).collect()).is_none() {
            web_sys::console::warn_1(
                &"machvive-webmcp: the replay ends here, as sessionStorage cannot hold it.".into(),
            );
        }
    }
}

/// The session that the previous page left, if any.
pub async fn arrive(services: Services) -> Result<Option<Rc<Session>>, JsValue> {
    let take = |storage: Storage| storage.get_item(KEY).ok()?.filter(|_| storage.remove_item(KEY).is_ok());
    let text = storage().and_then(take).unwrap_or_default();
    let Ok(saved) = serde_json::from_str::<Value>(&text) else { return Ok(None) };
    let (state, progress, calls) = (&saved[0], &saved[1], &saved[2]);
    let recording = match calls.as_str() {
        Some(text) => text.to_owned(),
        None => JsFuture::from(services.recording_of(to_js(calls))).await?.as_string().unwrap_or_default(),
    };

    let session = Session::new(recording, services, Options::read(&to_js(state))?.limits)?;
    if calls.as_array().is_some_and(|ids| ids.len() != session.machine.borrow().steps().len()) {
        return Err(JsError::new("The replay cannot go on: the log no longer has all of its calls.").into());
    }
    session.machine.borrow_mut().resume(Progress::read(progress));
    session.asks.set(state["wasGivenSecrets"] == true);
    session.was_given_secrets.set(session.asks.get());
    session.is_unconfirmed.set(state["isUnconfirmed"] == true);
    session.has_just_arrived.set(true);

    let is_fresh = state["leftAt"].as_f64().is_some_and(|left_at| host::now() - left_at < STALE_MS);
    let goes_on = session.machine.borrow().current().is_none() || (state["isPlaying"] == true && is_fresh);
    if state["wasDone"] == true {
        session.show_as_done();
    } else {
        session.set_mode(if goes_on { Mode::Playing } else { Mode::Paused });
    }
    Ok(Some(session))
}
