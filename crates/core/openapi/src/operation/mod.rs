//! One operation of a document, as what a tool takes and the request that it makes.

mod answer;
mod body;
mod input;
mod params;
mod path;
mod route;
mod security;
pub(crate) mod servers;
mod uploads;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use machvive_audit::{budget, words};
use serde_json::Value;

use crate::document::{Document, flag, items, members, text};
use crate::response::{Exposure, Scanner};
use crate::schema::{Converter, Families, Purpose};
use crate::{Obstacle, Risk, risk};
use input::Input;
use route::BodyKind;
pub use route::Route;
pub use security::Credential;

/// Where an operation stands in its document.
pub(crate) struct Source<'a> {
    pub document: &'a Document<'a>,
    pub path: &'a str,
    /// In lower case.
    pub method: String,
    pub item: &'a Value,
    pub operation: &'a Value,
}

impl<'a> Source<'a> {
    /// `GET /pets/{id}`.
    pub fn label(&self) -> String {
        format!("{} {}", self.method.to_ascii_uppercase(), self.path)
    }

    /// A field of the document that an operation may override.
    fn inherited(&self, field: &str) -> &'a Value {
        self.operation.get(field).unwrap_or(&self.document.root()[field])
    }

    /// The responses that a tool hands to the agent.
    pub fn successes(&self) -> impl Iterator<Item = &'a Value> {
        let responses = &self.operation["responses"];
        let mut successes = members(responses).filter(|(status, _)| status.starts_with('2')).peekable();
        let fallback = responses.get("default").filter(|_| successes.peek().is_none());
        let document = self.document;
        successes.map(|(_, response)| response).chain(fallback).filter_map(|response| document.follow(response).ok())
    }
}

/// An operation that a tool can perform.
#[derive(Debug)]
pub struct Operation {
    /// `GET /pets/{id}`.
    pub label: String,
    pub id: Option<String>,
    pub tags: Vec<String>,
    pub title: Option<String>,
    /// `None` where the document has neither a summary nor a description.
    pub description: Option<String>,
    pub risk: Risk,
    /// Whether it is an auth or admin route.
    pub is_guarded: bool,
    pub input_schema: Value,
    /// Describes the answer, where the document describes its body.
    pub output_schema: Option<Arc<Value>>,
    /// Its own servers as the document lists them, local ones included. Most operations have none.
    pub servers: Vec<String>,
    pub route: Route,
    pub(crate) exposure: Exposure,
}

impl Operation {
    /// Reads an operation, and adds the size of its schemas to `bytes`.
    pub(crate) fn read<'a>(
        source: &Source<'a>,
        families: &Families<'a>,
        scanner: &mut Scanner<'a>,
        outlines: &mut answer::Outlines,
        bytes: &AtomicUsize,
    ) -> Result<Self, Obstacle> {
        if ["trace", "track", "connect"].contains(&&*source.method) || !route::is_token(&source.method) {
            return Err(Obstacle(format!("browsers do not send {} requests", source.method.to_ascii_uppercase())));
        }
        let servers = servers::own(source)?;
        let mut purposes = Purpose::REQUESTS.into_iter().peekable();
        let (input_schema, mut route) = loop {
            let mut converter = Converter::new(source.document, families, purposes.next().unwrap_or_default());
            let request = request(source, &mut converter);
            bytes.fetch_add(converter.bytes, Relaxed);
            if request.is_ok() || !converter.is_over_budget() || purposes.peek().is_none() {
                break request?;
            }
        };
        route.server = servers::for_visitors(&servers);
        let output_schema = answer::schema(source, families, outlines, bytes);

        let operation = source.operation;
        let field = |name| text(&operation[name]).map(str::to_owned);
        let (id, title) = (field("operationId"), field("summary"));
        let label = source.label();
        let tags: Vec<_> = items(&operation["tags"]).iter().filter_map(text).map(str::to_owned).collect();
        let description = describe(operation).or_else(|| describe(source.item));
        bytes.fetch_add(description.as_ref().map_or(0, String::len), Relaxed);
        let risk = Risk::of(&source.method, source.path, id.as_deref(), description.as_deref());
        let is_guarded = risk::is_guarded(source.path, id.as_deref(), &tags);
        let exposure = scanner.exposure(source);
        Ok(Self {
            label,
            id,
            tags,
            title,
            description,
            risk,
            is_guarded,
            input_schema,
            output_schema,
            servers,
            route,
            exposure,
        })
    }

    /// The document's description, or else what its id and route say.
    pub fn description_or_route(&self) -> String {
        self.description.clone().unwrap_or_else(|| match &self.id {
            Some(id) => format!("Calls {} ({}).", self.label, words(id).join(" ")),
            None => format!("Calls {}.", self.label),
        })
    }
}

fn request(source: &Source, converter: &mut Converter) -> Result<(Value, Route), Obstacle> {
    let mut input = Input::default();
    let mut declared = params::declared(source)?;
    let auth = security::take(source, &mut declared)?;
    let path = path::Template::read(source.path, &declared)?;
    let params = params::read(source, &path, &declared, converter, &mut input)?;
    let body = body::read(source, &declared, converter, &mut input)?;
    let route = Route {
        method: source.method.to_ascii_uppercase(),
        path: path.text,
        params,
        body,
        auth,
        accept: answer::accept(source, &declared),
        answer_headers: answer::headers(source),
        ..Route::default()
    };
    let defs = converter.defs()?;
    if route.body.as_ref().is_some_and(|body| body.kind == BodyKind::Multipart)
        && converter.shares_all()
        && defs.values().any(uploads::has_binary)
    {
        return Err(Obstacle("its multipart body is too large for its files to be told from its text".into()));
    }
    Ok((input.into_schema(defs), route))
}

/// The summary and the first paragraph, then further paragraphs while they fit the budget.
fn describe(operation: &Value) -> Option<String> {
    let details = text(&operation["description"]).unwrap_or_default().replace("\r\n", "\n");
    let mut paragraphs = details.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty());
    let summary = text(&operation["summary"]).filter(|summary| !details.starts_with(summary.trim_end_matches('.')));
    let mut description = match (summary, paragraphs.next()) {
        (Some(summary), Some(first)) if summary.ends_with(char::is_alphanumeric) => format!("{summary}. {first}"),
        (Some(summary), Some(first)) => format!("{summary} {first}"),
        (Some(only), None) | (None, Some(only)) => only.to_owned(),
        (None, None) => return None,
    };
    for paragraph in paragraphs {
        if description.chars().count() + 2 + paragraph.chars().count() > budget::DESCRIPTION {
            break;
        }
        description.extend(["\n\n", paragraph]);
    }
    if flag(&operation["deprecated"]) == Some(true) {
        description.push_str(" (Deprecated.)");
    }
    Some(description)
}
