//! An operation's path, query and header params.

use indexmap::{IndexMap, IndexSet};
use machvive_audit::{among, words};
use serde_json::{Value, json};

use super::Source;
use super::input::Input;
use super::route::{Encoding, Param};
use crate::Obstacle;
use crate::document::{choice, flag, items, members, text};
use crate::schema::Converter;

/// OpenAPI has the first three described elsewhere; the browser sets the others itself.
const NOT_OURS: &str = "accept content-type authorization accept-charset accept-encoding connection content-length
    cookie date dnt expect host keep-alive origin referer te trailer transfer-encoding upgrade user-agent via";

const LOCATIONS: [&str; 6] = ["path", "query", "header", "cookie", "body", "formData"];

/// A parameter object of the document.
pub(super) struct Declared<'a> {
    pub name: String,
    pub location: &'static str,
    pub fields: &'a Value,
}

impl Declared<'_> {
    pub fn is_required(&self) -> bool {
        self.location == "path" || flag(&self.fields["required"]) == Some(true)
    }

    /// Whether it is a query or header param that the agent gives.
    fn is_for_agent(&self) -> Result<bool, Obstacle> {
        let (name, lower) = (&self.name, self.name.to_ascii_lowercase());
        let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
        match self.location {
            "header" if name.is_empty() || !name.bytes().all(is_token) => {
                Err(Obstacle(format!("{name:?} cannot be the name of a header")))
            }
            "header" => Ok(!among(&lower, NOT_OURS) && !lower.starts_with("sec-") && !lower.starts_with("proxy-")),
            "cookie" if self.is_required() && !is_session_cookie(name) => {
                Err(Obstacle(format!("it needs the cookie {name:?}, and a page cannot set cookies for one request")))
            }
            location => Ok(location == "query"),
        }
    }
}

/// The path item's parameters and the operation's, which replace those of the same name and location.
pub(super) fn declared<'a>(source: &Source<'a>) -> Result<Vec<Declared<'a>>, Obstacle> {
    let mut declared = IndexMap::new();
    for param in items(&source.item["parameters"]).iter().chain(items(&source.operation["parameters"])) {
        let fields = source.document.follow(param)?;
        let name = text(&fields["name"]).map(str::to_owned).or_else(|| Some(fields["name"].as_number()?.to_string()));
        let (Some(name), Some(location)) = (name, choice(fields, "in", &LOCATIONS)?) else {
            return Err(Obstacle("one of its parameters has no \"name\" or no \"in\"".into()));
        };
        let identity = if location == "header" { name.to_ascii_lowercase() } else { name.clone() };
        declared.insert((identity, location), Declared { name, location, fields });
    }
    Ok(declared.into_values().collect())
}

/// Adds the params to `input`: those of the path first, so that they keep their names.
pub(super) fn read(
    source: &Source,
    declared: &[Declared],
    converter: &mut Converter,
    input: &mut Input,
) -> Result<Vec<Param>, Obstacle> {
    let undeclared = json!({ "type": "string" });
    let in_path = |name: &str| {
        let param = declared.iter().find(|param| param.location == "path" && param.name == name);
        Declared { name: name.to_owned(), location: "path", fields: param.map_or(&undeclared, |param| param.fields) }
    };
    let in_path: Vec<_> = placeholders(source.path).into_iter().map(in_path).collect();
    let mut wanted: Vec<_> = in_path.iter().collect();
    for param in declared {
        wanted.extend(param.is_for_agent()?.then_some(param));
    }

    let mut params = Vec::new();
    for param @ &Declared { ref name, location, fields } in wanted {
        let (schema, encoding) = match members(&fields["content"]).next() {
            Some((media_type, media)) => {
                (&media["schema"], Encoding { content_type: Some(media_type.clone()), ..Encoding::default() })
            }
            None if source.document.is_swagger() => {
                (fields.get("schema").unwrap_or(fields), Encoding::of_collection(fields)?)
            }
            None => (fields.get("schema").unwrap_or(fields), Encoding::of(fields)?),
        };
        let mut schema = converter.convert(schema)?;
        if let Some(description) = text(&fields["description"]) {
            converter.bytes += description.len();
            schema["description"] = description.into();
        }
        let key = Some(input.add(name, location, schema, param.is_required())).filter(|key| key != name);
        params.push(Param { name: name.clone(), location, key, encoding });
    }
    Ok(params)
}

/// The browser sends these by itself.
fn is_session_cookie(name: &str) -> bool {
    let name = words(name).concat();
    ["sess", "sid", "token", "auth", "csrf", "xsrf", "jwt"].iter().any(|part| name.contains(part))
}

fn placeholders(path: &str) -> IndexSet<&str> {
    path.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect()
}
