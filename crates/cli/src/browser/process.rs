//! Starts Chromium on a throwaway profile, and makes sure that it ends when we do.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

const FLAGS: &[&str] = &[
    "--enable-features=WebMCP,DevToolsWebMCPSupport",
    "--remote-debugging-port=0",
    "--window-size=1280,800",
    "--no-first-run",
    "--no-startup-window",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-dev-shm-usage",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    // A page restored from this cache does not announce its tools again.
    "--disable-back-forward-cache",
    // The browser asks nothing of the network but what the page does.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-sync",
    "--no-pings",
];

const DISABLED_FEATURES: &[&str] = &[
    // These ask things of the network.
    "AutofillServerCommunication",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    // These start renderers that nobody uses, for each new context. They are more than half of what a flow costs.
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
];

/// Where the signal handler finds the browser.
static RUNNING: Mutex<Option<(Child, TempDir)>> = Mutex::new(None);

/// The running browser. There is one at a time.
#[must_use = "dropping this ends the browser"]
pub struct Process {
    /// The DevTools WebSocket's address.
    pub endpoint: String,
}

impl Process {
    pub const START_LIMIT: Duration = Duration::from_secs(60);

    pub fn start(program: &Path, headed: bool) -> Result<Self> {
        // This fails only where a handler is in place already.
        let _ = ctrlc::set_handler(|| {
            let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
            end(running.take());
            std::process::exit(130);
        });

        let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
        let profile = TempDir::with_prefix("machvive-").context("cannot create a browser profile")?;
        let mut child = command(program, profile.path())
            .args(FLAGS)
            .arg(format!("--disable-features={}", DISABLED_FEATURES.join(",")))
            .args((!headed).then_some("--headless"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let log = child.stderr.take();
        *running = Some((child, profile));
        drop(running);

        let mut process = Self { endpoint: String::new() };
        process.endpoint = read_endpoint(log.context("the browser has no standard error")?)
            .with_context(|| format!("{} did not start as a Chromium browser", program.display()))?;
        Ok(process)
    }

    pub fn end() {
        let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
        end(running.take());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        Self::end();
    }
}

/// A watchdog ends the browser's whole process group once our pipe closes, which it does even if we are killed.
#[cfg(unix)]
fn command(program: &Path, profile: &Path) -> Command {
    use std::os::unix::{fs::MetadataExt, process::CommandExt};

    const WATCHDOG: &str = r#"exec 3<&0; (read -r _ <&3; kill -s KILL 0) 2>/dev/null & exec "$@" </dev/null 3<&-"#;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", WATCHDOG, "machvive"]).arg(program).process_group(0).env("TMPDIR", profile);
    // Chromium refuses to run its sandbox as root.
    if profile.metadata().is_ok_and(|made_by_us| made_by_us.uid() == 0) {
        command.arg("--no-sandbox");
    }
    command
}

#[cfg(not(unix))]
fn command(program: &Path, _profile: &Path) -> Command {
    Command::new(program)
}

fn read_endpoint(log: ChildStderr) -> Result<String> {
    let (sender, receiver) = mpsc::channel();
    // The thread reads on to the end, so that the browser never blocks on a full pipe.
    std::thread::spawn(move || {
        let mut last = String::new();
        for line in BufReader::new(log).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            match line.strip_prefix("DevTools listening on ") {
                Some(endpoint) => drop(sender.send(Ok(endpoint.trim().to_owned()))),
                None if line.trim().is_empty() => {}
                None => last = format!(": {}", line.trim()),
            }
        }
        drop(sender.send(Err(last)));
    });
    match receiver.recv_timeout(Process::START_LIMIT) {
        Ok(Ok(endpoint)) => Ok(endpoint),
        Ok(Err(last_words)) => bail!("it exited{last_words}"),
        Err(_) => bail!("it opened no DevTools connection in {} s", Process::START_LIMIT.as_secs()),
    }
}

fn end(running: Option<(Child, TempDir)>) {
    let Some((mut child, profile)) = running else { return };
    if cfg!(not(unix)) {
        let _ = child.kill();
    }
    // This closes the watchdog's pipe first.
    let _ = child.wait();
    // A helper process may write its last file while the folder is being emptied.
    for _ in 0..40 {
        if std::fs::remove_dir_all(profile.path()).is_ok() {
            break;
        }
        std::thread::sleep(Duration::from_millis(25));
    }
}
