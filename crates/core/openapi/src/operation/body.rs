//! An operation's request body.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::input::Input;
use super::params::{Declared, fixed_header};
use super::route::{Body, BodyKind, Encoding, FORM, essence, is_json, is_structured};
use super::{Source, uploads};
use crate::Obstacle;
use crate::document::{flag, has_type, items, members, text};
use crate::schema::Converter;

const MULTIPART: &str = "multipart/form-data";
/// A schema with no other keywords says nothing that its properties do not.
const PLAIN_OBJECT: [&str; 7] = ["type", "properties", "required", "title", "description", "examples", "deprecated"];

/// A body as any version of OpenAPI declares it.
struct Content {
    media_type: String,
    /// Every media type that the operation takes.
    offered: Vec<String>,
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
    let Some(Content { media_type, offered, mut schema, mut encoding, required }) = content else { return Ok(None) };
    let kind = match (&*source.method, kind_of(&media_type, &schema)) {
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
        BodyKind::Multipart => uploads::mark_parts(&mut schema, &mut encoding, source.document.has_json_schemas())?,
        BodyKind::Binary => {
            let is_binary = |media_type: &&str| kind_of(media_type, &schema) == Some(BodyKind::Binary);
            let media_types: Vec<_> = offered.iter().map(String::as_str).filter(is_binary).collect();
            schema = uploads::whole_body(&schema, &media_types);
        }
        BodyKind::Text if schema.get("type").is_none() => schema["type"] = "string".into(),
        BodyKind::Json | BodyKind::Form | BodyKind::Text => {}
    }
    encoding
        .retain(|_, encoding| matches!(kind, BodyKind::Form | BodyKind::Multipart) && *encoding != Encoding::default());

    let content_type = match kind {
        BodyKind::Binary if !media_type.contains('*') => media_type,
        _ if !media_type.contains('*') => in_utf8(&media_type),
        BodyKind::Json => "application/json".into(),
        BodyKind::Text => "text/plain".into(),
        _ => "application/octet-stream".into(),
    };
    let mut body = Body { kind, content_type, key: None, fields: Vec::new(), encoding };
    if kind != BodyKind::Binary && can_spread(&schema, required, input) {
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

/// A browser sends text as UTF-8, whichever charset the document names.
fn in_utf8(media_type: &str) -> String {
    let names_other = |part: &str| part.starts_with("charset") && !part.contains("utf-8");
    let parts = media_type.split(';');
    let parts = parts.map(|part| if names_other(&part.trim().to_ascii_lowercase()) { " charset=utf-8" } else { part });
    parts.collect::<Vec<_>>().join(";")
}

fn openapi(body: &Value, source: &Source, converter: &mut Converter) -> Result<Option<Content>, Obstacle> {
    let follow = |value| source.document.follow(value).unwrap_or(&Value::Null);
    let offers_multipart = members(&body["content"]).any(|(media_type, _)| essence(media_type) == MULTIPART);
    let rank = |&(media_type, media): &(&String, _)| {
        let schema = follow(&follow(media)["schema"]);
        let kind = kind_of(media_type, schema);
        // Frameworks list JSON beside multipart even where a field is a file, which JSON cannot carry.
        let loses_file = offers_multipart
            && kind != Some(BodyKind::Multipart)
            && members(&schema["properties"]).any(|(_, field)| uploads::is_binary(follow(field)));
        (kind.is_none(), loses_file, kind, essence(media_type) != "application/json")
    };
    let Some((media_type, media)) = members(&body["content"]).min_by_key(rank) else { return Ok(None) };
    let media = source.document.follow(media)?;
    let schema = described(converter.convert(&media["schema"])?, body);
    let encoding = members(&media["encoding"]).map(|(name, encoding)| {
        if let Some((header, _)) =
            members(&encoding["headers"]).find(|(_, it)| flag(&follow(it)["required"]) == Some(true))
        {
            return Err(Obstacle(format!("its part {name:?} needs the header {header:?}, which cannot be sent")));
        }
        let content_type = text(&encoding["contentType"]).map(|types| types.replace(char::is_control, ""));
        Ok((name.clone(), Encoding { content_type, ..Encoding::of(encoding, &schema["properties"][name])? }))
    });
    Ok(Some(Content {
        media_type: media_type.clone(),
        offered: members(&body["content"]).map(|(media_type, _)| media_type.clone()).collect(),
        encoding: encoding.collect::<Result<_, Obstacle>>()?,
        schema,
        required: flag(&body["required"]) == Some(true),
    }))
}

fn swagger(source: &Source, params: &[Declared], converter: &mut Converter) -> Result<Option<Content>, Obstacle> {
    let consumes = items(source.inherited("consumes")).iter().filter_map(Value::as_str);
    let consumes = consumes.chain(fixed_header(params, "Content-Type"));
    if let Some(body) = params.iter().find(|param| param.location == "body") {
        let schema = described(converter.convert(&body.fields["schema"])?, body.fields);
        let offered = consumes.clone().map(str::to_owned).collect();
        let media_type = consumes.min_by_key(|media_type| {
            let kind = kind_of(media_type, &schema);
            (kind.is_none(), kind)
        });
        let media_type = media_type.unwrap_or("application/json").to_owned();
        return Ok(Some(Content {
            media_type,
            offered,
            schema,
            encoding: IndexMap::new(),
            required: body.is_required(),
        }));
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
    let is_multipart = properties.values().any(uploads::is_binary) || (offers(MULTIPART) && !offers(FORM));
    Ok((!fields.is_empty()).then(|| Content {
        media_type: if is_multipart { MULTIPART } else { FORM }.to_owned(),
        offered: Vec::new(),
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
    let (is_structured, is_string) = (is_structured(schema), has_type(schema, "string"));
    match essence(media_type).as_str() {
        json if is_json(json) => Some(BodyKind::Json),
        FORM => Some(if is_string { BodyKind::Text } else { BodyKind::Form }),
        MULTIPART => Some(BodyKind::Multipart).filter(|_| is_structured || schema.get("type").is_none()),
        "*/*" | "application/*" if is_structured => Some(BodyKind::Json),
        other if is_structured || other.starts_with("multipart/") => None,
        _ if schema["format"] == "binary" || schema["type"] == "file" => Some(BodyKind::Binary),
        other if uploads::is_text(other) || uploads::is_encoded(schema) => Some(BodyKind::Text),
        other if is_string && !uploads::is_media(other) => Some(BodyKind::Text),
        "*/*" | "application/*" if schema.get("type").is_some() => Some(BodyKind::Json),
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
