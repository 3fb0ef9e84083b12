//! Makes one logged call again.

use js_sys::Promise;
use machvive_mask::placeholders;
use machvive_model::cut::holds_cut;
use machvive_model::{Caller, json};
use wasm_bindgen::prelude::*;

use super::{Recorder, View, escaped};
use crate::describe::to_json;
use crate::js;

const MASKED: &str = "The params hold a masked secret. Replay them with the real value in its place.";
const CUT: &str = "The params were too large to log whole. Replay them with the full value in place of the cut one.";

fn failure(message: &str) -> JsValue {
    js::parse(&[r#"{"content":[{"type":"text","text":"#, &json::quote(message), r#"}],"isError":true}"#].concat())
}

#[wasm_bindgen]
impl Recorder {
    /// The ids of the calls that are not themselves replays.
    #[wasm_bindgen(js_name = originalIds)]
    pub fn original_ids(&self) -> JsValue {
        let log = self.book.log();
        View::new(log.rows().iter().filter(|row| row.caller != Some(Caller::Replay)).cloned().collect()).ids()
    }

    pub fn replay(&self, id: &JsValue, params: JsValue) -> Promise {
        let (book, hub, id) = (self.book, self.hub.clone(), escaped(id));
        let is_known = book.log().get(&id).is_some();
        let ready = if is_known { JsValue::UNDEFINED } else { self.ready() };
        js::spawn(async move {
            js::settled(&ready).await?;
            let Some(row) = book.log().get(&id).cloned() else {
                return Ok(failure(&["No logged call has the id ", &id, "."].concat()));
            };
            let logged = json::member(row.body(), "params").unwrap_or("{}");
            let params = if params.is_undefined() { js::parse(logged) } else { params };
            let text = to_json(&params);
            if placeholders(&text).next().is_some() {
                return Ok(failure(MASKED));
            }
            if holds_cut(&text) {
                return Ok(failure(CUT));
            }
            let name = json::unescape(&row.context.tool);
            js::settled(&js::call(&hub, "callTool", &[&name.as_ref().into(), &params, &"replay".into()])?).await
        })
    }
}
