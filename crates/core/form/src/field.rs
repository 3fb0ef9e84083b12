//! One field's state, and the value that it sends.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::schema::NodeId;
use crate::shape::{Kind, Shape};
use crate::spec::Spec;
use crate::{json, number, pointer};

/// Names a field for as long as it is in its form, also when its row moves.
pub type FieldId = u32;

#[derive(Debug)]
pub(crate) struct Field {
    pub id: FieldId,
    pub shape: Arc<Shape>,
    pub required: bool,
    /// What it holds was prefilled, so does not bring an optional parent into being.
    pub implied: bool,
    /// It is sent even when empty: as `""`, `[]` or `{}`.
    pub kept: bool,
    pub null: bool,
    pub edited: bool,
    pub control: Control,
}

#[derive(Debug)]
pub(crate) enum Control {
    Text(String),
    Number(String),
    Json(String),
    /// The chosen value's JSON text; empty when not set.
    Choice(String),
    Choices(Vec<String>),
    Object(Object),
    /// The first `fixed` items are a tuple's; the others are rows.
    List {
        fixed: usize,
        items: Vec<Field>,
    },
    /// A branch that was left keeps its field, for when it is picked again.
    Union {
        chosen: usize,
        fields: Vec<Option<Field>>,
    },
    /// Recursive, or past the number of fields built at once: built when it is opened.
    Folded,
}

#[derive(Debug, Default)]
pub(crate) struct Object {
    /// The spec with the conditions that hold now.
    pub active: Spec,
    pub members: Vec<Member>,
    /// Properties that the schema does not name.
    pub entries: Vec<Member>,
    /// Members that the schema has lost, or whose condition no longer holds. They are not sent until they return.
    pub shelved: Vec<Member>,
}

#[derive(Debug)]
pub(crate) struct Member {
    /// `None` for an entry that has no name yet.
    pub name: Option<String>,
    pub nodes: Vec<NodeId>,
    pub field: Field,
}

impl Object {
    pub fn value(&self) -> Value {
        let mut map = Map::new();
        for member in self.members.iter().chain(&self.entries) {
            if let (Some(name), Some(value)) = (&member.name, member.field.value()) {
                map.entry(name).or_insert(value);
            }
        }
        map.into()
    }

    /// The shelved members in which the user has entered something.
    pub fn shelved_input(&self) -> impl Iterator<Item = &Member> {
        self.shelved.iter().filter(|member| member.field.is_given() || member.field.has_shelved())
    }
}

impl Field {
    pub fn children(&self) -> Vec<&Field> {
        match &self.control {
            Control::Object(object) => object.members.iter().chain(&object.entries).map(|one| &one.field).collect(),
            Control::List { items, .. } => items.iter().collect(),
            Control::Union { chosen, fields } => fields[*chosen].iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Field> {
        match &mut self.control {
            Control::Object(object) => {
                object.members.iter_mut().chain(&mut object.entries).map(|one| &mut one.field).collect()
            }
            Control::List { items, .. } => items.iter_mut().collect(),
            Control::Union { chosen, fields } => fields[*chosen].iter_mut().collect(),
            _ => Vec::new(),
        }
    }

    /// Where the value of each of its children goes, if its own goes to `at`.
    pub fn child_pointers(&self, at: &str) -> Vec<String> {
        match &self.control {
            Control::Object(object) => {
                let names = object.members.iter().chain(&object.entries).map(|member| member.name.as_deref());
                names.map(|name| pointer::join(at, name.unwrap_or_default())).collect()
            }
            Control::List { items, .. } => (0..items.len()).map(|index| format!("{at}/{index}")).collect(),
            Control::Union { .. } => vec![at.to_owned()],
            _ => Vec::new(),
        }
    }

    /// Whether the user has changed it, or a field inside it.
    pub fn has_edits(&self) -> bool {
        self.edited || self.children().into_iter().any(Field::has_edits)
    }

    /// Whether it, or a field inside it, has shelved input.
    pub fn has_shelved(&self) -> bool {
        matches!(&self.control, Control::Object(object) if object.shelved_input().next().is_some())
            || self.children().into_iter().any(Field::has_shelved)
    }

    pub fn find_mut(&mut self, wanted: &dyn Fn(&Field) -> bool) -> Option<&mut Field> {
        if wanted(self) { Some(self) } else { self.children_mut().into_iter().find_map(|child| child.find_mut(wanted)) }
    }

    /// Whether it holds something itself, its children aside.
    fn holds_something(&self) -> bool {
        self.kept
            || self.null
            || match &self.control {
                Control::Text(text) | Control::Choice(text) => !text.is_empty(),
                Control::Number(text) | Control::Json(text) => !text.trim().is_empty(),
                Control::Choices(chosen) => !chosen.is_empty(),
                Control::List { fixed, items } => items.len() > *fixed,
                Control::Object(object) => object.entries.iter().any(|entry| entry.name.is_some()),
                Control::Union { .. } | Control::Folded => false,
            }
    }

    /// Whether the user has put anything in it.
    pub fn is_given(&self) -> bool {
        (!self.implied && self.holds_something()) || self.children().into_iter().any(Field::is_given)
    }

    /// Whether it is sent, when its parent is.
    pub fn is_set(&self) -> bool {
        let prefilled_counts = match self.control {
            Control::Union { .. } => true,
            Control::List { .. } => self.required,
            _ => false,
        };
        let counts = if prefilled_counts { Field::is_set } else { Field::is_given };
        self.holds_something() || self.children().into_iter().any(counts)
    }

    /// What it sends: `None` when it is not set, or holds text that is no JSON.
    pub fn value(&self) -> Option<Value> {
        if self.null {
            return Some(Value::Null);
        }
        if !self.is_set() {
            return None;
        }
        match &self.control {
            Control::Text(text) => Some(text.as_str().into()),
            Control::Number(text) => Some(number::read(text, self.is_integer()).0),
            Control::Json(text) | Control::Choice(text) => json::parse(text).ok(),
            Control::Choices(chosen) => Some(chosen.iter().filter_map(|text| json::parse(text).ok()).collect()),
            Control::Object(object) => Some(object.value()),
            // A blank item stands as `null`, so that those after it keep their places.
            Control::List { items, .. } => {
                Some(items[..self.sent_items()].iter().map(|item| item.value().unwrap_or_default()).collect())
            }
            Control::Union { chosen, fields } => fields[*chosen].as_ref()?.value(),
            Control::Folded => Some(Map::new().into()),
        }
    }

    /// How many items a list sends: every row, and a tuple up to its last item that is set.
    pub fn sent_items(&self) -> usize {
        match &self.control {
            Control::List { fixed, items } if items.len() > *fixed => items.len(),
            Control::List { items, .. } => items.iter().rposition(Field::is_set).map_or(0, |last| last + 1),
            _ => 0,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.shape.kind, Kind::Number { integer: true })
    }
}
