//! Finds what a value's plain JSON hides: `NaN` as `null`, a `Map` as `{}`, an `undefined` member as nothing.
//!
//! It reads the text once, and looks at the value only where the text may hide something.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use machvive_model::cut::MAX_VALUE_DEPTH;
use machvive_model::json::{self, quote, string_end, value_end};
use machvive_model::text::Edits;
use memchr::memmem::Finder;
use wasm_bindgen::prelude::*;

use super::{class_of, keys_of, own_keys, spelled};
use crate::js;

/// JSON leaves no trace of an `undefined` member, so each object must be looked at. This many are.
const OBJECTS_SEARCHED: usize = 50;
/// After so many items of a list, one is passed over if it has as many members as the last that hid none.
const ITEMS_SEARCHED: usize = 10;

#[wasm_bindgen]
extern "C" {
    type Property;
    #[wasm_bindgen(js_namespace = Reflect, js_name = getOwnPropertyDescriptor, catch)]
    fn property_of(object: &JsValue, key: &str) -> Result<Option<Property>, JsValue>;
    #[wasm_bindgen(js_namespace = Reflect, js_name = get, catch)]
    fn item_of(list: &JsValue, index: usize) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn value(this: &Property) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = get)]
    fn getter(this: &Property) -> JsValue;
}

/// `plain` with what it hides of the value, if it hides anything. `plain` has no white space between its parts.
pub fn fill_in(value: &JsValue, plain: &str) -> Option<String> {
    let mut search = Search { plain, has_marks: has_marks(plain), ..Search::default() };
    search.value(&Place::Root(value), 0, 0);
    search.edits.apply(plain)
}

/// Whether plain JSON may have `{}` or `null` in place of something else.
fn has_marks(plain: &str) -> bool {
    thread_local! {
        static MARKS: [Finder<'static>; 2] = [Finder::new("{}"), Finder::new("null")];
    }
    MARKS.with(|marks| marks.iter().any(|mark| mark.find(plain.as_bytes()).is_some()))
}

/// Where a part of the text came from. Its value is read when it is first needed.
enum Place<'a> {
    Root(&'a JsValue),
    Child { parent: &'a Place<'a>, key: Key<'a>, value: OnceCell<Option<JsValue>> },
}

enum Key<'a> {
    /// Still escaped.
    Name(&'a str),
    Index(usize),
}

impl Place<'_> {
    fn index(&self) -> Option<usize> {
        if let Self::Child { key: Key::Index(index), .. } = self { Some(*index) } else { None }
    }

    /// `None` behind an object's getter, which must not run twice.
    fn value(&self) -> Option<&JsValue> {
        let (parent, key, value) = match self {
            Self::Root(value) => return Some(value),
            Self::Child { parent, key, value } => (parent, key, value),
        };
        let read = || match key {
            Key::Name(name) => stored_value(property_of(parent.value()?, &json::unescape(name))),
            Key::Index(index) => item_of(parent.value()?, *index).ok(),
        };
        value.get_or_init(read).as_ref()
    }
}

/// The value of a member that is no getter.
fn stored_value(property: Result<Option<Property>, JsValue>) -> Option<JsValue> {
    let property = property.ok()??;
    Some(property.value()).filter(|value| !value.is_undefined() || property.getter().is_undefined())
}

#[derive(Default)]
struct Search<'a> {
    plain: &'a str,
    has_marks: bool,
    objects_searched: usize,
    /// The depth and the count of members of the last item that hid none.
    whole_item: (usize, usize),
    edits: Edits,
}

impl Search<'_> {
    /// Reads the value that starts at `start`, and gives the index after it.
    fn value(&mut self, place: &Place, start: usize, depth: usize) -> usize {
        let bytes = self.plain.as_bytes();
        let (mark, hidden) = match &bytes[start.min(bytes.len())..] {
            [b'"', ..] => return string_end(bytes, start + 1),
            [b'n', ..] => ("null", place.value().filter(|value| !value.is_null() && !value.is_object())),
            [b'{', b'}', ..] => ("{}", place.value().filter(|value| value.is_object() && class_of(value) != "Object")),
            _ => ("", None),
        };
        if let Some(hidden) = hidden {
            self.edits.push(start..start + mark.len(), spelled(hidden));
            start + mark.len()
        } else if matches!(bytes.get(start), Some(b'{' | b'[')) && depth < MAX_VALUE_DEPTH {
            self.container(place, start, depth)
        } else {
            value_end(bytes, start).0
        }
    }

    fn container(&mut self, place: &Place, start: usize, depth: usize) -> usize {
        let bytes = self.plain.as_bytes();
        let is_object = bytes[start] == b'{';
        let is_searched = is_object && self.objects_searched < OBJECTS_SEARCHED;
        self.objects_searched += usize::from(is_searched);
        let (mut at, mut count) = (start + 1, 0);
        while !matches!(bytes.get(at), None | Some(b'}' | b']')) {
            at += usize::from(count > 0);
            if !is_object && !self.has_marks && self.objects_searched >= OBJECTS_SEARCHED {
                at = value_end(bytes, start).0 - 1;
                break;
            }
            let mut key = Key::Index(count);
            if is_object {
                let end = string_end(bytes, at + 1);
                (key, at) = (Key::Name(self.plain.get(at + 1..end - 1).unwrap_or_default()), end + 1);
            }
            at = self.value(&Place::Child { parent: place, key, value: OnceCell::new() }, at, depth + 1);
            count += 1;
        }
        if is_searched {
            self.object(place, start..at, count, depth);
        }
        // The JSON of such an object need not follow its members.
        let has_to_json = || place.value().is_some_and(|value| js::get(value, "toJSON").is_function());
        if self.edits.has_any_after(start) && has_to_json() {
            self.edits.undo_after(start);
        }
        at + 1
    }

    /// Looks at an object whose JSON has `count` members. `range` ends at its last brace.
    fn object(&mut self, place: &Place, range: Range<usize>, count: usize, depth: usize) {
        if place.index() >= Some(ITEMS_SEARCHED) && self.whole_item == (depth, count) {
            self.objects_searched -= 1;
            return;
        }
        let Some(object) = place.value() else { return };
        if keys_of(object).map_or(0, |keys| keys.length() as usize) > count {
            self.add_left_out(object, range, count);
        } else if place.index().is_some() {
            self.whole_item = (depth, count);
        }
    }

    /// Adds the members that an object has and its JSON lacks.
    fn add_left_out(&mut self, object: &JsValue, range: Range<usize>, count: usize) {
        let written: HashSet<_> =
            json::children(&self.plain[range.start..]).take(count).map(|(key, _)| json::unescape(key)).collect();
        let member = |key: String| {
            let value = stored_value(property_of(object, &key)).filter(|value| !value.is_object())?;
            Some(format!("{}:{}", quote(&key), spelled(&value)))
        };
        let left_out = own_keys(object).into_iter().filter(|key| !written.contains(key.as_str())).filter_map(member);
        let members: Vec<_> = (count > 0).then(String::new).into_iter().chain(left_out).collect();
        self.edits.push(range.end..range.end, members.join(","));
    }
}
