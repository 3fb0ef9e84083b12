//! Arguments converted as Web IDL prescribes: each member read once, with the browser's own errors.

use crate::js::{self, Fallible, Invocation, ToJs, Value, args};

/// A method of `ModelContext`, by name.
#[derive(Clone, Copy)]
pub struct Operation(pub &'static str);

impl Operation {
    pub fn error(self, problem: impl ToJs) -> Value {
        js::type_error(js::concat(args!["Failed to execute '", self.0, "' on 'ModelContext': ", problem]))
    }

    pub fn require_argument(self, invocation: &Invocation) -> Fallible<()> {
        if invocation.count == 0 { Err(self.error(ONE_ARGUMENT)) } else { Ok(()) }
    }

    /// A dictionary with required members.
    pub fn dictionary(self, name: &'static str, value: Value) -> Fallible<Dictionary> {
        if !value.is_object() {
            return Err(self.error(not_of_type(name)));
        }
        Ok(Dictionary { operation: self, name, value })
    }

    /// A dictionary that may be left out.
    pub fn options(self, name: &'static str, value: Value) -> Fallible<Dictionary> {
        self.dictionary(name, value.or(js::object()))
    }

    /// JSON text for an argument; `what` names it in the error.
    pub fn serialise(self, what: &'static str, value: Value) -> Fallible {
        let problem = |problem| self.error(js::concat(args!["invalid input ", what, ": ", problem]));
        if !value.is_object() {
            return Err(problem("value is not an object"));
        }
        value.to_json()?.present().ok_or_else(|| problem("toJSON() returns undefined"))
    }
}

pub const ONE_ARGUMENT: &str = "1 argument required, but only 0 present.";

fn not_of_type(name: &'static str) -> Value {
    js::concat(args!["The provided value is not of type '", name, "'."])
}

pub struct Dictionary {
    operation: Operation,
    name: &'static str,
    value: Value,
}

/// Turns a member that is present into its IDL type.
type Conversion = fn(&Member) -> Fallible;

impl Dictionary {
    /// The converted member, or `undefined`.
    pub fn optional(&self, key: &'static str, convert: Conversion) -> Fallible {
        let value = self.value.try_get(key)?;
        if value.is_undefined() { Ok(value) } else { convert(&Member { dictionary: self, key, value }) }
    }

    pub fn required(&self, key: &'static str, convert: Conversion) -> Fallible {
        let value = self.optional(key, convert)?;
        value.present().ok_or_else(|| Member { dictionary: self, key, value }.error("Required member is undefined."))
    }
}

pub struct Member<'a> {
    dictionary: &'a Dictionary,
    key: &'static str,
    value: Value,
}

impl Member<'_> {
    fn error(&self, problem: impl ToJs) -> Value {
        let Dictionary { operation, name, .. } = *self.dictionary;
        operation.error(js::concat(args!["Failed to read the '", self.key, "' property from '", name, "': ", problem]))
    }

    fn require(&self, is_valid: bool, kind: &'static str) -> Fallible {
        if is_valid {
            Ok(self.value)
        } else {
            Err(self.error(js::concat(args!["Failed to convert value to '", kind, "'."])))
        }
    }
}

pub fn string(member: &Member) -> Fallible {
    match member.value {
        value if value.is_string() => Ok(value),
        value if value.is_type("symbol") => Err(member.error("Cannot convert a Symbol value to a string")),
        value => js::display(value),
    }
}

/// A `USVString`.
pub fn well_formed_string(member: &Member) -> Fallible {
    Ok(string(member)?.call("toWellFormed", &[]))
}

pub fn object(member: &Member) -> Fallible {
    member.require(member.value.is_object(), "object")
}

pub fn function(member: &Member) -> Fallible {
    if member.value.is_function() { Ok(member.value) } else { Err(member.error("The given value is not a function.")) }
}

// A platform getter throws for any other receiver, and accepts those of other frames.
pub fn signal(member: &Member) -> Fallible {
    member.require(member.value.try_get_as(js::prototype("AbortSignal"), "aborted").is_ok(), "AbortSignal")
}

pub fn window(member: &Member) -> Fallible {
    let value = member.value;
    member.require(value.is_object() && value.try_get_as(js::window(), "closed").is_ok(), "Window")
}

pub fn strings(member: &Member) -> Fallible {
    if !member.value.is_object() {
        return Err(member.error("The provided value cannot be converted to a sequence."));
    }
    if !member.value.try_at(js::global("Symbol").get("iterator"))?.is_function() {
        return Err(member.error("The object must have a callable @@iterator property."));
    }
    let list = js::array(&[]);
    for value in js::global("Array").try_call("from", &[member.value])?.items() {
        list.push(string(&Member { value, ..*member })?);
    }
    Ok(list)
}

/// Exactly the four hints, as booleans.
pub fn annotations(member: &Member) -> Fallible {
    let given = member.value.or(js::object());
    if !given.is_object() {
        return Err(member.error(not_of_type("ToolAnnotations")));
    }
    let hints = js::object();
    for &hint in &["consequentialHint", "debugging", "readOnlyHint", "untrustedContentHint"] {
        hints.set(hint, given.try_get(hint)?.truthy());
    }
    Ok(hints)
}

/// Puts `original` behind `copy`, so that a newer browser still finds the members that we do not know.
pub fn backed_by(copy: Value, original: Value) -> Value {
    if original.is_object() { js::global("Object").call("setPrototypeOf", &[copy, original]) } else { copy }
}
