//! Runs a tool with the generated request module, whose `fetch` goes through `machvive dev`.

use std::rc::Rc;

use js_sys::{Array, Error, Function, JSON, Promise, encode_uri_component};
use leptos::prelude::*;
use machvive_bridge::data::to_js;
use machvive_bridge::hub::CallEnding;
use machvive_kit::js;
use machvive_model::{Descriptor, to_tool_result};
use machvive_workbench::{Answer, Host, Session, Tool};
use serde_json::{Value, json};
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

/// Holds the function that loads the validator.
struct Page(Function);

impl Host for Page {
    fn load_validator(&self) -> Promise {
        self.0.call0(&JsValue::UNDEFINED).map_or_else(|error| Promise::reject(&error), JsCast::unchecked_into)
    }
}

#[derive(Clone, Copy)]
pub struct Runner(StoredValue<(RequestModule, Function)>);

impl Runner {
    pub fn new(module: RequestModule, validator: JsValue) -> Self {
        // The closure serves for as long as the page lives.
        let fetch = Closure::<dyn Fn(_, _) -> _>::new(|url, init| future_to_promise(forward(url, init)));
        module.configure(&js::object(&[("fetch", fetch.into_js_value())]));
        Self(StoredValue::new((module, validator.unchecked_into())))
    }

    /// A session for the tool that sends its input along `route`.
    pub fn session(self, descriptor: &Descriptor, route: &Value) -> Session {
        let ((module, validator), route) = (self.0.get_value(), to_js(route));
        let tool = Tool::new(json!(descriptor).to_string(), move |input, signal| {
            answer(module.request(&route, input, signal), signal.clone())
        });
        Session::new(&descriptor.name, &descriptor.name, Some(tool), Rc::new(Page(validator)))
    }

    pub fn send_to(self, base_url: Option<String>) {
        self.0.read_value().0.configure(&js::object(&[("baseUrl", base_url.unwrap_or_default().into())]));
    }
}

/// The answer to a request, with the result as the SDK would wrap it.
async fn answer(request: Promise, signal: AbortSignal) -> Answer {
    match JsFuture::from(request).await {
        Ok(body) => {
            let result = to_tool_result(body.as_string().into());
            Answer::new(CallEnding::Returned, &to_js(&result), Some(result.to_string()))
        }
        Err(_) if signal.aborted() => Answer::new(CallEnding::Cancelled, &signal.reason(), None),
        Err(error) => Answer::new(CallEnding::Threw, &error, None),
    }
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
