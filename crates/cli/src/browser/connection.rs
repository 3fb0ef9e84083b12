//! The DevTools protocol's messages, over a blocking WebSocket.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use tungstenite::http::Uri;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, WebSocket};

const CLOSED: &str = "the browser closed";

/// A command's answer (with `id`) or an event (with `method`).
///
/// Bodies stay text: a page's values may nest deeper than a parser goes, or hold half a surrogate pair.
#[derive(Deserialize)]
pub struct Message {
    pub id: Option<u64>,
    #[serde(default)]
    pub method: String,
    /// The tab or the out-of-process frame that it is about. Empty for the browser itself.
    #[serde(default, rename = "sessionId")]
    pub session: String,
    #[serde(alias = "params")]
    result: Option<Box<RawValue>>,
    pub error: Option<Refusal>,
}

/// Why the browser did not carry out a command.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub message: String,
}

impl Message {
    pub fn body(&self) -> &str {
        self.result.as_deref().map_or("{}", RawValue::get)
    }

    pub fn read(&self) -> Result<Value> {
        read_json(self.body())
    }
}

/// Parses JSON that may hold a page's strings.
pub fn read_json(text: &str) -> Result<Value> {
    machvive_replay::values::parse(text).context("the page gave a value that nests too deeply")
}

/// A string of a message, or an empty one.
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The WebSocket address of a running browser, given that or its HTTP address.
pub fn find_endpoint(address: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Version {
        #[serde(rename = "webSocketDebuggerUrl")]
        endpoint: String,
    }

    if address.starts_with("ws://") {
        return Ok(address.to_owned());
    }
    let host = address.strip_prefix("http://").unwrap_or(address).trim_end_matches('/');
    if host.contains("://") {
        bail!("a DevTools address starts with http:// or ws://");
    }
    let request = ureq::get(format!("http://{host}/json/version")).config().proxy(None);
    let mut response = request.timeout_global(Some(Duration::from_secs(10))).build().call()?;
    Ok(serde_json::from_str::<Version>(&response.body_mut().read_to_string()?)?.endpoint)
}

pub struct Connection {
    socket: WebSocket<TcpStream>,
    last_id: u64,
}

impl Connection {
    pub fn open(endpoint: &str) -> Result<Self> {
        let uri: Uri = endpoint.parse()?;
        let stream = TcpStream::connect(uri.authority().context("the DevTools address has no host")?.as_str())?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (socket, _) = tungstenite::client::client_with_config(endpoint, stream, Some(config))?;
        Ok(Self { socket, last_id: 0 })
    }

    /// Sends a command, and gives the id that its answer will have.
    pub fn send(&mut self, session: &str, method: &str, params: impl Serialize) -> Result<u64> {
        #[derive(Serialize)]
        struct Command<'a, Params> {
            id: u64,
            #[serde(rename = "sessionId", skip_serializing_if = "str::is_empty")]
            session: &'a str,
            method: &'a str,
            params: Params,
        }

        self.last_id += 1;
        let command = serde_json::to_string(&Command { id: self.last_id, session, method, params })?;
        self.socket.send(command.into()).ok().context(CLOSED)?;
        Ok(self.last_id)
    }

    /// The next message, or `None` at the deadline.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<Message>> {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};
        while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()) {
            self.socket.get_ref().set_read_timeout(Some(left))?;
            match self.socket.read() {
                Ok(tungstenite::Message::Text(text)) => return Ok(Some(serde_json::from_str(&text)?)),
                Ok(_) => {}
                Err(Error::Io(error)) if matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => {}
                Err(_) => bail!(CLOSED),
            }
        }
        Ok(None)
    }
}
