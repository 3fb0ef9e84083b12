//! What an operation answers: its media type, its headers and its `outputSchema`.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexSet;
use machvive_audit::{Sensitive, among, words};
use serde_json::{Value, json};

use super::Source;
use super::params::{Declared, fixed_header};
use super::route::{essence, is_json, is_token};
use crate::document::{Id, id, items, members};
use crate::schema::{Converter, Families, Purpose};

/// A header with one of these words is about the transport, or changes with each call, which would fail every replay.
const NOISE: &str = "access cache connection content cookie correlation date encoding expires limit policy pragma
    ratelimit request security server trace vary";
/// The request module passes these on by itself.
const ALWAYS: &str = "location link retry-after";

/// The output schemas so far and their sizes, by the bodies that they describe. Many operations answer alike.
pub(crate) type Outlines = HashMap<Vec<Id>, (Option<Arc<Value>>, usize)>;

/// The media type to ask for: the one that the document demands, else the JSON that the operation answers with.
pub(super) fn accept(source: &Source, params: &[Declared]) -> Option<String> {
    let declared = source.successes().flat_map(|response| members(&response["content"])).map(|(name, _)| name.as_str());
    let produced = items(source.inherited("produces")).iter().filter_map(Value::as_str);
    let json = declared.chain(produced).find(|name| is_json(name) && !name.contains('*'));
    let fixed = fixed_header(params, "Accept").filter(|fixed| json.is_none() || is_json(fixed));
    fixed.or(json).map(str::to_owned)
}

/// The documented headers that tell an agent something, such as `X-Total-Count` and `ETag`, in lower case.
pub(super) fn headers(source: &Source) -> Vec<String> {
    let tells = |name: &String| {
        let words = words(name);
        is_token(name)
            && !among(name, ALWAYS)
            && !words.iter().any(|word| among(word, NOISE) || word.starts_with("auth"))
            && Sensitive::of_field(name, &json!({ "type": "string" })) != Some(Sensitive::Secret)
    };
    let names = source.successes().flat_map(|response| members(&response["headers"]));
    names.map(|(name, _)| name.to_ascii_lowercase()).collect::<IndexSet<_>>().into_iter().filter(tells).collect()
}

/// Describes the request module's answer. `None` unless the document describes each successful body as JSON.
pub(super) fn schema<'a>(
    source: &Source<'a>,
    families: &Families<'a>,
    outlines: &mut Outlines,
    bytes: &AtomicUsize,
) -> Option<Arc<Value>> {
    let mut described = Vec::new();
    for response in source.successes() {
        let schema = match members(&response["content"]).next() {
            Some(_) => {
                let json = members(&response["content"]).find(|(media_type, _)| is_json(media_type));
                let any = || members(&response["content"]).find(|(media_type, _)| essence(media_type) == "*/*");
                source.document.follow(json.or_else(any)?.1).ok()?.get("schema")?
            }
            None => {
                let Some(schema) = response.get("schema") else { continue };
                let produced = items(source.inherited("produces"));
                let may_be_json = |it: &Value| it.as_str().is_some_and(|it| is_json(it) || it == "*/*");
                (produced.is_empty() || produced.iter().any(may_be_json)).then_some(schema)?
            }
        };
        described.extend((!described.contains(&schema)).then_some(schema));
    }
    let named = |&schema: &&'a Value| {
        if members(schema).count() == 1 { source.document.follow(schema).unwrap_or(schema) } else { schema }
    };
    let key = described.iter().map(named).map(id).collect();
    let (outline, size) = outlines.entry(key).or_insert_with(|| {
        let mut converter = Converter::new(source.document, families, Purpose::for_answer(source.document, &described));
        (outline(&mut converter, &described).map(Arc::new), converter.bytes)
    });
    bytes.fetch_add(*size, Relaxed);
    outline.clone()
}

fn outline(converter: &mut Converter, described: &[&Value]) -> Option<Value> {
    let bodies: Result<Vec<_>, _> = described.iter().map(|schema| converter.convert(schema)).collect();
    let mut bodies = bodies.ok()?;
    let says_nothing = |body: &Value| body["format"] == "binary" || members(body).next().is_none();
    if bodies.is_empty() || bodies.iter().any(says_nothing) {
        return None;
    }
    let mut answer = json!({
        "type": "object",
        "properties": { "status": { "type": "integer" }, "headers": { "type": "object" } },
        "required": ["status"],
    });
    answer["properties"]["body"] = if bodies.len() == 1 { bodies.remove(0) } else { json!({ "anyOf": bodies }) };
    Some(answer)
}
