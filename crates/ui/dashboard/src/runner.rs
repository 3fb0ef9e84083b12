//! Runs a tool with the generated request module, whose `fetch` goes through `machvive dev`.

use js_sys::{Array, Error, JSON, Promise, encode_uri_component};
use leptos::prelude::*;
use machvive_kit::js;
use machvive_model::to_tool_result;
use machvive_workbench::Services;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{AbortSignal, Headers, RequestInit};

use crate::server;

#[wasm_bindgen]
extern "C" {
    /// The `request.js` that `machvive generate` writes.
    #[derive(Clone)]
    pub type RequestModule;

    #[wasm_bindgen(method)]
    fn configure(this: &RequestModule, options: &JsValue);

    #[wasm_bindgen(method)]
    fn request(this: &RequestModule, route: &JsValue, input: &JsValue, signal: &AbortSignal) -> Promise;

    #[wasm_bindgen(js_name = Response)]
    type NewResponse;

    #[wasm_bindgen(constructor, js_class = "Response", catch)]
    fn new(body: &JsValue, init: &JsValue) -> Result<NewResponse, JsValue>;
}

#[derive(Clone, Copy)]
pub struct Runner(StoredValue<(RequestModule, Services)>);

impl Runner {
    pub fn new(module: RequestModule, validator: JsValue) -> Self {
        // Both closures serve for as long as the page lives.
        let fetch = Closure::<dyn Fn(_, _) -> _>::new(|url, init| future_to_promise(forward(url, init)));
        module.configure(&js::object(&[("fetch", fetch.into_js_value())]));
        let running = module.clone();
        let invoke = Closure::<dyn Fn(_, _, _, _) -> _>::new(
            move |tool: JsValue, input: JsValue, _: JsValue, signal: AbortSignal| {
                future_to_promise(outcome(running.request(&js::get(&tool, "route"), &input, &signal), signal))
            },
        );
        let services =
            js::object(&[("hub", js::object(&[("invoke", invoke.into_js_value())])), ("validator", validator)]);
        Self(StoredValue::new((module, services.unchecked_into())))
    }

    pub fn services(self) -> Services {
        self.0.read_value().1.clone()
    }

    pub fn send_to(self, base_url: Option<String>) {
        self.0.read_value().0.configure(&js::object(&[("baseUrl", base_url.unwrap_or_default().into())]));
    }
}

/// An `Outcome` of `js/contracts/hub.ts`, with the result as the SDK would wrap it.
async fn outcome(request: Promise, signal: AbortSignal) -> Result<JsValue, JsValue> {
    let (ending, value, text) = match JsFuture::from(request).await {
        Ok(answer) => {
            let text = to_tool_result(answer.as_string().into()).to_string();
            ("returned", JSON::parse(&text)?, text.into())
        }
        Err(_) if signal.aborted() => ("cancelled", signal.reason(), JsValue::UNDEFINED),
        Err(error) => ("threw", error, JsValue::UNDEFINED),
    };
    Ok(js::object(&[("ending", ending.into()), ("value", value), ("text", text)]))
}

/// Stands in for `fetch`.
async fn forward(url: JsValue, init: JsValue) -> Result<JsValue, JsValue> {
    let headers = Array::from(&js::get(&init, "headers"));
    let head = js::object(&[("method", js::get(&init, "method")), ("url", url), ("headers", headers.into())]);
    let wrapping = Headers::new()?;
    wrapping.set("Forward-Request", &String::from(encode_uri_component(&String::from(JSON::stringify(&head)?))))?;
    let request = RequestInit::new();
    request.set_method("POST");
    request.set_headers(&wrapping);
    request.set_body(&js::get(&init, "body"));
    request.set_signal(js::get(&init, "signal").dyn_ref());

    let answer = server::fetch("/api/forward", &request).await.map_err(|reason| Error::new(&reason))?;
    let bytes = JsFuture::from(answer.blob()?).await?;
    // A 204 may not even have an empty body.
    let body = if js::get(&bytes, "size") == 0 { JsValue::NULL } else { bytes };
    let headers = js::object(&[("Content-Type", answer.headers().get("Forward-Type")?.into())]);
    let init = js::object(&[("status", answer.headers().get("Forward-Status")?.into()), ("headers", headers)]);
    Ok(NewResponse::new(&body, &init)?.into())
}
