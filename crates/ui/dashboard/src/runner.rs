//! Runs a tool with the generated request module, whose `fetch` goes through `machvive dev`.

use std::rc::Rc;

use js_sys::{Error, Function, Object, Promise, encode_uri_component};
use leptos::prelude::*;
use machvive_bridge::data::{from_js, to_js};
use machvive_bridge::hub::CallEnding;
use machvive_model::{Descriptor, to_tool_result};
use machvive_openapi::dashboard::{FORWARD_REQUEST, FORWARD_STATUS, FORWARD_TYPE, ForwardedRequest};
use machvive_workbench::{Answer, Host, Session, Tool};
use serde::Serialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{AbortSignal, Blob, Headers, RequestInit};

use crate::server;

#[wasm_bindgen]
extern "C" {
    /// The `request.js` that `machvive generate` writes.
    #[derive(Clone)]
    pub type RequestModule;

    #[wasm_bindgen(method)]
    fn configure(this: &RequestModule, options: &RequestOptions);

    #[wasm_bindgen(method)]
    fn request(this: &RequestModule, route: &JsValue, input: &JsValue, signal: &AbortSignal) -> Promise;

    type RequestOptions;

    #[wasm_bindgen(method, setter)]
    fn set_fetch(this: &RequestOptions, fetch: &JsValue);

    #[wasm_bindgen(method, setter, js_name = baseUrl)]
    fn set_base_url(this: &RequestOptions, url: &str);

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
        let options: RequestOptions = Object::new().unchecked_into();
        options.set_fetch(&fetch.into_js_value());
        module.configure(&options);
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
        let options: RequestOptions = Object::new().unchecked_into();
        options.set_base_url(&base_url.unwrap_or_default());
        self.0.read_value().0.configure(&options);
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

#[derive(Serialize)]
struct ResponseInit {
    status: Option<String>,
    headers: [(&'static str, String); 1],
}

/// Stands in for `fetch`.
async fn forward(url: String, init: RequestInit) -> Result<JsValue, JsValue> {
    let headers = from_js(&js_sys::Array::from(&init.get_headers())).map_err(|error| Error::new(&error))?;
    let head = json!(ForwardedRequest { method: init.get_method().unwrap_or_default(), url, headers }).to_string();
    let wrapping = Headers::new()?;
    wrapping.set(FORWARD_REQUEST, &String::from(encode_uri_component(&head)))?;
    let request = RequestInit::new();
    request.set_method("POST");
    request.set_headers(&wrapping);
    request.set_body(&init.get_body());
    request.set_signal(init.get_signal().as_ref());

    let answer = server::fetch("/api/forward", &request).await.map_err(|reason| Error::new(&reason))?;
    let bytes: Blob = JsFuture::from(answer.blob()?).await?.unchecked_into();
    // A 204 may not even have an empty body.
    let body = if bytes.size() == 0.0 { JsValue::NULL } else { bytes.into() };
    let headers = [("Content-Type", answer.headers().get(FORWARD_TYPE)?.unwrap_or_default())];
    Ok(NewResponse::new(&body, &to_js(&ResponseInit { status: answer.headers().get(FORWARD_STATUS)?, headers }))?
        .into())
}
