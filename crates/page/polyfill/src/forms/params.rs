//! A form's controls, grouped by name into the params of its tool.

use js_sys::Map;
use machvive_model::{InputTraits, UNNAMED_CONTROL};
use wasm_bindgen::prelude::*;

use super::dom::{self, Control};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Hidden,
    Date,
    Time,
    DateTime,
    Month,
    Week,
    Color,
    Number,
    Range,
    Checkbox,
    Checkboxes,
    Radios,
    Select,
    MultipleSelect,
}

/// The usable controls of one name, in their order. There is at least one.
pub struct Group {
    pub name: String,
    pub controls: Vec<Control>,
}

/// A group whose controls make a param.
pub struct Param<'a> {
    pub kind: Kind,
    pub controls: &'a [Control],
    pub first: &'a Control,
}

fn kind_of(control: &Control) -> Option<Kind> {
    if !dom::matches(control, "input,select,textarea") {
        return None;
    }
    Some(match control.kind().as_string()?.as_str() {
        // A browser without these two types calls them text, but the schema is to be the same.
        _ if dom::matches(control, "input[type=month]") => Kind::Month,
        _ if dom::matches(control, "input[type=week]") => Kind::Week,
        "text" | "search" | "url" | "tel" | "email" | "password" | "textarea" => Kind::Text,
        "hidden" => Kind::Hidden,
        "date" => Kind::Date,
        "time" => Kind::Time,
        "datetime-local" => Kind::DateTime,
        "color" => Kind::Color,
        "number" => Kind::Number,
        "range" => Kind::Range,
        "checkbox" => Kind::Checkbox,
        "radio" => Kind::Radios,
        "select-one" => Kind::Select,
        "select-multiple" => Kind::MultipleSelect,
        _ => return None,
    })
}

fn is_read_only(control: &Control) -> bool {
    use Kind::{Date, DateTime, Month, Number, Text, Time, Week};
    dom::matches(control, "[readonly]")
        && matches!(kind_of(control), Some(Text | Date | Time | DateTime | Month | Week | Number))
}

pub fn name_of(control: &JsValue) -> String {
    dom::trim(&dom::attribute_text(control, "name")).to_owned()
}

/// The form's usable controls by name, in the order in which the names first appear.
pub struct Groups {
    pub all: Vec<Group>,
    /// How many controls the form needs that have no name.
    pub unnamed: u32,
    indexes: Map,
}

impl Groups {
    pub fn of(form: &JsValue) -> Self {
        let mut groups = Self { all: Vec::new(), unnamed: 0, indexes: Map::new() };
        let controls = [dom::items(&dom::form_member(form, "elements")), dom::controls(form, "[type=image]")].concat();
        for control in controls.into_iter().map(Control::unchecked_from_js) {
            let name = name_of(&control);
            groups.unnamed += u32::from(name.is_empty() && dom::matches(&control, UNNAMED_CONTROL));
            if !name.is_empty() && !dom::matches(&control, ":disabled,object") && !is_read_only(&control) {
                groups.add(name, control);
            }
        }
        groups
    }

    fn add(&mut self, name: String, control: Control) {
        if let Some(index) = self.index_of(&name) {
            return self.all[index].controls.push(control);
        }
        self.indexes.set(&name.as_str().into(), &(self.all.len() as u32).into());
        self.all.push(Group { name, controls: vec![control] });
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.indexes.get(&name.into()).as_f64().map(|index| index as usize)
    }

    pub fn find(&self, name: &str) -> Option<&Group> {
        self.all.get(self.index_of(name)?)
    }

    pub fn params(&self) -> impl Iterator<Item = (&str, Param<'_>)> {
        self.all.iter().filter_map(|group| Some((group.name.as_str(), group.param()?)))
    }

    /// The names of those that hold a password, a card or a one-time code.
    pub fn secret_names(&self) -> Vec<String> {
        let is_secret = |control: &Control| {
            let [name, r#type, autocomplete] =
                ["name", "type", "autocomplete"].map(|attribute| dom::attribute_text(control, attribute));
            InputTraits { name, r#type, autocomplete }.is_secret()
        };
        self.all.iter().filter(|group| group.controls.iter().any(is_secret)).map(|group| group.name.clone()).collect()
    }
}

impl Group {
    pub fn param(&self) -> Option<Param<'_>> {
        let (controls, first) = (self.controls.as_slice(), self.controls.first()?);
        let kind = match kind_of(first)? {
            Kind::Hidden if dom::filled_attribute(first, "toolparamdescription").is_none() => return None,
            kind if controls.len() == 1 => kind,
            kind if controls.iter().any(|control| kind_of(control) != Some(kind)) => return None,
            Kind::Checkbox => Kind::Checkboxes,
            Kind::Radios => Kind::Radios,
            _ => return None,
        };
        Some(Param { kind, controls, first })
    }
}

impl Param<'_> {
    pub fn is_required(&self) -> bool {
        self.controls.iter().any(|control| dom::matches(control, "[required]"))
    }

    pub fn is_select(&self) -> bool {
        matches!(self.kind, Kind::Select | Kind::MultipleSelect)
    }

    /// Its options, radio buttons or checkboxes.
    pub fn choices(&self) -> Vec<Control> {
        if self.is_select() {
            dom::items(&self.first.options()).into_iter().map(JsCast::unchecked_into).collect()
        } else {
            self.controls.to_vec()
        }
    }
}
