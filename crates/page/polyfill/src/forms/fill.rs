//! Puts a call's input into a form's controls, with the browser's coercions and events.

use super::params::{self, Kind, Param};
use super::{Form, dom};
use crate::js::{self, Fallible, ToJs, Value, args};

/// Checks all the input, then fills. The error is a message, and means that nothing has changed.
pub fn fill(form: Form, input: Value) -> Fallible<()> {
    let (groups, names) = (params::groups(form), js::global("Object").call1("keys", input));
    let values = js::new("Map", &[]);
    for name in names.items() {
        if !groups.has(name) {
            let rest = "\" but there is no such parameter for the tool";
            return Err(js::concat(args!["Input contains a parameter \"", name, rest]));
        }
        let given = input.at(name);
        let Some(value) = Param::find(groups, name).and_then(|param| coerce(param, given)) else {
            let shown = to_text(given).map_or("".to_js(), |text| js::concat(args!["\"", text, "\" "]));
            return Err(js::concat(args!["Invalid value ", shown, "for parameter ", name]));
        };
        values.call("set", &[name, value]);
    }
    for name in names.items() {
        if let Some(param) = Param::find(groups, name) {
            apply(param, values.call1("get", name));
        }
    }
    Ok(())
}

/// The text, boolean or `Set` of texts that `param` takes for `given`.
fn coerce(param: Param, given: Value) -> Option<Value> {
    let offered = || {
        let values = js::new("Set", &[]);
        for choice in param.choices().items() {
            values.call1("add", choice.get("value"));
        }
        values
    };
    match param.kind {
        Kind::Checkbox => to_boolean(given).map(bool::to_js),
        Kind::Radios | Kind::Select => to_text(given).filter(|text| offered().has(*text)),
        Kind::Checkboxes | Kind::MultipleSelect => {
            let (left, chosen) = (offered(), js::new("Set", &[]));
            for item in js::is_array(given).then_some(given)?.items() {
                chosen.call1("add", to_text(item).filter(|text| left.call1("delete", *text).truthy())?);
            }
            Some(chosen)
        }
        Kind::Number | Kind::Range => to_text(given).filter(|text| text.truthy() && survives(param.first, *text)),
        _ => to_text(given).filter(|text| !text.truthy() || (survives(param.first, *text) && fits(param.kind, *text))),
    }
}

/// Whether anything is left of `text` once `control` has sanitised it.
fn survives(control: Value, text: Value) -> bool {
    control.call("cloneNode", &[]).set("value", text).get("value").truthy()
}

/// Firefox and Safari take any text for a month or a week.
fn fits(kind: Kind, text: Value) -> bool {
    let last_weekday = |year: i32| (year + year / 4 - year / 100 + year / 400) % 7;
    let has_53_weeks = |year| last_weekday(year) == 4 || last_weekday(year - 1) == 3;
    match kind {
        Kind::Month => text.matches(r"^\d{4,6}-(0[1-9]|1[0-2])$"),
        Kind::Week if text.matches(r"^\d{4,6}-W53$") => {
            as_integer(js::window().call1("parseInt", text)).is_some_and(has_53_weeks)
        }
        Kind::Week => text.matches(r"^\d{4,6}-W(0[1-9]|[1-4]\d|5[0-2])$"),
        _ => true,
    }
}

fn as_integer(value: Value) -> Option<i32> {
    value.number().filter(|&number| f64::from(number as i32) == number).map(|number| number as i32)
}

fn to_text(value: Value) -> Option<Value> {
    if value.is_nullish() || value.is_object() {
        return None;
    }
    if value.number().is_none() || as_integer(value).is_some() {
        return js::display(value).ok();
    }
    // The browser keeps six digits of any other number.
    let digits = value.call1("toPrecision", 6);
    Some(if digits.matches("e") { digits } else { js::concat(&[js::window().call1("Number", digits)]) })
}

fn to_boolean(value: Value) -> Option<bool> {
    if value.is_type("boolean") || as_integer(value).is_some() {
        return Some(value.truthy());
    }
    let text = value.call("toLowerCase", &[]);
    text.matches("^(true|false|1|0)$").then(|| text.matches("true|1"))
}

fn apply(param: Param, value: Value) {
    let control = param.first;
    match param.kind {
        Kind::Checkbox => check(control, value.truthy()),
        Kind::Checkboxes => param.controls.items().for_each(|control| check(control, value.has(control.get("value")))),
        Kind::Radios => {
            param
                .controls
                .items()
                .filter(|control| control.get("value").is(value))
                .for_each(|radio| check(radio, true));
        }
        Kind::MultipleSelect => {
            let mut changed = false;
            for option in param.choices().items() {
                changed |= change(option, "selected", value.has(option.get("value")).to_js());
            }
            announce(control, changed);
        }
        Kind::Select => {
            let before = control.get("selectedIndex");
            dom::assign(control, "value", value);
            announce(control, !control.get("selectedIndex").is(before));
        }
        Kind::Hidden => dom::assign(control, "value", value),
        // To the browser, no value at all differs from an empty one, but not enough for `change`.
        kind if kind != Kind::DateTime && !value.truthy() && has_no_value(control) => {
            dom::assign(control, "value", value);
            dom::fire(control, "input");
        }
        _ => announce(control, change(control, "value", value)),
    }
}

/// Whether neither the markup, a script nor the user has given `control` a value.
fn has_no_value(control: Value) -> bool {
    let follows_default =
        || control.call("cloneNode", &[]).set("type", "text").set("defaultValue", "x").get("value").truthy();
    !control.get("value").truthy() && !dom::is(control, "input[value]") && follows_default()
}

/// Assigns, and says whether that made a difference.
fn change(control: Value, property: &'static str, value: Value) -> bool {
    let before = control.get(property);
    dom::assign(control, property, value);
    !control.get(property).is(before)
}

fn announce(control: Value, changed: bool) {
    if changed {
        dom::fire(control, "input");
        dom::fire(control, "change");
    }
}

/// A checkbox or radio button gets `change` even when it stays as it was.
fn check(control: Value, checked: bool) {
    if change(control, "checked", checked.to_js()) {
        dom::fire(control, "input");
    }
    dom::fire(control, "change");
}
