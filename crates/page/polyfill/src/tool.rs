//! A tool's definition: how it is read from the page's object, checked and described.

use crate::forms::Form;
use crate::idl::{self, Operation};
use crate::js::{self, Fallible, Value, args, record};

pub const REGISTER: Operation = Operation("registerTool");
/// Where the SDK leaves a tool's `stableKey`, on its `execute`.
pub const STABLE_KEY: &str = "machvive.stableKey";

record! {
    /// One registration, made by a script or by a form.
    Tool {
        name / set_name: Value,
        title / set_title: Value,
        description / set_description: Value,
        annotations / set_annotations: Value,
        /// The page's own schema object, until it is serialised.
        input_schema / set_input_schema: Value,
        /// The schema as JSON text.
        schema / set_schema: Value,
        execute / set_execute: Value,
        /// For a tool of `navigator.modelContext`: the page's object, which is `this` in `execute`.
        receiver / set_receiver: Option<Value>,
        form / set_form: Option<Form>,
        exposed_to / set_exposed_to: Value,
        signal / set_signal: Option<Value>,
        signal_watch / set_signal_watch: Option<Value>,
        /// Our own controller, whose signal takes the tool out of a registry that is not ours.
        lifetime / set_lifetime: Option<Value>,
        /// Rejects the promise of our own `registerTool`.
        reject / set_reject: Option<Value>,
        /// What observers are given.
        registration / set_registration: Value,
    }
}

pub fn is_valid_name(name: Value) -> bool {
    name.matches(r"^[\w.-]{1,128}$")
}

pub fn invalid_state(message: &'static str) -> Value {
    js::dom_error("InvalidStateError", message)
}

impl Tool {
    pub fn new() -> Self {
        Self(js::object())
    }

    /// Fills the tool from the arguments of `registerTool`, as far as they convert.
    pub fn read(self, definition: Value, options: Value) -> Fallible<()> {
        let definition = REGISTER.dictionary("ModelContextTool", definition)?;
        self.set_annotations(definition.optional("annotations", idl::annotations)?)
            .set_description(definition.required("description", idl::string)?)
            .set_execute(definition.required("execute", idl::function)?)
            .set_input_schema(definition.optional("inputSchema", idl::object)?)
            .set_name(definition.required("name", idl::string)?)
            .set_title(definition.optional("title", idl::well_formed_string)?);
        let options = REGISTER.options("ModelContextRegisterToolOptions", options)?;
        self.set_exposed_to(options.optional("exposedTo", idl::strings)?)
            .set_signal(options.optional("signal", idl::signal)?.present());
        Ok(())
    }

    /// Turns the schema into text, unless that is done.
    pub fn serialise_schema(self) -> Fallible<()> {
        if let Some(schema) = self.input_schema().present().filter(|_| self.schema().is_undefined()) {
            self.set_schema(REGISTER.serialise("schema", schema)?);
        }
        Ok(())
    }

    /// A fresh descriptor, with the members of `getTools` in its order, up to the name.
    pub fn describe(self) -> Value {
        let schema = self.schema().parse_json();
        js::object()
            .set_present("annotations", self.annotations().present().map_or(js::undefined(), copy))
            .set("description", self.description())
            .set_present("inputSchema", if schema.is_object() { schema } else { js::undefined() })
            .set("name", self.name())
    }

    /// The JSON text that observers are given.
    pub fn descriptor_text(self) -> Value {
        let head = js::object()
            .set("name", self.name())
            .set("title", self.title().or_if_empty(js::undefined()))
            .set("description", self.description())
            .set("annotations", self.annotations());
        match self.form() {
            Some(form) => head.set("form", js::object().set("autosubmit", form.submits_itself())),
            None => {
                let key = self.execute().at(js::symbol(STABLE_KEY));
                head.set("stableKey", key.is_string().then_some(key))
            }
        };
        let head = head.to_json().unwrap_or(js::undefined());
        // The schema is text already, and may be large.
        match self.schema().present() {
            Some(schema) => js::concat(args![head.call("slice", args![0, -1.0]), r#","inputSchema":"#, schema, "}"]),
            None => head,
        }
    }
}

/// `{...object}`.
pub fn copy(object: Value) -> Value {
    js::global("Object").call("assign", &[js::object(), object])
}
