//! Files in a request. An agent's input is JSON, which has no bytes, so it gives them as base64.

use indexmap::IndexMap;
use machvive_audit::{among, words};
use serde_json::{Value, json};

use super::route::{Encoding, FORM, essence, is_json, is_structured};
use crate::Obstacle;
use crate::document::{has_type, items, members, text};

/// A part of this name that has no type is a file.
const FILE_WORDS: &str = "file files attachment attachments image images photo photos picture avatar logo video audio
    document documents upload uploads media blob binary archive pdf";

/// Whether a schema says outright that it holds one file or several.
pub(super) fn is_binary(schema: &Value) -> bool {
    [schema, &schema["items"]]
        .iter()
        .any(|it| it["format"] == "binary" || it["format"] == "file" || it["type"] == "file")
}

/// Whether a schema or one of its fields does.
pub(super) fn has_binary(schema: &Value) -> bool {
    is_binary(schema) || members(&schema["properties"]).any(|(_, field)| is_binary(field))
}

/// Whether the server itself wants base64 or the like.
pub(super) fn is_encoded(schema: &Value) -> bool {
    schema["format"] == "byte" || schema["format"] == "base64" || schema.get("contentEncoding").is_some()
}

pub(super) fn is_text(media_type: &str) -> bool {
    let essence = essence(media_type);
    let endings = ["json", "jsonl", "/xml", "+xml", "yaml", "/graphql", "/sql"];
    essence.starts_with("text/") || essence == FORM || endings.iter().any(|ending| essence.ends_with(ending))
}

/// Whether no text can be of this type.
pub(super) fn is_media(media_type: &str) -> bool {
    let starts = ["image/", "audio/", "video/", "font/", "application/pdf", "application/zip", "application/gzip"];
    !is_text(media_type) && starts.iter().any(|start| essence(media_type).starts_with(start))
}

/// The input for a body that is one file.
pub(super) fn whole_body(schema: &Value, media_types: &[&str]) -> Value {
    if is_type_known(media_types) { base64(schema) } else { file_object(schema, media_types, false) }
}

/// Has each file of a multipart body take base64, and leaves each part one definite media type at most.
pub(super) fn mark_parts(
    schema: &mut Value,
    encodings: &mut IndexMap<String, Encoding>,
    has_json_schemas: bool,
) -> Result<(), Obstacle> {
    mark_fields(schema, encodings, has_json_schemas)?;
    for Encoding { content_type, .. } in encodings.values_mut() {
        let definite = listed(content_type.as_deref()).into_iter().find(|one| !one.contains('*'));
        *content_type = definite.map(str::to_owned);
    }
    Ok(())
}

fn mark_fields(schema: &mut Value, encodings: &mut IndexMap<String, Encoding>, modern: bool) -> Result<(), Obstacle> {
    for (name, field) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        let encoding = encodings.entry(name.clone()).or_default();
        let own_type = [&*field, &field["items"]].into_iter().find_map(|it| text(&it["contentMediaType"]));
        let declared = encoding.content_type.clone().or(own_type.map(|it| it.replace(char::is_control, "")));
        let media_types = listed(declared.as_deref());
        let part = Part {
            // OpenAPI 3.1 writes a list of files as one of items that have no type.
            is_file_if_untyped: modern && has_type(field, "array")
                || words(name).last().is_some_and(|word| among(word, FILE_WORDS))
                || media_types.iter().any(|it| !is_json(it) && essence(it) != "text/plain"),
            media_types,
        };
        let has_only_files = part.has_only_files(field);
        let is_object = |it: &Value| it.get("properties").is_some();
        if let Some(other) = part.media_types.first().filter(|it| !is_json(it) && !it.contains('*'))
            && essence(other) != "text/plain"
            && (is_object(field) || is_object(&field["items"]))
            && encoding.style.is_none()
        {
            return Err(Obstacle(format!("its part {name:?} is structured {other}; JSON, text and files can be sent")));
        }
        part.rewrite(field, has_only_files);
        if has_only_files {
            *encoding = Encoding { file: true, content_type: declared, ..Encoding::default() };
        }
    }
    branches(schema).try_for_each(|branch| mark_fields(branch, encodings, modern))
}

/// What is known of a part beside its schema.
struct Part<'a> {
    media_types: Vec<&'a str>,
    is_file_if_untyped: bool,
}

impl Part<'_> {
    fn is_file(&self, schema: &Value) -> bool {
        if schema["format"] == "binary" || schema["format"] == "file" {
            return !has_type(schema, "array");
        }
        let is_raw = self.media_types.iter().any(|media_type| !is_text(media_type));
        let is_bare_object = has_type(schema, "object") && schema.get("properties").is_none();
        match is_untyped(schema) {
            _ if is_encoded(schema) => false,
            true => self.is_file_if_untyped,
            false => is_raw && (has_type(schema, "string") || is_bare_object),
        }
    }

    fn has_only_files(&self, schema: &Value) -> bool {
        let branches = ["anyOf", "oneOf", "allOf"].into_iter().flat_map(|keyword| items(&schema[keyword]));
        let mut inner = branches.filter(|branch| branch["type"] != "null").chain(schema.get("items")).peekable();
        self.is_file(schema) || inner.peek().is_some() && inner.all(|inner| self.has_only_files(inner))
    }

    /// Where a part may also be a text, such as a URL, only an object can stand for a file.
    fn rewrite(&self, schema: &mut Value, has_only_files: bool) {
        if self.is_file(schema) {
            let object = file_object(schema, &self.media_types, true);
            *schema = match has_only_files && is_type_known(&self.media_types) {
                true => json!({ "description": object["description"], "anyOf": [object, base64(&Value::Null)] }),
                false => object,
            };
            if let Some(object) = schema.pointer_mut("/anyOf/0").and_then(Value::as_object_mut) {
                object.shift_remove("description");
            }
        } else if is_untyped(schema) && schema.is_object() {
            schema["$comment"] = "Give a file as {\"filename\": …, \"base64\": …}.".into();
        } else {
            branches(schema).for_each(|branch| self.rewrite(branch, has_only_files));
            schema.get_mut("items").into_iter().for_each(|item| self.rewrite(item, has_only_files));
        }
    }
}

fn is_untyped(schema: &Value) -> bool {
    !is_structured(schema) && ["type", "enum", "const"].iter().all(|keyword| schema.get(keyword).is_none())
}

/// The same value under each of a schema's branches.
fn branches(schema: &mut Value) -> impl Iterator<Item = &mut Value> {
    let keywords = schema.as_object_mut().into_iter().flatten();
    let lists = keywords.filter(|(keyword, _)| ["anyOf", "oneOf", "allOf"].contains(&keyword.as_str()));
    lists.filter_map(|(_, list)| list.as_array_mut()).flatten()
}

fn listed(media_types: Option<&str>) -> Vec<&str> {
    media_types.into_iter().flat_map(|list| list.split(',')).map(str::trim).filter(|one| !one.is_empty()).collect()
}

/// Whether a file can be labelled without asking the agent what it is.
fn is_type_known(media_types: &[&str]) -> bool {
    media_types.iter().any(|one| ["*/*", "application/*", "application/octet-stream"].contains(one))
        || media_types.len() < 2 && media_types.iter().all(|one| !one.contains('*'))
}

fn base64(schema: &Value) -> Value {
    let description = text(&schema["description"]).map_or("The file", |text| text.trim_end_matches('.'));
    json!({ "type": "string", "contentEncoding": "base64", "description": format!("{description}, as base64.") })
}

fn file_object(schema: &Value, media_types: &[&str], has_name: bool) -> Value {
    let mut content_type = json!({ "type": "string", "description": "Its media type." });
    if !is_type_known(media_types) {
        content_type["description"] = format!("Its media type: {}.", media_types.join(" or ")).into();
    }
    let mut properties = json!({ "base64": base64(&Value::Null), "contentType": content_type });
    if has_name {
        properties["filename"] = json!({ "type": "string", "description": "Its name, with the extension." });
    }
    let required =
        [Some("base64"), has_name.then_some("filename"), (!is_type_known(media_types)).then_some("contentType")];
    json!({
        "type": "object",
        "description": text(&schema["description"]).unwrap_or("A file."),
        "properties": properties,
        "required": required.into_iter().flatten().collect::<Value>(),
    })
}
