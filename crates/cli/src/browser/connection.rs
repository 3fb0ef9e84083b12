//! The DevTools protocol's messages, over a blocking WebSocket.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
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
    #[serde(alias = "params")]
    pub result: Option<Box<RawValue>>,
    pub error: Option<Refusal>,
}

#[derive(Debug, Deserialize)]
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
    machvive_replay::diff::parse(text).context("the page gave a value that nests too deeply")
}

pub struct Connection {
    socket: WebSocket<TcpStream>,
    last_id: u64,
    /// The page that commands go to. Until there is one, they go to the browser.
    pub session: Option<String>,
}

impl Connection {
    pub fn open(endpoint: &str) -> Result<Self> {
        let address = endpoint.split('/').nth(2).context("the DevTools address has no host")?;
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (socket, _) = tungstenite::client::client_with_config(endpoint, stream, Some(config))?;
        Ok(Self { socket, last_id: 0, session: None })
    }

    /// Sends a command, and gives the id that its answer will have.
    pub fn send(&mut self, method: &str, params: Value) -> Result<u64> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method });
        command["params"] = params;
        if let Some(session) = &self.session {
            command["sessionId"] = session.as_str().into();
        }
        self.socket.send(command.to_string().into()).ok().context(CLOSED)?;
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
                Err(_) => anyhow::bail!(CLOSED),
            }
        }
        Ok(None)
    }
}
