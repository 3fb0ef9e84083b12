//! Secrets and personal data in what an operation answers.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ptr;
use std::rc::Rc;

use machvive_audit::{Finding, Rule, Sensitive};
use serde_json::Value;

use crate::document::{Document, flag, items, members};
use crate::operation::Source;

/// How many fields of each kind a finding names.
const NAMED: usize = 4;

/// The sensitive fields of a response, as paths such as `users[].email`; one more than are named, at most.
#[derive(Debug, Default)]
pub(crate) struct Exposure {
    secrets: Vec<String>,
    personal: Vec<String>,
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
            let fix = "Switch the tool off, or have the API leave these fields out (mark them writeOnly).";
            Finding::new(rule, "/responses", format!("The response hands the agent {what}: {named}{more}."), fix)
        })
    }
}

/// What a schema has before any reference is followed, each thing with its path.
#[derive(Default)]
struct Surface<'a> {
    sensitive: Vec<(String, Sensitive)>,
    references: Vec<(String, &'a Value)>,
}

/// Scans responses, and each shared schema only once.
pub(crate) struct Scanner<'a> {
    document: &'a Document<'a>,
    surfaces: HashMap<*const Value, Rc<Surface<'a>>>,
}

impl<'a> Scanner<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, surfaces: HashMap::new() }
    }

    pub fn exposure(&mut self, source: &Source<'a>) -> Exposure {
        let bodies = source.successes().flat_map(|response| {
            let media = members(&response["content"]).filter_map(|(_, media)| source.document.follow(media).ok());
            media.chain([response]).filter_map(|body| body.get("schema").or(body.get("itemSchema")))
        });
        /// A schema is reached from an index into `trail`, by an index into that one's references.
        type ReachedBy = Option<(usize, usize)>;
        let mut queue: VecDeque<_> = bodies.map(|schema| (schema, None)).collect();
        let mut trail: Vec<(Rc<Surface>, ReachedBy)> = Vec::new();
        let mut seen = HashSet::new();
        let mut exposure = Exposure::default();
        while let Some((schema, from)) = queue.pop_front() {
            let surface = self.surface(schema);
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
        exposure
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

fn scan<'a>(document: &'a Document<'a>, schema: &'a Value, path: &mut String, surface: &mut Surface<'a>) {
    let length = path.len();
    for (keyword, value) in members(schema) {
        match keyword.as_str() {
            "$ref" => {
                let target = document.target(value).ok().flatten();
                surface.references.extend(target.map(|target| (path.clone(), target)));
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
                    scan(document, property, path, surface);
                }
            }
            _ => {}
        }
        path.truncate(length);
    }
}
