//! The rule that a schema accepts the values that it suggests. Agents copy them.

use std::cell::LazyCell;

use machvive_model::pointer;
use machvive_schema::{Violation, fits_format, for_each_subschema};
use serde_json::Value;

use crate::parts::Parts;
use crate::prose::{self, Examples};
use crate::schema::{has_type, is_number, was_replaced};
use crate::sites::ROOT;
use crate::{Finding, Rule};

const FIX: &str = "Correct the value or the schema: agents copy the one, and are held to the other.";
const TEXT_RULES: [&str; 6] = ["pattern", "format", "enum", "const", "minLength", "maxLength"];

pub(crate) fn check(input: &Value, parts: &Parts, findings: &mut Vec<Finding>) {
    for_each_subschema(input, ROOT, &mut |place, schema| {
        // What an extension holds need not be a schema.
        if !place.contains("/x-") || place.contains("/properties/x-") {
            findings.extend(in_keywords(place, schema, parts).or_else(|| in_description(place, schema, parts)));
        }
    });
}

/// The value is not quoted, since it may be a secret's.
fn in_keywords(place: &str, schema: &Value, parts: &Parts) -> Option<Finding> {
    let judge = LazyCell::new(|| parts.judge(place, schema));
    let single = ["default", "example"].map(|keyword| (keyword, keyword.to_owned(), &schema[keyword]));
    let listed = schema["examples"].as_array().into_iter().flatten().enumerate();
    let suggested = single.into_iter().chain(listed.map(|(at, value)| ("example", format!("examples/{at}"), value)));
    // `"default": null` is the usual way to say that there is none.
    suggested.filter(|(.., value)| !value.is_null()).find_map(|(noun, at, value)| {
        let is_known = |pointer: &str| !value.pointer(pointer).is_some_and(was_replaced);
        let Violation { pointer, message, .. } = judge(value).filter(|broken| is_known(&broken.pointer))?;
        let message = format!("The {noun} breaks its own schema. {message}");
        Some(Finding::new(Rule::ExampleBreaksSchema, format!("{place}/{at}{pointer}"), message, FIX))
    })
}

fn in_description(place: &str, schema: &Value, parts: &Parts) -> Option<Finding> {
    let description = schema["description"].as_str()?;
    // The examples of a list are mostly those of its items.
    let (at, judged) = match schema.get("items") {
        Some(items) => (pointer::join(place, "items"), items),
        None => (place.to_owned(), schema),
    };
    let has_text_rules = has_type(judged, "string") && TEXT_RULES.iter().any(|rule| judged.get(rule).is_some());
    // A switch such as `[0, 1]` needs no example, so one in its description is about something else.
    if !has_text_rules && (!is_number(judged) || judged.get("enum").is_some()) {
        return None;
    }
    let judge = LazyCell::new(|| parts.judge(&at, judged));
    let fault = |text: &str| {
        let readings = serde_json::from_str::<Value>(text).into_iter().chain([text.into()]);
        let faults: Option<Vec<_>> = readings
            .map(|value| match value {
                // A whole list, where its items were expected.
                Value::Array(items) if schema.get("items").is_some() => items.iter().find_map(&*judge),
                value => judge(&value),
            })
            .collect();
        let likeliest = faults.and_then(|faults| faults.into_iter().min_by_key(|fault| fault.keyword == "type"));
        likeliest.map(|fault| fault.message).or_else(|| breaks_format(judged, text))
    };
    let mut values = prose::examples(description).flat_map(|examples| meant_as_values(examples, is_number(judged)));
    let (example, rule) = values.find_map(|text| Some((text, fault(text).filter(|_| !was_replaced(&text.into()))?)))?;
    let message = format!("The description's example {example:?} breaks the schema. {rule}");
    Some(Finding::new(Rule::ExampleBreaksSchema, pointer::join(place, "description"), message, FIX))
}

/// Only the formats that leave no room for opinion. A browser writes a time input's pattern as its format.
fn breaks_format(schema: &Value, text: &str) -> Option<String> {
    let format = schema["format"].as_str().filter(|format| *format == "date" || format.starts_with('^'))?;
    (!text.starts_with('[') && !fits_format(format, text)).then(|| format!("Must have the format {format}."))
}

/// Leaves out what may be prose, as in "e.g. the city's code" or "a quantity of a unit such as 'kg'".
fn meant_as_values(Examples { mut values, are_quoted }: Examples<'_>, is_number: bool) -> Vec<&str> {
    let has_digit = |text: &str| text.contains(|character: char| character.is_ascii_digit());
    let is_code =
        |word: &str| has_digit(word) || (word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase()));
    let starts_with_number = values.first().is_some_and(|first| first.parse::<f64>().is_ok());
    match (are_quoted, is_number) {
        (true, true) if !values.iter().any(|value| has_digit(value)) => values.clear(),
        (true, _) => {}
        (false, true) => values.retain(|value| starts_with_number && !value.contains([' ', ',', '%', '('])),
        (false, false) => {
            values.retain(|value| value.split(' ').all(is_code) && !value.contains(['"', '\'', '`', '(']))
        }
    }
    values
}
