//! Finds the browsers that tests drive, and installs them where we may.

use crate::{
    install::provide,
    workspace::{Run, Workspace},
};
use anyhow::{Context, Result, ensure};
use std::{
    env, fs,
    path::{Path, PathBuf},
};

const CHROMIUM: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"];
const FIREFOX: [&str; 3] = ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];

pub fn chromium(workspace: &Workspace) -> Result<PathBuf> {
    find_or_install(workspace, "CHROME", &CHROMIUM, "chromium")
}

pub fn chromedriver(workspace: &Workspace) -> Result<PathBuf> {
    find_or_install(workspace, "CHROMEDRIVER", &["chromedriver"], "chromium-driver")
}

pub fn firefox(workspace: &Workspace) -> Result<PathBuf> {
    find_or_install(workspace, "FIREFOX", &FIREFOX, "firefox-esr")
}

/// Chromium 150, whose WebMCP is that of the origin trial. It is unpacked beside the usual one, where Debian offers it.
pub fn chromium_150(workspace: &Workspace) -> Option<PathBuf> {
    if let Some(chosen) = env::var_os("CHROME_150") {
        return workspace.locate(chosen);
    }
    let home = workspace.cache.join("chromium-150");
    let program = home.join("usr/lib/chromium/chromium");
    if !program.exists() {
        let unpacked = unpack_chromium(workspace, "150.", &home);
        unpacked.inspect_err(|error| eprintln!("The tests on Chromium 150 will be skipped: {error}")).ok()?;
    }
    Some(program)
}

fn unpack_chromium(workspace: &Workspace, version_start: &str, home: &Path) -> Result<()> {
    let offers = workspace.command("apt-cache").args(["madison", "chromium"]).answer().context("there is no apt")?;
    let version = offers.split('|').map(str::trim).find(|field| field.starts_with(version_start));
    let version = version.context("this system's archive does not offer it")?;
    // Moved into place last, so that an interrupted download is not taken for a browser.
    let staging = home.with_extension("download");
    fs::create_dir_all(&staging)?;
    let packages = ["chromium", "chromium-common"].map(|package| format!("{package}={version}"));
    workspace.command("apt-get").args(["download", "-qq"]).args(packages).current_dir(&staging).run()?;
    let files = fs::read_dir(&staging)?.flatten().map(|entry| entry.path());
    for archive in files.filter(|file| file.extension().is_some_and(|extension| extension == "deb")) {
        workspace.command("dpkg-deb").arg("--extract").arg(archive).arg(staging.join("files")).run()?;
    }
    fs::rename(staging.join("files"), home)?;
    Ok(fs::remove_dir_all(staging)?)
}

fn find_or_install(workspace: &Workspace, variable: &str, names: &[&str], package: &str) -> Result<PathBuf> {
    if let Some(chosen) = env::var_os(variable) {
        return workspace.locate(&chosen).with_context(|| format!("{variable} names no program: {chosen:?}"));
    }
    let find = || names.iter().find_map(|name| workspace.locate(name));
    let apt = || {
        let is_root = workspace.command("id").arg("-u").answer().as_deref() == Some("0");
        ensure!(is_root, "only root may install packages");
        workspace.command("apt-get").args(["update", "-qq"]).run()?;
        let mut apt = workspace.command("apt-get");
        apt.env("DEBIAN_FRONTEND", "noninteractive").args(["install", "-y", "-qq", package]).run()
    };
    let advice = format!("sudo apt-get install {package} (or set {variable} to the program)");
    provide(package, &|| find().is_some(), &[&apt], &advice)?;
    find().context(advice)
}
