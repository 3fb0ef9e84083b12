//! Answers the page's requests in place of the network.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::connection::{Message, text};
use super::page::Page;

/// A request that waits for our decision.
pub struct Paused {
    pub method: String,
    pub url: String,
    pub body: Option<String>,
    /// Its `Origin` header.
    pub origin: Option<String>,
    /// Whether it loads a page into the tab.
    pub is_navigation: bool,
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
    pub(super) fn answer_request(&mut self, message: &Message) -> Result<()> {
        let event = message.read()?;
        let request = &event["request"];
        let paused = Paused {
            method: text(&request["method"]),
            url: text(&request["url"]),
            body: request["postData"].as_str().map(str::to_owned),
            origin: request["headers"]["Origin"].as_str().map(str::to_owned),
            is_navigation: event["resourceType"] == "Document" && event["frameId"] == self.state.main_frame,
        };
        let (method, mut params) = match self.responder.as_mut().map_or(Reply::Continue, |respond| respond(&paused)) {
            Reply::Continue => ("Fetch.continueRequest", json!({})),
            // An aborted navigation leaves the page where it is, and shows no error page.
            Reply::Fail if paused.is_navigation => ("Fetch.failRequest", json!({ "errorReason": "Aborted" })),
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
