//! Keywords that contradict each other, so that no value fits a place of the input.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::parts::Parts;
use crate::schema::was_replaced;
use crate::sites::{Branches, Site, sites};
use crate::{Finding, Rule};

const LIMITS: [(&str, &str); 3] =
    [("minLength", "maxLength"), ("minItems", "maxItems"), ("minProperties", "maxProperties")];
const TYPES: [&str; 7] = ["null", "boolean", "object", "array", "number", "integer", "string"];

pub(crate) fn check(input: &Value, parts: &Parts, findings: &mut Vec<Finding>) {
    let mut reported = HashSet::new();
    for site in sites(input, Branches::Apart) {
        let conflict = [types, limits, range, pattern, closed_object, branches].iter().find_map(|check| check(&site));
        let Some(reason) = conflict.or_else(|| choices(&site, parts)) else { continue };
        let (rule, outcome) = match site.is_required {
            true => (Rule::UnsatisfiableSchema, "No call can be valid"),
            false => (Rule::UnsatisfiableParam, "No value is valid here"),
        };
        if reported.insert(site.place().to_owned()) {
            let fix = "Correct or remove one of the keywords that contradict each other.";
            findings.push(Finding::new(rule, site.place(), format!("{outcome}: {reason}."), fix));
        }
    }
}

/// Whether every `type` of the site admits values of this one.
fn admits(site: &Site, name: &str) -> bool {
    let is_named = |listed: &Value| listed == name || (listed == "number" && name == "integer");
    site.keyword("type").all(|(_, types)| types.as_array().map_or(is_named(types), |types| types.iter().any(is_named)))
}

fn types(site: &Site) -> Option<String> {
    if site.is_required && site.schemas.iter().any(|(_, schema)| *schema == false) {
        return Some("the schema is false, which forbids the value".into());
    }
    (!TYPES.iter().any(|name| admits(site, name))).then(|| "the schemas that apply have no type in common".into())
}

fn numbers<'a>(site: &'a Site, keyword: &'a str) -> impl Iterator<Item = f64> {
    site.keyword(keyword).filter_map(|(_, number)| number.as_f64())
}

fn limits(site: &Site) -> Option<String> {
    LIMITS.iter().find_map(|(lower, upper)| {
        let (least, most) = (numbers(site, lower).reduce(f64::max)?, numbers(site, upper).reduce(f64::min)?);
        (least > most).then(|| format!("{lower} {least} is above {upper} {most}"))
    })
}

fn range(site: &Site) -> Option<String> {
    let least = numbers(site, "minimum").chain(numbers(site, "exclusiveMinimum")).reduce(f64::max)?;
    let most = numbers(site, "maximum").chain(numbers(site, "exclusiveMaximum")).reduce(f64::min)?;
    let is_excluded = |number: f64| {
        numbers(site, "exclusiveMinimum").chain(numbers(site, "exclusiveMaximum")).any(|bound| bound == number)
    };
    // A fraction as the step would bring rounding errors.
    let step =
        numbers(site, "multipleOf").find(|step| step.fract() == 0.0).or((!admits(site, "number")).then_some(1.0));
    let has_value = match step.filter(|_| most - least < 1e9) {
        Some(step) => {
            let first = (least / step).ceil() * step;
            [first, first + step].into_iter().any(|number| number <= most && !is_excluded(number))
        }
        None => least < most || (least == most && !is_excluded(least)),
    };
    (!has_value).then(|| format!("no allowed number lies between the minimum {least} and the maximum {most}"))
}

fn pattern(site: &Site) -> Option<String> {
    let mut patterns = site.keyword("pattern").filter_map(|(_, pattern)| pattern.as_str());
    let is_literal = patterns.any(|pattern| pattern.starts_with("/^") && !pattern.contains('|'));
    is_literal.then(|| "the pattern is written between slashes, which it then demands of the text".into())
}

/// `additionalProperties` sees only the properties beside it, and not those of an `allOf`.
fn closed_object(site: &Site) -> Option<String> {
    let closed = site.schemas.iter().map(|(_, schema)| schema);
    let mut closed = closed.filter(|it| it["additionalProperties"] == false && it.get("patternProperties").is_none());
    let is_declared = |name: &str| site.keyword("properties").any(|(_, properties)| properties.get(name).is_some());
    // `unknown-required` reports a name that is declared nowhere.
    let name =
        closed.find_map(|it| site.required().find(|name| it["properties"].get(name).is_none() && is_declared(name)))?;
    Some(format!("{name:?} is required, and additionalProperties: false forbids it"))
}

fn branches(site: &Site) -> Option<String> {
    let repeats_all = |branches: &Vec<Value>| {
        let mut counts = HashMap::<_, usize>::new();
        branches.iter().for_each(|branch| *counts.entry(branch.to_string()).or_default() += 1);
        counts.values().all(|&count| count > 1)
    };
    let mut unions = site.keyword("oneOf").filter_map(|(_, branches)| branches.as_array());
    unions.any(repeats_all).then(|| "oneOf wants exactly one option to fit, and its options are the same".into())
}

fn choices(site: &Site, parts: &Parts) -> Option<String> {
    let constant = site.keyword("const").map(|(_, value)| std::slice::from_ref(value));
    let values = constant.chain(site.keyword("enum").filter_map(|(_, values)| Some(&**values.as_array()?))).next()?;
    if values.iter().any(was_replaced) {
        return None;
    }
    if values.is_empty() {
        return Some("enum lists no value".into());
    }
    let judges: Vec<_> = site.schemas.iter().map(|(place, schema)| parts.judge(place, schema)).collect();
    let fault = |value| judges.iter().find_map(|judge| judge(value));
    let faults: Vec<_> = values.iter().map(fault).collect::<Option<_>>()?;
    Some(format!("the schema refuses every value that it lists. {}", faults[0].message.trim_end_matches('.')))
}
