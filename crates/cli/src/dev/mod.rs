//! `machvive dev`: a dashboard for the tools that `generate` would write.

mod catalog;
mod forward;
mod server;
mod snapshot;

use std::net::Ipv4Addr;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde_json::json;

use crate::generate::app::{App, PACKAGE};
use crate::generate::project::Project;
use crate::output::{BOLD, DIM, Output, Plain, Verdict};
use catalog::{Catalog, Setup};
use forward::Forwarder;
use server::Dashboard;

const USUAL_PORT: u16 = 4680;

#[derive(clap::Args)]
pub struct Args {
    /// The OpenAPI document [default: found in this folder]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Where Run sends requests [default: "baseUrl" of the settings, else each operation's server]
    #[arg(long, value_name = "URL", value_parser = forward::base_url)]
    base_url: Option<String>,
    /// A header for those requests, such as "Authorization: Bearer ..."
    #[arg(long = "header", value_name = "NAME: VALUE", env = "MACHVIVE_HEADER", hide_env_values = true)]
    headers: Vec<String>,
    /// The key or token for one of the document's security schemes
    #[arg(long, value_name = "SCHEME=VALUE", env = "MACHVIVE_AUTH", hide_env_values = true)]
    auth: Vec<String>,
    /// The port to listen on; 0 for any [default: 4680 if it is free]
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let mut project = Project::open()?;
    let parts = find_parts(&project)?;
    let document = project.document(args.spec.as_deref())?;
    let shown = project.shown(&document.path);
    // Not clap's job, whose message would repeat the secret.
    let pair = |text: &String| text.split_once('=').map(|(scheme, value)| (scheme.to_owned(), value.to_owned()));
    let auth = args.auth.iter().map(pair).collect::<Option<_>>().context("--auth takes SCHEME=VALUE")?;
    let (root, document) = (project.root.clone(), document.path);
    let mut catalog = Catalog::open(Setup { root, document, shown: shown.clone(), base_url: args.base_url, auth })?;
    project.save()?;
    let base_url = catalog.base_url()?;
    let forwarder = Forwarder::new(&args.headers)?;

    let listen = |port| tiny_http::Server::http((Ipv4Addr::LOCALHOST, port));
    let server = match args.port {
        Some(port) => listen(port),
        None => listen(USUAL_PORT).or_else(|_| listen(0)),
    };
    let server = server.map_err(|error| anyhow!("cannot listen: {error}; try another --port"))?;
    let port = server.server_addr().to_ip().context("cannot tell the port")?.port();

    let url = format!("http://127.0.0.1:{port}/");
    output.result(&json!({ "url": url, "spec": shown, "baseUrl": base_url }), || {
        let target = base_url.as_deref().unwrap_or("nowhere yet: pass --base-url");
        let details = format!("Document   {}\nRun sends  {}", Plain(&shown), Plain(target));
        format!("Dashboard  {BOLD}{url}{BOLD:#}\n{details}\n\n{DIM}Ctrl+C stops it.{DIM:#}\n")
    })?;
    Dashboard { port, parts, catalog: catalog.into(), forwarder }.serve(&server);
    Ok(Verdict::Fine)
}

/// The folder of the npm package that holds the dashboard's scripts.
fn find_parts(project: &Project) -> Result<PathBuf> {
    let root = App::at(&project.root);
    // pnpm installs into each workspace, and not at the root.
    let in_an_app = || {
        let apps = project.settings.app.iter().chain(&project.survey().apps);
        apps.filter_map(|app| App::at(&project.root.join(app)).installed_package()).next()
    };
    let parts = root.installed_package().or_else(in_an_app).map(|package| package.join("pkg").join("parts"));
    parts.filter(|parts| parts.join("dashboard.js").is_file()).with_context(|| {
        format!(
            "the dashboard ships in the npm package {PACKAGE}, which is not installed here. Run:\n  {}",
            root.install_command()
        )
    })
}
