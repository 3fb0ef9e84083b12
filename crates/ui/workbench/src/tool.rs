//! A tool, and the way to call it.

use std::pin::Pin;
use std::rc::Rc;

use machvive_model::json;
use serde::Deserialize;
use serde_json::value::RawValue;
use wasm_bindgen::JsValue;
use web_sys::AbortSignal;

use crate::Answer;

type Invoke = dyn Fn(&JsValue, &AbortSignal) -> Pin<Box<dyn Future<Output = Answer>>>;

/// A tool that a workbench can run.
#[derive(Clone)]
pub struct Tool {
    /// The JSON text of its descriptor.
    pub descriptor: String,
    /// For a form tool: the names of its inputs that hold a secret.
    pub secret_params: Vec<String>,
    pub(crate) invoke: Rc<Invoke>,
}

impl Tool {
    /// `invoke` is given the params, and the signal that Cancel aborts.
    pub fn new<Answering: Future<Output = Answer> + 'static>(
        descriptor: String,
        invoke: impl Fn(&JsValue, &AbortSignal) -> Answering + 'static,
    ) -> Self {
        let invoke = Rc::new(move |params: &JsValue, signal: &AbortSignal| Box::pin(invoke(params, signal)) as Pin<_>);
        Self { descriptor, secret_params: Vec::new(), invoke }
    }
}

/// What a workbench reads of a descriptor. The schemas stay text, so that one that is too large or deep can be named as such.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Definition {
    input_schema: Option<Box<RawValue>>,
    output_schema: Option<Box<RawValue>>,
    form: Option<FormTraits>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FormTraits {
    autosubmit: bool,
}

impl Definition {
    pub fn of(tool: &Tool) -> Self {
        json::read(&tool.descriptor).unwrap_or_default()
    }

    pub fn input_schema(&self) -> Option<&str> {
        self.input_schema.as_deref().map(RawValue::get)
    }

    pub fn output_schema(&self) -> Option<&str> {
        self.output_schema.as_deref().map(RawValue::get)
    }

    /// Whether a call fills in a form of the page, and then waits for a person to submit it.
    pub fn waits_for_submit(&self) -> bool {
        self.form.as_ref().is_some_and(|form| !form.autosubmit)
    }
}
