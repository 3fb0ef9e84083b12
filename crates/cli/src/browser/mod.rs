//! A throwaway Chromium, driven through its DevTools protocol as an outside agent would drive it.

mod connection;
mod events;
mod invoke;
mod page;
mod process;
mod storage_state;
mod tools;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

pub use invoke::READ_STABLE_KEYS;
pub use page::Page;

/// How to start the browser, and how long to wait for it.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Browser")]
#[group(id = "browser")]
pub struct Options {
    /// The Chrome or Chromium to start
    #[arg(long, env = "CHROME", value_name = "PATH")]
    chrome: Option<PathBuf>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
    /// Cookies and localStorage for a signed-in page, as Playwright saves them
    #[arg(long, value_name = "FILE")]
    storage_state: Option<PathBuf>,
    /// Answer OK to the page's confirm() dialogs, in place of Cancel
    #[arg(long)]
    accept_dialogs: bool,
    /// How long the page may take to load, and a tool to answer
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    pub timeout: Duration,
    /// How long a tool may take to register
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    pub wait: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, above 0 and up to 86400")
}

/// Opens a page and gives the descriptors of its tools, sorted by name.
pub fn list_tools(url: &str, options: &Options) -> Result<Vec<Value>> {
    Page::open(url, options, &[])?.describe_tools()
}
