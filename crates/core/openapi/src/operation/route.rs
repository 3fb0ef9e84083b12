//! What the generated request module needs to know of an operation. Its `Route` type mirrors these.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::Credential;
use crate::Obstacle;
use crate::document::{choice, flag, has_type, items};

pub const FORM: &str = "application/x-www-form-urlencoded";

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    pub method: String,
    pub path: String,
    /// The operation's own server, where it is not the document's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub params: Vec<Param>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
    /// The keys, tokens and cookies that the operation takes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub auth: Vec<Credential>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accept: Option<String>,
    /// The documented headers that the agent gets, beside those that it always does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answer_headers: Vec<String>,
    /// What the person is asked before a destructive request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirm: Option<String>,
    /// It changes data, on a server that only the document names. A development page asks before it sends that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub writes_to_default_server: bool,
    /// How to supply a key that is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auth_advice: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Param {
    pub name: String,
    #[serde(rename = "in")]
    pub location: &'static str,
    /// The input's property, where it is not `name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(flatten)]
    pub encoding: Encoding,
}

/// How a param, or a field of a form, is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Encoding {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explode: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub allow_reserved: bool,
    /// A list in a `deepObject` is written as `name[0]`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub indexed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    /// The input has the bytes as base64.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub file: bool,
}

const STYLES: [&str; 7] = ["simple", "label", "matrix", "form", "spaceDelimited", "pipeDelimited", "deepObject"];

impl Encoding {
    /// From an OpenAPI 3 parameter or encoding object, for a value of this converted schema.
    pub(crate) fn of(source: &Value, schema: &Value) -> Result<Self, Obstacle> {
        let style = choice(source, "style", &STYLES)?;
        let mut forms = items(&schema["anyOf"]).iter().chain(items(&schema["oneOf"])).chain([schema]);
        Ok(Self {
            style,
            indexed: style == Some("deepObject") && forms.any(|form| has_type(form, "array")),
            explode: flag(&source["explode"]),
            allow_reserved: flag(&source["allowReserved"]) == Some(true),
            ..Self::default()
        })
    }

    /// From a Swagger 2 parameter.
    pub(crate) fn of_collection(param: &Value) -> Result<Self, Obstacle> {
        let (style, explode) = match choice(param, "collectionFormat", &["csv", "ssv", "tsv", "pipes", "multi"])? {
            _ if param.get("items").is_none() && param["type"] != "array" => (None, None),
            Some("multi") => (None, None),
            Some("ssv") => (Some("spaceDelimited"), None),
            Some("tsv") => (Some("tabDelimited"), None),
            Some("pipes") => (Some("pipeDelimited"), None),
            _ => (None, Some(false)),
        };
        Ok(Self { style, explode, ..Self::default() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyKind {
    Json,
    Form,
    Multipart,
    Text,
    Binary,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Body {
    pub kind: BodyKind,
    pub content_type: String,
    /// The input's property that holds the whole body; else `fields` are its members.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub encoding: IndexMap<String, Encoding>,
}

/// A media type without its parameters, in lower case.
pub fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

pub fn is_json(media_type: &str) -> bool {
    let essence = essence(media_type);
    essence.ends_with("/json") || essence.ends_with("+json")
}

/// Whether a text can be a method or the name of a header.
pub fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

/// Whether a schema describes objects or lists, which only JSON and forms can carry.
pub fn is_structured(schema: &Value) -> bool {
    ["properties", "items", "allOf", "oneOf", "anyOf", "$ref"].iter().any(|key| schema.get(key).is_some())
        || has_type(schema, "object")
}
