use crate::Tool;
use js_sys::{JSON, Object, Promise, Reflect, Symbol};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortController;

#[wasm_bindgen]
extern "C" {
    type ModelContext;

    #[wasm_bindgen(method, js_name = registerTool, catch)]
    fn register_tool(this: &ModelContext, tool: &JsValue, options: &Object) -> Result<JsValue, JsValue>;
}

/// Why a tool is not registered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RegisterError {
    #[error("this page has no WebMCP")]
    Unsupported,
    #[error("the browser refused the tool: {0}")]
    Refused(String),
}

impl From<JsValue> for RegisterError {
    fn from(thrown: JsValue) -> Self {
        let message = Reflect::get(&thrown, &"message".into()).unwrap_or(thrown);
        Self::Refused(message.as_string().unwrap_or_default())
    }
}

/// Keeps a tool registered.
#[must_use = "dropping this unregisters the tool"]
pub struct Registration {
    lifetime: AbortController,
    answer: Promise,
}

impl Registration {
    /// The browser's answer. It refuses a bad or duplicate name, and an empty description.
    pub fn accepted(&self) -> impl Future<Output = Result<(), RegisterError>> + use<> {
        let (answer, signal) = (JsFuture::from(self.answer.clone()), self.lifetime.signal());
        async move {
            match answer.await {
                Err(refusal) if !signal.aborted() => Err(refusal.into()),
                _ => Ok(()),
            }
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.lifetime.abort();
    }
}

impl Tool {
    /// Offers the tool to agents, at once, until the result is dropped.
    pub fn register(&self) -> Result<Registration, RegisterError> {
        let registry = model_context().ok_or(RegisterError::Unsupported)?;
        let tool = self.clone();
        let execute = move |input: JsValue, options: JsValue| {
            let signal = Reflect::get(&options, &"signal".into()).ok().and_then(|signal| signal.dyn_into().ok());
            Ok(tool.run(input, signal.map_or_else(|| AbortController::new().map(|never| never.signal()), Ok)?))
        };
        // Left to the garbage collector, because a call that is under way outlives the registration.
        let execute = Closure::<dyn Fn(_, _) -> Result<Promise, JsValue>>::new(execute).into_js_value();
        Reflect::set(&execute, &Symbol::for_("machvive.stableKey"), &self.stable_key.as_str().into())?;

        let tool = JSON::parse(&serde_json::json!(self.descriptor).to_string())?;
        Reflect::set(&tool, &"execute".into(), &execute)?;
        let (lifetime, options) = (AbortController::new()?, Object::new());
        Reflect::set(&options, &"signal".into(), &lifetime.signal())?;
        let answer = Promise::resolve(&registry.register_tool(&tool, &options)?);
        let registration = Registration { lifetime, answer };
        // Unregistering before the answer rejects it, which must not be reported as unhandled.
        drop(registration.accepted());
        Ok(registration)
    }
}

fn model_context() -> Option<ModelContext> {
    if !cfg!(target_arch = "wasm32") {
        return None;
    }
    let document = Reflect::get(&js_sys::global(), &"document".into()).ok()?;
    Reflect::get(&document, &"modelContext".into()).ok().filter(JsValue::is_object).map(JsCast::unchecked_into)
}
