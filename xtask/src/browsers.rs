//! Finds the browsers that tests drive, and installs them where we may.

use crate::{
    install::provide,
    workspace::{Run, Workspace},
};
use anyhow::{Context, Result, ensure};
use std::{env, path::PathBuf};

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
