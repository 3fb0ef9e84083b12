//! Stands in for `fetch`: `machvive dev` sends the request, since the API need not allow this page's origin.

use js_sys::{Array, Error, Math, decode_uri_component, encode_uri_component};
use machvive_bridge::data::{from_js, to_js};
use machvive_openapi::dashboard::{FORWARD_ANSWER, FORWARD_REQUEST, ForwardedAnswer, ForwardedRequest};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Headers, RequestInit};

use crate::server;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Response)]
    type NewResponse;

    #[wasm_bindgen(constructor, js_class = "Response", catch)]
    fn new(body: &JsValue, init: &JsValue) -> Result<NewResponse, JsValue>;
}

pub async fn fetch(url: String, init: RequestInit) -> Result<JsValue, JsValue> {
    let headers = from_js(&Array::from(&init.get_headers())).map_err(|error| Error::new(&error))?;
    let id = Math::random().to_bits().to_string();
    let head = ForwardedRequest { id: id.clone(), method: init.get_method().unwrap_or_default(), url, headers };
    let wrapping = Headers::new()?;
    wrapping.set(FORWARD_REQUEST, &String::from(encode_uri_component(&json!(head).to_string())))?;
    let (request, signal) = (post(), init.get_signal());
    request.set_headers(&wrapping);
    request.set_body(&init.get_body());
    request.set_signal(signal.as_ref());

    let answer = server::fetch("/api/forward", &request).await;
    // The server cannot see that this page has hung up.
    if signal.is_some_and(|signal| signal.aborted()) {
        _ = server::fetch(&format!("/api/cancel/{id}"), &post()).await;
    }
    let answer = answer.map_err(|reason| Error::new(&reason))?;
    let head = String::from(decode_uri_component(&answer.headers().get(FORWARD_ANSWER)?.unwrap_or_default())?);
    let head: ForwardedAnswer = serde_json::from_str(&head).map_err(|_| Error::new(server::MISMATCH))?;
    let bytes: Blob = JsFuture::from(answer.blob()?).await?.unchecked_into();
    // A 204 may not even have an empty body.
    let body = if bytes.size() == 0.0 { JsValue::NULL } else { bytes.into() };
    Ok(NewResponse::new(&body, &to_js(&head))?.into())
}

fn post() -> RequestInit {
    let init = RequestInit::new();
    init.set_method("POST");
    init
}
