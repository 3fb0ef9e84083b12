//! Drives replays in the page, and writes bug reports. `js/contracts/replayer.ts` describes the exports.

mod calls;
mod crossing;
mod doubts;
mod driver;
mod handle;
mod rewind;
mod session;
mod wakeup;

use std::cell::RefCell;
use std::rc::Rc;

use machvive_bridge::data::{from_js, to_js};
use machvive_bridge::replayer::ReplayServices;
use machvive_model::Recording;
use machvive_model::replay::{Options, ReportFile};
use machvive_replay::Settings;
use machvive_report::Format;
use wasm_bindgen::prelude::*;

use handle::Replay;
use session::{Mode, Session};

const DAY_MS: f64 = 86_400_000.0;

thread_local! {
    /// This tab's replay, with its one handle, by which a panel knows whether it shows that replay already.
    static CURRENT: RefCell<Option<(Rc<Session>, JsValue)>> = const { RefCell::new(None) };
}

/// Plans a replay and makes it the current one.
#[wasm_bindgen]
pub fn prepare(recording: String, services: ReplayServices, options: JsValue) -> Result<JsValue, JsError> {
    if CURRENT.with_borrow(|current| current.as_ref().is_some_and(|(session, _)| session.is_busy())) {
        return Err(JsError::new("Another replay is running. Stop it first."));
    }
    let options = read_options(&options)?;
    let defaults = Settings::new(&page_url());
    let own_flow = services.log().current_flow();
    let read = session::read_recording(&recording, own_flow.as_deref())?;
    // A reload ends the script that awaits the report of mere calls, and drops the secrets that it gave.
    let reloads = read.flows.iter().any(|flow| !flow.actions.is_empty()) && options.secrets.is_empty();
    let settings = Settings {
        wait_ms: options.wait_ms.unwrap_or(defaults.wait_ms),
        timeout_ms: options.timeout_ms.unwrap_or(defaults.timeout_ms),
        reloads: options.reload.unwrap_or(reloads) && crossing::is_possible(),
        ..defaults
    };
    // A replay that was left on a page without our script has left its copies.
    rewind::end();
    let session = Session::new(recording, &read, own_flow, services, settings);
    session.tell(doubts::note);
    session.configure(&options)?;
    Ok(make_current(session))
}

fn read_options(options: &JsValue) -> Result<Options, JsError> {
    let options = from_js::<Option<Options>>(options)
        .map_err(|cause| JsError::new(&format!("A replay option is wrong: {cause}.")))?
        .unwrap_or_default();
    for (name, limit) in [("waitMs", options.wait_ms), ("timeoutMs", options.timeout_ms)] {
        if limit.is_some_and(|ms| !(0.0..=DAY_MS).contains(&ms)) {
            return Err(JsError::new(&format!(
                "The replay option {name} must be a number of milliseconds, up to a day."
            )));
        }
    }
    Ok(options)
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
pub async fn current(services: ReplayServices) -> Result<JsValue, JsValue> {
    Ok(match crossing::arrive(services).await? {
        Some(session) => make_current(session),
        None => match CURRENT.with_borrow(Clone::clone) {
            Some((session, handle)) if session.mode() != Mode::Closed => handle,
            _ => JsValue::UNDEFINED,
        },
    })
}

/// Writes a recording that has passed the gate as a bug report.
#[wasm_bindgen]
pub fn report(recording: &str, format: &str) -> Result<JsValue, JsError> {
    let format: Format = format.parse()?;
    let recording = Recording::parse(recording)?;
    let (text, file_name) = (format.write(&recording), format.file_name(&recording));
    Ok(to_js(&ReportFile { text, file_name, mime_type: format.mime_type().to_owned() }))
}

fn window() -> web_sys::Window {
    web_sys::window().expect_throw("the replayer runs in a page")
}

fn page_url() -> String {
    window().location().href().unwrap_or_default()
}

fn now() -> f64 {
    js_sys::Date::now()
}
