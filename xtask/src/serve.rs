//! Serves the playground, and rebuilds and reloads it after each edit.

use crate::{
    modules::{GROUPS, PLAYGROUND, Profile},
    workspace::Workspace,
};
use anyhow::{Context, Result, anyhow, bail};
use std::{
    fs,
    io::Write,
    path::{Component, Path, PathBuf},
    sync::Mutex,
    thread,
    time::{Duration, Instant, SystemTime},
};
use tiny_http::{Header, Request, Response, Server};
use walkdir::WalkDir;

const WATCHED: [&str; 4] = ["crates", "js", "examples/playground", "Cargo.toml"];
const WATCH_INTERVAL: Duration = Duration::from_millis(250);
const RELOAD_SCRIPT: &str = "<script>new EventSource('/rebuilds').onmessage = () => location.reload()</script>";

/// The event stream of each open page.
type Pages = Mutex<Vec<Box<dyn Write + Send>>>;

pub fn run(workspace: &Workspace, mut options: &[&str]) -> Result<()> {
    let (mut port, mut opens_browser) = (8080_u16, true);
    while !options.is_empty() {
        match options {
            ["--port", number, rest @ ..] => (port, options) = (number.parse().context("--port takes a number")?, rest),
            ["--no-open", rest @ ..] => (opens_browser, options) = (false, rest),
            _ => bail!("serve takes --port N and --no-open, not {}", options[0]),
        }
    }
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("cannot listen on port {port} ({error}); choose another with --port"))?;
    let built_from = sources(workspace);
    build(workspace)?;

    let address = format!("http://{}/", server.server_addr());
    eprintln!("The playground is at {address}");
    if opens_browser {
        _ = open::that_detached(&address);
    }
    let pages = Pages::default();
    thread::scope(|scope| {
        scope.spawn(|| watch(workspace, built_from, &pages));
        server.incoming_requests().for_each(|request| answer(workspace, request, &pages));
    });
    Ok(())
}

fn build(workspace: &Workspace) -> Result<()> {
    // Only `machvive dev` shows the dashboard.
    let shown = GROUPS.concat().into_iter().filter(|&name| name != "dashboard");
    crate::dist(workspace, Profile::Quick, &shown.chain([PLAYGROUND]).collect::<Vec<_>>())
}

/// Each watched file with the time of its last change.
fn sources(workspace: &Workspace) -> Vec<(PathBuf, SystemTime)> {
    let entries = WATCHED.iter().flat_map(|path| WalkDir::new(workspace.root.join(path)).sort_by_file_name()).flatten();
    // Editors keep hidden files beside the one that is open.
    let files =
        entries.filter(|entry| entry.file_type().is_file() && !entry.file_name().to_string_lossy().starts_with('.'));
    files.filter_map(|file| Some((file.path().to_owned(), file.metadata().ok()?.modified().ok()?))).collect()
}

fn watch(workspace: &Workspace, mut built_from: Vec<(PathBuf, SystemTime)>, pages: &Pages) {
    loop {
        thread::sleep(WATCH_INTERVAL);
        let now = sources(workspace);
        if now == built_from {
            continue;
        }
        built_from = now;
        let start = Instant::now();
        match build(workspace) {
            Ok(()) => {
                eprintln!("Rebuilt in {:.1} s", start.elapsed().as_secs_f32());
                pages.lock().expect("no holder panics").retain_mut(|page| send(page, "data: rebuilt\n\n"));
            }
            Err(error) => eprintln!("error: {error:#}\nThe page keeps the last build that worked."),
        }
    }
}

/// False if the page has gone.
fn send(page: &mut impl Write, text: &str) -> bool {
    page.write_all(text.as_bytes()).and_then(|()| page.flush()).is_ok()
}

fn answer(workspace: &Workspace, request: Request, pages: &Pages) {
    let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/').to_owned();
    if path == "rebuilds" {
        let mut page = request.into_writer();
        send(&mut page, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n");
        return pages.lock().expect("no holder panics").push(page);
    }
    let response = file(workspace, if path.is_empty() { "index.html" } else { &path });
    _ = request.respond(response.unwrap_or_else(|| Response::from_data([]).with_status_code(404)));
}

/// A file of `dist/`.
fn file(workspace: &Workspace, path: &str) -> Option<Response<std::io::Cursor<Vec<u8>>>> {
    let path =
        Some(Path::new(path)).filter(|path| path.components().all(|part| matches!(part, Component::Normal(_))))?;
    let mut body = fs::read(workspace.site().join(path)).ok()?;
    let content_type = match path.extension()?.to_str()? {
        "html" => {
            body.extend(RELOAD_SCRIPT.as_bytes());
            "text/html; charset=utf-8"
        }
        "js" => "text/javascript",
        "css" => "text/css",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    };
    let header = |name, value| Header::from_bytes(name, value).ok();
    let response = Response::from_data(body).with_header(header("Content-Type", content_type)?);
    Some(response.with_header(header("Cache-Control", "no-store")?))
}
