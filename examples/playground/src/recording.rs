//! Replays the recorded purchase, through the same `callLog` that any page with `machvive.js` has.

use crate::api;
use js_sys::{Error, JSON, Reflect, Symbol};
use leptos::prelude::window;
use machvive_model::Recording;
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::Url;

pub const FILE: &str = "flows/purchase.json";
/// Where the file was recorded.
const RECORDED_AT: &str = "http://localhost:8080/";

#[wasm_bindgen(js_namespace = ["machvive", "callLog"])]
extern "C" {
    #[wasm_bindgen(js_name = importAsync, catch)]
    async fn import(recording: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = replayAll, catch)]
    async fn replay_all(options: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = startFlow)]
    pub fn start_flow();
}

/// Whether a replay drives this page.
pub fn is_replaying() -> bool {
    Reflect::get(&window(), &Symbol::for_("machvive.replaying")).is_ok_and(|mark| mark.is_truthy())
}

/// Runs the replay. Its report comes as an event, since the replay loads the page again.
pub async fn replay() -> Result<(), String> {
    let text = api::fetch_text(FILE).await?;
    let calls = Recording::parse(&text).map_err(|error| error.to_string())?.entries;
    let options = json!({ "ids": calls.iter().map(|call| &call.id).collect::<Vec<_>>() });
    let run = async {
        // A replay opens the recorded path, and this site may be served from another folder.
        let folder = Url::new_with_base(".", &window().location().href()?)?.href();
        import(&text.replace(RECORDED_AT, &folder)).await?;
        replay_all(&JSON::parse(&options.to_string())?).await
    };
    run.await.map(drop).map_err(|thrown| thrown.unchecked_into::<Error>().message().into())
}
