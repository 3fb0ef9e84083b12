//! The JSON Schema that the browser gives a form, member for member.

use super::params::{self, Kind, Param};
use super::{Form, dom};
use crate::js::{self, ToJs, Value, args};

const MONTH: &str = "^[0-9]{4}-(0[1-9]|1[0-2])";
const DATE_HINT: &str = "Dates MUST be provided in 'YYYY-MM-DD' format.";

pub fn of(form: Form) -> Value {
    let groups = params::groups(form);
    // Without a prototype, `__proto__` is a name like any other.
    let (properties, required) = (js::global("Object").call1("create", js::null()), js::array(&[]));
    for name in params::names(groups).items() {
        let Some(param) = Param::find(groups, name) else { continue };
        properties.set_at(name, of_param(param).set_present("description", description(param).or_if_empty(js::null())));
        if param.is_required() {
            required.push(name);
        }
    }
    typed("object").set("properties", properties).set("required", required)
}

fn typed(name: &'static str) -> Value {
    js::object().set("type", name)
}

fn of_param(param: Param) -> Value {
    let control = param.first;
    let format = match param.kind {
        Kind::Text | Kind::Hidden => return typed("string").set_present("pattern", pattern(control)),
        Kind::Number | Kind::Range => return of_number(param),
        Kind::Checkbox => return typed("boolean"),
        Kind::Radios | Kind::Select => return of_choices(param),
        Kind::Checkboxes | Kind::MultipleSelect => {
            return typed("array").set("items", of_choices(param)).set("uniqueItems", true);
        }
        Kind::Date => "date".to_js(),
        Kind::Time => js::concat(args!["^", time_format(control)]),
        Kind::DateTime => js::concat(args![MONTH, "-[0-9]{2}T", time_format(control)]),
        Kind::Month => js::concat(args![MONTH, "$"]),
        Kind::Week => "^[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])$".to_js(),
        Kind::Color => "^#[0-9a-zA-Z]{6}$".to_js(),
    };
    typed("string").set("format", format)
}

fn pattern(control: Value) -> Value {
    let pattern = dom::attribute(control, "pattern");
    let is_valid = dom::is(control, "input") && js::try_new("RegExp", args![pattern, "v"]).is_ok();
    if is_valid { pattern } else { js::null() }
}

fn number_attribute(control: Value, name: &'static str) -> Option<f64> {
    let text = dom::attribute(control, name);
    let number = js::window().call1("Number", text).number()?;
    (text.matches(r"^-?(\d+|\d*\.\d+)([eE][-+]?\d+)?$") && number.is_finite()).then_some(number)
}

fn step(control: Value) -> Option<f64> {
    number_attribute(control, "step").filter(|step| *step > 0.0)
}

fn time_format(control: Value) -> Value {
    let seconds = match step(control) {
        Some(step) if step < 0.9995 => r"(:[0-5][0-9](\.[0-9]{1,3})?)?",
        Some(step) if step < 59.9995 => "(:[0-5][0-9])?",
        _ => "",
    };
    js::concat(args!["([01][0-9]|2[0-3]):[0-5][0-9]", seconds, "$"])
}

fn of_number(param: Param) -> Value {
    let control = param.first;
    let (mut minimum, mut maximum) = (number_attribute(control, "min"), number_attribute(control, "max"));
    let base = minimum.or_else(|| number_attribute(control, "value")).unwrap_or(0.0);
    if param.kind == Kind::Range {
        let (low, high) = (minimum.unwrap_or(0.0), maximum.unwrap_or(100.0));
        (minimum, maximum) = (Some(low), Some(if high < low { low } else { high }));
    }
    let schema = typed("number").set("minimum", minimum).set("maximum", maximum);
    let step = step(control).unwrap_or(1.0);
    let any_step = param.kind == Kind::Number && dom::is(control, "[step=any i]");
    if !any_step && is_multiple(base, step) {
        schema.set("multipleOf", step);
    }
    if param.kind == Kind::Number { schema.set_present("pattern", pattern(control)) } else { schema }
}

/// The browser divides in decimal, where 0.3 is a multiple of 0.1.
fn is_multiple(value: f64, step: f64) -> bool {
    let quotient = (value / step).abs();
    let nearest = (quotient + 0.5) as u64 as f64;
    (quotient - nearest).abs() <= quotient * 4.0 * f64::EPSILON
}

fn of_choices(param: Param) -> Value {
    let (titled, values) = (js::array(&[]), js::array(&[]));
    for choice in param.choices().items() {
        let title =
            if param.is_select() { choice.get("textContent") } else { dom::label_text(choice).or_if_empty(js::null()) };
        titled.push(typed("string").set("const", choice.get("value")).set_present("title", title));
        values.push(choice.get("value"));
    }
    typed("string").set("anyOf", titled).set("enum", values)
}

fn description(param: Param) -> Value {
    let control = param.first;
    if param.controls.length() > 1 {
        return dom::attribute(common_fieldset(param), "toolparamdescription");
    }
    let own = dom::attribute(control, "toolparamdescription")
        .or_if_empty(dom::label_text(control))
        .or_if_empty(dom::attribute(control, "aria-description"));
    match param.kind {
        Kind::Date if own.truthy() => js::concat(args![own, " (", DATE_HINT, ")"]),
        Kind::Date => DATE_HINT.to_js(),
        _ => own,
    }
}

/// The nearest fieldset around all the controls, inside their form.
fn common_fieldset(param: Param) -> Value {
    let mut around = param.first;
    loop {
        around = dom::closest(around.get("parentElement"), "fieldset,form");
        if !dom::is(around, "fieldset") {
            return js::null();
        }
        if param.controls.items().all(|control| around.call1("contains", control).truthy()) {
            return around;
        }
    }
}
