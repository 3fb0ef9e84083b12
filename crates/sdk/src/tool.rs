use js_sys::{Error, JSON, Promise, Reflect, TypeError};
use machvive_model::{Annotations, Descriptor, to_tool_result};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::{fmt::Display, future::poll_fn, panic::Location, pin::pin, rc::Rc};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;
use web_sys::AbortSignal;

/// The input of a tool that takes none.
#[derive(Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct NoInput {}

/// A tool that is defined but not yet registered. Defining one has no side effects, so it also works on a server.
#[derive(Clone)]
pub struct Tool {
    pub(crate) descriptor: Descriptor,
    pub(crate) stable_key: String,
    execute: Rc<Execute>,
}

/// Runs the tool, and gives its output to the last argument to make the result.
type Execute = dyn Fn(JsValue, AbortSignal, fn(Value) -> Value) -> Promise;

impl Tool {
    /// `stable_key` is a dotted identity, such as `cart.add_item`, by which a replay finds the tool after a rename.
    ///
    /// A string result becomes one text block, a value with a `content` array passes through, and anything else
    /// becomes one block of JSON. An `Err`, or input that does not fit `Input`, is thrown. Its stack
    /// has one frame: the place of this call.
    #[track_caller]
    pub fn new<Input, Output, Failure, Running>(
        stable_key: &str,
        name: &str,
        description: &str,
        run: impl Fn(Input) -> Running + 'static,
    ) -> Self
    where
        Input: DeserializeOwned + JsonSchema,
        Output: Serialize,
        Failure: Display,
        Running: Future<Output = Result<Output, Failure>> + 'static,
    {
        Self::cancellable(stable_key, name, description, move |input, _| run(input))
    }

    /// Like [`Tool::new`], for a function that watches the signal by which its caller cancels.
    #[track_caller]
    pub fn cancellable<Input, Output, Failure, Running>(
        stable_key: &str,
        name: &str,
        description: &str,
        run: impl Fn(Input, AbortSignal) -> Running + 'static,
    ) -> Self
    where
        Input: DeserializeOwned + JsonSchema,
        Output: Serialize,
        Failure: Display,
        Running: Future<Output = Result<Output, Failure>> + 'static,
    {
        let frame: Rc<str> = format!("{name} ({})", Location::caller()).into();
        let execute = move |input: JsValue, signal, to_result: fn(Value) -> Value| {
            let (running, frame) = (read_input(&input).map(|input| untrack(|| run(input, signal))), frame.clone());
            let result = async move {
                let mut running = pin!(running?);
                let output = poll_fn(|context| untrack(|| running.as_mut().poll(context))).await.map_err(error)?;
                serde_json::to_value(output).map(to_result).map_err(error)
            };
            future_to_promise(async move {
                JSON::parse(&result.await.map_err(|error| with_stack(error, &frame))?.to_string())
            })
        };
        let descriptor = Descriptor {
            name: name.to_owned(),
            description: description.to_owned(),
            input_schema: Some(schema_of::<Input>(SchemaSettings::draft2020_12())),
            ..Descriptor::default()
        };
        Self { descriptor, stable_key: stable_key.to_owned(), execute: Rc::new(execute) }
    }

    /// Sets the name that people see.
    pub fn title(mut self, title: &str) -> Self {
        self.descriptor.title = title.to_owned();
        self
    }

    /// Describes the result by the schema of `Output`. It then reaches the agent as it is, and not as a block of text.
    pub fn output_schema<Output: JsonSchema>(mut self) -> Self {
        self.descriptor.output_schema = Some(schema_of::<Output>(SchemaSettings::draft2020_12().for_serialize()));
        self
    }

    /// Promises that a call changes nothing.
    pub fn read_only(self) -> Self {
        self.annotate(|hints| hints.read_only_hint = true)
    }

    /// Warns that a call is hard to undo.
    pub fn consequential(self) -> Self {
        self.annotate(|hints| hints.consequential_hint = true)
    }

    /// Warns that the result may hold text that the page does not control.
    pub fn untrusted_content(self) -> Self {
        self.annotate(|hints| hints.untrusted_content_hint = true)
    }

    /// What the browser is told.
    pub fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    pub(crate) fn run(&self, input: JsValue, signal: AbortSignal) -> Promise {
        let has_schema = self.descriptor.output_schema.is_some();
        (self.execute)(input, signal, if has_schema { std::convert::identity } else { to_tool_result })
    }

    fn annotate(mut self, change: fn(&mut Annotations)) -> Self {
        change(self.descriptor.annotations.get_or_insert_default());
        self
    }
}

/// Self-contained where the type allows, since agents follow `$ref` poorly. The Rust type's name is left out.
fn schema_of<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let settings = settings.with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

/// A tool reads signals as an event handler does. Leptos would otherwise warn of each read in a debug build.
fn untrack<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(feature = "leptos")]
    let work = || leptos::prelude::untrack(work);
    work()
}

fn read_input<Input: DeserializeOwned>(input: &JsValue) -> Result<Input, Error> {
    let text = JSON::stringify(input).map_err(|_| invalid_input("it is not JSON"))?;
    let value: Value = serde_json::from_str(text.as_string().as_deref().unwrap_or("{}")).map_err(invalid_input)?;
    serde_path_to_error::deserialize(value).map_err(invalid_input)
}

fn invalid_input(cause: impl Display) -> Error {
    TypeError::new(&format!("Invalid input: {cause}")).into()
}

fn error(failure: impl Display) -> Error {
    Error::new(&failure.to_string())
}

/// The tool has returned by the time that its error is made, so the real stack holds only wasm's async runtime.
fn with_stack(error: Error, frame: &str) -> Error {
    let stack = format!("{}: {}\n    at {frame}", error.name(), error.message());
    _ = Reflect::set(&error, &"stack".into(), &stack.into());
    error
}
