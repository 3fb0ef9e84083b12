//! Runs a tool with the generated request module, whose `fetch` goes through `machvive dev`.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use js_sys::{Error, Function, Object, Promise};
use leptos::prelude::*;
use machvive_bridge::data::{from_js, to_js};
use machvive_bridge::hub::CallEnding;
use machvive_model::to_tool_result;
use machvive_openapi::dashboard::Detail;
use machvive_workbench::{Answer, Host, Session, Tool};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::AbortSignal;

use crate::forward;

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

    #[wasm_bindgen(method, setter)]
    fn set_credentials(this: &RequestOptions, mode: &str);

    #[wasm_bindgen(method, setter)]
    fn set_auth(this: &RequestOptions, auth: &JsValue);
}

/// Holds the function that loads the validator.
struct Page(Function);

impl Host for Page {
    fn load_validator(&self) -> Promise {
        self.0.call0(&JsValue::UNDEFINED).map_or_else(|error| Promise::reject(&error), JsCast::unchecked_into)
    }
}

#[derive(Clone, Copy)]
pub struct Runner {
    module: StoredValue<RequestModule>,
    validator: StoredValue<Function>,
    /// Those that have been used keep their input and result while another tool is shown.
    sessions: StoredValue<HashMap<String, Session>>,
}

impl Runner {
    pub fn new(module: RequestModule, validator: JsValue) -> Self {
        // The closure serves for as long as the page lives.
        let fetch = Closure::<dyn Fn(_, _) -> _>::new(|url, init| future_to_promise(forward::fetch(url, init)));
        let options: RequestOptions = Object::new().unchecked_into();
        options.set_fetch(&fetch.into_js_value());
        // The command has no cookies to send, so a failed read must not be repeated without them.
        options.set_credentials("omit");
        module.configure(&options);
        let (module, validator) = (StoredValue::new(module), StoredValue::new(validator.unchecked_into()));
        Self { module, validator, sessions: StoredValue::default() }
    }

    pub fn set_auth(self, auth: &BTreeMap<String, String>) {
        let options: RequestOptions = Object::new().unchecked_into();
        options.set_auth(&to_js(auth));
        self.module.read_value().configure(&options);
    }

    /// The session that is stored under `key`.
    pub fn session(self, key: &str, detail: &Detail) -> Session {
        let mut sessions = self.sessions.write_value();
        sessions.retain(|_, session| session.is_used());
        // Version 0.1 stored them by name alone. The first project to show the tool gets them.
        Session::inherit(&detail.descriptor.name, key);
        let host = Rc::new(Page(self.validator.get_value()));
        let new = || Session::new(key, &detail.descriptor.name, Some(self.tool(detail)), host);
        sessions.entry(key.to_owned()).or_insert_with(new).clone()
    }

    /// The tool that sends its input along the detail's route.
    pub fn tool(self, Detail { descriptor, route, server, .. }: &Detail) -> Tool {
        let (module, route, has_server) = (self.module.get_value(), to_js(route), server.is_some());
        let is_wrapped = descriptor.output_schema.is_none();
        Tool::new(json!(descriptor).to_string(), move |input, signal| {
            let request = match has_server {
                true => module.request(&route, input, signal),
                false => Promise::reject(&Error::new("Nothing was sent. Start machvive dev with --base-url.")),
            };
            answer(request, signal.clone(), is_wrapped)
        })
    }
}

/// The answer to a request. The SDK wraps the result of a tool that has no `outputSchema`.
async fn answer(request: Promise, signal: AbortSignal, is_wrapped: bool) -> Answer {
    match JsFuture::from(request).await {
        Ok(value) => {
            let result: Value = from_js(&value).unwrap_or_default();
            let result = if is_wrapped { to_tool_result(result) } else { result };
            let text = result.as_str().map_or_else(|| result.to_string(), str::to_owned);
            Answer::new(CallEnding::Returned, &to_js(&result), Some(text))
        }
        Err(_) if signal.aborted() => Answer::new(CallEnding::Cancelled, &signal.reason(), None),
        Err(error) => Answer::new(CallEnding::Threw, &error, None),
    }
}
