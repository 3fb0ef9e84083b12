//! An operation's path, query and header params.

use indexmap::{IndexMap, IndexSet};
use machvive_audit::{among, words};
use serde_json::{Value, json};

use super::Source;
use super::input::Input;
use super::route::{Encoding, Param};
use crate::Obstacle;
use crate::document::{flag, items, members, text};
use crate::schema::Converter;

/// OpenAPI has the first three described elsewhere; the browser sets the others itself.
const NOT_OURS: &str = "accept content-type authorization accept-charset accept-encoding connection content-length
    cookie date dnt expect host keep-alive origin referer te trailer transfer-encoding upgrade user-agent via";

/// The path item's parameters and the operation's, which replace those of the same name and location.
pub(super) fn declared<'a>(source: &Source<'a>) -> Result<Vec<&'a Value>, Obstacle> {
    let mut declared = IndexMap::new();
    for param in items(&source.item["parameters"]).iter().chain(items(&source.operation["parameters"])) {
        let param = source.document.follow(param)?;
        let (Some(name), Some(location)) = (name_of(param), param["in"].as_str()) else {
            return Err(Obstacle("one of its parameters has no \"name\" or no \"in\"".into()));
        };
        declared.insert((if location == "header" { name.to_ascii_lowercase() } else { name }, location), param);
    }
    Ok(declared.into_values().collect())
}

pub(super) fn name_of(param: &Value) -> Option<String> {
    match &param["name"] {
        Value::String(name) => Some(name.clone()),
        Value::Number(name) => Some(name.to_string()),
        _ => None,
    }
}

/// Adds the params to `input`: those of the path first, so that they keep their names.
pub(super) fn read(
    source: &Source,
    declared: &[&Value],
    converter: &mut Converter,
    input: &mut Input,
) -> Result<Vec<Param>, Obstacle> {
    let undeclared = json!({ "type": "string", "schema": { "type": "string" } });
    let in_path = placeholders(source.path).into_iter().map(|name| {
        let param = declared.iter().find(|param| param["in"] == "path" && name_of(param).as_deref() == Some(name));
        (name.to_owned(), "path", param.copied().unwrap_or(&undeclared))
    });
    let mut wanted: Vec<_> = in_path.collect();
    for &param in declared {
        let name = name_of(param).unwrap_or_default();
        wanted.extend(location(&name, param)?.map(|location| (name, location, param)));
    }

    let mut params = Vec::new();
    for (name, location, param) in wanted {
        let (schema, encoding) = match members(&param["content"]).next() {
            Some((media_type, media)) => {
                (&media["schema"], Encoding { content_type: Some(media_type.clone()), ..Encoding::default() })
            }
            None if source.document.is_swagger() => {
                (param.get("schema").unwrap_or(param), Encoding::of_collection(param))
            }
            None => (param.get("schema").unwrap_or(param), Encoding::of(param)),
        };
        let mut schema = converter.convert(schema)?;
        if let Some(description) = text(&param["description"]) {
            converter.bytes += description.len();
            schema["description"] = description.into();
        }
        let required = location == "path" || flag(&param["required"]) == Some(true);
        let key = Some(input.add(&name, location, schema, required)).filter(|key| *key != name);
        params.push(Param { name, location, key, encoding });
    }
    Ok(params)
}

/// Where the request carries a param that is not in the path; `None` if the agent is not the one to give it.
fn location(name: &str, param: &Value) -> Result<Option<&'static str>, Obstacle> {
    let lower = name.to_ascii_lowercase();
    match param["in"].as_str().unwrap_or_default() {
        "query" => Ok(Some("query")),
        "header" if lower.starts_with("sec-") || lower.starts_with("proxy-") => Ok(None),
        "header" if among(&lower, NOT_OURS) => Ok(None),
        "header"
            if name.is_empty()
                || !name.bytes().all(|byte| byte.is_ascii_graphic() && !br#""(),/:;<=>?@[\]{}"#.contains(&byte)) =>
        {
            Err(Obstacle(format!("{name:?} cannot be the name of a header")))
        }
        "header" => Ok(Some("header")),
        "cookie" if flag(&param["required"]) == Some(true) && !is_session_cookie(name) => {
            Err(Obstacle(format!("it needs the cookie {name:?}, and a page cannot set cookies for one request")))
        }
        "cookie" | "path" | "body" | "formData" => Ok(None),
        other => Err(Obstacle(format!("its parameter {name:?} is in {other:?}, which is not supported"))),
    }
}

/// The browser sends these by itself.
fn is_session_cookie(name: &str) -> bool {
    let name = words(name).concat();
    ["sess", "sid", "token", "auth", "csrf", "xsrf", "jwt"].iter().any(|part| name.contains(part))
}

fn placeholders(path: &str) -> IndexSet<&str> {
    path.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect()
}
