//! `machvive mcp`: an MCP server through which a coding agent tries a page's tools.
//!
//! The protocol runs on the main thread. The browser belongs to a [`Session`] on another, which does one job at a time.

mod catalog;
mod folder;
mod log;
mod own_tools;
mod reply;
mod server;
mod session;
mod tab;

use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use rmcp::ServiceExt;
use tokio::sync::watch;

use crate::browser::{Browser, Origins, Setup, origin_of, with_scheme};
use crate::masking::{MaskKey, PersonalOption};
use crate::options::BrowserOptions;
use crate::output::Verdict;
use folder::Folder;
use server::Server;
use session::{Config, Session};

/// How long the session may take to close its tab, once the client has gone.
const CLOSING: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// The page to open at the start
    #[arg(long)]
    url: Option<String>,
    /// An origin that the agent may open, beside loopback and that of --url. May be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = origin)]
    allow_origin: Vec<String>,
    #[command(flatten)]
    personal: PersonalOption,
    #[command(flatten)]
    browser: BrowserOptions,
}

fn origin(text: &str) -> Result<String> {
    origin_of(&with_scheme(text)).context("give an origin such as https://staging.shop.example")
}

pub fn run(args: Args) -> Result<Verdict> {
    let mut origins = Origins::default();
    args.url.iter().chain(&args.allow_origin).for_each(|url| origins.allow(url));
    let config = Config {
        source: args.browser.source(),
        setup: Setup { origins: Some(origins.clone()), ..args.browser.setup()? },
        origins,
        url: args.url.as_deref().map(with_scheme),
        folder: Folder::working()?,
        key: MaskKey::random()?,
        personal: args.personal,
    };

    let (jobs, inbox) = mpsc::channel();
    let (publisher, tools) = watch::channel(None);
    let (closed, closing) = mpsc::channel();
    std::thread::spawn(move || {
        Session::new(config, publisher).serve(&inbox);
        closed.send(())
    });

    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        let running = Server::new(jobs, tools).serve(rmcp::transport::stdio()).await?;
        anyhow::Ok(running.waiting().await?)
    });
    runtime.shutdown_background();
    let _ = closing.recv_timeout(CLOSING);
    Browser::end_started();
    served.map(|_| Verdict::Fine).context("the MCP connection failed")
}
