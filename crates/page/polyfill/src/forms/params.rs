//! A form's controls, grouped by name into the params of its tool.

use super::{Form, dom};
use crate::js::{self, ToJs, Value};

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

const KINDS: [(&str, Kind); 14] = [
    ("^(text|search|url|tel|email|password|textarea)$", Kind::Text),
    ("^hidden$", Kind::Hidden),
    ("^date$", Kind::Date),
    ("^time$", Kind::Time),
    ("^datetime-local$", Kind::DateTime),
    ("^month$", Kind::Month),
    ("^week$", Kind::Week),
    ("^color$", Kind::Color),
    ("^number$", Kind::Number),
    ("^range$", Kind::Range),
    ("^checkbox$", Kind::Checkbox),
    ("^radio$", Kind::Radios),
    ("^select-one$", Kind::Select),
    ("^select-multiple$", Kind::MultipleSelect),
];

const SECRET: &str = "[type=password],[autocomplete*=password i],[autocomplete~=cc-number i],\
    [autocomplete~=cc-csc i],[autocomplete~=one-time-code i]";

#[derive(Clone, Copy)]
pub struct Param {
    pub kind: Kind,
    pub controls: Value,
    pub first: Value,
}

fn kind_of(control: Value) -> Option<Kind> {
    if !dom::is(control, "input,select,textarea") {
        return None;
    }
    // A browser without these two types calls them text, but the schema is to be the same.
    let declared = dom::attribute(control, "type").or("".to_js()).call("toLowerCase", &[]);
    let name =
        if declared.matches("^(month|week)$") && dom::is(control, "input") { declared } else { control.get("type") };
    KINDS.iter().find(|(pattern, _)| name.matches(pattern)).map(|&(_, kind)| kind)
}

fn is_read_only(control: Value) -> bool {
    use Kind::{Date, DateTime, Month, Number, Text, Time, Week};
    control.get("readOnly").truthy()
        && matches!(kind_of(control), Some(Text | Date | Time | DateTime | Month | Week | Number))
}

/// The form's usable controls: a `Map` from each name to its controls, in their order.
pub fn groups(form: Form) -> Value {
    let groups = js::new("Map", &[]);
    let images = dom::controls(form.element(), "[type=image]");
    for control in dom::form_member(form.element(), "elements").items().chain(images) {
        let name = dom::trim(dom::attribute(control, "name").or("".to_js()));
        if !name.truthy() || dom::is(control, ":disabled,object") || is_read_only(control) {
            continue;
        }
        if !groups.has(name) {
            groups.call("set", &[name, js::array(&[])]);
        }
        groups.call1("get", name).push(control);
    }
    groups
}

pub fn names(groups: Value) -> Value {
    js::global("Array").call1("from", groups.call("keys", &[]))
}

impl Param {
    /// The param called `name`, if its controls make one.
    pub fn find(groups: Value, name: Value) -> Option<Self> {
        let controls = groups.call1("get", name).present()?;
        let first = controls.get("0");
        let kind = match kind_of(first)? {
            Kind::Hidden if !dom::attribute(first, "toolparamdescription").truthy() => return None,
            kind if controls.length() == 1 => kind,
            kind if controls.items().any(|control| kind_of(control) != Some(kind)) => return None,
            Kind::Checkbox => Kind::Checkboxes,
            Kind::Radios => Kind::Radios,
            _ => return None,
        };
        Some(Self { kind, controls, first })
    }

    pub fn is_required(self) -> bool {
        self.controls.items().any(|control| control.get("required").truthy())
    }

    pub fn is_select(self) -> bool {
        matches!(self.kind, Kind::Select | Kind::MultipleSelect)
    }

    /// Its options, radio buttons or checkboxes.
    pub fn choices(self) -> Value {
        if self.is_select() { self.first.get("options") } else { self.controls }
    }

    /// The property that says whether one of its choices is chosen.
    pub fn chosen_property(self) -> &'static str {
        if self.is_select() { "selected" } else { "checked" }
    }
}

/// The names of the params that hold a password, a card or a one-time code.
pub fn secret_params(form: Form) -> Value {
    let (groups, secrets) = (groups(form), js::array(&[]));
    for name in names(groups).items() {
        if groups.call1("get", name).items().any(|control| dom::is(control, SECRET)) {
            secrets.push(name);
        }
    }
    secrets
}
