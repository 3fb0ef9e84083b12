//! Drives replays in the page, and writes bug reports. `js/contracts/replayer.ts` describes the exports.

mod crossing;
mod handle;
mod host;
mod options;
mod run;
mod session;
mod wait;

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::JSON;
use machvive_bridge::js::object;
use machvive_report::Format;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use handle::Replay;
use host::Services;
use options::Options;
use session::{Mode, Session};

thread_local! {
    /// This tab's replay, with its one handle, by which a panel knows whether it shows that replay already.
    static CURRENT: RefCell<Option<(Rc<Session>, JsValue)>> = const { RefCell::new(None) };
}

/// Plans a replay and makes it the current one.
#[wasm_bindgen]
pub fn prepare(recording: String, services: Services, options: JsValue) -> Result<JsValue, JsError> {
    if CURRENT.with_borrow(|current| current.as_ref().is_some_and(|(session, _)| session.is_busy())) {
        return Err(JsError::new("Another replay is running. Stop it first."));
    }
    let options = Options::read(&options)?;
    let session = Session::new(recording, services, options.limits)?;
    session.configure(&options)?;
    Ok(make_current(session))
}

fn make_current(session: Rc<Session>) -> JsValue {
    let handle = JsValue::from(Replay::of(session.clone()));
    if let Some((earlier, _)) = CURRENT.replace(Some((session, handle.clone()))) {
        earlier.close();
    }
    handle
}

/// This tab's replay. One that a navigation interrupted is picked up.
#[wasm_bindgen]
pub async fn current(services: Services) -> Result<JsValue, JsValue> {
    Ok(match crossing::arrive(services).await? {
        Some(session) => make_current(session),
        None => match CURRENT.with_borrow(Clone::clone) {
            Some((session, handle)) if session.mode() != Mode::Closed => handle,
            _ => JsValue::UNDEFINED,
        },
    })
}

/// Writes a recording as a bug report.
#[wasm_bindgen]
pub fn report(recording: &str, format: &str, note: Option<String>) -> Result<JsValue, JsError> {
    let format: Format = format.parse()?;
    let mut recording = machvive_model::Recording::parse(recording)?;
    recording.note = note.or(recording.note).filter(|note| !note.trim().is_empty());
    let (text, file_name) = (format.write(&recording), format.file_name(&recording));
    Ok(object(&[("text", text.into()), ("fileName", file_name.into()), ("mimeType", format.mime_type().into())]))
}

fn to_js(value: &impl Serialize) -> JsValue {
    JSON::parse(&serde_json::to_string(value).unwrap_or_default()).unwrap_or_default()
}
