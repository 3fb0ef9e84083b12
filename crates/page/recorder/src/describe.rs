//! Writes any JavaScript value as JSON, and spells out what plain JSON refuses or shows as `{}`.

use js_sys::{Array, Object, Reflect};
use machvive_model::UNDEFINED;
use machvive_model::cut::{MAX_VALUE_BYTES, MAX_VALUE_DEPTH, TOO_DEEP};
use machvive_model::json::{self, push_key, quote};
use wasm_bindgen::prelude::*;

use crate::js::{self, Searchable};
use crate::text::Text;

thread_local! {
    static EMPTY_OBJECT: JsValue = "{}".into();
}

/// Past this, the value is cut anyway. Stopping bounds the work on a graph that repeats itself.
const MOST_BYTES: usize = 2 * MAX_VALUE_BYTES;

/// What `JSON.stringify` gives, or `undefined` where it refuses. `known` is that text, if it has been asked already.
pub fn plain_json(value: &JsValue, known: JsValue) -> JsValue {
    if known.is_string() { known } else { js::stringify(value).unwrap_or_default() }
}

/// Gives `use_json` the value's readable JSON, and its [`plain_json`] where that differs.
pub fn describe(value: &JsValue, plain: &JsValue, use_json: &mut dyn FnMut(&str, Option<&str>)) {
    let mut speller = Speller::default();
    if !plain.is_string() {
        speller.value(value);
        return use_json(&speller.out, None);
    }
    let has_empty_object = EMPTY_OBJECT.with(|empty| plain.unchecked_ref::<Searchable>().includes(empty));
    let text = Text::of(plain);
    let plain = text.as_str();
    if !has_empty_object {
        return use_json(plain, None);
    }
    speller.fill_in(value, plain);
    if speller.out == plain { use_json(plain, None) } else { use_json(&speller.out, Some(plain)) }
}

pub fn to_json(value: &JsValue) -> String {
    let mut out = String::new();
    describe(value, &plain_json(value, JsValue::UNDEFINED), &mut |json, _| out.push_str(json));
    out
}

/// The message of whatever was thrown.
pub fn message_of(thrown: &JsValue) -> String {
    let other = || if thrown.is_object() { to_json(thrown) } else { js::display(thrown) };
    js::get(thrown, "message").as_string().unwrap_or_else(other)
}

/// Such as `Map`. It holds for another frame's objects too.
fn class_of(value: &JsValue) -> String {
    let to_string = js::get(&js::get(&js::global("Object"), "prototype"), "toString");
    let tag = js::apply(&to_string, value, &[]).ok().and_then(|tag| tag.as_string()).unwrap_or_default();
    tag.get("[object ".len()..tag.len().saturating_sub(1)).unwrap_or("Object").to_owned()
}

#[derive(Default)]
struct Speller {
    out: String,
    ancestors: Vec<JsValue>,
}

impl Speller {
    fn text(&mut self, parts: &[&str]) {
        self.out.push_str(&quote(&parts.concat()));
    }

    /// Copies plain JSON, and looks at the value only where that has `{}`. No getter runs a second time.
    fn fill_in(&mut self, value: &JsValue, plain: &str) {
        if !value.is_object() || !plain.contains("{}") || self.ancestors.len() >= MAX_VALUE_DEPTH {
            return self.out.push_str(plain);
        }
        if plain == "{}" {
            return if class_of(value) == "Object" { self.out.push_str(plain) } else { self.value(value) };
        }
        let Some(open) = plain.get(..1).filter(|open| matches!(*open, "{" | "[")) else {
            return self.out.push_str(plain);
        };
        self.out.push_str(open);
        self.ancestors.push(value.clone());
        for (index, (key, child)) in json::children(plain).enumerate() {
            if open == "{" {
                push_key(&mut self.out, key);
            } else if index > 0 {
                self.out.push(',');
            }
            let own = || {
                let key = if open == "{" { json::unescape(key).as_ref().into() } else { JsValue::from(index as u32) };
                let descriptor = Reflect::get_own_property_descriptor(value.unchecked_ref::<Object>(), &key);
                js::get(&descriptor.unwrap_or_default(), "value")
            };
            self.fill_in(&if child.contains("{}") { own() } else { JsValue::UNDEFINED }, child);
        }
        self.ancestors.pop();
        self.out.push_str(&plain[plain.len() - 1..]);
    }

    fn value(&mut self, value: &JsValue) {
        if value.is_undefined() {
            self.text(&[UNDEFINED]);
        } else if value.is_bigint() {
            self.text(&[&js::display(value), "n"]);
        } else if value.is_function() {
            self.text(&["[function ", &js::display(&js::get(value, "name")), "]"]);
        } else if value.is_string() || value.is_symbol() || value.as_f64().is_some_and(|number| !number.is_finite()) {
            self.text(&[&js::display(value)]);
        } else if !value.is_object() {
            self.out.push_str(&js::display(value));
        } else if self.ancestors.contains(value) {
            self.text(&["[circular]"]);
        } else if self.ancestors.len() >= MAX_VALUE_DEPTH {
            self.out.push_str(TOO_DEEP);
        } else {
            self.ancestors.push(value.clone());
            self.object(value);
            self.ancestors.pop();
        }
    }

    fn read(&mut self, read: js::Fallible) {
        match read {
            Ok(value) => self.value(&value),
            Err(thrown) => {
                let message = js::get(&thrown, "message").as_string().unwrap_or_else(|| js::display(&thrown));
                self.text(&["[threw: ", &message, "]"]);
            }
        }
    }

    fn object(&mut self, value: &JsValue) {
        let class = class_of(value);
        let items = || js::call(&js::global("Array"), "from", &[value]).unwrap_or_default();
        match class.as_str() {
            "Array" => self.list(value),
            _ if class != "Object" && js::get(value, "nodeName").is_string() => self.node(value),
            "Error" | "DOMException" => self.members(value, &["name", "message", "stack", "cause"]),
            _ if js::get(value, "toJSON").is_function() => self.read(js::call(value, "toJSON", &[])),
            "Object" => self.members(value, &[]),
            "RegExp" => self.text(&[&js::display(value)]),
            "Map" | "Set" | "Headers" | "FormData" | "URLSearchParams" => {
                self.out.extend(["{\"[", &class, "]\":"]);
                self.list(&items());
                self.out.push('}');
            }
            _ => self.text(&["[", &class, "]"]),
        }
    }

    /// Such as `<button#buy>`. Its content and its value may be private.
    fn node(&mut self, node: &JsValue) {
        let part = |name| js::get(node, name).as_string().unwrap_or_default();
        let id = part("id");
        self.text(&["<", &part("nodeName").to_ascii_lowercase(), if id.is_empty() { "" } else { "#" }, &id, ">"]);
    }

    fn list(&mut self, list: &JsValue) {
        self.out.push('[');
        for index in 0..js::get(list, "length").as_f64().unwrap_or(0.0) as u32 {
            if self.out.len() > MOST_BYTES {
                break;
            }
            if index > 0 {
                self.out.push(',');
            }
            self.read(Reflect::get(list, &index.into()));
        }
        self.out.push(']');
    }

    /// The own enumerable members, after those of `hidden` that it has.
    fn members(&mut self, object: &JsValue, hidden: &[&str]) {
        let own =
            js::call(&js::global("Object"), "keys", &[object]).map_or_else(|_| Array::new(), Array::unchecked_from_js);
        let own = own.iter().filter_map(|key| key.as_string()).filter(|key| !hidden.contains(&key.as_str()));
        let present = hidden.iter().filter(|key| !js::get(object, key).is_undefined()).map(|key| (*key).to_owned());
        self.out.push('{');
        for key in present.chain(own) {
            if self.out.len() > MOST_BYTES {
                break;
            }
            push_key(&mut self.out, &json::escape(&key));
            self.read(Reflect::get(object, &key.into()));
        }
        self.out.push('}');
    }
}
