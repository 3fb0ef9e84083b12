//! The keys, tokens and cookies that an operation takes. The page supplies them, never the agent.

use std::fmt;

use machvive_audit::words;
use serde::Serialize;
use serde_json::Value;

use super::Source;
use super::params::Declared;
use super::route::is_token;
use crate::Obstacle;
use crate::document::{choice, items, members, text};

const AUTHORIZATION: &str = "Authorization";

/// Where a request carries one secret.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Credential {
    /// Its name in `securitySchemes`, under which the page configures it.
    pub scheme: String,
    /// `header`, `query` or `cookie`.
    #[serde(rename = "in")]
    pub location: &'static str,
    pub name: String,
    /// What goes before the value, such as `Bearer`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
}

impl Credential {
    /// `None` for a scheme that leaves no mark on the request, such as mutual TLS.
    fn of(scheme: &str, fields: &Value) -> Result<Option<Self>, Obstacle> {
        let kinds = ["apiKey", "http", "basic", "oauth2", "openIdConnect"];
        let (location, name, prefix) = match choice(fields, "type", &kinds).unwrap_or_default() {
            None => return Ok(None),
            Some("apiKey") => {
                let location = choice(fields, "in", &["header", "query", "cookie"])?.unwrap_or("header");
                let name = text(&fields["name"]).filter(|name| location != "header" || is_token(name));
                let unnamed = || Obstacle(format!("its security scheme {scheme:?} has no usable \"name\""));
                (location, name.ok_or_else(unnamed)?, None)
            }
            Some("basic") => ("header", AUTHORIZATION, Some("Basic")),
            Some("http") => match text(&fields["scheme"]).unwrap_or("Bearer") {
                basic if basic.eq_ignore_ascii_case("basic") => ("header", AUTHORIZATION, Some("Basic")),
                bearer if bearer.eq_ignore_ascii_case("bearer") => ("header", AUTHORIZATION, Some("Bearer")),
                other => ("header", AUTHORIZATION, Some(other)),
            },
            Some(_) => ("header", AUTHORIZATION, Some("Bearer")),
        };
        Ok(Some(Self { scheme: scheme.to_owned(), location, name: name.to_owned(), prefix: prefix.map(str::to_owned) }))
    }

    fn is(&self, param: &Declared) -> bool {
        self.location == param.location
            && (self.name == param.name || self.location == "header" && self.name.eq_ignore_ascii_case(&param.name))
    }
}

impl fmt::Display for Credential {
    /// Where it goes, such as `header Authorization: Bearer`.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.location, self.name)?;
        self.prefix.iter().try_for_each(|prefix| write!(formatter, ": {prefix}"))
    }
}

/// The operation's credentials. It takes out of `params` those that only repeat one, or that are one.
pub(super) fn take(source: &Source, params: &mut Vec<Declared>) -> Result<Vec<Credential>, Obstacle> {
    let root = source.document.root();
    let schemes = root.get("securityDefinitions").unwrap_or(&root["components"]["securitySchemes"]);
    let defined = |scheme: &str| Credential::of(scheme, source.document.follow(&schemes[scheme])?);

    let mut credentials = Vec::new();
    for (scheme, _) in items(source.inherited("security")).iter().flat_map(members) {
        credentials.extend(defined(scheme)?.filter(|credential| !credentials.contains(credential)));
    }
    let all: Vec<_> = members(schemes).filter_map(|(scheme, _)| defined(scheme).ok()?).collect();
    params.retain(|param| {
        let is_known = |credentials: &[Credential]| credentials.iter().any(|credential| credential.is(param));
        if !is_known(&credentials) {
            credentials.extend(all.iter().filter(|credential| credential.is(param)).cloned());
        }
        if !is_known(&credentials) {
            credentials.extend(implied(param));
        }
        !is_known(&credentials)
    });
    Ok(credentials)
}

/// The credential that a document declares only as a param.
fn implied(param: &Declared) -> Option<Credential> {
    let is_credential = match param.location {
        "header" => param.name.eq_ignore_ascii_case(AUTHORIZATION),
        "cookie" => !param.is_required() || is_session_cookie(&param.name),
        _ => false,
    };
    let name = || param.name.clone();
    is_credential.then(|| Credential { scheme: name(), location: param.location, name: name(), prefix: None })
}

/// The browser has these by itself.
fn is_session_cookie(name: &str) -> bool {
    let name = words(name).concat();
    ["sess", "sid", "token", "auth", "csrf", "xsrf", "jwt"].iter().any(|part| name.contains(part))
}
