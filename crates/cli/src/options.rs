//! The options of every command that uses a browser.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::browser::{Browser, Dialogs, Limits, Page, Setup, Source, StorageState};

/// How long a tool may take to register, without `--wait`.
const USUAL_WAIT: Duration = Duration::from_secs(5);

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Browser")]
#[group(id = "browser")]
pub struct BrowserOptions {
    /// The Chrome, Chromium or Edge to start
    #[arg(long, env = "CHROME", value_name = "PATH")]
    chrome: Option<PathBuf>,
    /// Use a running browser, by its DevTools address, such as http://127.0.0.1:9222
    #[arg(long, value_name = "URL")]
    connect: Option<String>,
    /// Show the browser's window
    #[arg(long)]
    pub headed: bool,
    /// Cookies, localStorage and IndexedDB for a signed-in page, as Playwright saves them
    #[arg(long, value_name = "FILE")]
    storage_state: Option<PathBuf>,
    /// Answer OK to the page's confirm() dialogs, in place of Cancel
    #[arg(long)]
    accept_dialogs: bool,
    /// How long the page may take to load, and a tool to answer
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// How long a tool may take to register [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    wait: Option<Duration>,
}

impl BrowserOptions {
    pub fn source(&self) -> Source {
        match &self.connect {
            Some(address) => Source::Connect(address.clone()),
            None => Source::Launch { program: self.chrome.clone(), headed: self.headed },
        }
    }

    pub fn limits(&self) -> Limits {
        Limits { timeout: self.timeout, wait: self.wait.unwrap_or(USUAL_WAIT) }
    }

    /// What a new page gets. This reads the storage state.
    pub fn setup(&self) -> Result<Setup> {
        let storage = self.storage_state.as_deref().map(StorageState::read).transpose()?;
        Ok(Setup {
            limits: self.limits(),
            // A storage state must not overwrite the profile of a person's own browser.
            fresh_context: storage.is_some(),
            storage: storage.map(Into::into),
            dialogs: match (self.accept_dialogs, self.headed) {
                (true, _) => Dialogs::Accept,
                (false, true) => Dialogs::Leave,
                (false, false) => Dialogs::Cancel,
            },
            submits_forms: !self.headed,
            origins: None,
        })
    }

    /// Opens one page in a browser that lasts as long as the page does.
    pub fn open(&self, url: &str) -> Result<Page> {
        let setup = self.setup()?;
        let mut page = Browser::start(&self.source())?.new_page(setup)?;
        page.open(url)?;
        Ok(page)
    }

    /// Opens a page and waits for its tools: for all of `--wait` where that is given, else until the page is quiet.
    pub fn open_with_tools(&self, url: &str) -> Result<Page> {
        let mut page = self.open(url)?;
        match self.wait {
            Some(wait) => page.watch_for(wait)?,
            None => page.wait_for_late_tools()?,
        }
        Ok(page)
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, above 0 and up to 86400")
}
