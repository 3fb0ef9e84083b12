//! An operation's request body.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::Source;
use super::input::Input;
use super::params::Declared;
use super::route::{Body, BodyKind, Encoding, essence, is_json};
use crate::Obstacle;
use crate::document::{flag, items, members, text};
use crate::schema::Converter;

const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";
/// A schema with no other keywords says nothing that its properties do not.
const PLAIN_OBJECT: [&str; 7] = ["type", "properties", "required", "title", "description", "examples", "deprecated"];

/// A body as any version of OpenAPI declares it.
struct Content {
    media_type: String,
    schema: Value,
    encoding: IndexMap<String, Encoding>,
    required: bool,
}

/// Adds the body to `input`, as fields where that loses nothing, else whole.
pub(super) fn read(
    source: &Source,
    params: &[Declared],
    converter: &mut Converter,
    input: &mut Input,
) -> Result<Option<Body>, Obstacle> {
    let content = match source.operation.get("requestBody") {
        Some(body) => openapi(source.document.follow(body)?, source, converter)?,
        None => swagger(source, params, converter)?,
    };
    let Some(Content { media_type, mut schema, mut encoding, required }) = content else { return Ok(None) };
    let kind = match (source.method, kind_of(&media_type, &schema)) {
        ("get" | "head", _) if !required => return Ok(None),
        ("get" | "head", _) => {
            return Err(Obstacle("it needs a body, which browsers do not send with GET or HEAD".into()));
        }
        (_, None) => {
            return Err(Obstacle(format!(
                "its body is structured {media_type}; JSON, forms, text and files can be sent"
            )));
        }
        (_, Some(kind)) => kind,
    };
    match kind {
        BodyKind::Multipart => mark_files(&mut schema, &mut encoding),
        BodyKind::Binary => as_base64(&mut schema),
        BodyKind::Text => schema["type"] = "string".into(),
        BodyKind::Json | BodyKind::Form => {}
    }
    encoding
        .retain(|_, encoding| matches!(kind, BodyKind::Form | BodyKind::Multipart) && *encoding != Encoding::default());

    let content_type = match kind {
        _ if !media_type.contains('*') => media_type,
        BodyKind::Json => "application/json".into(),
        BodyKind::Text => "text/plain".into(),
        _ => "application/octet-stream".into(),
    };
    let mut body = Body { kind, content_type, key: None, fields: Vec::new(), encoding };
    if can_spread(&schema, required, input) {
        let required = schema["required"].take();
        if let Value::Object(properties) = schema["properties"].take() {
            let add = |(name, field): (String, Value)| {
                input.add(&name, "body", field, items(&required).iter().any(|required| *required == name))
            };
            body.fields = properties.into_iter().map(add).collect();
        }
    } else {
        if schema.get("description").is_none() {
            schema["description"] = "The request's body.".into();
        }
        body.key = Some(input.add("body", "request", schema, required));
    }
    Ok(Some(body))
}

fn openapi(body: &Value, source: &Source, converter: &mut Converter) -> Result<Option<Content>, Obstacle> {
    let rank = |&(media_type, media): &(&String, &Value)| {
        let kind = kind_of(media_type, source.document.follow(&media["schema"]).unwrap_or(&Value::Null));
        (kind.is_none(), kind, essence(media_type) != "application/json")
    };
    let Some((media_type, media)) = members(&body["content"]).min_by_key(rank) else { return Ok(None) };
    let encoding = members(&media["encoding"]).map(|(name, encoding)| {
        // Of a list, or a range such as `image/*`, only a definite type can be sent.
        let listed = text(&encoding["contentType"]).and_then(|types| types.split(',').find(|one| !one.contains('*')));
        Ok((
            name.clone(),
            Encoding { content_type: listed.map(|one| one.trim().to_owned()), ..Encoding::of(encoding)? },
        ))
    });
    Ok(Some(Content {
        media_type: media_type.clone(),
        schema: described(converter.convert(&media["schema"])?, body),
        encoding: encoding.collect::<Result<_, Obstacle>>()?,
        required: flag(&body["required"]) == Some(true),
    }))
}

fn swagger(source: &Source, params: &[Declared], converter: &mut Converter) -> Result<Option<Content>, Obstacle> {
    let consumes = items(source.inherited("consumes")).iter().filter_map(Value::as_str);
    if let Some(body) = params.iter().find(|param| param.location == "body") {
        let schema = described(converter.convert(&body.fields["schema"])?, body.fields);
        let media_type = consumes.min_by_key(|media_type| {
            let kind = kind_of(media_type, &schema);
            (kind.is_none(), kind)
        });
        let media_type = media_type.unwrap_or("application/json").to_owned();
        return Ok(Some(Content { media_type, schema, encoding: IndexMap::new(), required: body.is_required() }));
    }

    let fields: Vec<_> = params.iter().filter(|param| param.location == "formData").collect();
    let (mut properties, mut required, mut encoding) = (Map::new(), Vec::new(), IndexMap::new());
    for field in &fields {
        let name = field.name.clone();
        properties.insert(name.clone(), converter.convert(field.fields)?);
        required.extend(field.is_required().then(|| name.clone()));
        encoding.insert(name, Encoding::of_collection(field.fields)?);
    }
    let consumes: Vec<_> = consumes.map(essence).collect();
    let offers = |wanted| consumes.iter().any(|media_type| media_type == wanted);
    let is_multipart =
        fields.iter().any(|field| field.fields["type"] == "file") || (offers(MULTIPART) && !offers(FORM));
    Ok((!fields.is_empty()).then(|| Content {
        media_type: if is_multipart { MULTIPART } else { FORM }.to_owned(),
        required: !required.is_empty(),
        schema: json!({ "type": "object", "properties": properties, "required": required }),
        encoding,
    }))
}

fn described(mut schema: Value, body: &Value) -> Value {
    if let Some(description) = text(&body["description"]) {
        schema["description"] = description.into();
    }
    schema
}

/// `None` where we would have to write a format such as XML ourselves.
fn kind_of(media_type: &str, schema: &Value) -> Option<BodyKind> {
    let is_structured =
        ["properties", "items", "allOf", "oneOf", "anyOf", "$ref"].iter().any(|key| schema.get(key).is_some())
            || schema["type"] == "object";
    match essence(media_type).as_str() {
        json if is_json(json) => Some(BodyKind::Json),
        FORM => Some(if schema["type"] == "string" { BodyKind::Text } else { BodyKind::Form }),
        MULTIPART => Some(BodyKind::Multipart).filter(|_| is_structured || schema.get("type").is_none()),
        "*/*" | "application/*" if is_structured => Some(BodyKind::Json),
        other if is_structured || other.starts_with("multipart/") => None,
        _ if schema["format"] == "binary" => Some(BodyKind::Binary),
        other if other.starts_with("text/") || other.ends_with("xml") || schema["type"] == "string" => {
            Some(BodyKind::Text)
        }
        _ => Some(BodyKind::Binary),
    }
}

fn can_spread(schema: &Value, is_required: bool, input: &Input) -> bool {
    let required = items(&schema["required"]);
    let is_plain = |(keyword, value): (&String, &Value)| {
        PLAIN_OBJECT.contains(&keyword.as_str()) || (keyword == "additionalProperties" && value == false)
    };
    members(schema).all(is_plain)
        && schema.get("type").is_none_or(|kind| kind == "object")
        && members(&schema["properties"]).next().is_some()
        && members(&schema["properties"]).all(|(name, _)| !input.has(name))
        && required.iter().all(|name| name.as_str().is_some_and(|name| schema["properties"].get(name).is_some()))
        // Fields alone cannot say "these are required if there is a body at all".
        && (is_required || required.is_empty())
}

/// The same value under each of a schema's branches.
fn branches(schema: &mut Value) -> impl Iterator<Item = &mut Value> {
    let keywords = schema.as_object_mut().into_iter().flatten();
    keywords.filter(|(keyword, _)| keyword.ends_with("Of")).filter_map(|(_, list)| list.as_array_mut()).flatten()
}

fn mark_files(schema: &mut Value, encoding: &mut IndexMap<String, Encoding>) {
    for (name, field) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        if let Some(media_type) = take_files(field) {
            let encoding = encoding.entry(name.clone()).or_default();
            let content_type = encoding.content_type.take().or(media_type);
            *encoding = Encoding { file: true, content_type, ..Encoding::default() };
        }
    }
    branches(schema).for_each(|branch| mark_files(branch, encoding));
}

/// If the field holds files, has it take them as base64, and returns their media type if that is known.
fn take_files(field: &mut Value) -> Option<Option<String>> {
    let media_type = field["contentMediaType"].as_str().map(str::to_owned);
    let is_raw =
        media_type.as_deref().is_some_and(|media_type| !is_json(media_type) && !media_type.starts_with("text/"));
    if field["format"] == "binary" || (is_raw && field.get("contentEncoding").is_none()) {
        as_base64(field);
        return Some(media_type.filter(|media_type| !media_type.contains('*')));
    }
    let in_branch = branches(field).filter_map(take_files).reduce(Option::or);
    in_branch.or_else(|| take_files(field.get_mut("items")?))
}

/// An agent's input is JSON, which has no bytes.
fn as_base64(schema: &mut Value) {
    let description =
        text(&schema["description"]).map_or("The file".into(), |text| text.trim_end_matches('.').to_owned());
    *schema =
        json!({ "type": "string", "contentEncoding": "base64", "description": format!("{description}, as base64.") });
}
