//! Writes any JavaScript value as JSON, and spells out what plain JSON refuses or shows as `{}`.

mod hidden;

use js_sys::{Array, Reflect};
use machvive_model::UNDEFINED;
use machvive_model::cut::{MAX_VALUE_BYTES, MAX_VALUE_DEPTH, TOO_DEEP};
use machvive_model::json::{self, push_key, quote};
use wasm_bindgen::prelude::*;

use crate::js;
use crate::text::Text;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON, catch)]
    fn stringify(value: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = Object, js_name = keys, catch)]
    fn keys_of(value: &JsValue) -> Result<Array, JsValue>;
    #[wasm_bindgen(js_namespace = Array, js_name = from, catch)]
    fn items_of(value: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = ["Object", "prototype", "toString"], js_name = call, catch)]
    fn tag_of(value: &JsValue) -> Result<String, JsValue>;

    type Serialisable;
    #[wasm_bindgen(method, js_name = toJSON, catch)]
    fn to_json(this: &Serialisable) -> Result<JsValue, JsValue>;
}

/// Past this, the value is cut anyway. Stopping bounds the work on a graph that repeats itself.
const MOST_BYTES: usize = 2 * MAX_VALUE_BYTES;

/// Gives `use_json` the value's readable JSON, and what `JSON.stringify` makes of it where that differs.
/// `plain` is that text if the caller has it already, since a getter must not run twice; else `undefined`.
pub fn describe<T>(value: &JsValue, plain: JsValue, use_json: impl FnOnce(&str, Option<&str>) -> T) -> T {
    let plain = if plain.is_string() { plain } else { stringify(value).unwrap_or_default() };
    if !plain.is_string() {
        return use_json(&spelled(value), None);
    }
    let text = Text::of(&plain);
    let plain = text.as_str();
    match hidden::fill_in(value, plain) {
        Some(readable) => use_json(&readable, Some(plain)),
        None => use_json(plain, None),
    }
}

/// The value's readable JSON.
pub fn to_json(value: &JsValue) -> String {
    describe(value, JsValue::UNDEFINED, |json, _| json.to_owned())
}

/// Such as `Map`. It holds for another frame's objects too.
pub(crate) fn class_of(value: &JsValue) -> String {
    let tag = tag_of(value).unwrap_or_default();
    tag.strip_prefix("[object ").and_then(|tag| tag.strip_suffix(']')).unwrap_or("Object").to_owned()
}

/// The names of the own enumerable members.
pub(crate) fn own_keys(object: &JsValue) -> Vec<String> {
    keys_of(object).unwrap_or_default().iter().filter_map(|key| key.as_string()).collect()
}

fn display(value: &JsValue) -> String {
    js::display(value).into()
}

fn spelled(value: &JsValue) -> String {
    let mut speller = Speller::default();
    speller.value(value);
    speller.out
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

    fn value(&mut self, value: &JsValue) {
        if value.is_undefined() {
            self.text(&[UNDEFINED]);
        } else if value.is_bigint() {
            self.text(&[&display(value), "n"]);
        } else if value.is_function() {
            self.text(&["[function ", &display(&js::get(value, "name")), "]"]);
        } else if value.is_string() || value.is_symbol() || value.as_f64().is_some_and(|number| !number.is_finite()) {
            self.text(&[&display(value)]);
        } else if !value.is_object() {
            self.out.push_str(&display(value));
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

    fn read(&mut self, read: Result<JsValue, JsValue>) {
        match read {
            Ok(value) => self.value(&value),
            Err(thrown) => {
                let message = js::get(&thrown, "message").as_string().unwrap_or_else(|| display(&thrown));
                self.text(&["[threw: ", &message, "]"]);
            }
        }
    }

    fn object(&mut self, value: &JsValue) {
        let class = class_of(value);
        match class.as_str() {
            "Array" => self.list(value),
            _ if class != "Object" && js::get(value, "nodeName").is_string() => self.node(value),
            "Error" | "DOMException" => self.members(value, &["name", "message", "stack", "cause"]),
            _ if js::get(value, "toJSON").is_function() => self.read(value.unchecked_ref::<Serialisable>().to_json()),
            "Object" => self.members(value, &[]),
            "RegExp" => self.text(&[&display(value)]),
            "Map" | "Set" | "Headers" | "FormData" | "URLSearchParams" => {
                self.out.extend(["{\"[", &class, "]\":"]);
                self.list(&items_of(value).unwrap_or_default());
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
        let own = own_keys(object).into_iter().filter(|key| !hidden.contains(&key.as_str()));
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
