//! Makes one logged call again.

use js_sys::Promise;
use machvive_bridge::data::to_js;
use machvive_bridge::describe::to_json;
use machvive_log::TextEntry;
use machvive_mask::placeholders;
use machvive_model::Caller;
use machvive_model::cut::holds_cut;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::{Recorder, parse};

const MASKED: &str = "The params hold a masked secret. Replay them with the real value in its place.";
const CUT: &str = "The params were too large to log whole. Replay them with the full value in place of the cut one.";

fn failure(message: &str) -> JsValue {
    to_js(&json!({ "content": [{ "type": "text", "text": message }], "isError": true }))
}

#[wasm_bindgen]
impl Recorder {
    /// The ids of the calls that are not themselves replays.
    #[wasm_bindgen(js_name = originalIds)]
    pub fn original_ids(&self) -> Vec<String> {
        let logs = self.log.logs();
        let originals = logs.calls.rows().iter().filter(|row| row.head.caller != Some(Caller::Replay));
        originals.map(|row| row.id().to_owned()).collect()
    }

    pub fn replay(&self, id: String, params: JsValue) -> Promise {
        let (log, hub) = (self.log, self.hub.clone());
        let ready = self.row(&id).is_none().then(|| JsFuture::from(self.ready()));
        future_to_promise(async move {
            if let Some(ready) = ready {
                ready.await?;
            }
            let Some(call): Option<TextEntry> = log.logs().calls.get(&id).and_then(|row| row.entry()) else {
                return Ok(failure(&format!("No logged call has the id {id}.")));
            };
            let logged = || parse(call.params.as_ref().map_or("{}", |params| params.as_str()));
            let params = if params.is_undefined() { logged() } else { params };
            let text = to_json(&params);
            if placeholders(&text).next().is_some() {
                return Ok(failure(MASKED));
            }
            if holds_cut(&text) {
                return Ok(failure(CUT));
            }
            JsFuture::from(hub.call_tool(&call.tool, &params, Caller::Replay.as_str())).await
        })
    }
}
