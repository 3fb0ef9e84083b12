//! Export and import: at once, or in slices between which the page can draw.

use js_sys::{Array, JsString, Promise};
use machvive_log::{Export, Import};
use machvive_mask::Scope;
use machvive_model::json::{push_member, quote};
use machvive_model::{MAX_FILE_BYTES, ReadError, Time};
use rustc_hash::FxHashSet;
use wasm_bindgen::prelude::*;

use super::{Recorder, View, escaped};
use crate::book::{Book, Reason};
use crate::describe::to_json;
use crate::js::{self, Fallible, Pending};
use crate::masking::with_masker;
use crate::text::Text;

/// The longest that one task keeps the page waiting.
const SLICE_MS: f64 = 25.0;
const SLICE_UNITS: u32 = 1 << 19;

fn refusal(error: ReadError) -> JsValue {
    js::error("Error", &error.to_string())
}

/// Reports progress, and lets the page run, whenever a slice's time is up.
struct Pace {
    on_progress: JsValue,
    since: f64,
}

impl Pace {
    fn new(options: &JsValue) -> Self {
        Self { on_progress: js::get(options, "onProgress"), since: js::elapsed() }
    }

    fn report(&self, fraction: f64) {
        _ = js::apply(&self.on_progress, &JsValue::UNDEFINED, &[&fraction.into()]);
    }

    async fn reach(&mut self, fraction: f64) -> Fallible<()> {
        if js::elapsed() - self.since >= SLICE_MS {
            self.report(fraction);
            // Timers are clamped, and throttled in the background; messages are neither.
            let (channel, next_task) = (js::construct("MessageChannel", &[])?, Pending::new());
            js::set(&js::get(&channel, "port1"), "onmessage", &next_task.resolver);
            js::call(&js::get(&channel, "port2"), "postMessage", &[&JsValue::NULL])?;
            js::settled(&next_task.promise).await?;
            js::call(&js::get(&channel, "port1"), "close", &[])?;
            self.since = js::elapsed();
        }
        Ok(())
    }
}

fn export(book: &Book, hub: &JsValue, options: &JsValue) -> Export {
    let masked =
        |text: JsValue| quote(&with_masker(|masker| masker.mask_text(&js::display(&text), &mut Scope::default())));
    let mut header = String::from(r#"{"version":1"#);
    push_member(&mut header, "exportedAt", &quote(&Time::from_millis(js::now()).to_string()));
    let note = js::get(options, "note");
    if note.is_truthy() {
        push_member(&mut header, "note", &masked(note));
    }
    header.push_str(r#","environment":{"#);
    push_member(&mut header, "userAgent", &to_json(&js::get(&js::global("navigator"), "userAgent")));
    push_member(&mut header, "url", &masked(js::get(&js::global("location"), "href")));
    push_member(&mut header, "registry", &to_json(&js::get(hub, "status")));
    header.push('}');

    let space = js::get(options, "space");
    let space = if space.is_undefined() { 2 } else { space.as_f64().map_or(0, |space| space as usize).min(10) };
    let ids: Option<Vec<_>> =
        js::get(options, "ids").dyn_ref::<Array>().map(|ids| ids.iter().map(|id| escaped(&id)).collect());
    let ids: Option<FxHashSet<_>> = ids.as_ref().map(|ids| ids.iter().map(String::as_str).collect());
    let log = book.log();
    let rows = log.rows().iter().filter(|row| ids.as_ref().is_none_or(|ids| ids.contains(row.id())));
    Export::new(rows.cloned().collect(), &log.descriptors, header, space)
}

/// The text of a file, or of entries that a script gave as objects.
fn text_of(source: &JsValue) -> Fallible<JsString> {
    let text = if source.is_string() { source.clone() } else { js::stringify(source)? };
    match text.dyn_ref::<JsString>() {
        Some(text) if text.length() as usize > MAX_FILE_BYTES => Err(refusal(ReadError::TooLarge)),
        Some(text) => Ok(text.clone()),
        None => Err(refusal(ReadError::NoEntries)),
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
async fn read_blob(blob: &JsValue, size: usize) -> Fallible {
    if size > MAX_FILE_BYTES {
        return Err(refusal(ReadError::TooLarge));
    }
    let (reader, done) = (js::construct("FileReader", &[])?, Pending::new());
    js::set(&reader, "onloadend", &done.resolver);
    js::call(&reader, "readAsText", &[blob])?;
    js::settled(&done.promise).await?;
    Some(js::get(&reader, "result")).filter(JsValue::is_string).ok_or_else(|| js::get(&reader, "error"))
}

/// `warns`: nobody has been asked whether calls may be pushed out.
fn add_imported(book: &'static Book, import: Import, warns: bool) -> usize {
    let rows = import.new_rows(&book.log());
    let (count, pushed_out) = (rows.len(), if warns { book.log().would_push_out(&rows) } else { 0 });
    if pushed_out > 0 {
        let calls = js::display(&(pushed_out as f64).into());
        let words = ["machvive-webmcp: this import pushes the oldest ", &calls, " calls out of the log."].concat();
        _ = js::call(&js::global("console"), "warn", &[&(words + " Raise callLog.limit to keep them.").into()]);
    }
    book.log().descriptors.absorb(import.descriptors);
    book.log().put_all(rows);
    book.changed(Reason::Import, None);
    count
}

/// An `ImportPlan`.
fn plan(book: &Book, import: &Import) -> JsValue {
    let added = import.new_rows(&book.log());
    let pushed_out = book.log().would_push_out(&added) as f64;
    js::object(&[
        ("ids", View::new(import.rows.clone()).ids()),
        ("added", added.len().into()),
        ("pushedOut", pushed_out.into()),
    ])
}

#[wasm_bindgen]
impl Recorder {
    fn check_ready(&self, method: &str) -> Fallible<()> {
        let words = || ["The stored calls have not been read yet: await callLog.ready before ", method, "."].concat();
        if self.book.loaded.get() { Ok(()) } else { Err(js::error("Error", &words())) }
    }

    #[wasm_bindgen(js_name = exportNow)]
    pub fn export_now(&self, space: JsValue) -> Fallible<JsString> {
        self.check_ready("toJSON")?;
        let slices = export(self.book, &self.hub, &js::object(&[("space", space)]));
        Ok(slices.fold(JsString::from(""), |text, slice| text.concat(&slice.into())))
    }

    #[wasm_bindgen(js_name = exportAsync)]
    pub fn export_async(&self, options: JsValue) -> Promise {
        let (book, hub, ready) = (self.book, self.hub.clone(), self.ready());
        js::spawn(async move {
            js::settled(&ready).await?;
            let (mut pace, mut slices, mut text) =
                (Pace::new(&options), export(book, &hub, &options), JsString::from(""));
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
        let mut import = Import::open(text.as_str(), js::now()).map_err(refusal)?;
        while with_masker(|masker| import.step(masker)).map_err(refusal)?.is_some() {}
        Ok(add_imported(self.book, import, true))
    }

    #[wasm_bindgen(js_name = importAsync)]
    pub fn import_async(&self, mut source: JsValue, options: JsValue) -> Promise {
        let (book, ready) = (self.book, self.ready());
        js::spawn(async move {
            let is_blob = js::get(&source, "arrayBuffer").is_function();
            let size = js::get(&source, "size").as_f64().filter(|_| is_blob).map(|size| size as usize);
            if let Some(size) = size {
                source = read_blob(&source, size).await?;
            }
            js::settled(&ready).await?;
            let mut pace = Pace::new(&options);
            let text = copy_in_slices(&text_of(&source)?, &mut pace).await?;
            let text = text.as_str();
            // Each byte that was no UTF-8 has become a replacement character of three.
            if size.is_some_and(|size| text.len() > size) {
                return Err(refusal(ReadError::Encoding));
            }
            let mut import = Import::open(text, js::now()).map_err(refusal)?;
            while let Some(fraction) = with_masker(|masker| import.step(masker)).map_err(refusal)? {
                pace.reach(fraction).await?;
            }
            pace.report(1.0);
            let confirm = js::get(&options, "confirm");
            if confirm.is_function()
                && js::settled(&js::apply(&confirm, &JsValue::UNDEFINED, &[&plan(book, &import)])?).await?.is_falsy()
            {
                return Ok(0.into());
            }
            Ok(add_imported(book, import, !confirm.is_function()).into())
        })
    }
}
