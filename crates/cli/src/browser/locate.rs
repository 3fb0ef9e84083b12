//! Finds a Chromium browser on this machine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const CHROME: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "google-chrome-beta",
    "google-chrome-unstable",
    "chrome",
];
const EDGE: &[&str] =
    &["microsoft-edge", "microsoft-edge-stable", "microsoft-edge-beta", "microsoft-edge-dev", "msedge"];
const MAC_APPS: &[&str] = &["Google Chrome", "Google Chrome Canary", "Chromium", "Microsoft Edge"];
const WINDOWS_PROGRAMS: &[&str] = &[
    r"Google\Chrome\Application\chrome.exe",
    r"Google\Chrome SxS\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];
/// Chrome installs itself under the first when its user is no administrator.
const WINDOWS_FOLDERS: &[&str] = &["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"];

/// The browser that the user chose, else the first that is installed.
pub fn browser(chosen: Option<&Path>) -> Result<PathBuf> {
    match chosen {
        Some(path) => which::which(path)
            .ok()
            .with_context(|| format!("there is no browser at {}; check --chrome and CHROME", path.display())),
        None => usual_places(|name| std::env::var_os(name))
            .iter()
            .find_map(|place| which::which(place).ok())
            .context("no Chrome, Chromium or Edge found; install one, or name it with --chrome or CHROME"),
    }
}

/// Command names and paths, with Chrome before Edge.
fn usual_places(variable: impl Fn(&str) -> Option<OsString>) -> Vec<PathBuf> {
    let folder = |name: &str| variable(name).map(PathBuf::from);
    let mut places: Vec<PathBuf> = CHROME.iter().map(PathBuf::from).collect();
    for app in MAC_APPS {
        let roots = [Some(PathBuf::from("/")), folder("HOME")].into_iter().flatten();
        places.extend(roots.map(|root| root.join(format!("Applications/{app}.app/Contents/MacOS/{app}"))));
    }
    for program in WINDOWS_PROGRAMS {
        places.extend(WINDOWS_FOLDERS.iter().filter_map(|name| Some(folder(name)?.join(program))));
    }
    places.extend(EDGE.iter().map(PathBuf::from));
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_per_user_chrome_comes_before_edge() {
        let places = usual_places(|name| (name != "HOME").then(|| name.into()));
        let position = |folder: &str, program| places.iter().position(|it| *it == Path::new(folder).join(program));
        let chrome = position("LOCALAPPDATA", r"Google\Chrome\Application\chrome.exe").unwrap();
        let edge = position("PROGRAMFILES(X86)", r"Microsoft\Edge\Application\msedge.exe").unwrap();
        assert!(chrome < edge);
    }
}
