//! An operation's path, query and header params.

use indexmap::IndexMap;
use machvive_audit::among;
use serde_json::{Value, json};

use super::Source;
use super::input::Input;
use super::path::Template;
use super::route::{Encoding, FORM, Param, essence, is_json, is_structured, is_token};
use crate::Obstacle;
use crate::document::{choice, flag, items, members, text};
use crate::schema::Converter;

/// Headers that the request module or the browser sets.
const SET_FOR_US: &str = "accept content-type accept-charset accept-encoding connection content-length cookie host
    keep-alive origin referer transfer-encoding user-agent";
/// How GitHub and Azure mark a path param that holds slashes.
const SEVERAL_SEGMENTS: [&str; 2] = ["x-multi-segment", "x-ms-skip-url-encoding"];
/// Headers that a browser drops from a page's request, and one that would claim a compression that we do not do.
const FORBIDDEN: &str = "content-encoding date dnt expect te trailer upgrade via";

const LOCATIONS: [&str; 7] = ["path", "query", "querystring", "header", "cookie", "body", "formData"];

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
        let is_forbidden = among(&lower, FORBIDDEN) || lower.starts_with("sec-") || lower.starts_with("proxy-");
        match self.location {
            "header" if !is_token(name) => Err(Obstacle(format!("{name:?} cannot be the name of a header"))),
            "header" if is_forbidden && self.is_required() => {
                Err(Obstacle(format!("it needs the header {name:?}, which a tool cannot set")))
            }
            "header" => Ok(!is_forbidden && !among(&lower, SET_FOR_US)),
            "cookie" if self.is_required() => {
                Err(Obstacle(format!("it needs the cookie {name:?}, and a page cannot set cookies for one request")))
            }
            location => Ok(location.starts_with("query")),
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

/// The value that the document gives a header which is no input, such as an `Accept` that names a version.
pub(super) fn fixed_header<'a>(declared: &[Declared<'a>], name: &str) -> Option<&'a str> {
    let fields = declared.iter().find(|it| it.location == "header" && it.name.eq_ignore_ascii_case(name))?.fields;
    let schema = fields.get("schema").unwrap_or(fields);
    text(&schema["default"]).or(text(&schema["const"])).or(text(&schema["enum"][0]))
}

/// Adds the params to `input`: those of the path first, so that they keep their names.
pub(super) fn read(
    source: &Source,
    path: &Template,
    declared: &[Declared],
    converter: &mut Converter,
    input: &mut Input,
) -> Result<Vec<Param>, Obstacle> {
    let undeclared = json!({ "type": "string" });
    let in_path = |name: &String| {
        let param = declared.iter().find(|param| param.location == "path" && param.name == *name);
        Declared { name: name.clone(), location: "path", fields: param.map_or(&undeclared, |param| param.fields) }
    };
    let in_path: Vec<_> = path.placeholders.keys().map(in_path).collect();
    let mut wanted: Vec<_> = in_path.iter().collect();
    for param in declared {
        wanted.extend(param.is_for_agent()?.then_some(param));
    }

    let mut params = Vec::new();
    for param @ Declared { name, fields, .. } in wanted {
        let (mut schema, mut encoding) = describe(source, param, converter)?;
        if let Some(description) = text(&fields["description"]) {
            converter.bytes += description.len();
            schema["description"] = description.into();
        }
        let location = if param.location == "querystring" { "query" } else { param.location };
        let is_marked = SEVERAL_SEGMENTS.iter().any(|extension| flag(&fields[extension]) == Some(true));
        encoding.allow_reserved |= location == "path" && (is_marked || path.placeholders[name].keeps_slashes);
        let key = Some(input.add(name, location, schema, param.is_required())).filter(|key| key != name);
        params.push(Param { name: name.clone(), location, key, encoding });
    }
    Ok(params)
}

fn describe(source: &Source, param: &Declared, converter: &mut Converter) -> Result<(Value, Encoding), Obstacle> {
    let Declared { name, location, fields } = param;
    let Some((media_type, media)) = members(&fields["content"]).next() else {
        let schema = converter.convert(fields.get("schema").unwrap_or(fields))?;
        let is_swagger = source.document.is_swagger();
        let encoding = if is_swagger { Encoding::of_collection(fields)? } else { Encoding::of(fields, &schema)? };
        return Ok((schema, encoding));
    };
    let media = source.document.follow(media)?;
    let schema = converter.convert(&media["schema"])?;
    let is_plain_form = essence(media_type) == FORM && is_structured(&schema) && media.get("encoding").is_none();
    match *location {
        // An exploded object is a whole query.
        "querystring" if is_plain_form => Ok((schema, Encoding::default())),
        "querystring" => Err(Obstacle(format!("its whole query is {media_type}, and only a plain form can be sent"))),
        _ if is_structured(&schema) && !is_json(media_type) => {
            Err(Obstacle(format!("its parameter {name:?} is structured {media_type}; JSON and text can be sent")))
        }
        _ => Ok((schema, Encoding { content_type: Some(media_type.clone()), ..Encoding::default() })),
    }
}
