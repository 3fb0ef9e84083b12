//! Drives Chromium through its DevTools protocol, and calls tools as an outside agent does.
//!
//! Each [`Page`] has a connection of its own, so several threads can each drive a page of one [`Browser`].

mod calls;
mod conditions;
mod connection;
mod dialogs;
mod events;
mod input;
mod intercept;
mod locate;
mod navigation;
mod origins;
mod page;
mod probe;
mod process;
mod storage_state;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

pub use calls::{CallId, Ending, PageCall};
pub use dialogs::Dialogs;
pub use intercept::{Paused, Reply};
pub use navigation::with_scheme;
pub use origins::{Origins, origin_of};
pub use page::Page;
use process::Process;
pub use storage_state::StorageState;
pub use tools::Tool;

/// Where a browser comes from.
#[derive(Clone)]
pub enum Source {
    /// We start it on a throwaway profile, and end it.
    Launch { program: Option<PathBuf>, headed: bool },
    /// It runs already, at this DevTools address, and is left running.
    Connect(String),
}

/// A browser. One that we started ends when the last clone, and the last of its pages, is dropped.
#[derive(Clone)]
pub struct Browser {
    /// The address of its DevTools WebSocket.
    endpoint: String,
    process: Option<Arc<Process>>,
    /// Without a window, its clipboard is not the user's.
    has_own_clipboard: bool,
}

impl Browser {
    pub fn start(source: &Source) -> Result<Self> {
        match source {
            Source::Launch { program, headed } => {
                let process = Process::start(&locate::browser(program.as_deref())?, *headed)?;
                let endpoint = process.endpoint.clone();
                Ok(Self { endpoint, process: Some(Arc::new(process)), has_own_clipboard: !headed })
            }
            Source::Connect(address) => {
                let endpoint = connection::find_endpoint(address).with_context(|| {
                    format!("no browser answers at {address}; start it with --remote-debugging-port")
                })?;
                Ok(Self { endpoint, process: None, has_own_clipboard: false })
            }
        }
    }

    /// Fails if it has closed.
    pub fn check(&self) -> Result<()> {
        connection::Connection::open(&self.endpoint).map(drop)
    }

    /// Ends the browser that we started, even while another thread waits for it.
    pub fn end_started() {
        Process::end();
    }

    /// Opens an empty tab.
    pub fn new_page(&self, setup: Setup) -> Result<Page> {
        Page::create(self.clone(), setup)
    }
}

/// How a page is prepared and treated.
#[derive(Clone)]
pub struct Setup {
    pub limits: Limits,
    /// Whether it gets cookies and storage of its own, which go when it closes.
    pub fresh_context: bool,
    pub storage: Option<Arc<StorageState>>,
    pub dialogs: Dialogs,
    /// Whether a filled form without `toolautosubmit` is submitted, since no person is there to do it.
    pub submits_forms: bool,
    /// With these, the tab goes nowhere else, whoever asks.
    pub origins: Option<Origins>,
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// How long a page may take to load, and a tool to answer.
    pub timeout: Duration,
    /// How long a tool may take to register.
    pub wait: Duration,
}
