//! Export and import: at once, or in slices between which the page can draw.

use js_sys::{Error, Function, JSON, JsString, Promise, TypeError};
use machvive_bridge::call_log::TransferOptions;
use machvive_bridge::data::{from_js, to_js};
use machvive_bridge::hub::Hub;
use machvive_bridge::text::Text;
use machvive_log::{Export, Import};
use machvive_mask::GateOptions;
use machvive_model::query::{ChangeReason, ExportChoices};
use machvive_model::{Environment, MAX_FILE_BYTES, ReadError};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Blob, console};

use super::pace::Pace;
use super::{Fallible, Recorder};
use crate::masking::with_masker;
use crate::open_log::OpenLog;
use crate::{clock, flow};

/// How many UTF-16 units of a file are copied into wasm at a time.
const SLICE_UNITS: u32 = 1 << 19;

#[wasm_bindgen]
extern "C" {
    type FileReader;
    #[wasm_bindgen(constructor)]
    fn new() -> FileReader;
    #[wasm_bindgen(method, setter)]
    fn set_onloadend(this: &FileReader, listener: &Function);
    #[wasm_bindgen(method, catch, js_name = readAsText)]
    fn read_as_text(this: &FileReader, blob: &Blob) -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter)]
    fn result(this: &FileReader) -> Option<JsString>;
    #[wasm_bindgen(method, getter)]
    fn error(this: &FileReader) -> JsValue;
}

fn refusal(error: ReadError) -> JsValue {
    Error::new(&error.to_string()).into()
}

fn export(log: &OpenLog, hub: &Hub, options: &JsValue) -> Fallible<Export> {
    let refusal = |problem| TypeError::new(&format!("The export's options are not valid: {problem}."));
    let choices: ExportChoices = from_js(options).map_err(refusal)?;
    let window = web_sys::window();
    let environment = Environment {
        user_agent: window.as_ref().and_then(|window| window.navigator().user_agent().ok()),
        url: window.and_then(|window| window.location().href().ok()).map(|url| flow::mask_address(&url)),
        registry: to_js(&hub.registry()).as_string(),
    };
    let logs = log.logs();
    let personal = choices.personal.unwrap_or_default();
    let gate = with_masker(|masker| masker.gate(GateOptions { personal, ..GateOptions::default() }));
    Ok(Export::new(&logs, choices, environment, clock::now(), gate))
}

/// The text of a file, or of entries that a script gave as objects.
fn text_of(source: &JsValue) -> Fallible<JsString> {
    let text = if source.is_string() { source.clone() } else { JSON::stringify(source)?.into() };
    match text.dyn_into::<JsString>() {
        Ok(text) if text.length() as usize > MAX_FILE_BYTES => Err(refusal(ReadError::TooLarge)),
        text => text.map_err(|_| refusal(ReadError::NoEntries)),
    }
}

async fn copy_in_slices(string: &JsString, pace: &mut Pace) -> Fallible<Text> {
    let (mut at, units) = (0, string.length());
    let mut text = Text::with_room(units as usize + units as usize / 16 + SLICE_UNITS as usize);
    while at < units {
        let splits_a_pair = (0xdc00..0xe000).contains(&(string.char_code_at(at + SLICE_UNITS) as u32));
        let end = at + SLICE_UNITS + u32::from(splits_a_pair);
        text.push(&string.slice(at, end));
        at = end;
        pace.reach(0.0).await?;
    }
    Ok(text)
}

/// Reads UTF-8, or UTF-16 that starts with a byte order mark.
async fn read_blob(blob: &Blob) -> Fallible<JsString> {
    if blob.size() > MAX_FILE_BYTES as f64 {
        return Err(refusal(ReadError::TooLarge));
    }
    let reader = FileReader::new();
    let done = Promise::new(&mut |resolve, _| reader.set_onloadend(&resolve));
    reader.read_as_text(blob)?;
    JsFuture::from(done).await?;
    reader.result().ok_or_else(|| reader.error())
}

/// Says how many calls were new. `was_confirmed`: someone has agreed to calls being pushed out.
fn add_imported(log: &'static OpenLog, import: Import, was_confirmed: bool) -> usize {
    let (added, pushed_out) = import.add_to(&mut log.logs());
    if pushed_out > 0 && !was_confirmed {
        let what = format!("this import pushes the oldest {pushed_out} calls out of the log");
        console::warn_1(&format!("machvive-webmcp: {what}. Raise callLog.limit to keep them.").into());
    }
    log.changed(ChangeReason::Import, None);
    added
}

#[wasm_bindgen]
impl Recorder {
    fn check_ready(&self, method: &str) -> Fallible<()> {
        let words = || format!("The stored calls have not been read yet: await callLog.ready before {method}.");
        if self.log.is_loaded() { Ok(()) } else { Err(Error::new(&words()).into()) }
    }

    #[wasm_bindgen(js_name = exportNow)]
    pub fn export_now(&self, options: &JsValue) -> Fallible<JsString> {
        self.check_ready("toJSON")?;
        Ok(export(self.log, &self.hub, options)?.fold(JsString::from(""), |text, slice| text.concat(&slice.into())))
    }

    #[wasm_bindgen(js_name = exportAsync)]
    pub fn export_async(&self, options: TransferOptions) -> Promise {
        let (log, hub, ready) = (self.log, self.hub.clone(), self.ready());
        future_to_promise(async move {
            JsFuture::from(ready).await?;
            let (mut pace, mut text) = (Pace::new(options.on_progress()), JsString::from(""));
            let mut slices = export(log, &hub, &options)?;
            while let Some(slice) = slices.next() {
                text = text.concat(&slice.into());
                pace.reach(slices.progress()).await?;
            }
            pace.report(1.0);
            Ok(text.into())
        })
    }

    #[wasm_bindgen(js_name = importNow)]
    pub fn import_now(&self, source: &JsValue) -> Fallible<usize> {
        self.check_ready("import")?;
        let text = Text::of(text_of(source)?.as_ref());
        let mut import = Import::open(text.as_str(), clock::now()).map_err(refusal)?;
        while with_masker(|masker| import.step(masker)).map_err(refusal)?.is_some() {}
        Ok(add_imported(self.log, import, false))
    }

    #[wasm_bindgen(js_name = importAsync)]
    pub fn import_async(&self, source: JsValue, options: TransferOptions) -> Promise {
        let (log, ready) = (self.log, self.ready());
        future_to_promise(async move {
            // Not `instanceof`, which fails for a file of another frame.
            let is_blob = machvive_bridge::js::get(&source, "arrayBuffer").is_function();
            let blob = is_blob.then(|| source.unchecked_ref::<Blob>());
            let string = match blob {
                Some(blob) => read_blob(blob).await?,
                None => text_of(&source)?,
            };
            JsFuture::from(ready).await?;
            let mut pace = Pace::new(options.on_progress());
            let text = copy_in_slices(&string, &mut pace).await?;
            let text = text.as_str();
            // Each byte that was no UTF-8 has become a replacement character of three.
            if blob.is_some_and(|blob| text.len() as f64 > blob.size() && text.contains(char::REPLACEMENT_CHARACTER)) {
                return Err(refusal(ReadError::Encoding));
            }
            let mut import = Import::open(text, clock::now()).map_err(refusal)?;
            while let Some(fraction) = with_masker(|masker| import.step(masker)).map_err(refusal)? {
                pace.reach(fraction).await?;
            }
            pace.report(1.0);
            if let Some(confirm) = options.confirm() {
                let plan = to_js(&import.plan(&log.logs()));
                let answer = Promise::resolve(&confirm.call1(&JsValue::UNDEFINED, &plan)?);
                if JsFuture::from(answer).await?.is_falsy() {
                    return Ok(0.into());
                }
            }
            Ok(add_imported(log, import, options.confirm().is_some()).into())
        })
    }
}
