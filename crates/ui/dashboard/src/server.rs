//! Requests to `machvive dev`.

use leptos::prelude::window;
use machvive_openapi::dashboard::Edit;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestInit, Response};

const GONE: &str = "Cannot reach machvive dev. Is it still running?";
pub const MISMATCH: &str = "The machvive command and its npm package do not match; update both.";

/// Reads `path`, or posts an edit to it.
pub async fn ask<Answer: DeserializeOwned>(path: &str, edit: Option<Edit>) -> Result<Answer, String> {
    let init = RequestInit::new();
    if let Some(edit) = edit {
        init.set_method("POST");
        init.set_body(&serde_json::to_string(&edit).map_err(|error| error.to_string())?.into());
    }
    let text = text(&fetch(path, &init).await?).await?;
    serde_json::from_str(&text).map_err(|error| format!("{MISMATCH} ({error})"))
}

/// The server's response, or its reason for refusing.
pub async fn fetch(path: &str, init: &RequestInit) -> Result<Response, String> {
    let response = JsFuture::from(window().fetch_with_str_and_init(path, init)).await.map_err(|_| GONE)?;
    let response: Response = response.unchecked_into();
    if response.ok() { Ok(response) } else { Err(text(&response).await?) }
}

async fn text(response: &Response) -> Result<String, String> {
    let text = JsFuture::from(response.text().map_err(|_| GONE)?).await.map_err(|_| GONE)?;
    Ok(text.as_string().unwrap_or_default())
}
