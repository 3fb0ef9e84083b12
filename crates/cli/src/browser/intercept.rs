//! Answers the page's requests in place of the network.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::connection::{Message, text};
use super::page::Page;

/// A request that waits for our decision.
pub struct Paused {
    pub method: String,
    pub url: String,
    pub body: Option<String>,
    headers: Value,
    is_by_script: bool,
}

impl Paused {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.as_str()
    }
}

pub enum Reply {
    /// It goes to the network.
    Continue,
    /// It fails as if the network had.
    Fail,
    Respond {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: String,
    },
}

pub(super) type Responder = Box<dyn FnMut(&Paused) -> Reply>;

impl Page {
    /// Lets `respond` decide on each request that a script makes with `fetch` or `XMLHttpRequest`.
    pub fn answer_requests(&mut self, mut respond: impl FnMut(&Paused) -> Reply + 'static) -> Result<()> {
        self.responder = Some(Box::new(move |it| if it.is_by_script { respond(it) } else { Reply::Continue }));
        self.pause_requests()
    }

    /// Pauses page loads where origins are limited, and scripts' requests where there is a responder.
    pub(super) fn pause_requests(&mut self) -> Result<()> {
        let by_script = self.responder.iter().flat_map(|_| ["Fetch", "XHR"]);
        let kinds = self.setup.origins.iter().map(|_| "Document").chain(by_script);
        let patterns: Vec<_> = kinds.map(|kind| json!({ "resourceType": kind })).collect();
        self.prepare_now("Fetch.enable", json!({ "patterns": patterns }))
    }

    pub(super) fn answer_request(&mut self, message: &Message) -> Result<()> {
        let event = message.read()?;
        let request = &event["request"];
        let paused = Paused {
            method: text(&request["method"]),
            url: text(&request["url"]),
            body: request["postData"].as_str().map(str::to_owned),
            headers: request["headers"].clone(),
            is_by_script: event["resourceType"] != "Document",
        };
        let is_navigation = !paused.is_by_script && event["frameId"] == self.state.main_frame;
        let reply = self.responder.as_mut().map_or(Reply::Continue, |respond| respond(&paused));
        let is_refused = is_navigation && self.setup.origins.as_ref().is_some_and(|it| !it.allows(&paused.url));
        let (method, mut params) = match reply {
            // An aborted navigation leaves the page where it is, and shows no error page.
            Reply::Continue if is_refused => {
                self.state.refused = Some(paused.url);
                ("Fetch.failRequest", json!({ "errorReason": "Aborted" }))
            }
            Reply::Continue => ("Fetch.continueRequest", json!({})),
            Reply::Fail => ("Fetch.failRequest", json!({ "errorReason": "Failed" })),
            Reply::Respond { status, headers, body } => {
                let headers: Vec<_> =
                    headers.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
                let body = BASE64_STANDARD.encode(body);
                ("Fetch.fulfillRequest", json!({ "responseCode": status, "responseHeaders": headers, "body": body }))
            }
        };
        params["requestId"] = event["requestId"].clone();
        self.connection.send(&message.session, method, params).map(drop)
    }
}
