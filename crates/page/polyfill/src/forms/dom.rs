//! The DOM, reached through prototypes: a form's controls hide its members, and frameworks hide a control's.

use crate::js::{self, Value, args};

/// `form[name]`, even if a control is called `name`.
pub fn form_member(form: Value, name: &'static str) -> Value {
    form.try_get_as(js::prototype("HTMLFormElement"), name).unwrap_or(js::undefined())
}

/// Calls a method of a form, or one that any element has.
pub fn form_method(element: Value, name: &'static str, arguments: &[Value]) -> Value {
    js::prototype("HTMLFormElement").get(name).apply(element, arguments)
}

/// The attribute's text, or `null`.
pub fn attribute(element: Value, name: &'static str) -> Value {
    form_method(element, "getAttribute", args![name])
}

pub fn is(element: Value, selector: &'static str) -> bool {
    form_method(element, "matches", args![selector]).truthy()
}

pub fn closest(element: Value, selector: &'static str) -> Value {
    form_method(element, "closest", args![selector])
}

pub fn is_shadow_root(node: Value) -> bool {
    js::prototype("ShadowRoot").call1("isPrototypeOf", node).truthy()
}

/// Sets a property past the setter that React puts on a control, so that React takes the change for a user's.
pub fn assign(control: Value, name: &'static str, value: Value) {
    let prototype = js::global("Object").call1("getPrototypeOf", control);
    js::global("Reflect").call("set", args![prototype, name, value, control]);
}

pub fn fire(control: Value, event: &'static str) {
    let init = js::object().set("bubbles", true).set("composed", event == "input");
    control.call1("dispatchEvent", js::new("Event", args![event, init]));
}

pub fn is_submit_button(control: Value) -> bool {
    control.get("type").matches("^(submit|image)$") && is(control, "button:enabled,input:enabled")
}

/// The form's controls that match `selector`. `form.elements` leaves image buttons out; this does not.
pub fn controls(form: Value, selector: &'static str) -> impl Iterator<Item = Value> {
    let found = form_method(form, "getRootNode", &[]).call1("querySelectorAll", selector);
    found.items().filter(move |control| control.get("form").is(form))
}

/// The form's first submit button that is not disabled.
pub fn submit_button(form: Value) -> Option<Value> {
    controls(form, "button,[type=submit],[type=image]").find(|button| is_submit_button(*button))
}

/// The text of a control's labels, without that of the controls inside them.
pub fn label_text(control: Value) -> Value {
    fn own_text(node: Value, pieces: Value) {
        for child in node.get("childNodes").items() {
            if child.get("nodeName").is("#text") {
                pieces.push(child.get("data"));
            } else if !child.get("labels").truthy() {
                own_text(child, pieces);
            }
        }
    }
    let texts = js::array(&[]);
    for label in control.get("labels").items() {
        let pieces = js::array(&[]);
        own_text(label, pieces);
        texts.push(trim(pieces.call1("join", "")));
    }
    texts.call1("join", "; ")
}

/// Strips ASCII white space; `String.prototype.trim` would take no-break spaces too.
pub fn trim(text: Value) -> Value {
    text.call("replace", args![js::new("RegExp", args![r"^[\t-\r ]+|[\t-\r ]+$", "g"]), ""])
}
