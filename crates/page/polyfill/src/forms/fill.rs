//! Puts a call's input into a form's controls, with the browser's coercions and events.

use js_sys::{Array, JsString, Number, Object, RegExp, Set};
use wasm_bindgen::prelude::*;

use super::dom::{self, Control};
use super::params::{Groups, Kind, Param};
use crate::js;

/// What a param takes.
enum Filling {
    Text(JsString),
    Checked(bool),
    /// The values of the choices to turn on.
    Chosen(Set),
}

/// Checks all the input, then fills. The error is a message, and means that nothing has changed.
pub fn fill(form: &JsValue, input: &Object) -> Result<(), String> {
    let (groups, mut fillings) = (Groups::of(form), Vec::new());
    for key in Object::keys(input) {
        let (name, given) = (key.as_string().unwrap_or_default(), js::member(input, &key));
        let unknown = || format!("Input contains a parameter \"{name}\" but there is no such parameter for the tool");
        let param = groups.find(&name).ok_or_else(unknown)?.param();
        fillings.push(param.and_then(|param| Some((coerce(&param, &given)?, param))).ok_or_else(|| {
            let shown = to_text(&given).map(|text| format!("\"{}\" ", String::from(text))).unwrap_or_default();
            format!("Invalid value {shown}for parameter {name}")
        })?);
    }
    fillings.into_iter().for_each(|(filling, param)| apply(&param, filling));
    Ok(())
}

fn coerce(param: &Param, given: &JsValue) -> Option<Filling> {
    let offered = || Set::new(&param.choices().iter().map(Control::value).collect::<Array>());
    let is_usable = |text: &JsString| match param.kind {
        Kind::Radios | Kind::Select => offered().has(text),
        _ if text.length() == 0 => !matches!(param.kind, Kind::Number | Kind::Range),
        kind => survives(param.first, text) && fits(kind, &String::from(text)),
    };
    match param.kind {
        Kind::Checkbox => to_boolean(given).map(Filling::Checked),
        Kind::Checkboxes | Kind::MultipleSelect => {
            let (left, chosen) = (offered(), Set::new(&JsValue::UNDEFINED));
            for item in given.dyn_ref::<Array>()?.iter() {
                chosen.add(to_text(&item).filter(|text| left.delete(text))?.as_ref());
            }
            Some(Filling::Chosen(chosen))
        }
        _ => to_text(given).filter(is_usable).map(Filling::Text),
    }
}

/// Whether anything is left of `text` once `control` has sanitised it.
fn survives(control: &Control, text: &JsString) -> bool {
    let copy = control.clone_node();
    copy.set_value(text);
    copy.value().is_truthy()
}

/// Firefox and Safari take any text for a month or a week.
fn fits(kind: Kind, text: &str) -> bool {
    let matches = |pattern| RegExp::new(pattern, "").test(text);
    let last_weekday = |year: i32| (year + year / 4 - year / 100 + year / 400) % 7;
    let has_53_weeks = |year| last_weekday(year) == 4 || last_weekday(year - 1) == 3;
    match kind {
        Kind::Month => matches(r"^\d{4,6}-(0[1-9]|1[0-2])$"),
        Kind::Week if matches(r"^\d{4,6}-W53$") => has_53_weeks(js_sys::parse_float(text) as i32),
        Kind::Week => matches(r"^\d{4,6}-W(0[1-9]|[1-4]\d|5[0-2])$"),
        _ => true,
    }
}

fn is_32_bit_integer(value: &JsValue) -> bool {
    value.as_f64().is_some_and(|number| f64::from(number as i32) == number)
}

fn to_text(value: &JsValue) -> Option<JsString> {
    if value.is_null_or_undefined() || value.is_object() {
        return None;
    }
    let Some(number) = value.dyn_ref::<Number>().filter(|_| !is_32_bit_integer(value)) else {
        return js::to_text(value).ok();
    };
    // The browser keeps six digits of any other number.
    let digits = number.to_precision(6).ok()?;
    if digits.includes("e", 0) {
        Some(digits)
    } else {
        js::to_text(&js_sys::parse_float(&String::from(digits)).into()).ok()
    }
}

fn to_boolean(value: &JsValue) -> Option<bool> {
    if value.as_bool().is_some() || is_32_bit_integer(value) {
        return Some(value.is_truthy());
    }
    match value.as_string()?.to_ascii_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

fn apply(param: &Param, filling: Filling) {
    let control = param.first;
    match (param.kind, filling) {
        (_, Filling::Checked(checked)) => check(control, checked),
        (Kind::Checkboxes, Filling::Chosen(chosen)) => {
            param.controls.iter().for_each(|checkbox| check(checkbox, chosen.has(&checkbox.value())));
        }
        (_, Filling::Chosen(chosen)) => {
            let mut has_changed = false;
            for option in param.choices() {
                let before = option.selected();
                option.assign("selected", &chosen.has(&option.value()).into());
                has_changed |= option.selected() != before;
            }
            announce(control, has_changed);
        }
        (Kind::Radios, Filling::Text(text)) => {
            param.controls.iter().filter(|radio| radio.value() == **text).for_each(|radio| check(radio, true));
        }
        (Kind::Select, Filling::Text(text)) => {
            let before = control.selected_index();
            control.assign("value", &text);
            announce(control, control.selected_index() != before);
        }
        (Kind::Hidden, Filling::Text(text)) => control.assign("value", &text),
        // To the browser, no value at all differs from an empty one, but not enough for `change`.
        (kind, Filling::Text(text)) if kind != Kind::DateTime && text.length() == 0 && has_no_value(control) => {
            control.assign("value", &text);
            control.fire("input");
        }
        (_, Filling::Text(text)) => {
            let before = control.value();
            control.assign("value", &text);
            announce(control, control.value() != before);
        }
    }
}

/// Whether neither the markup, a script nor the user has given `control` a value.
fn has_no_value(control: &Control) -> bool {
    let follows_its_default = || {
        let copy = control.clone_node();
        if dom::matches(&copy, "input") {
            copy.set_kind("text");
        }
        copy.set_default_value("x");
        copy.value().is_truthy()
    };
    control.value().is_falsy() && !dom::matches(control, "input[value]") && follows_its_default()
}

fn announce(control: &Control, has_changed: bool) {
    if has_changed {
        control.fire("input");
        control.fire("change");
    }
}

/// A checkbox or radio button gets `change` even when it stays as it was.
fn check(control: &Control, checked: bool) {
    let before = control.checked();
    control.assign("checked", &checked.into());
    if control.checked() != before {
        control.fire("input");
    }
    control.fire("change");
}
