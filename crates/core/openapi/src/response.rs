//! Secrets and personal data in what an operation answers.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ptr;
use std::rc::Rc;

use machvive_audit::{Finding, Rule, Sensitive, among};
use machvive_mask::{Masker, Scope, is_secret_name};
use serde_json::{Value, json};

use crate::document::{Document, flag, items, members};
use crate::operation::Source;

/// How many fields of each kind a finding names.
const NAMED: usize = 4;
/// The members that hold what their object's name says. Its others, such as a user name, only tell of it.
const CONTENTS: &str = "value key code hash data text raw plaintext current";

/// The sensitive fields of a response, as paths such as `users[].email`; one more than are named, at most.
#[derive(Debug, Default)]
pub(crate) struct Exposure {
    secrets: Vec<String>,
    personal: Vec<String>,
    /// A reference could not be followed, so there may be more.
    pub is_partial: bool,
}

impl Exposure {
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let kinds = [
            (Rule::SecretInResponse, "secrets", &self.secrets),
            (Rule::PersonalDataInResponse, "personal data", &self.personal),
        ];
        kinds.into_iter().filter(|(.., fields)| !fields.is_empty()).map(|(rule, what, fields)| {
            let more = if fields.len() > NAMED { " and more" } else { "" };
            let named = fields[..fields.len().min(NAMED)].join(", ");
            let fix = "Have the API leave these fields out, and mark them writeOnly. If they are harmless, add this rule \
                to the tool's \"rulesOff\".";
            Finding::new(rule, "/responses", format!("The response hands the agent {what}: {named}{more}."), fix)
        })
    }
}

/// What a schema has before any reference is followed, each thing with its path.
#[derive(Default)]
struct Surface<'a> {
    sensitive: Vec<(String, Sensitive)>,
    references: Vec<(String, &'a Value)>,
    has_broken_reference: bool,
}

/// Scans responses, and each shared schema only once.
pub(crate) struct Scanner<'a> {
    document: &'a Document<'a>,
    surfaces: HashMap<*const Value, Rc<Surface<'a>>>,
    secret_names: HashMap<String, bool>,
}

impl<'a> Scanner<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, surfaces: HashMap::new(), secret_names: HashMap::new() }
    }

    pub fn exposure(&mut self, source: &Source<'a>) -> Exposure {
        let follow = |(_, body): (_, &'a Value)| source.document.follow(body).ok();
        let written = members(&source.operation["responses"]).filter(|(status, _)| status.starts_with('2'));
        let media: Vec<_> = source.successes().flat_map(|response| members(&response["content"])).map(follow).collect();
        let is_partial = written.map(follow).chain(media.iter().copied()).any(|body| body.is_none());
        let bodies: Vec<_> = media.into_iter().flatten().chain(source.successes()).collect();
        let mut exposure = Exposure { is_partial, ..Exposure::default() };
        let schemas = bodies.iter().filter_map(|body| body.get("schema").or(body.get("itemSchema")));
        /// A schema is reached from an index into `trail`, by an index into that one's references.
        type ReachedBy = Option<(usize, usize)>;
        let mut queue: VecDeque<_> = schemas.map(|schema| (schema, None)).collect();
        let mut trail: Vec<(Rc<Surface>, ReachedBy)> = Vec::new();
        let mut seen = HashSet::new();
        while let Some((schema, from)) = queue.pop_front() {
            let surface = self.surface(schema);
            exposure.is_partial |= surface.has_broken_reference;
            for (path, kind) in &surface.sensitive {
                let fields = if *kind == Sensitive::Secret { &mut exposure.secrets } else { &mut exposure.personal };
                if fields.len() <= NAMED {
                    let steps = std::iter::successors(from, |&(at, _): &(usize, usize)| trail[at].1);
                    let whole = steps
                        .fold(path.clone(), |rest, (at, step)| format!("{}{rest}", trail[at].0.references[step].0));
                    let whole = whole.trim_start_matches('.').to_owned();
                    fields.extend((!fields.contains(&whole)).then_some(whole));
                }
            }
            let unseen = surface.references.iter().enumerate().filter(|(_, (_, to))| seen.insert(ptr::from_ref(*to)));
            queue.extend(unseen.map(|(step, &(_, to))| (to, Some((trail.len(), step)))));
            trail.push((surface, from));
        }
        if exposure.secrets.is_empty() {
            let mut examples = bodies.iter().flat_map(|body| examples(source.document, body));
            exposure.secrets.extend(examples.find_map(|example| self.secret_in(example)));
        }
        exposure
    }

    /// The path of a secret in an example. Many documents have no schema, or one that leaves fields out.
    fn secret_in(&mut self, example: &Value) -> Option<String> {
        let inside = |step: &str, rest: String| format!("{step}{}{rest}", if rest.starts_with('[') { "" } else { "." });
        match example {
            Value::Array(items) => items.iter().find_map(|item| self.secret_in(item)).map(|rest| inside("[]", rest)),
            Value::Object(members) => members.iter().find_map(|(name, value)| match value {
                Value::String(text) => (!text.is_empty() && self.is_secret(name)).then(|| name.clone()),
                value => self.secret_in(value).map(|rest| inside(name, rest)),
            }),
            Value::String(text) if text.trim_start().starts_with(['{', '[']) => {
                self.secret_in(&serde_json::from_str(text).ok()?)
            }
            _ => None,
        }
    }

    fn is_secret(&mut self, name: &str) -> bool {
        self.secret_names.get(name).copied().unwrap_or_else(|| {
            let is_secret = Sensitive::of_field(name, &Value::Null) == Some(Sensitive::Secret);
            self.secret_names.insert(name.to_owned(), is_secret);
            is_secret
        })
    }

    fn surface(&mut self, schema: &'a Value) -> Rc<Surface<'a>> {
        let scan = || {
            let mut surface = Surface::default();
            scan(self.document, schema, &mut String::new(), &mut surface);
            Rc::new(surface)
        };
        Rc::clone(self.surfaces.entry(ptr::from_ref(schema)).or_insert_with(scan))
    }
}

/// The examples of a media type, or of a Swagger 2 response.
fn examples<'a>(document: &'a Document<'a>, body: &'a Value) -> impl Iterator<Item = &'a Value> {
    let named = members(&body["examples"]).filter_map(|(_, example)| document.follow(example).ok());
    let named = named.map(|example| example.get("value").or(example.get("dataValue")).unwrap_or(example));
    // A schema with properties may serve requests too, and its example with it.
    let of_schema = body["schema"].get("example").filter(|_| body["schema"].get("properties").is_none());
    named.chain(body.get("example")).chain(of_schema)
}

/// A text that is a secret only by its object's name, as in `apiKey.value`.
fn secret_member<'a>(document: &'a Document<'a>, name: &str, object: &'a Value) -> Option<&'a String> {
    let is_secret = |(member, schema): &(&String, &'a Value)| {
        let schema = document.follow(schema).unwrap_or(schema);
        let is_free_text = schema["type"] == "string" && schema.get("enum").is_none();
        is_free_text
            && among(&member.to_lowercase(), CONTENTS)
            && flag(&schema["writeOnly"]) != Some(true)
            && would_mask(&[name, member])
    };
    let properties = object.get("properties").filter(|_| is_secret_name(name))?;
    members(properties).find(is_secret).map(|(member, _)| member)
}

/// Whether the masker would hide a random text at this path of field names.
pub(crate) fn would_mask(path: &[&str]) -> bool {
    let text = path.iter().rfold(json!("k8Zq3vT1xW9pL4mN7bR2c5Yh"), |inner, name| json!({ *name: inner })).to_string();
    Masker::new([0; 16]).mask_json(&text, &mut Scope::default()) != text
}

fn scan<'a>(document: &'a Document<'a>, schema: &'a Value, path: &mut String, surface: &mut Surface<'a>) {
    let length = path.len();
    for (keyword, value) in members(schema) {
        match keyword.as_str() {
            "$ref" => {
                let target = document.target(value);
                surface.has_broken_reference |= target.is_err();
                surface.references.extend(target.ok().flatten().map(|target| (path.clone(), target)));
            }
            "allOf" | "anyOf" | "oneOf" => items(value).iter().for_each(|part| scan(document, part, path, surface)),
            "then" | "else" => scan(document, value, path, surface),
            "items" | "prefixItems" | "additionalProperties" => {
                path.push_str(if keyword == "additionalProperties" { ".*" } else { "[]" });
                items(value).iter().chain([value]).for_each(|item| scan(document, item, path, surface));
            }
            "properties" | "patternProperties" => {
                for (name, property) in members(value) {
                    let resolved = document.follow(property).unwrap_or(property);
                    if [property, resolved].iter().any(|schema| flag(&schema["writeOnly"]) == Some(true)) {
                        continue;
                    }
                    path.truncate(length);
                    path.extend([".", name]);
                    surface.sensitive.extend(Sensitive::of_field(name, resolved).map(|kind| (path.clone(), kind)));
                    let inside = secret_member(document, name, resolved);
                    surface.sensitive.extend(inside.map(|member| (format!("{path}.{member}"), Sensitive::Secret)));
                    scan(document, property, path, surface);
                }
            }
            _ => {}
        }
        path.truncate(length);
    }
}
