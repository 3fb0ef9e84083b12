//! The rules about how a param is described.

use serde_json::Value;

use crate::descriptor::Tool;
use crate::schema::has_type;
use crate::sites::Site;
use crate::words::{among, words};
use crate::{Finding, Rule, budget, prose};

/// A name that ends so tells an agent what to pass.
const PLAIN_NOUNS: &str = "query q search keyword keywords term name username title description summary text message
    comment note notes content body subject label tag tags reason email phone address street city state country zip
    postcode url website password limit offset page count quantity";
/// An agent cannot guess such a value.
const KEYS: &str = "id ids key code slug sku uuid ref handle";

pub(crate) fn check(tool: &Tool, site: &Site, findings: &mut Vec<Finding>) {
    let Some(name) = site.name else { return };
    let texts = |keyword| site.keyword(keyword).filter_map(|(place, text)| Some((place, text.as_str()?)));
    let is_described = texts("description").chain(texts("title")).any(|(_, text)| !text.trim().is_empty());
    // A tool's description may have a line for each param.
    let lines = tool.description.lines().map(|line| line.trim_start_matches([' ', '\t', '-', '*', '`']));
    let own_line = lines.filter_map(|line| line.strip_prefix(name)).find(|rest| rest.starts_with([' ', ':', '`']));
    let own_line = own_line.filter(|_| site.depth == 1);

    let noun = words(name).pop().unwrap_or_default();
    if !is_described && own_line.is_none() && !among(&noun, PLAIN_NOUNS) && !values(site).any(explains_itself) {
        let fix = match among(&noun, KEYS) {
            true => "Say what it looks like, and which tool or part of the page gives it: an agent cannot guess it.",
            false => "Add a description that says what to pass, in which format or unit.",
        };
        findings.push(Finding::new(Rule::UndescribedParam, site.place(), format!("{name:?} has no description."), fix));
    }

    let is_free_text = values(site).any(|schema| has_type(schema, "string"))
        && !values(site).any(|schema| ["enum", "const", "pattern", "$ref"].iter().any(|key| schema.get(key).is_some()));
    let mut described = texts("description").map(|(_, text)| text).chain(own_line);
    if let Some(count) = is_free_text.then(|| described.find_map(prose::choices)).flatten() {
        findings.push(Finding::new(
            Rule::ChoicesInProse,
            site.place(),
            format!("{name:?} takes any text, and only prose lists its {count} values."),
            "List them in enum, so that an agent cannot make one up.",
        ));
    }

    let long = texts("description").filter(|(_, text)| text.len() > budget::PARAM_DESCRIPTION);
    let mut lengths = long.map(|(place, text)| (place, prose::length_without_examples(text)));
    if let Some((place, length)) = lengths.find(|&(_, length)| length > budget::PARAM_DESCRIPTION) {
        findings.push(Finding::new(
            Rule::LongParamDescription,
            format!("{place}/description"),
            format!("The description of {name:?} has {length} characters, not counting examples."),
            format!("Shorten it to {}; put choices in enum and limits in keywords.", budget::PARAM_DESCRIPTION),
        ));
    }
}

/// The schemas of the param's value, and of its items if it is a list.
fn values<'a>(site: &'a Site) -> impl Iterator<Item = &'a Value> {
    site.schemas.iter().flat_map(|&(_, schema)| [Some(schema), schema.get("items")]).flatten()
}

fn explains_itself(schema: &Value) -> bool {
    // Numbers as choices may be codes, and a number's format only gives its size.
    let has_named_choices = schema["enum"].as_array().is_some_and(|values| values.iter().any(Value::is_string));
    let has_format = has_type(schema, "string") && schema.get("format").is_some_and(|format| format != "uuid");
    has_named_choices
        || has_format
        || has_type(schema, "boolean")
        || ["const", "properties", "examples"].iter().any(|keyword| schema.get(keyword).is_some())
}
