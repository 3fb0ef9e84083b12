//! The JSON Schema that the browser gives a form, member for member.

use js_sys::{Array, JsString, Object, RegExp};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::dom::{self, Control};
use super::params::{Groups, Kind, Param};
use crate::js::{self, Js};

const MONTH: &str = "^[0-9]{4}-(0[1-9]|1[0-2])";
const DATE_HINT: &str = "Dates MUST be provided in 'YYYY-MM-DD' format.";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = RegExp, catch)]
    fn compile(pattern: &JsString, flags: &str) -> Result<JsValue, JsValue>;
}

/// The keywords in the browser's order. JSON leaves out those that are `None`.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Schema {
    r#type: &'static str,
    properties: Option<Js>,
    required: Option<Vec<String>>,
    r#const: Option<Js>,
    title: Option<Js>,
    format: Option<String>,
    minimum: Option<f64>,
    maximum: Option<f64>,
    multiple_of: Option<f64>,
    pattern: Option<Js>,
    any_of: Option<Js>,
    r#enum: Option<Js>,
    items: Option<Js>,
    unique_items: Option<bool>,
    description: Option<Js>,
}

fn typed(name: &'static str) -> Schema {
    Schema { r#type: name, ..Schema::default() }
}

/// As JSON text.
pub fn of_form(groups: &Groups) -> Option<JsString> {
    let (properties, mut required) = (Array::new(), Vec::new());
    for (name, param) in groups.params() {
        let schema = Schema { description: description(&param).map(|text| Js(text.into())), ..of_param(&param) };
        properties.push(&Array::of2(&name.into(), &js::to_js(&schema)));
        if param.is_required() {
            required.push(name.to_owned());
        }
    }
    // Made from entries, so that `__proto__` is a name like any other.
    let properties = Some(Js(Object::from_entries(&properties).ok()?.into()));
    js::to_json(&js::to_js(&Schema { properties, required: Some(required), ..typed("object") })).ok()?
}

fn of_param(param: &Param) -> Schema {
    let control = param.first;
    let format = match param.kind {
        Kind::Text | Kind::Hidden => return Schema { pattern: pattern(control), ..typed("string") },
        Kind::Number | Kind::Range => return of_number(param),
        Kind::Checkbox => return typed("boolean"),
        Kind::Radios | Kind::Select => return of_choices(param),
        Kind::Checkboxes | Kind::MultipleSelect => {
            let items = Some(Js(js::to_js(&of_choices(param))));
            return Schema { items, unique_items: Some(true), ..typed("array") };
        }
        Kind::Date => "date".into(),
        Kind::Time => format!("^{}$", time_format(control)),
        Kind::DateTime => format!("{MONTH}-[0-9]{{2}}T{}$", time_format(control)),
        Kind::Month => format!("{MONTH}$"),
        Kind::Week => "^[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])$".into(),
        Kind::Color => "^#[0-9a-zA-Z]{6}$".into(),
    };
    Schema { format: Some(format), ..typed("string") }
}

fn pattern(control: &Control) -> Option<Js> {
    let pattern = dom::attribute(control, "pattern")?;
    (dom::matches(control, "input") && compile(&pattern, "v").is_ok()).then(|| Js(pattern.into()))
}

fn number_attribute(control: &Control, name: &str) -> Option<f64> {
    let text = dom::attribute_text(control, name);
    let is_number = RegExp::new(r"^-?(\d+|\d*\.\d+)([eE][-+]?\d+)?$", "").test(&text);
    Some(js_sys::parse_float(&text)).filter(|number| is_number && number.is_finite())
}

fn step(control: &Control) -> Option<f64> {
    number_attribute(control, "step").filter(|step| *step > 0.0)
}

fn time_format(control: &Control) -> String {
    let seconds = match step(control) {
        Some(step) if step < 0.9995 => r"(:[0-5][0-9](\.[0-9]{1,3})?)?",
        Some(step) if step < 59.9995 => "(:[0-5][0-9])?",
        _ => "",
    };
    format!("([01][0-9]|2[0-3]):[0-5][0-9]{seconds}")
}

fn of_number(param: &Param) -> Schema {
    let (control, is_range) = (param.first, param.kind == Kind::Range);
    let (mut minimum, mut maximum) = (number_attribute(control, "min"), number_attribute(control, "max"));
    let base = minimum.or_else(|| number_attribute(control, "value")).unwrap_or(0.0);
    if is_range {
        let (low, high) = (minimum.unwrap_or(0.0), maximum.unwrap_or(100.0));
        (minimum, maximum) = (Some(low), Some(high.max(low)));
    }
    let step = step(control).unwrap_or(1.0);
    let takes_any_step = !is_range && dom::matches(control, "[step=any i]");
    let multiple_of = (!takes_any_step && is_multiple(base, step)).then_some(step);
    Schema { minimum, maximum, multiple_of, pattern: pattern(control).filter(|_| !is_range), ..typed("number") }
}

/// The browser divides in decimal, where 0.3 is a multiple of 0.1.
fn is_multiple(value: f64, step: f64) -> bool {
    let quotient = (value / step).abs();
    (quotient - quotient.round_ties_even()).abs() <= quotient * 4.0 * f64::EPSILON
}

fn of_choices(param: &Param) -> Schema {
    let (titled, values) = (Array::new(), Array::new());
    for choice in param.choices() {
        let title = if param.is_select() { Some(choice.text_content()) } else { choice.label_text().map(Into::into) };
        titled.push(&js::to_js(&Schema { r#const: Some(Js(choice.value())), title: title.map(Js), ..typed("string") }));
        values.push(&choice.value());
    }
    Schema { any_of: Some(Js(titled.into())), r#enum: Some(Js(values.into())), ..typed("string") }
}

fn description(param: &Param) -> Option<JsString> {
    let control = param.first;
    if param.controls.len() > 1 {
        return dom::filled_attribute(&common_fieldset(param)?, "toolparamdescription");
    }
    let own = dom::filled_attribute(control, "toolparamdescription")
        .or_else(|| control.label_text())
        .or_else(|| dom::filled_attribute(control, "aria-description"));
    match (param.kind, own) {
        (Kind::Date, Some(own)) => Some(own.concat(&format!(" ({DATE_HINT})").into())),
        (Kind::Date, None) => Some(DATE_HINT.into()),
        (_, own) => own,
    }
}

/// The nearest fieldset around all the controls, inside their form.
fn common_fieldset(param: &Param) -> Option<JsValue> {
    let around = |inner: &JsValue| {
        dom::closest(&dom::parent_of(inner), "fieldset,form").filter(|outer| dom::matches(outer, "fieldset"))
    };
    let mut fieldsets = std::iter::successors(around(param.first), around);
    fieldsets.find(|fieldset| param.controls.iter().all(|control| dom::contains(fieldset, control)))
}
