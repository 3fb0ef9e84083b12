//! The arguments of `registerTool`, on their way to becoming a tool.

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::definition::{self, Definition};
use crate::idl::{self, REGISTER_TOOL};
use crate::js::Fallible;
use crate::origin;
use crate::tools::{Tool, ToolKind};

/// Arguments of the right types, whose values have not been checked.
pub struct Declaration {
    definition: Definition,
    pub execute: Function,
    pub signal: Option<AbortSignal>,
    input_schema: Option<JsValue>,
    output_schema: Option<JsValue>,
    exposed_to: Vec<String>,
}

/// A tool whose `exposedTo` has not been checked. The browser checks that last.
pub struct Unexposed {
    pub tool: Tool,
    exposed_to: Vec<String>,
}

impl Declaration {
    /// Reads each member once, in the browser's order.
    pub fn read(definition: JsValue, options: JsValue) -> Fallible<Self> {
        let given = REGISTER_TOOL.dictionary("ModelContextTool", definition)?;
        let annotations = given.optional("annotations", idl::annotations)?;
        let description = given.required("description", idl::string)?;
        let execute = given.required("execute", idl::function)?;
        let input_schema = given.optional("inputSchema", idl::object)?;
        let name = given.required("name", idl::string)?;
        // Chromium 156 does not ask for it, so neither do we where there is none.
        let output_schema = if given.has("outputSchema") { given.optional("outputSchema", idl::object)? } else { None };
        let title = given.optional("title", idl::string)?;

        let options = REGISTER_TOOL.options("ModelContextRegisterToolOptions", options)?;
        let exposed_to = options.optional("exposedTo", idl::strings)?.unwrap_or_default();
        let signal = options.optional("signal", idl::signal)?;

        let stable_key = definition::stable_key_of(&execute);
        let definition = Definition { annotations, stable_key, ..Definition::new(name.into(), title, description) };
        Ok(Self { definition, execute, signal, input_schema, output_schema, exposed_to })
    }

    pub fn name(&self) -> &str {
        &self.definition.name
    }

    pub fn has_description(&self) -> bool {
        self.definition.description.0.length() > 0
    }

    /// Turns the schemas into text, which may run the page's code.
    pub fn serialise(mut self, kind: ToolKind) -> Fallible<Unexposed> {
        let text = |what, schema: Option<JsValue>| schema.map(|it| REGISTER_TOOL.serialise(what, &it)).transpose();
        self.definition.input_schema = text("input schema", self.input_schema)?;
        self.definition.output_schema = text("output schema", self.output_schema)?;
        Ok(Unexposed {
            tool: Tool { signal: self.signal, ..Tool::new(&self.definition, kind) },
            exposed_to: self.exposed_to,
        })
    }
}

impl Unexposed {
    pub fn exposed(self) -> Fallible<Tool> {
        Ok(Tool { exposed_to: origin::parse_list("exposedTo", &self.exposed_to)?, ..self.tool })
    }
}
