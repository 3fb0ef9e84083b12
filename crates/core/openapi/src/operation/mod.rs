//! One operation of a document, as what a tool takes and the request that it makes.

mod body;
mod input;
mod params;
mod route;
pub(crate) mod servers;

use machvive_audit::{budget, words};
use serde_json::Value;

use crate::document::{Document, flag, items, members, text};
use crate::response::{Exposure, Scanner};
use crate::schema::{Converter, Sharing};
use crate::{Obstacle, Risk, risk};
use input::Input;
pub(crate) use route::Route;

/// Where an operation stands in its document.
pub(crate) struct Source<'a> {
    pub document: &'a Document,
    pub path: &'a str,
    /// In lower case, as the document has it.
    pub method: &'a str,
    pub item: &'a Value,
    pub operation: &'a Value,
}

impl<'a> Source<'a> {
    /// A Swagger 2 field that an operation may override.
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
    pub route: Route,
    pub(crate) exposure: Exposure,
}

impl Operation {
    /// Reads an operation, and adds the size of its schemas to `bytes`.
    pub(crate) fn read<'a>(
        source: &Source<'a>,
        scanner: &mut Scanner<'a>,
        bytes: &mut usize,
    ) -> Result<Self, Obstacle> {
        if source.method == "trace" {
            return Err(Obstacle("browsers do not send TRACE requests".into()));
        }
        if !source.path.starts_with('/') {
            return Err(Obstacle("its path does not start with a slash".into()));
        }
        let mut attempt = |sharing| {
            let mut converter = Converter::new(source.document, sharing);
            let request = request(source, &mut converter);
            *bytes += converter.bytes;
            (request, converter.is_over_budget())
        };
        let (input_schema, route) = match attempt(Sharing::Inline) {
            (Err(_), true) => attempt(Sharing::Defs).0?,
            (request, _) => request?,
        };

        let operation = source.operation;
        let field = |name| text(&operation[name]).map(str::to_owned);
        let (id, title) = (field("operationId"), field("summary"));
        let label = format!("{} {}", route.method, source.path);
        let tags: Vec<_> = items(&operation["tags"]).iter().filter_map(text).map(str::to_owned).collect();
        let description = describe(operation).or_else(|| describe(source.item));
        *bytes += description.as_ref().map_or(0, String::len);
        let risk = Risk::of(source.method, source.path, id.as_deref(), description.as_deref());
        let is_guarded = risk::is_guarded(source.path, id.as_deref(), &tags);
        let exposure = scanner.exposure(source);
        Ok(Self { label, id, tags, title, description, risk, is_guarded, input_schema, route, exposure })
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
    let declared = params::declared(source)?;
    let params = params::read(source, &declared, converter, &mut input)?;
    let body = body::read(source, &declared, converter, &mut input)?;
    let own_server = |holder: &Value| servers::for_visitors(&servers::listed(&holder["servers"]));
    let route = Route {
        method: source.method.to_ascii_uppercase(),
        // Documents add a fragment to list one path twice.
        path: source.path.split('#').next().unwrap_or_default().to_owned(),
        server: own_server(source.operation).or_else(|| own_server(source.item)),
        params,
        body,
        accept: accept(source),
        confirm: None,
    };
    Ok((input.into_schema(converter.defs()?), route))
}

/// The JSON type that the operation answers with, if it has one.
fn accept(source: &Source) -> Option<String> {
    let declared = source.successes().flat_map(|response| members(&response["content"])).map(|(name, _)| name.as_str());
    let produced = items(source.inherited("produces")).iter().filter_map(Value::as_str);
    declared.chain(produced).find(|name| route::is_json(name) && !name.contains('*')).map(str::to_owned)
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
