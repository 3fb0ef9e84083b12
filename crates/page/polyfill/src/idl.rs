//! Arguments converted as Web IDL prescribes: each member read once, with the browser's own errors.

use js_sys::{Array, Function, JsString, Reflect, Symbol};
use machvive_model::Annotations;
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Window};

use crate::guard::Invocation;
use crate::js::{self, Fallible};
use crate::{definition, page};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Array, js_name = from, catch)]
    fn collect(iterable: &JsValue) -> Result<Array, JsValue>;
}

pub const ONE_ARGUMENT: &str = "1 argument required, but only 0 present.";

/// A method of `ModelContext`, by name.
#[derive(Clone, Copy)]
pub struct Operation(pub &'static str);

pub const REGISTER_TOOL: Operation = Operation("registerTool");
pub const GET_TOOLS: Operation = Operation("getTools");
pub const EXECUTE_TOOL: Operation = Operation("executeTool");
pub const WAIT_FOR_TOOLS_UNTIL: Operation = Operation("waitForToolsUntil");

impl Operation {
    pub fn error(self, problem: &str) -> JsValue {
        js::type_error(&format!("Failed to execute '{}' on 'ModelContext': {problem}", self.0))
    }

    pub fn require_argument(self, invocation: &Invocation) -> Fallible<()> {
        if invocation.arguments.length() == 0 { Err(self.error(ONE_ARGUMENT)) } else { Ok(()) }
    }

    /// A dictionary with required members.
    pub fn dictionary(self, name: &'static str, value: JsValue) -> Fallible<Dictionary> {
        if !js::is_object(&value) {
            return Err(self.error(&not_of_type(name)));
        }
        Ok(Dictionary { operation: self, name, value: Some(value) })
    }

    /// A dictionary that may be left out.
    pub fn options(self, name: &'static str, value: JsValue) -> Fallible<Dictionary> {
        js::present(value).map_or(Ok(Dictionary { operation: self, name, value: None }), |it| self.dictionary(name, it))
    }

    /// JSON text for an argument; `what` names it in the error.
    pub fn serialise(self, what: &str, value: &JsValue) -> Fallible<JsString> {
        let invalid = |problem| self.error(&format!("invalid {what}: {problem}"));
        if !js::is_object(value) {
            return Err(invalid("value is not an object"));
        }
        js::to_json(value)?.ok_or_else(|| invalid("toJSON() returns undefined"))
    }
}

fn not_of_type(name: &str) -> String {
    format!("The provided value is not of type '{name}'.")
}

pub struct Dictionary {
    operation: Operation,
    name: &'static str,
    value: Option<JsValue>,
}

/// Turns a member that is present into its IDL type.
type Conversion<T> = fn(Member) -> Fallible<T>;

impl Dictionary {
    pub fn has(&self, key: &str) -> bool {
        self.value.as_ref().is_some_and(|value| Reflect::has(value, &key.into()).unwrap_or(false))
    }

    pub fn optional<T>(&self, key: &'static str, convert: Conversion<T>) -> Fallible<Option<T>> {
        self.member(key)?.map(convert).transpose()
    }

    pub fn required<T>(&self, key: &'static str, convert: Conversion<T>) -> Fallible<T> {
        convert(self.member(key)?.ok_or_else(|| self.error(key, "Required member is undefined."))?)
    }

    fn member(&self, key: &'static str) -> Fallible<Option<Member<'_>>> {
        let Some(object) = &self.value else { return Ok(None) };
        let value = Reflect::get(object, &key.into())?;
        Ok((!value.is_undefined()).then_some(Member { dictionary: self, key, value }))
    }

    fn error(&self, key: &str, problem: &str) -> JsValue {
        self.operation.error(&format!("Failed to read the '{key}' property from '{}': {problem}", self.name))
    }
}

pub struct Member<'a> {
    dictionary: &'a Dictionary,
    key: &'static str,
    value: JsValue,
}

impl Member<'_> {
    fn error(&self, problem: &str) -> JsValue {
        self.dictionary.error(self.key, problem)
    }

    fn require(self, is_valid: fn(&JsValue) -> bool, kind: &str) -> Fallible {
        if is_valid(&self.value) {
            Ok(self.value)
        } else {
            Err(self.error(&format!("Failed to convert value to '{kind}'.")))
        }
    }
}

pub fn string(member: Member) -> Fallible<JsString> {
    if member.value.is_symbol() {
        return Err(member.error("Cannot convert a Symbol value to a string"));
    }
    member.value.dyn_into().or_else(|value| js::to_text(&value))
}

pub fn object(member: Member) -> Fallible {
    member.require(js::is_object, "object")
}

pub fn function(member: Member) -> Fallible<Function> {
    member.value.dyn_ref().cloned().ok_or_else(|| member.error("The given value is not a function."))
}

pub fn signal(member: Member) -> Fallible<AbortSignal> {
    member.require(is_signal, "AbortSignal").map(JsCast::unchecked_into)
}

/// Unlike `instanceof`, a platform getter accepts the objects of other frames, and nothing that only looks alike.
pub fn is_signal(value: &JsValue) -> bool {
    value.is_object() && js::get_as(&js::prototype("AbortSignal"), "aborted", value).is_ok()
}

pub fn window(member: Member) -> Fallible<Window> {
    let is_window = |value: &JsValue| {
        page::is_this_window(value) || (value.is_object() && js::get_as(&page::window(), "closed", value).is_ok())
    };
    member.require(is_window, "Window").map(JsCast::unchecked_into)
}

pub fn strings(member: Member) -> Fallible<Vec<String>> {
    if !js::is_object(&member.value) {
        return Err(member.error("The provided value cannot be converted to a sequence."));
    }
    if !Reflect::get(&member.value, &Symbol::iterator())?.is_function() {
        return Err(member.error("The object must have a callable @@iterator property."));
    }
    collect(&member.value)?.iter().map(|value| string(Member { value, ..member }).map(String::from)).collect()
}

pub fn annotations(member: Member) -> Fallible<Annotations> {
    if member.value.is_null() {
        return Ok(Annotations::default());
    }
    if !js::is_object(&member.value) {
        return Err(member.error(&not_of_type("ToolAnnotations")));
    }
    definition::read_annotations(&|hint| Reflect::get(&member.value, &hint.into()))
}
