//! Installs each missing build tool by the first route that works.

use crate::{
    modules::{Profile, WASM_TARGET},
    workspace::{Run, Workspace},
};
use anyhow::{Context, Result, bail};
use std::{fs, path::Path};

const CONDA_RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
/// Older ones cannot read the wasm features that Rust turns on by default.
const OLDEST_WASM_OPT: u32 = 121;

type Route<'a> = &'a dyn Fn() -> Result<()>;

/// What makes wasm of Rust, with the optimiser if `profile` uses it.
pub fn compiler(workspace: &Workspace, profile: Profile) -> Result<()> {
    wasm_target(workspace)?;
    if profile == Profile::Web { wasm_opt(workspace) } else { Ok(()) }
}

/// What makes scripts of that wasm.
pub fn bundlers(workspace: &Workspace) -> Result<()> {
    npm_packages(workspace, ".")?;
    bindgen(workspace)
}

pub fn npm_packages(workspace: &Workspace, folder: &str) -> Result<()> {
    let folder = workspace.root.join(folder);
    let changed = |file: &str| fs::metadata(folder.join(file)).and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") >= changed("package-lock.json") {
        return Ok(());
    }
    workspace.locate("npm").context("npm is missing: install Node.js 20 or later")?;
    workspace.command("npm").args(["ci", "--ignore-scripts"]).current_dir(folder).run()
}

fn wasm_target(workspace: &Workspace) -> Result<()> {
    let present = || {
        let libraries = workspace.command("rustc").args(["--print", "target-libdir", "--target", WASM_TARGET]).answer();
        libraries.is_some_and(|folder| Path::new(&folder).is_dir())
    };
    let rustup = || workspace.command("rustup").args(["target", "add", WASM_TARGET]).run();
    let advice = format!("rustup target add {WASM_TARGET}");
    provide("Rust's wasm target", &present, &[&rustup, &|| conda(workspace, &CONDA_RUST)], &advice)
}

fn wasm_opt(workspace: &Workspace) -> Result<()> {
    let present = || {
        let version = workspace.command("wasm-opt").arg("--version").answer().unwrap_or_default();
        version.split_whitespace().find_map(|word| word.parse().ok()) >= Some(OLDEST_WASM_OPT)
    };
    let npm = || {
        let mut npm = workspace.command("npm");
        npm.args(["install", "binaryen", "--prefix"]).arg(workspace.cache.join("npm")).run()
    };
    provide("wasm-opt", &present, &[&|| conda(workspace, &["binaryen"]), &npm], "npm install --global binaryen")
}

fn bindgen(workspace: &Workspace) -> Result<()> {
    let present = || workspace.bindgen().is_file();
    let options = ["--path=xtask", "--bin=machvive-bindgen", "--features=wasm-bindgen-cli-support", "--force"];
    let advice = format!("cargo install {} --locked --root {:?}", options.join(" "), workspace.wasm_bindgen_home());
    provide("wasm-bindgen", &present, &[&|| cargo_install(workspace, &options)], &advice)
}

/// The program that runs Rust tests in a browser.
pub fn wasm_test_runner(workspace: &Workspace) -> Result<()> {
    let version = &workspace.wasm_bindgen_version;
    let present = || {
        let found = workspace.command("wasm-bindgen-test-runner").arg("--version").answer().unwrap_or_default();
        found.split_whitespace().nth(1) == Some(version)
    };
    let package = format!("wasm-bindgen-cli@{version}");
    let from_source = || cargo_install(workspace, &[&package]);
    provide("wasm-bindgen-test-runner", &present, &[&from_source], &format!("cargo install {package} --locked"))
}

/// Tries the routes in order until the tool is present; otherwise says what to run.
pub fn provide(tool: &str, present: &dyn Fn() -> bool, routes: &[Route], advice: &str) -> Result<()> {
    if present() {
        return Ok(());
    }
    eprintln!("Installing {tool}");
    for route in routes {
        match route() {
            Ok(()) if present() => return Ok(()),
            Ok(()) => {}
            Err(error) => eprintln!("  not that way: {error}"),
        }
    }
    bail!("{tool} is missing. Install it with: {advice}")
}

fn conda(workspace: &Workspace, packages: &[&str]) -> Result<()> {
    let client = ["micromamba", "mamba", "conda"].into_iter().find(|client| workspace.locate(client).is_some());
    let prefix = workspace.cache.join("conda");
    workspace
        .command(client.context("there is no conda client")?)
        .arg(if prefix.join("conda-meta").is_dir() { "install" } else { "create" })
        .args(["--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .args(packages)
        .run()
}

fn cargo_install(workspace: &Workspace, options: &[&str]) -> Result<()> {
    // Light optimisation halves the wait, and these tools run for seconds at most.
    let mut cargo = workspace.command("cargo");
    cargo.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1").env_remove("CARGO_TARGET_DIR");
    cargo.arg("install").args(options).args(["--locked", "--root"]).arg(workspace.wasm_bindgen_home()).run()
}
