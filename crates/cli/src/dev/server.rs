//! The dashboard's HTTP interface, for its own page alone.

use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use machvive_openapi::dashboard::{FORWARD_ANSWER, FORWARD_REQUEST};
use machvive_openapi::emit::{Language, request_module};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tiny_http::{Header, Method, Request, Server};

use super::catalog::Catalog;
use super::forward::{Forwarder, MAX_BODY_BYTES};

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";
const ALWAYS: [(&str, &str); 4] = [
    ("Content-Security-Policy", "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

pub struct Dashboard {
    pub port: u16,
    pub parts: PathBuf,
    pub catalog: Mutex<Catalog>,
    pub forwarder: Forwarder,
}

impl Dashboard {
    /// Answers until the process ends.
    pub fn serve(&self, server: &Server) {
        std::thread::scope(|threads| {
            for mut request in server.incoming_requests() {
                // A slow API must not hold up the page.
                threads.spawn(move || {
                    let response = match self.is_our_page(&request) {
                        true => self.answer(&mut request).unwrap_or_else(|error| refusal(400, &format!("{error:#}"))),
                        false => refusal(403, "only the dashboard's own page may use this server"),
                    };
                    // An error here means that the page has gone.
                    let _ = request.respond(ALWAYS.into_iter().fold(response, with_header));
                });
            }
        });
    }

    /// The host keeps out a name that has been pointed at loopback; the origin keeps out other sites.
    fn is_our_page(&self, request: &Request) -> bool {
        let host = header(request, "Host").unwrap_or_default();
        let is_our_host = ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port));
        let is_our_origin = match header(request, "Origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => *request.method() == Method::Get,
        };
        let is_foreign = header(request, "Sec-Fetch-Site").is_some_and(|site| !matches!(site, "same-origin" | "none"));
        let follows_link = request.url() == "/" && header(request, "Sec-Fetch-Dest") == Some("document");
        is_our_host && is_our_origin && (!is_foreign || follows_link)
    }

    fn answer(&self, request: &mut Request) -> Result<Response> {
        let path = request.url().split('?').next().unwrap_or_default().to_owned();
        let segments: Vec<_> = path.split('/').skip(1).collect();
        Ok(match (request.method(), segments.as_slice()) {
            (Method::Get, [""]) => content("text/html; charset=utf-8", include_str!("page.html")),
            (Method::Get, ["favicon.ico"]) => content(TEXT, "").with_status_code(204),
            (Method::Get, ["parts", part @ ("dashboard.js" | "validator.js")]) => {
                content(SCRIPT, std::fs::read(self.parts.join(part)).with_context(|| format!("cannot read {part}"))?)
            }
            (Method::Get, ["request.js"]) => content(SCRIPT, request_module("", Language::JavaScript)),
            (Method::Get, ["api", "revision"]) => content(JSON, serde_json::to_string(&self.catalog().revision())?),
            (Method::Get, ["api", "tools"]) => content(JSON, serde_json::to_string(&self.catalog().overview()?)?),
            (Method::Get, ["api", "tools", key]) => content(JSON, serde_json::to_string(&self.catalog().detail(key)?)?),
            (Method::Post, ["api", "tools", key]) => {
                let edit = serde_json::from_slice(&body(request)?)?;
                self.catalog().edit(key, edit)?;
                content(JSON, "null")
            }
            (Method::Post, ["api", "forward"]) => self.forward(request)?,
            (Method::Post, ["api", "cancel", id]) => {
                self.forwarder.cancel(id);
                content(JSON, "null")
            }
            _ => refusal(404, "there is nothing here"),
        })
    }

    /// The API's status and headers travel in one header, so that its answer is never taken for ours.
    fn forward(&self, request: &mut Request) -> Result<Response> {
        let servers = self.catalog().servers()?;
        let head = percent_decode_str(header(request, FORWARD_REQUEST).unwrap_or_default()).decode_utf8()?;
        let head = serde_json::from_str(&head).context("the request to forward is malformed")?;
        let (head, body) = self.forwarder.send(&servers, &head, body(request)?)?;
        let head = utf8_percent_encode(&serde_json::to_string(&head)?, NON_ALPHANUMERIC).to_string();
        Ok(with_header(content("application/octet-stream", body), (FORWARD_ANSWER, &head)))
    }

    fn catalog(&self) -> MutexGuard<'_, Catalog> {
        self.catalog.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
}

fn body(request: &mut Request) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    request.as_reader().take(MAX_BODY_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BODY_BYTES, "the request is over {} MB", MAX_BODY_BYTES >> 20);
    Ok(bytes)
}

fn content(media_type: &str, body: impl Into<Vec<u8>>) -> Response {
    with_header(Response::from_data(body), ("Content-Type", media_type))
}

fn refusal(status: u16, reason: &str) -> Response {
    content(TEXT, reason).with_status_code(status)
}

fn with_header(mut response: Response, (name, value): (&str, &str)) -> Response {
    Header::from_bytes(name, value).into_iter().for_each(|header| response.add_header(header));
    response
}
