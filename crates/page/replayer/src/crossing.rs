//! Takes a replay across a navigation. It lies in sessionStorage, sealed, from one page's end to the next one's start.

use std::rc::Rc;

use machvive_bridge::call_log::CallLog;
use machvive_bridge::replayer::ReplayServices;
use machvive_mask::Cleared;
use machvive_model::json;
use machvive_model::query::{ExportChoices, Personal};
use machvive_model::replay::{FRAME_REPLAY_KEY, REPLAY_KEY};
use machvive_replay::{Finding, Progress, Settings};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::Storage;

use crate::session::{Mode, Session, read_recording};
use crate::{driver, now, rewind, window};

/// After this many milliseconds the user has been elsewhere, and would not expect steps to be run on returning.
const STALE_MS: f64 = 120_000.0;
/// Browsers give sessionStorage about five million characters, and sealing takes more.
const LONGEST_STORED_RECORDING: usize = 1_500_000;

/// What sessionStorage holds. Each member is sealed with the key of the page's log.
#[derive(Serialize, Deserialize)]
struct Stored<Text> {
    state: Text,
    findings: Text,
    /// Absent where it does not fit. The next page then takes it from the log.
    recording: Option<Text>,
}

#[derive(Serialize, Deserialize)]
struct State {
    left_at: f64,
    mode: Mode,
    is_unconfirmed: bool,
    settings: Settings,
    progress: Progress,
    call_ids: Vec<String>,
    own_flow: Option<String>,
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

pub fn is_top() -> bool {
    window().top().is_ok_and(|top| top == Some(window()))
}

fn key() -> &'static str {
    if is_top() { REPLAY_KEY } else { FRAME_REPLAY_KEY }
}

pub fn is_possible() -> bool {
    storage().is_some()
}

fn store(stored: &Stored<Cleared<String>>) -> Option<()> {
    storage()?.set_item(key(), &serde_json::to_string(stored).ok()?).ok()
}

fn seal(log: &CallLog, data: &impl Serialize) -> Cleared<String> {
    log.seal(&serde_json::to_string(data).unwrap_or_default())
}

pub fn unseal<T: DeserializeOwned>(log: &CallLog, sealed: &str) -> Option<T> {
    json::read(&log.unseal(sealed)?).ok()
}

/// Hands the session to the next page.
pub fn leave(session: &Rc<Session>) {
    let mode = session.mode();
    // A report follows only a navigation that its last step may have caused.
    let is_old = mode == Mode::Done && now() - session.ended_at.get() > session.replay.borrow().settings().wait_ms;
    if is_old || matches!(mode, Mode::Away | Mode::Closed) {
        return;
    }
    let answers = session.calls.take_answers();
    session.tell(|replay| {
        answers.into_iter().for_each(|(step, answer)| replay.answered(step, answer, now()));
        replay.page_left(now());
    });
    if !session.is_stored.take() {
        hand_over(session);
    }
    session.set_mode(Mode::Away);
}

/// For Back and Forward: a page from the back/forward cache starts before this one has its `pagehide`.
pub fn hand_over_early(session: &Session) {
    hand_over(session);
    session.is_stored.set(true);
}

/// Undoes [`hand_over_early`], where the document has stayed.
pub fn take_back(session: &Session) {
    if session.is_stored.take() {
        take();
    }
}

fn hand_over(session: &Session) {
    let (mode, log) = (session.mode(), session.services.log());
    let settings = session.replay.borrow().settings().clone();
    let (progress, mut findings) = session.replay.borrow().progress();
    let (is_unconfirmed, call_ids) = (session.is_unconfirmed.get(), session.call_ids());
    let state = seal(
        &log,
        &State {
            left_at: now(),
            mode,
            is_unconfirmed,
            settings,
            progress,
            call_ids,
            own_flow: session.own_flow.clone(),
        },
    );

    let whole = || Stored {
        state: state.clone(),
        findings: seal(&log, &findings),
        recording: Some(log.seal(&session.recording)),
    };
    if session.recording.len() > LONGEST_STORED_RECORDING || store(&whole()).is_none() {
        findings.iter_mut().for_each(Finding::lighten);
        if store(&Stored { state, findings: seal(&log, &findings), recording: None }).is_none() {
            web_sys::console::warn_1(
                &"machvive-webmcp: the replay ends here, as sessionStorage cannot hold it.".into(),
            );
        }
    }
}

fn take() -> Option<Stored<String>> {
    let storage = storage()?;
    let text = storage.get_item(key()).ok()??;
    storage.remove_item(key()).ok()?;
    serde_json::from_str(&text).ok()
}

/// The session that the previous page left, if any.
pub async fn arrive(services: ReplayServices) -> Result<Option<Rc<Session>>, JsValue> {
    if !storage().is_some_and(|storage| storage.get_item(key()).is_ok_and(|item| item.is_some())) {
        return Ok(None);
    }
    let session = read(services.clone()).await;
    if !session.as_ref().is_ok_and(|session| session.is_driving.get()) {
        // Nobody will take what the probe has held for the replay.
        drop(services.probe().observe(None, drop));
        driver::set_driven(&services.probe(), false);
    }
    session.map(Some).map_err(|cause| JsError::new(&format!("The replay cannot go on: {cause}.")).into())
}

async fn read(services: ReplayServices) -> Result<Rc<Session>, &'static str> {
    const UNREADABLE: &str = "this page cannot read what the previous one stored";
    const INCOMPLETE: &str = "the log no longer has all of its calls";
    let log = services.log();
    let stored = take().ok_or(UNREADABLE)?;
    let (state, findings): (State, _) =
        unseal(&log, &stored.state).zip(unseal(&log, &stored.findings)).ok_or(UNREADABLE)?;
    let recording = match &stored.recording {
        Some(sealed) => log.unseal(sealed).ok_or(UNREADABLE)?,
        None => {
            let (ids, personal) = (Some(state.call_ids.clone()), Some(Personal::Keep));
            let choices = ExportChoices { ids, personal, space: Some(0.0), ..ExportChoices::default() };
            log.export(&choices, drop).await.map_err(|_| INCOMPLETE)?.as_string().unwrap_or_default()
        }
    };
    let read = read_recording(&recording, state.own_flow.as_deref()).map_err(|_| UNREADABLE)?;
    let session = Session::new(recording, &read, state.own_flow.clone(), services, state.settings.clone());
    if session.call_ids() != state.call_ids {
        return Err(INCOMPLETE);
    }
    session.has_arrived.set(true);
    go_on(&session, state, findings);
    Ok(session)
}

/// For a page that the back/forward cache has kept: takes over what later pages have made of its session.
pub fn come_back(session: &Rc<Session>) {
    if session.mode() != Mode::Away {
        return;
    }
    let log = session.services.log();
    let saved = take().and_then(|stored| unseal::<State>(&log, &stored.state).zip(unseal(&log, &stored.findings)));
    match saved.filter(|(state, _)| state.call_ids == session.call_ids()) {
        Some((state, findings)) => go_on(session, state, findings),
        None => session.close(),
    }
}

fn go_on(session: &Rc<Session>, state: State, findings: Vec<Finding>) {
    let is_stale = now() - state.left_at > STALE_MS;
    session.is_unconfirmed.set(state.is_unconfirmed);
    session.tell(|replay| {
        replay.resume(state.progress, findings);
        session.held.take().into_iter().for_each(|observation| replay.observe(observation, now()));
    });
    match state.mode {
        Mode::Done => session.end(),
        _ if is_stale => {
            session.set_mode(Mode::Paused);
            rewind::end();
        }
        mode => session.set_mode(mode),
    }
}
