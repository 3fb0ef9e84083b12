//! YAML as a JSON value, in which a text that only looks like a number keeps its spelling.
//!
//! YAML reads `enum: [1.10, 2.50]` as 1.1 and 2.5. Beside `type: string`, the author meant those very texts.

use std::cell::RefCell;
use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::Spanned;
use serde_saphyr::options::NonFiniteFloatPolicy;

use super::{MAX_BYTES, has_type};

const MAX_DEPTH: usize = 128;
/// How many values YAML aliases may repeat in all.
const MAX_REPEATED: usize = 1_000_000;
/// Keywords whose members have names of the author's choice.
const NAMED: [&str; 6] = ["properties", "responses", "schemas", "definitions", "$defs", "parameters"];

pub(super) fn parse(text: &str) -> Result<Value, serde_saphyr::Error> {
    // Only aliases can make a document larger than its text, so the budgets grow with the text.
    let values = text.len() + MAX_REPEATED;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_events: 2 * values,
            max_nodes: values,
            max_aliases: values,
            max_anchors: values,
            max_merge_keys: values,
            max_recorded_anchor_events: values,
            max_total_scalar_bytes: text.len() + MAX_BYTES as usize / 2,
            max_depth: MAX_DEPTH,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_REPEATED },
        // OpenAPI asks for YAML 1.2, where `no` and `1_000` are text.
        strict_booleans: true,
        allow_numeric_underscores: false,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    let reader = Reader { text, ..Reader::default() };
    serde_saphyr::with_deserializer_from_str_with_options(text, options, |yaml| reader.deserialize(yaml))
}

/// Reads one value.
#[derive(Clone, Copy, Default)]
struct Reader<'a> {
    text: &'a str,
    /// Whether its keys are the author's names, among which `default` is no keyword.
    has_names: bool,
    /// Whether it is a server's `variables`, or one of them. They are texts.
    in_variables: bool,
    /// Where a list leaves its items as they are spelled.
    spellings: Option<&'a RefCell<Vec<Value>>>,
}

impl Reader<'_> {
    /// The value, and for a number or a boolean its text in the document.
    fn spelled(self, Spanned { value: Data(value), defined, .. }: Spanned<Data>) -> (Value, Option<Value>) {
        let span = defined.span();
        let range = span.byte_offset().zip(span.byte_len()).filter(|_| value.is_number() || value.is_boolean());
        let text = range.and_then(|(start, length)| self.text.get(start as usize..(start + length) as usize));
        (value, text.map(Value::from))
    }
}

/// A value with no schemas in it.
struct Data(Value);

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(yaml: D) -> Result<Self, D::Error> {
        Reader::default().deserialize(yaml).map(Self)
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<Value, D::Error> {
        yaml.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($name:ident: $type:ty) => $value:expr;)*) => {
        $(fn $method<E: Error>(self, $name: $type) -> Result<Value, E> { Ok($value.into()) })*
    };
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value that JSON can hold")
    }

    scalars! {
        visit_bool(value: bool) => value;
        visit_i64(value: i64) => value;
        visit_u64(value: u64) => value;
        visit_i128(value: i128) => value as f64;
        visit_u128(value: u128) => value as f64;
        visit_f64(value: f64) => value;
        visit_str(value: &str) => value;
        visit_string(value: String) => value;
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let Some(spellings) = self.spellings else {
            let item = Self { has_names: false, ..self };
            return std::iter::from_fn(|| list.next_element_seed(item).transpose()).collect();
        };
        let mut values = Vec::new();
        while let Some(item) = list.next_element()? {
            let (value, text) = self.spelled(item);
            spellings.borrow_mut().push(text.unwrap_or_else(|| value.clone()));
            values.push(value);
        }
        Ok(values.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let (mut members, mut as_texts) = (Map::new(), Vec::new());
        let plain = Reader { text: self.text, ..Reader::default() };
        while let Some(key) = map.next_key::<String>()? {
            let (value, as_text) = match key.as_str() {
                _ if self.has_names => {
                    (map.next_value_seed(Reader { in_variables: self.in_variables, ..plain })?, None)
                }
                "const" | "default" | "example" => self.spelled(map.next_value()?),
                "enum" | "examples" => {
                    let spellings = RefCell::default();
                    let value = map.next_value_seed(Reader { spellings: Some(&spellings), ..plain })?;
                    let as_text = value.is_array().then(|| spellings.take().into());
                    (value, as_text)
                }
                "variables" => (map.next_value_seed(Reader { has_names: true, in_variables: true, ..plain })?, None),
                key => (map.next_value_seed(Reader { has_names: NAMED.contains(&key), ..plain })?, None),
            };
            as_texts.extend(as_text.map(|as_text| (key.clone(), as_text)));
            members.insert(key, value);
        }
        let mut holder = Value::Object(members);
        if !as_texts.is_empty() && (self.in_variables || means_text(&holder)) {
            as_texts.into_iter().for_each(|(key, as_text)| holder[key] = as_text);
        }
        Ok(holder)
    }
}

fn means_text(holder: &Value) -> bool {
    if holder.get("type").is_some() {
        return has_type(holder, "string") && !["number", "integer", "boolean"].iter().any(|it| has_type(holder, it));
    }
    // A schema may inherit its type. Where that turns out to be no string, the text is read as a value again.
    holder.get("$ref").or(holder.get("allOf")).is_some()
}
