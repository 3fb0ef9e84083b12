//! What a step is given, with the places that take another value in each run.

use std::ops::Range;

use machvive_mask as mask;
use machvive_model::{Descriptor, Gesture, pointer};
use serde_json::{Value, json};

use crate::values::{self, scalar_text};

/// A call's params, or a gesture as JSON.
pub struct Template {
    pub recorded: Value,
    pub inputs: Vec<Input>,
    /// For a gesture: a pointer that ends in the name of its field.
    field: Option<String>,
}

/// A string or number that cannot be sent as it was recorded.
pub struct Input {
    pub pointer: String,
    pub recorded: Value,
    /// In order, and apart from each other.
    pub slots: Vec<Slot>,
}

/// The part of an input's text that takes another value.
pub struct Slot {
    pub range: Range<usize>,
    pub from: Supply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    /// An index into `Plan::links`.
    Link(usize),
    /// An index into `Plan::secrets`.
    Secret(usize),
}

/// What a value of a template is for.
pub(crate) struct Field {
    /// A pointer that ends in its name.
    pub name: String,
    /// The page gets it. Otherwise it only describes a gesture's target.
    pub is_sent: bool,
}

impl Template {
    pub(super) fn of_params(params: Value) -> Self {
        Self { recorded: params, inputs: Vec::new(), field: None }
    }

    pub(super) fn of_gesture(gesture: &Gesture) -> Self {
        let name = gesture.target().and_then(|target| {
            let input = target.input.as_ref();
            let names =
                [input.map(|it| &it.name), target.label.as_ref(), target.name.as_ref(), input.map(|it| &it.r#type)];
            names.into_iter().flatten().find(|name| !name.is_empty())
        });
        let field = Some(pointer::join("", name.map_or("value", String::as_str)));
        Self { recorded: json!(gesture), inputs: Vec::new(), field }
    }

    /// `None` for a value that is always as recorded.
    pub(crate) fn field(&self, pointer: &str) -> Option<Field> {
        let Some(own) = &self.field else { return Some(Field { name: pointer.to_owned(), is_sent: true }) };
        match pointer {
            "/target/name" | "/target/label" | "/target/text" | "/target/near" | "/target/testId/value" => {
                Some(Field { name: String::new(), is_sent: false })
            }
            _ if pointer.starts_with("/value") => Some(Field { name: own.clone(), is_sent: true }),
            "/to" => Some(Field { name: "/address".to_owned(), is_sent: true }),
            _ => None,
        }
    }

    /// Whether the value at `pointer`, or one inside it, takes a generated value or a secret.
    pub fn has_input_within(&self, pointer: &str) -> bool {
        let mut rests = self.inputs.iter().filter_map(|input| input.pointer.strip_prefix(pointer));
        rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Where the values that the page gets come from.
    pub(crate) fn supplies(&self) -> impl Iterator<Item = Supply> {
        let sent = self.inputs.iter().filter(|input| self.field(&input.pointer).is_some_and(|field| field.is_sent));
        sent.flat_map(|input| &input.slots).map(|slot| slot.from)
    }

    /// With the values of `supply` in it. Where that has none, the recorded text stays.
    pub(crate) fn fill(&self, tool: Option<&Descriptor>, supply: &mut dyn FnMut(Supply) -> Option<Value>) -> Value {
        let mut filled = self.recorded.clone();
        for input in &self.inputs {
            let mut text = scalar_text(&input.recorded).unwrap_or_default().into_owned();
            let was_masked = mask::is_placeholder(&text) && self.field.is_none();
            let mut is_number = input.recorded.is_number();
            for slot in input.slots.iter().rev() {
                let Some(value) = supply(slot.from) else { continue };
                // Masking has hidden the param's type.
                if was_masked {
                    is_number = wants_number(tool, &input.pointer).unwrap_or(value.is_number());
                }
                text.replace_range(slot.range.clone(), &scalar_text(&value).unwrap_or_default());
            }
            let number = serde_json::from_str(&text).ok().filter(|value: &Value| is_number && value.is_number());
            values::replace(&mut filled, &input.pointer, number.unwrap_or(text.into()));
        }
        filled
    }
}

/// Whether a tool's schema gives a param a numeric type, if it gives it any.
pub fn wants_number(tool: Option<&Descriptor>, pointer: &str) -> Option<bool> {
    let mut schema = tool?.input_schema.as_ref()?;
    for key in pointer::keys(pointer) {
        schema = schema["properties"].get(&key).or_else(|| schema.get("items"))?;
    }
    schema["type"].as_str().map(|kind| matches!(kind, "number" | "integer"))
}
